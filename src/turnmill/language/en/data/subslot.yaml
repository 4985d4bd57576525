# The language of dictation. `subslot/cues.py` says what each class means. Case does not count, and
# an entry matches whole words only.

# What is being asked for or given.
kinds:
  id: |
    (?:national |resident )?id(?: card)? (?:number|no)|(?:your|my) id
    identi(?:ty|fication)(?: card)?(?: number)?|social security(?: number)?|ssn
  plate: '(?:licen[cs]e |number )?plate(?: number)?|registration(?: number)?'
  number: |
    (?:card|account|order|booking|confirmation|reference|tracking|passport|member(?:ship)?|policy) (?:number|no|id|code)
    (?:zip|post(?:al)?) ?code
  phone: |
    (?:tele|cell ?)?phone(?: number)?|mobile(?: number)?|cell
    (?:your|my|contact|callback|best|good|what|which) number
    (?:reach|call) (?:you|me) (?:back )?(?:at|on)
  name: |
    (?:your|my|his|her|full|first|last|family|given|passenger'?s?|customer'?s?|holder'?s?|what) name
    surname|name,? please|who am i speaking
# A second value of a kind, and not a correction of the first.
another: |
  another|other|second(?:ary)? (?:number|phone|passenger|name)s?|alternat\w*|backup|wife'?s?
  husbands?

# Where a correction applies.
places:
  from_end: '{nth}[ -](?:to|from)[ -](?:the )?(?:last|end)(?: digit| number| letter| one)?'
  nth: |
    {nth} (?:digit|number|letter|character|one(?! \d))
    (?:digit|position) (?:number )?{n}(?= (?:is|should))
  last: |
    (?:last|final) {n}(?: digits| numbers| letters| characters|(?= (?:are|is|should|were)))
    (?:last|final) (?:digit|number|letter|character)
  first: 'first {n}(?: digits| numbers| letters| characters|(?= (?:are|is|should|were)))'
  occurrence: '{nth}(?= (?:\d|zero|oh|one|two|three|four|five|six|seven|eight|nine)\b)'
  tail: '(?:at |on )?the (?:very )?end|end(?:s|ing)(?: in| with)?|last(?: part| bit)?|finally'
  head: |
    (?:at )?the (?:very )?(?:start|beginning)|(?:start|begin)s(?: with)?|area code|first part
  middle: (?:in )?the middle
# The small numbers in those.
n: '[0-9]{1,2}|one|two|three|four|five|six|seven|eight'
nth: '{ordinals}|[0-9]{1,2}(?:st|nd|rd|th)'
ordinals:
  {1: first, 2: second, 3: third, 4: fourth, 5: fifth, 6: sixth, 7: seventh, 8: eighth, 9: ninth,
   10: tenth, 11: eleventh, 12: twelfth}

# What to do with the symbols.
words:
  idle: |
    \+ ?86
    (?:um+|uh+|er+m?|ok(?:ay)?|so|well|and|a|an|the|please|my|let me see|(?:just )?one (?:moment|sec(?:ond)?|minute)|(?:that|this|which) one|no problem|number|letter|capital)
  agree: |
    (?:yes|yeah|yep|yup|exactly|that'?s (?:right|correct|it)|you got it)|^(?:right|correct)
  restart: start(?:ing)? (?:over|again)|from the (?:top|beginning|start)|(?:scratch|forget) all
  again: repeat|again|(?:didn'?t|did not) catch
  mistaken_as: you (?:said|have|got|wrote)|i said(?= .*(?:meant|should))
  wrong: |
    (?:is |was |that'?s )?(?:wrong|incorrect|not (?:right|correct|quite))
    (?:sorry|oops|nope|mistake|misspoke|correction|actually|i meant?|scratch that|rather(?! than))
    no(?! (?:[a-z\d]|zero|one|two|three|four|five|six|seven|eight|nine)\b(?!.?\w))
  not_this: (?:not|isn'?t|instead of|rather than|change|replace|swap)
  change_to: |
    should (?:be|have been|read)|make (?:that|it)|i said|(?:to|with|for)(?= (?:an? )?\w+\W*$)
  right: is (?:right|correct)
  swap: (?:swapped|reversed|switched|other way a?round|transposed)
  only: (?:only|just) (?:one|a single)(?= \w+\W*$)|only
  remove: (?:remove|delete|drop|extra|take (?:out|off|away)|too many|get rid of|without|no)
  add: |
    (?:add|insert|put|missing|missed|left (?:out|off)|forgot|dropped|skipped|another|one more|there'?s an?|should be an?(?= \w+ (?:after|before|between)))
  then: (?:then|next|followed by|after that|the rest)
  after: (?:after|between|following)
  before: (?:before|in front of)
  either: or
  is: (?:is|are|was|it'?s|that'?s)
# A cue that may be a letter of a value, and one whose capitals are no letters.
letter_words: A
capital_words: OK

# Picking one of two things that the agent offered, unless it follows a negation.
choices:
  former: first|former
  latter: second|latter|last one
  shorter: shorter
  longer: longer
  letter: letter
  digit: number|digit
negation: 'not(?: the)?'

# A number next to one of these is an amount, a time or a count, and no part of a value.
units_after: |
  [ ]?(?:dollars?|bucks|cents?|euros?|pounds?|percent|minutes?|hours?|days?|weeks?|months?|years?|digits?|people|times|items?|gigs?|[ap]\.?m|o'clock|st|nd|rd|th)
