# Everyday moves, to name those of a drafted pack. The lists are model-written; each entry is a
# regular expression, and the first match under a speaker wins.

system:
  offer_more_help: \b(?:anything|something) else\b|\belse (?:can|may) i\b|\b(?:further|more|other) (?:help|assistance)\b|\bthat be all\b
  greet: \b(?:hello|hi|good (?:morning|afternoon|evening)|welcome to)\b|\bhow (?:can|may) (?:i|we) (?:help|assist)\b
  close: \b(?:good ?bye|bye|take care|see you|have an? \w+ (?:day|evening|night|trip|flight|one)|enjoy your)\b
  apologize: \b(?:sorry|apolog\w+|unfortunately)\b
  hold: \b(?:one moment|just a (?:moment|minute|second)|please (?:hold|wait)|bear with me)\b
  confirm: \b(?:please confirm|to confirm|is that (?:right|correct))\b
  thank: \b(?:thanks|thank you|you(?:'re| are) welcome|my pleasure)\b
  acknowledge: ^\W*(?:ok(?:ay)?|sure|alright|all right|great|got it|i see|certainly|of course)\W*$
user:
  close: \b(?:good ?bye|bye|that(?:'s| is| will be|'ll be) (?:all|it)|nothing else|all i need)\b
  thank: \b(?:thanks|thank you)\b
  deny: ^\W*(?:no|nope|not)\b
  affirm: ^\W*(?:yes|yeah|yep|sure|ok(?:ay)?|correct|right)\b|\b(?:sounds (?:good|great)|that works|is (?:fine|good|correct|perfect))\b
  greet: ^\W*(?:hello|hi|hey|good (?:morning|afternoon|evening))\W*$
