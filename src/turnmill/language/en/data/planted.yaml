# What the audit plants. All of it is model-written, apart from the tagger's training calls.
# Train on none of it, and write no rule from it: the audit would then flatter the anonymizer.
#
# In a value, # is a digit, % a digit from 2 to 9, ^ a capital, ~ a hexadecimal digit, and {given}
# an entry of `parts`. In a wording, <> is the value and {it} an entry of `called`; A: is the agent
# and C: the customer.

parts:
  given: |
    Imogen|Tobias|Keisha|Ruairi|Nkechi|Dmitri|Priyamvada|Lachlan|Marisol|Yusuf|Gwendolyn|Thaddeus|Mei Lin|Oluwaseun|Bronagh
    Karen|Steve|Laura|Michael|Denise|Brian|Jessica|Kevin|Natalie|Greg|Tina|Derek|Paula|Carlos|Amy|Raj|Hannah|Doug|Fatima|Colin
    Hope|Grant|Ivy|Miles|Dawn|Chase
  family: |
    Pemberton|Achterberg|Nwosu|Kowalczyk|O'Donoghue|Venkataraman|Featherstone|Delacroix|Haddad|Lindqvist|McAllister|Tanaka
    Johnson|Harris|Nguyen|Patel|Robinson|Garcia|Thompson|Murphy|Evans|Reyes|Fletcher|Kim|Douglas|Ortiz|Bennett|Ahmed|Sullivan
    Baker|Frost|Young|Church|Price|Small
  street: Tanners|Kestrel|Old Forge|Winslow|Cromarty|Larkspur|Bellweather|Pickering|Quarry|Montrose|Juniper Hill|Saddleback|Harcourt|Ferncliff
  way: Road|Street|Lane|Avenue|Drive|Close|Court|Crescent|Terrace|Parkway
  month: January|February|March|April|May|June|July|August|September|October|November|December
  day: 3|7|9|12|14|16|19|24|26|28
  nth: second|fourth|sixth|ninth|eleventh|thirteenth|seventeenth|twentieth|twenty third|twenty eighth
  year: nineteen fifty eight|nineteen sixty four|nineteen seventy one|nineteen eighty six|nineteen ninety three|two thousand and one
  word: marmalade|otter|thistle|biscuit|lantern|walrus|pepper|comet|velvet|gherkin|saxophone|tundra
  handle: kpemberton|tobyfrost|marisol|dnguyen|yhaddad|lachie|gwennie|rpatel
  host: gmail|outlook|yahoo|fastmail|kestrelworks|larkspurdental
  area: LS|NE|BT|GU|SW|CF|EH|M|B
  unit: AB|DT|EH|JP|NR|QW|SX|TU|WL

# As they are typed. A code is read out digit by digit, and the rest as under `spoken`.
values:
  name: '{given} {family}|{given} {family}|{given} {family}|{given}|{family}'
  address: '%# {street} {way}|%## {street} {way}|%### {street} {way}, Unit %|Flat %, %# {street} {way}'
  postcode: '{area}% %{unit}|{area}1% %{unit}|%####'
  birth_date: '{day} {month} 19%#|{month} {day}, 19%#|0%/{day}/19%#|19%#-0%-1#'
  phone: '07%## ######|(%1%) %%#-####|%0%-%%#-####|+44 7%## ######|%1%%%#####'
  id: '%%#-%#-####|JK ## ## ## B|%%#%#####'
  tax_number: '%#-#######|%#########'
  health_number: '%## ### ####|%EG#-TE#-MK##'
  licence: '^#######|^###-####-####|PEMBE%0%1##K9^^'
  passport: '%########|^########'
  card: '4### #### #### ####|5###############|37## ###### #####'
  iban: 'GB## BARC #### #### #### ##|DE####################'
  sort_code: '%#-##-##|0########'
  account: '%#######|^^#######|%#########'
  order: '^^%^#^|^^-%######|%##-#######|%#######'
  staff_number: '%####|^%#####'
  record_number: '%######|^^%#####'
  plate: 'KX1% ^^^|%^^^###|^^^ %###'
  vin: '1HG^^#####A######|WVWZZZ#####W#####'
  imei: '35#############|^^%^##^^#^^#'
  email: '{handle}@{host}.com|{handle}##@{host}.com|{word}.{handle}@{host}.co.uk'
  password: '{word}%###!|{word}{word}%#|^{word}%#$'
  security_answer: '{family}|{word}|{street}'
  ip_address: '8%.1%#.%#.1%#|20%.%#.1##.%#'
  mac_address: '~~:~~:~~:~~:~~:~~|~~-~~-~~-~~-~~-~~'
  coordinates: '5#.#####, -%.#####|3#.######,-9#.######'
  url: 'https://portal.{host}.com/reset?token=~~~~~~~~~~~~~~~~|https://{host}.com/u/{handle}'
  number: '%###|%#####'
spoken:
  address: 'forty two {street} {way}|one eighteen {street} {way}|number nine {street} {way}|%# {street} {way}'
  birth_date: 'the {nth} of {month} {year}|{month} {nth} {year}|{day} {month} 19%#'
  email: '{handle} at {host} dot com|{word} dot {handle} at {host} dot co dot uk'
  password: '{word} seven four two|{word} {word} nineteen'

called:
  name: name|full name
  address: address|home address|street address
  postcode: postcode|zip code
  birth_date: date of birth|birthday
  phone: phone number|mobile|daytime number
  id: social security number|national insurance number|social
  tax_number: tax ID|taxpayer reference
  health_number: NHS number|Medicare number
  licence: driver's license number|driving licence number
  passport: passport number
  card: card number|long card number
  iban: IBAN
  sort_code: sort code|routing number
  account: account number|membership number|policy number
  order: order number|booking reference|claim number
  staff_number: employee number|badge number
  record_number: patient number|medical record number
  plate: licence plate|registration
  vin: VIN|chassis number
  imei: IMEI|serial number
  email: email|email address
  password: password
  security_answer: security answer|memorable word
  ip_address: IP address
  mac_address: MAC address
  coordinates: GPS position|map coordinates
  url: personal link|sign-in link
  number: PIN|one-time code|verification code

# Between the two halves of a code that is given in pieces.
between: Mm-hm.|Yep, go on.|Got that.|And the rest?

# Under each context, `any` suits every kind.
asked:
  any: |
    A: Before I go any further I'll have to take your {it}. // C: <>
    A: The screen is nagging me for your {it}, sorry. // C: No bother, it's <>.
    A: Run your {it} past me, would you? // C: Right, here goes, <>
    A: And what have we got down as your {it}? // C: Should be <>, unless somebody changed it.
    A: Could I trouble you for your {it}? // C: <>. Is this going to take long?
    A: Your {it}, whenever you're ready. // C: Hang on, the dog's barking. Okay. <>
    A: What's your {it}? // C: <>
    A: I'm missing one box here, the {it}. // C: Oh, put <> in that.
cued:
  any: |
    C: I expect you'll want my {it}, so that's <>, and I've been waiting since Monday.
    C: Your form keeps throwing out my {it}, <>, as if I'd made it up.
    C: Last time the lad wrote down <> for my {it}, which is right, by the way.
    A: The {it} showing at my end is <>, does that ring a bell? // C: That's the one.
    C: For what it's worth, {it} <>.
    C: My {it}, if it speeds things up, is <>.
    A: I've swapped the old {it} for <> and saved it. // C: Lovely.
uncued:
  any: |
    C: Try looking under <>, that usually brings me up.
    C: The letter you sent me has <> printed across the top, that's me.
    A: I can see two of you here, are you the one with <>? // C: Yes, that one's mine.
    C: Mine is <> and my wife has her own.
  name: |
    C: If nobody's home, <> next door will take it in.
    C: I was promised a refund by <> and then heard nothing.
    A: Bear with me, <>, the system's crawling today.
    C: <> here, chasing the same thing as last week.
    C: It'll be down as <>, she paid for it.
    A: I'll leave a note for <> to pick this up tomorrow.
  address: |
    C: They left it outside <> in the pouring rain.
    C: We've been at <> since the spring and still get the old tenant's bills.
    A: So the engineer comes to <> between eight and one.
  postcode: |
    C: We're out in <>, if that makes a difference to the van.
    A: Looks like there's a fault around <> where you are.
  birth_date: |
    C: I came into the world on <>, so I ought to get the senior rate.
    C: She was born <>, if that helps you find her.
  phone: |
    C: If we get cut off I'm on <> all afternoon.
    C: Tell the driver to buzz <> when he's outside.
    A: I'll text the link over to <> now.
  card: |
    C: Stick it on <>, the other one's maxed out.
    A: The money went back to <> on Tuesday.
  iban: 'C: Wire whatever you owe me to <>, please.'
  sort_code: 'C: The branch is <> and I can dig out the rest.'
  plate: |
    C: It's the grey hatchback, <>, by the barrier.
    A: The camera clocked <> leaving at ten past.
  email: |
    C: Ping it over to <> and I'll print it at work.
    A: It bounced when we wrote to <>.
  password: |
    C: I type <> to get in, same as always, and it just spins.
    C: I changed it to <> last night and now I'm locked out.
  security_answer: 'A: And the word you chose when you joined? // C: I think I went with <>.'
  ip_address: 'C: The log says I connected from <> at midnight.'
  mac_address: 'C: The sticker under the router reads <>.'
  coordinates: 'C: I have broken down at <> according to the map.'
  url: 'C: When I open <> I just get a blank page.'
  number: |
    C: A text just came through with <> in it.
    C: I keyed in <> at the machine and it swallowed the thing.
