# For telling a second transcript of a call from another call. An entry is one token, in lower
# case and with no apostrophe.

# Left out when dialogues are compared, as two transcripts of a call seldom agree on them. Saved
# baselines hold hashes that rest on this list: do not change it.
fillers: uh|um|uhm|er|erm|ah|oh|hm|hmm|mm

negations: |
  no|not|never|none|nothing|nobody|nowhere|neither|nor|nope|nah|without|cannot|hardly|unable|uh-uh
  dont|doesnt|didnt|isnt|arent|wasnt|werent|cant|couldnt|wont|wouldnt|shouldnt|mustnt|neednt
  havent|hasnt|hadnt|aint
# They can stand in a number's place.
quantities: |
  half|double|triple|dozen|both|several|few|many|once|twice|free|noon|midnight|first|second|third
  fourth|fifth|sixth|seventh|eighth|ninth|tenth|last
# A name stands within three tokens of these.
naming: name|mr|mrs|ms|miss|dr|speaking
# They name nothing, so that one in the place of a word that does is a slip.
function_words: |
  a|an|the|this|that|these|those|there|here|it|its|i|im|id|ill|ive|me|my|we|us|our|you|your|youre
  youd|he|she|him|her|his|they|them|their|thats|theres|whats|lets|am|is|are|was|were|be|been|being
  do|does|did|have|has|had|will|would|can|could|shall|should|may|might|must|to|of|in|on|at|by|for
  from|with|about|as|into|and|or|but|so|if|then|than|what|which|who|where|when|why|how|some|any
  just|well|very|really|please|thanks|thank|ok|okay|alright|yes|yeah|sure|next|all|each|every|per
  off|up|out|down|over|much|more|else|now|also|too|again|still|need|want|like|go|get|make
# Words with one of these endings can stand for each other, and so can words with none.
endings: ing|ed|ly|s

# One word of a line says something else than another, even if they look alike.
alternatives: |
  am pm a.m p.m morning afternoon evening night noon midnight tonight overnight
  today tomorrow yesterday tonight now later soon monday tuesday wednesday thursday friday saturday sunday weekend weekday
  january february march april may june july august september october november december
  second seconds minute minutes hour hours day days week weeks month months year years
  hourly daily weekly monthly quarterly yearly annual annually
  this next last previous that every
  to from via into
  on off in out up down over under above below
  before after by at until since around within
  and or but unless if
  for against with
  can could may might must should will would did shall
  is was are were
  all some any each only most
  more less fewer most least
  i you he she we they
  my your his her our their
  who what where when why how which
  yes maybe
  open opened close closed shut
  approved accepted confirmed pending declined denied rejected refused cancelled canceled paid due overdue failed successful complete completed sent shipped delivered lost stolen found late delayed early
  keep keeping cancel renew add remove start stop pause resume buy sell send receive refund refunds return returns exchange replace repair
  good great fine bad terrible right wrong correct incorrect true false working broken
  data date rate fee
  cash card cart
