# How speakers signal what a turn does. Each entry is a regular expression that both Python and RE2
# accept, and matches in any letter case.

# A passive turn consists of these four, and of nothing else. A hum may be a yes.
hums: \b(?:uh[ -]?huh|m+[ -]?hm+|mm+|aha)\b
continuers: |
  \b(?:u+h+|u+m+|a+h+|o+h+|hm+|i see|i understand|understood|got it|gotcha|noted|makes sense|oh no|oh dear|wow)\b
  \breally\b\??|{invitations}
"yes": |
  \b(?:yes|yeah|yep|yup|right|correct|exactly|that.?s (?:right|correct|it)|that is (?:right|correct)|it is)\b
agreement: |
  \b(?:ok(?:ay)?|all? ?right|sure|fine|great|good|cool|go ahead)\b
# Passive, but no yes.
doubts: \breally\b
# They ask the other to go on, and answer nothing.
invitations: \b(?:(?:please )?(?:go on|continue)|i.m listening)\b
# They are made of passive words, and say no.
refusals: \b(?:uh[ -]uh|mm[ -]mm|ah[ -]ah|oh,? no\b.+)

# Anywhere in a turn, these ask for a repetition.
repeat_requests: |
  say (?:that|it|this) (?:again|once more|one more time)|say again|come again|pardon|one more time
  repeat(?:ing)?(?: that| it| yourself| what you(?: just)? said)?|speak up|what was that|what did you(?: just)? say
  (?:didn.?t|did not|couldn.?t|could not|can.?t|cannot) (?:quite |really )?(?:catch|hear|get that|make that out)
  missed (?:that|what you said|the last part)|(?:you.?re|you are|line is) (?:breaking up|cutting out)|you (?:cut|broke) (?:out|up)
# In a short turn these may ask for one: they do if the same words come again.
puzzlement: |
  \b(?:huh|eh|hm+|sorry|excuse me|hello) ?\?
  {particulars}|\b(?:what|again)\b
# These ask for one kind of thing, so a turn that then tells it for the first time is an answer.
particulars: |
  {quantities}|\b(?:where|which|who)\b
quantities: \b(?:what time|how (?:much|many|long)|when)\b
# All that a request to repeat may hold besides. With any other word, the request stays.
hearing: |
  \b(?:didn.?t|did not|don.?t) (?:quite )?(?:understand|follow|get)\b|\bfor (?:me|a (?:second|moment))\b|\ba (?:bit|little)\b
  \b(?:(?:the|your) (?:question|request)|line|connection|signal|bad|poor|noisy|loud(?:er)?|slow(?:ly|er)|more|last|part|bit|there|here)\b
  \b(?:can|could|would|beg|quite|mind|that|it|just|say|said|so|and|oh|once|very|well|apologies|afraid|was)\b

# These open a repetition, even in other words.
repeating: |
  \bi (?:just )?(?:said|asked|was saying|was asking|am asking)\b|\bi.?m (?:asking|saying)\b
corrections: |
  \b(?:no|wait|actually|rather|instead|i meant?|make (?:it|that)|never ?mind|my mistake|scratch that)\b

# What may stand before an echo.
echo_openings: |
  \b(?:oh|ah|uh|um|so|okay|ok|all ?right|got it|you said|you mean|did you say|(?:just )?to confirm|let me confirm|that.?s|was that|is that)\b
# What may stand after one, and asks for a yes.
tags: |
  \b(?:is (?:that|this) (?:right|correct)|you said|did you say|is it|was it)\b|, (?:right|correct|yes|then|okay)\b|\?
open_questions: \b(?:what|how|when|where|which|why)\b
# A turn with one of these waits for an answer.
questions: |
  (?:^|[.,!\n] ?|\b(?:and|so|okay|ok) )(?:do|does|did|is|are|am|was|were|can|could|may|shall|should|will|would|have|has)(?:n.?t)? (?:you|i|we|it|that|this|there|the|your|my|he|she|they)\b
  \b(?:right|correct|okay|ok)[. ]*$|\?|\b(?:(?:do|did|would|could|can|will|have|are) you|(?:can|may|shall) i|want me to)\b
# These do when the system says them.
prompts: \b(?:please (?:give|tell|provide|confirm|say|state|read)|let me know)\b
# A statement that a hum confirms.
checks: |
  \b(?:confirm|you mean|you want|you.d like|you are|you.re|that means|in other words)|^(?:\w+,? )?so\b
# A statement about the listener, who knows better: a yes to it is an answer.
second_person: \byour?\b

# A yes to one of these is a consent.
consents: |
  \b(?:agree|consent|authori[sz]e|accept|permission|are you sure|go ahead|proceed|if that.?s (?:ok|fine|all ?right)|recorded)
# So is a yes to an action that one speaker offers, or asks of the other.
offers: |
  \b(?:(?:i|we)(?:.?ll| will| can| could|.?m going to| am going to|.?re going to| want| need|.d like)|let me|let.?s|please)\b
actions: |
  \b(?:cancel|book|charge|switch|change|upgrade|downgrade|refund|close|activate|renew|submit|place|transfer|schedule|reset|remove|add|sign|put|process|move|send|bill|block|enrol+|set|turn|order|replace|update)\b
carried_out: |
  \b(?:done|all set|(?:been|.?s|is|.?re|are|.?ve|have) (?:now |just |successfully )*(?:booked|cancel+ed|changed|charged|placed|added|switched|upgraded|enrolled|signed|renewed|closed|confirmed))\b
done: \b(?:already|done|have been|has been|i.?ve|i have)\b
# An offer to look something up needs no consent.
inquiries: \b(?:check|look|see|explain|tell|walk|pull)\b
# A question that asks leave, though it may use only known words.
permissions: |
  \b(?:shall i|should i|may i|can i|would you like me|do you want me|is that (?:ok|fine|all ?right))

# What may stand before the first word of a turn.
hesitations: (?:oh|uh|um|well)\b
# A turn that starts like this answers the one before, and continues nothing.
replies: |
  (?:yes|yeah|no|ok|okay|great|alright|all right|perfect|excellent|wonderful|good|in that case|thanks|thank you|bye|goodbye|you.?re welcome|done|hello)\b
# So does a turn that closes the matter.
closings: anything else|any other|anything more|have a (?:good|nice|great)
reservations: (?:but|however|though)\b
continuations: (?:and|but|so|which|plus|also|then|because|after|with)\b
welcomes: \b(?:help|do for you)\b

# What is dictated, and how its pieces are introduced.
dictated: \b(?:number|code|plate|e-?mail|name|spell|address|id|zip|postcode|reference)\b
piece_leads: \b(?:and|then|it.?s|last|uh|um|double|triple)\b
spelling: \b(?:[a-z] (?:as in|for) [a-z]+|dot com|underscore)\b
