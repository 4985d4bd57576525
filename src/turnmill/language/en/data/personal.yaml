# The wording around personal data, in lower case. Entries match whole words.

# What announces a value of each kind, asks for it, or names a column that holds it.
cues:
  name: |
    (?:your|his|her|their|whose|passenger'?s?|holder'?s?|patient'?s?|first|last|full|middle|family) (?:\w+ )?name
    surname|who(?:m| am i| is) (?:\w+ ){0,3}(?:speaking|calling|talking)
  address: (?<!mail )(?<!ip )(?<!mac )(?<!web )address|house number|where do you live
  postcode: |
    post ?code|postal code|zip(?: code)?|eircode
  birth_date: date of birth|birth ?(?:day|date)|d\.?o\.?b|were you born
  phone: |
    (?:tele|cell)?phone|mobile|cell|tel|call ?back|(?:reach|call|ring|text|contact) (?:you|me)(?: back)?|extension|ext
    (?:contact|your|my|his|her|best|good) number
  id: |
    ssn|social(?: security)?|national insurance|ni number|nino|hkid|id (?:card|number)
  tax_number: utr|itin|ein|tax (?:id|number|reference)|taxpayer reference
  health_number: (?:nhs|medicare|medicaid|health card) (?:number|id)
  licence: licen[cs]e (?:number|no)|driv(?:ing|er'?s) licen[cs]e
  passport: passport
  card: (?:credit|debit|bank|which) card|card (?:number|no|ending|details)
  iban: iban
  sort_code: |
    sort ?code|routing(?: number)?
  account: |
    account|user ?(?:name|id)|login|wechat|whatsapp|skype
    discord|telegram|instagram|snapchat|gamer ?tag|screen ?name
    (?:membership|member|customer|loyalty|flyer|policy) (?:number|id|no)
  order: |
    (?<!you )(?<!to )(?<!i )(?<!we )order(?! (?:to|a|the|some|it)\b)|pnr|record locator
    (?:confirmation|booking|reservation|reference|tracking|ticket|case|invoice|claim) (?:number|code|id|reference|no)
  staff_number: (?:staff|employee|badge|student|payroll) (?:number|id|no)
  record_number: mrn|(?:record|hospital|patient|file) (?:number|id)
  plate: |
    plate|registration(?: number)?
  vin: vin
  imei: |
    imei|serial(?: number)?
  email: e-?mail
  password: pass(?:word|phrase)
  security_answer: maiden name|memorable (?:word|place|information)|security (?:question|answer)|first (?:pet|school|car)
  ip_address: ip address
  mac_address: mac address
  number: pin|cvv|passcode|(?:verification|security) code|end(?:ing|s) (?:in|with)|last (?:four|4)
# What may stand between a cue and its value.
links: is|it's|was|number|no|id|code|digits|are|at|on|be|would|should|uh|um|'s
# What makes a cue a request.
asking: |
  what(?:'s|s)?|which|who|whom|where|when|please|confirm|provide|verify|tell me|give me|need|share|enter|state
  (?:may|can|could) (?:i|we|you)
# An answer with one of these is a refusal, a question or an aside.
asides: |
  no|not|nope|never|\w+n't|dont|cant|cannot|won't|why|what|which|who|where|how|when|sorry|pardon|again|repeat|wait|hold|hang
  moment|minute|sec|second|let|look|check|find|forg[eo]t\w*|remember|know|idea|same|already|this|that one|you|your|file|speaking
  thanks?|bye|rather|prefer|later|agent|person|human|want|need|have|here|changed?|correct|right|fine|done|me|mine|just|sent
# Words around an answer, or inside a code, which say nothing.
fillers: |
  yes|yeah|yep|yup|hey|hiya|sure|ok|okay|uh|um|er|erm|oh|ah|so|well|hi|hello|it|it's|its|is|that's|that|i'm|am|my|the|and|then|of|course
  name|number|address|please|like|dash|hyphen|slash|space|capital|letter|sorry|no|wait|mm|hmm|mhm|mr|mrs|ms|miss|dr|not
hesitations: '[_…]{1,2}'

# After one of these, words with capitals are a name for certain.
introductions: |
  my (?:first |last |full )?name(?: is|'s)
titles: mr|mrs|ms|miss|mx|dr|doctor|prof|professor
# The names of columns that hold a person's name.
name_columns: |
  surname|requester|assignee
  (?:customer|passenger|guest|contact|caller|agent|holder|recipient|client|patient|requester|first|last|full|real|person) ?name
# Those that hold what a person is called online.
handle_columns: |
  handle|nick|alias|(?:nick|screen|display|user) ?name|^login
  (?:twitter|instagram|facebook|telegram|we ?chat|skype)(?: id)?
# The last word in the name of one that holds a category.
category_columns: reason|type|category|topic|issue|status|channel|method|outcome|intent
# What programs write in a column or a label.
constants: true|false|yes|no|none|null|nan|unknown|dontcare
# The names of those that may hold a person, or a team or a firm.
party_columns: agent|customer|user|caller|owner|author|contact|submitter|rep|operator|handled by
# The numbers of a home, which are an address wherever they stand.
doors: |
  (?:apt|apartment|flat)\.? #?\d{1,4}[a-f]?(?![.,]?\d| ?%| (?:dollars?|pounds?|percent|rate|fee))
# Before one of these, a word is a mailbox even if its "at" was lost.
mail_hosts: gmail|outlook|hotmail|yahoo|icloud|aol|proton|protonmail|comcast
# In brackets, these stand for something that a platform has masked.
placeholders: name|person|first|last|customer|address|phone|number|email|date|birth|order|id|card|account|url|redacted|pii|ssn|pin|password
# What announces a code that is nobody's.
public_codes: |
  error(?: code)?|fault code|status|version|model(?: number)?|part(?: number)?|port|update|flight(?: number)?|seat|(?:promo|promotion|discount|coupon|voucher|tax) code
