# The words around a name that is given in Latin letters. Case does not count.
introductions: |
  name is|name's|name|it's|it is|this is|i'm|i am|that's|that would be|under|sure|yes|yeah|okay
# Each with its place in the name.
parts: {0: first name|given name, 1: middle name, 2: last name|family name|surname}
# "first and last name" is no one part.
both_parts: and last
conjunction: and
asks_to_spell: spell
not_names: |
  the|and|but|for|with|from|not|just|here|there|this|that|what|why|how|when|where|who|can|could
  would|do|does|did|you|your|we|he|she|they|it|its|it's|i'm|i'd|i'll|that's|my|me|is|am|was|be
  to|of|in|at|as|so|hi|hello|hey|sure|thanks|thank|great|good|fine|perfect|right|correct|all
  one|hold|wait|let|name|first|last|spelled|spelt|calling|looking|trying|mr|mrs|ms|miss|dr|bye
  goodbye|nothing|double|phone|email|account|order|course|alright|on
