# The wording around numbers that are nobody's, in lower case.

# A number before one of these is an amount.
units: |
  [gmkt]b?(?![a-z\d])|mbps|kg|km|rmb|yuan
  (?:dollar|buck|cent|euro|pound|percent|point|mile|minute|hour|day|night|week|month|year|gig|gigabyte|ticket|seat|bag|passenger|item|star)s?\b
  people\b

# A number after one of these is an amount too.
amounts: |
  [¥￥$€£]
  \b(?:price|fare|cost|costs|total|balance|fee|budget|amount|charged?|paid|pay|refunded|refund|usd|rmb)\b

# What may stand between such a word and its number.
amount_links: |
  \b(?:is|was|of|about|around|be|me|you)\b

# A number after one of these names a vehicle, not a person.
services: |
  \bflight(?: number)?|\btrain|\bgate|\bboeing|\broute

# Service numbers, as digits.
hotlines: |
  911|1?8(?:00|88|77|66)\d{7}|0(?:80[08]|30[03]|34[45])\d{6,7}

# Capitals that are words, not part of a code.
acronyms: |
  OK|QQ|VX|WX|ID|VIP|APP|SIM|ETC|PIN|PNR|TEL|NO|SUV|GPS|SSN|CVV|AM|PM

# A short number before one of these is a time or a day.
times: '[ap]\.?m\b|(?:st|nd|rd|th)\b'
