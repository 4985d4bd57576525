# The kinds of personal data. `kinds.py` says what each key means. The words that ask for a kind are
# in each language's `personal.yaml`, under `cues`. Of kinds with one tag, the last is the default.

name:
  about: Whole or in part, spelled out or described (口天吴); minority, foreign and airline-form names too
  becomes: A name of the same length. Spellings and descriptions are rewritten to fit it
  surrogate: name
  tags: [name, spell]
address:
  about: From the street, estate or village down to the door, a shop's as well as a home's
  becomes: Other names and numbers. The city and the district stay
  surrogate: address
  tags: [address]
postcode:
  about: Postcodes and ZIP codes
  lettered: true
  tags: [postcode]
  written: ['(?<![\w-])[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}(?<!GB)(?![\w-])']
  forms:
    - {pattern: '[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]?\d[ABD-HJLNP-UW-Z]{2}'}
    - {pattern: '[0-8]\d{5}', language: zh}
birth_date:
  about: A date that is asked for or given as one
  becomes: Another day, a few years apart
  surrogate: date
  tags: [dob]
phone:
  about: Mobile and landline numbers, even with a digit too many or too few
  tags: [phone]
  forms:
    - {pattern: '(?P<kept>(?:00)?86)?1(?:3\d|5[0-35-9]|66|7[67]|8\d|9[189])\d{8}', like: '(?P<kept>(?:00)?86)?1[3-9]\d{9}'}
    - {pattern: '(?P<kept>09|8869)\d{8}', language: zh}
    - {pattern: '(?P<kept>0)(?:10|2[0-57-9])[2568]\d{7}', like: '(?P<kept>0)[12]\d{9}', language: zh}
    - {pattern: '(?P<kept>0)(?:3[157]\d|5[137]\d|7[57]\d)[2-8]\d{6,7}', like: '(?P<kept>0)[3-9]\d{9,10}', language: zh}
    - {pattern: '(?P<kept>852)?[2-9]\d{7}', language: zh}
    - {pattern: '(?P<kept>(?:0|(?:00)?44)[1237])[1-57-9]\d{8}', like: '(?P<kept>(?:0|(?:00)?44)[1237])\d{9}'}
    - {pattern: '(?P<kept>1)?[2-9][0-8]\d(?<!11)[2-9]\d\d(?<!11)\d{4}', like: '(?P<kept>1)?[2-9]\d{9}'}
id:
  about: National numbers of China, Hong Kong, Taiwan, the US (SSN) and the UK (National Insurance)
  lettered: true
  tags: [id]
  written:
    - '(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])'
    - '(?<![\w-])[A-CEGHJ-PR-TW-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D](?![\w-])'
    - '(?<![\w-])[A-Z]{1,2}\d{6} ?[(（][\dA][)）]'
    - '(?<![\w-])[A-Z][12]\d{8}(?![\w-])'
  forms:
    - {pattern: '[1-8]\d{5}(?:19|20)\d{9}[\dX]', draw: id}
    - {pattern: '\d{9}', check: us.ssn}
    - {pattern: '[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?<!BG|GB|KN|NK|NT|TN|ZZ)\d{6}[A-D]', like: '[A-Z]{2}\d{6}[A-D]', language: en}
    - {pattern: '[A-Z][12]\d{8}', check: taiwan_id}
    - {pattern: '[A-Z]{1,2}\d{6}[\dA]', check: hong_kong_id}
tax_number:
  about: ITIN, EIN, UTR and other tax numbers
  lettered: true
  tags: [tax]
  forms:
    - {pattern: '(?P<kept>9)\d{8}', check: us.itin}
    - {pattern: '\d{9}', check: us.ein}
    - {pattern: '\d{10}', check: gb.utr}
    - {pattern: '\d{8}', check: tw.ubn, language: zh}
health_number:
  about: NHS, Medicare and health insurance numbers
  lettered: true
  tags: [health]
  forms:
    - {pattern: '\d{10}', check: gb.nhs}
    - {pattern: '[1-9][^BILOSZ\d][^BILOSZ]\d[^BILOSZ\d][^BILOSZ]\d[^BILOSZ\d]{2}\d\d'}
licence:
  about: Driving and other licence numbers
  lettered: true
  tags: [licence]
  forms:
    - {pattern: '[1-8]\d{5}(?:19|20)\d{9}[\dX]', draw: id}
    - {pattern: '[A-Z9]{5}\d(?:[05][1-9]|[16][0-2])(?:0[1-9]|[12][0-8])\d[A-Z9]{2}\d[A-Z]{2}', like: '[A-Z9]{5}\d{6}[A-Z9]{2}\d[A-Z]{2}'}
passport:
  about: Passports and travel permits
  lettered: true
  tags: [passport]
card:
  about: Payment cards, whether or not the checksum holds
  tags: [card]
  forms:
    - {pattern: '(?P<kept>62|3[47]|[3-6])\d{11,18}', check: luhn}
iban:
  about: IBANs
  lettered: true
  tags: [bank]
  written: ['(?<![\w-])[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?(?![\w-])']
  checked: true
  forms:
    - {pattern: '(?P<kept>[A-Z]{2})\d\d[A-Z\d]{11,30}', check: iban_digits}
sort_code:
  about: Sort codes and routing numbers
  tags: [bank]
  forms:
    - {pattern: '\d{6}', language: en}
    - {pattern: '[0-3]\d{8}', check: us.rtn, language: en}
account:
  about: Bank, customer and policy numbers, user names and chat handles
  lettered: true
  tags: [account, bank]
  written: ['(?<!\w)wxid_[a-z\d]{4,}', '(?<![\w.@])(?<=\s)@[a-z]\w{2,30}(?![\w.]\w)', '^@[a-z]\w{2,30}(?![\w.]\w)']
order:
  about: Order, ticket, claim and tracking numbers, and booking codes
  becomes: The same shape, with a prefix such as `SF` kept. One number has one surrogate across the corpus
  lettered: true
  tags: [order]
staff_number:
  about: Staff, badge and student numbers
  lettered: true
  tags: [staff]
record_number:
  about: Medical record and file numbers
  lettered: true
  tags: [record]
plate:
  about: Number plates, whole or in pieces
  becomes: The same shape. The province stays
  lettered: true
  tags: [plate]
  forms:
    - {pattern: '[A-HK-PR-SV-Y][A-HJ-PR-Y](?:[015-6][2-9]|[27][0-4])[A-HJ-PR-Z]{3}', like: '[A-Z]{2}\d\d[A-Z]{3}', language: en}
vin:
  about: Vehicle identification numbers
  lettered: true
  tags: [vin]
  written: ['(?<![\w-])(?=\d*[A-Z]\d*[A-Z])[A-HJ-NPR-Z\d]{13}\d{4}(?![\w-])']
  checked: true
  forms:
    - {pattern: '[A-HJ-NPR-Z\d]{8}[\dX][A-HJ-NPR-Z\d]{8}', check: vin}
imei:
  about: IMEIs and devices' serial numbers
  lettered: true
  tags: [imei]
  forms:
    - {pattern: '(?P<kept>35|86|01|99)?\d{13,15}', check: imei}
email:
  about: Written, spoken ("dana at gmail dot com") or spelled
  becomes: Another mailbox. A public provider stays, and other domains become `example.com`
  surrogate: email
  tags: [email]
password:
  about: Passwords, written or spoken
  becomes: Made-up words and digits of the same shape
  surrogate: words
  tags: [password]
security_answer:
  about: Answers to security questions
  becomes: Made-up words
  surrogate: words
  tags: [answer]
ip_address:
  about: IPv4 and IPv6 addresses, but not a router's default or a public resolver's
  becomes: A valid address of the same shape
  surrogate: written
  tags: [ip]
  written:
    - '(?<![\w.])(?<![Vv]ersion )(?<!版本)(?!192\.168\.\d+\.1\b|10\.0\.0\.1\b|127\.|255\.|0\.|8\.8\.|114\.114\.|\d\.\d\d?\.\d\d?\.\d\d?\b)(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?=\d)|\b(?!\.\d))){4}(?<=\d)'
    - '(?<![\w:])[0-9a-fA-F]{4}(?::[0-9a-fA-F]{0,4}){2,7}(?<!:)(?![\w:])'
mac_address:
  about: MAC addresses
  becomes: A valid address of the same shape
  surrogate: written
  lettered: true
  tags: [mac]
  written: ['(?<![\w:-])[0-9a-fA-F]{2}([:-])[0-9a-fA-F]{2}(?:\1[0-9a-fA-F]{2}){4}(?![\w:-])']
coordinates:
  about: Latitude and longitude
  becomes: A valid position of the same shape
  surrogate: written
  tags: [gps]
  written: ['(?<![\d.])(?:1[0-7]|\d)?\d\.\d{4,}°?[NSEW]?[,， ] ?-?(?:1[0-7]|\d)?\d\.\d{4,}']
url:
  about: URLs that hold a token or a user
  becomes: The same site, with another path and other values
  surrogate: url
  tags: [url]
  written:
    - '(?i)\b(?:https?://|www\.)[\w.-]{1,100}(?::\d+)?(?=[/?])(?=[!-~]{0,500}?(?:[?&](?:\w*token|\w*key|\w*sid|sig\w*|auth\w*|code|u|u?id|user\w*|\w*mail|phone)=|/(?:u|users?|in|profile|people|reset|invite|verify)/\w|/(?=[a-z]*\d\d*[a-z]+\d)[a-z\d]{12}))[!#-;=?-~]*[\w/=]'
number:
  about: Any other run of 7 digits or more; PINs, one-time codes and last digits
  tags: [pin]
