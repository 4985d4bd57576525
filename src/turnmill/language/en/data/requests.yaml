# Finding what a customer wants. The lists are model-written; each entry is a regular expression.

# The sentence encoder for a corpus in this language alone. With none, a multilingual one is used.
encoder: sentence-transformers/all-mpnet-base-v2
# A smaller one. It reads single words, and gives a second opinion on dialogue labels.
small_encoder: sentence-transformers/all-MiniLM-L6-v2
# A clause of nothing but these says nothing of the request.
preamble: |-
  \b(?:hi|hello|hey)(?: there| all| team| customer| support| service| sir| madam)*\b|\bgood (?:morning|afternoon|evening|day)\b
  ^dear(?: [\w./]+){0,3}[,:!]?$|\bto whom it may concern\b|\b(?:i )?hope (?:you(?:'re| are)|all is|this(?: \w+)? finds you)(?: doing)? well\b
  \b(?:many thanks|(?:thanks|thank you)(?: so much| very much)? (?:in advance|for your (?:help|time))|(?:kind |best )?regards)\b
  \b(?:get back to me|advise|reply|respond)(?: as soon as (?:possible|you can)| asap| soon)?\b|\blook(?:ing)? forward to (?:hearing from you|your \w+)
  \b(?:and )?my (?:e-?mail|phone)(?: address)? is \S+|\b(?:it's|it is|that's) #?[a-z]*\d[\w/-]*
  \b(?:yes|yeah|yep|no|ok|okay|sure|well|so|oh|um+|uh+|hmm+|sorry|please|thanks|thank you|bye|goodbye)\b
  \bhow are you(?: doing)?(?: today)?\b|\bi(?:'m| am) (?:fine|good|well|doing \w+)\b|\b(?:is anyone|are you) there\b
  \bmy name(?: is|'s) \w+(?: \w+)?|\bthis is \w+(?: \w+)? (?:speaking|calling)\b
  \bi (?:have|had|'ve got) a (?:quick )?(?:question|problem)\b|\bi need (?:some )?help\b|\b(?:can|could) you help(?: me)?\b
  \b(?:and )?(?:my|the)(?: \w+){1,2} (?:number|id|birth|code|pin) is(?: \w+){0,2} \w*\d[\w/-]*
# A sign that a turn asks for something, or complains.
wants: |-
  \?|n't\b|\b(?:want|need|like to|looking|trying|calling|wondering|help|can|could|how|why|where|when|what)
  \b(?:not|never|still|problem|issue|wrong|lost|broken|stopped|failed|missing|cancel|change|twice)\b
# What leads up to the thing that is asked for.
lead: |-
  \b(?:want|wanted|need|needed|like|love|looking|trying|calling|hoping|have|help|possible|able) to(?= \w)
  \b(?:wanna|help(?: me)?(?: with| to| in)?|i (?:need|want|would like)|i'd like|please)(?= \w)
  \b(?:can|could|may|do|if) (?:i|you|we)(?: can| could)?(?= \w)
# Its object, where details follow. After a word such as "question", they are the object.
object: |-
  \b(?:a|an|my|the|some|our|this)(?: [\w'-]+){1,3}?(?<!question)(?<!questions)(?<!information)(?<!info)(?<!details)(?<!problem)(?<!issue)(?<!request)(?<!application)(?= (?:for|on|with|about|because|since|so|and|as|please|regarding)\b)
# Words that begin and end no key phrase.
function: |-
  a|an|the|i|me|my|we|us|our|you|your|it|its|they|them|he|she|his|her|this|that|these|those|there|here
  is|am|are|was|were|be|been|being|do|does|did|have|has|had|can|could|will|would|should|may|s|t|m|d|ll|ve|re
  don|doesn|didn|isn|hasn|haven|wasn|won|to|of|in|on|at|for|with|from|by|about|as|and|or|but|if|so|not|no|up|out
  what|when|where|why|how|which|who|want|wanted|wanna|need|like|help|please|just|get|got|know|calling|some|any
  hi|hello|hey|yes|yeah|ok|okay|um|uh|oh|well|thanks|thank|today|really|actually
