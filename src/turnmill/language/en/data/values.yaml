# Finding values in what customers say, to draft slots. The lists are model-written; each entry is
# a regular expression in which {name} stands for another list. Letter case does not count.

number: |-
  \d[\d,.]*(?<![,.])
  (?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|fifty|hundred|thousand)
month: january|february|march|april|may|june|july|august|september|october|november|december
weekday: monday|tuesday|wednesday|thursday|friday|saturday|sunday
daypart: morning|afternoon|evening|night
clock: |-
  (?:half|quarter) (?:past|to) {number}(?: ?[ap]\.?m\b)?
  \d{1,2}:\d\d(?: ?[ap]\.?m\b)?
  {number} ?(?:[ap]\.?m\b|o.?clock)
# Values that are known by their form. Each kind is a slot, and the first match wins.
kinds:
  date: |-
    {month} (?:the )?\d{1,2}(?:st|nd|rd|th)?
    \d{1,2}(?:st|nd|rd|th)(?: of (?:{month}|(?:this|next) month)| {month})?
    (?:(?:next|this|last) )?{weekday}(?: (?:next|this|last) week)?
    day after tomorrow|tomorrow|yesterday|today|(?:next|last) (?:week|month)
    \d{1,2}/\d{1,2}(?:/\d{2,4})?
  time: |-
    (?:{daypart} )?{clock}(?: in the {daypart})?
    (?:\d{1,2}|{number}) in the {daypart}
    {daypart} \d{1,2}
  amount: |-
    [$£€] ?{number}
    {number} (?:dollars?|bucks|pounds?|euros?)
  duration: '(?:one|{number}) (?:minute|hour|day|night|week|month|year)s?'
  reference: '(?<![\d,.])(?:[a-z]{1,4}-?)?\d{5,}(?:-\d+)*'
# What a reference is called.
numbered: \b(?!(?:the|your|my|a|that|this|which|what) )[a-z]+ (?:number|id|code|reference)\b
# A count. The word after it names its slot.
count: '(?:one|{number})(?= (?P<unit>[a-z]{3,}))'
# Words that count the same.
units: {people: '^(?:people|person|adult|guest|passenger|travell?er)'}
# The two ends of a journey or a transfer: words just before a value, or in the question for it.
ends:
  from: \b(?:from|out of|leav\w+|depart\w+|origin)\b
  to: \b(?:to|into|destination|going|heading|arriv\w+|visit\w*)\b
# The same, of a day.
legs:
  return: \b(?:return\w*|back|until|check\w* out)\b
  start: \b(?:leav\w+|depart\w+|start\w*|onward|check\w* in)\b
# A question that wants a value, rather than a yes or a no.
open: \b(?:what|which|when|where|who|how (?:many|much|long)|(?:tell|give) me|provide|(?:may|can|could) i (?:have|get))\b
# Words that are no value, beside the function words of requests.yaml.
empty: |-
  sure|fine|good|great|right|correct|nope|yep|sorry|bye|one|ones|anything|any|else|all|also|too|then|now|again|maybe
  prefer|think|guess|let|make|take|go|going|looking|look|find|sounds|works|work|perfect|nice|matter|care|much|very
  tell|give|try|more|other|another|something|instead|okay|alright|shall|must|might|am|pm|an|than|only|either|both
