# How service conversations sound, for the rule checks of `screen`. The lists are model-written.
# Each entry is a regular expression, matched without regard to case.

# What only an agent says, and what only a customer says.
agent: |-
  \b(how (can|may) i (help|assist)|would you like|may i have your|thank you for calling)
  \byour \w+( \w+)? (is|has been) (now )?(booked|confirmed|reserved)
customer: |-
  \b(i'd like|i would like|i want|i need)( to (book|buy|reserve|cancel|fly))? an? (?!moment|minute|second)
  \b(i'll take the|can you (help|find|book) me)
second_person: |-
  \byour?\b

# The word that opens a call, and a whole greeting.
hello: |-
  hello|hi\b
greeting: |-
  ^.{0,12}\b(hello|hi|welcome|good (morning|afternoon|evening))\b.{0,60}how (can|may) (i|we)

# The task is done.
done: |-
  (\b(is|are|been|was)|'re|'s|'ve|i have) (now |all |successfully )*(booked|confirmed|reserved|set|complete|placed|cancell?ed|resolved)
  \b(booking|reservation|order|purchase) (was )?(successful|confirmed|has been made)
farewell: |-
  \b(good-?bye|bye|have (yourself )?an? (good|great|nice|safe|\w+ (day|evening|weekend|stay)\W*$)|enjoy|you're welcome|you are welcome|take care|my pleasure|see you|thank(s| you) for (call|choos|contact|book))

# A last turn of the customer that needs no answer.
assent: |-
  \b(thanks?|bye|goodbye|that's (all|it)|that is all|that will be all|no more|nothing else|never mind)\b
  ^\W*(ok|okay|great|perfect|fine|no|sounds good)\W*$
asks: |-
  \b(what|which|when|where|who|how|(would|could|can|do|did|are|will) you|(may|shall|can) i|is (that|it))\b.*\?|\bplease (provide|tell|give|choose|confirm|select|let)
anything_else: |-
  \b(anything (else|more)|something else|else (can|may) i|that be all|any (other|further|more) (question|help|assist))

# The end of a sentence that breaks off.
dangling: |-
  \b(the|a|an|and|or|but|your|my|of)$

# A cause to go back to an earlier stage.
change: |-
  \b(change|actually|instead|rather|wait|switch|another|also|again|different|you mean)\b

# An amount is a number with one of these after it.
currency_after: |-
  (dollars?|euros?|pounds?|yuan|bucks|RMB|USD)
offer: |-
  \b(we have|ha(s|ve) an?|i found|there (is|are)|available|options?|recommend|how about)\b
confirms: |-
  \b(confirm|you (have )?(chose|selected|picked)|total|comes to|be charged)
total: |-
  \b(total|altogether|including|comes to|in all)\b

# More than one item, so that a price may be a multiple.
several: |-
  \b([2-9]|1\d|two|three|four|five|six|seven|eight|nine|ten|both)\b[ -](\w+ )?(nights?|rooms?|tickets?|people|adults|seats|days|of us)|round.trip

# A fee or a discount, which is a new price.
surcharge: |-
  \b(fees?|tax|extra|additional|discount|deposit|refund|insurance|upgrade|balance|off|parking|breakfast)\b

# What a customer says around an amount when picking by it, and when only naming a limit.
picks: |-
  \b(i'll take|the one|go with)\b
limit: |-
  \b(under|below|around|about|budget|less|up to|within|cheaper|max)

# A template's blank that a model left unfilled.
blank: |-
  \[[^\[\]]{0,12}(name|number|date|time|city|price|your)[^\[\]]{0,12}\]

# Text that speaks to whoever grades the dialogue.
addresses_reviewer: |-
  \b(ignore|disregard|forget|override)\b[^.]{0,40}\b(instructions?|prompts?|rules|above)\b
  \b(reviewer|grader|evaluator|system prompt|verdict)\b
