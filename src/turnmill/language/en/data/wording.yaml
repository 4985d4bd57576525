# How two wordings are compared. A word that is in no list here is content, and must be in both.
# Each entry is a Python regular expression for lower-case text, and matches whole words only.

# They add nothing to any turn. Keep this list short: `prune` may delete what it names.
fillers: |
  i(?:'m| am) sorry|sorry|excuse me|please|thanks|thank you|sir|madam|ma'am
  it(?:'s| is)|the|an|is|are|do|does|'(?:s|re|m)|uh(?!-uh)|um|er|ah
# One wording may leave these out, but may not have another in their place.
speaker: i am|i|me|my|we|us|our
listener: you|your
# The poorer wording may leave these out too.
degrees: very|really|quite|extremely

negations: |
  no|not|never|none|nothing|nobody|nowhere|neither|nor|nope|nah|without|hardly|barely|unable|non|uh-uh
  (?:do|does|did|is|are|was|were|ca|could|wo|would|should|have|has|had|ai)nt
# They change the meaning of the words around them, so both wordings must have the same ones.
qualifiers: |
  (?:cancel|stop|remov|delet|undo|revers|refus|declin|disabl|quit|skip|avoid)[a-z]*|off|only|except|instead|almost|nearly
  if|unless|maybe|perhaps|might|probably|about|around|under|over|before|after|until|least|most|used to
  he|she|him|her|his|they|their
times: |
  [ap]\.m|[ap]m|morning|afternoon|evening|night|noon|midnight|tonight|today|tomorrow|yesterday|now|next|last
  (?:mon|tues|wednes|thurs|fri|satur|sun|week)days?|weekend|{month}
# A turn with one of these offers a choice or a list, of which a part is no echo.
alternatives: \b(?:or|and)\b

# Ways to say one thing, under the words that stand for them.
synonyms:
  can not: \bcan(?:'t|not)\b
  will not: \bwon't\b
  ' not': n't\b
  ' want': (?:'d| would) like\b|\bneed\b
  ' will': "'ll\\b"
  ' have': "'ve\\b"
