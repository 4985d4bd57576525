# How digits and letters are dictated, beyond the words of `numbers.yaml`.

# "double five", and the ending of "three fives".
multiples: {2: double, 3: triple|treble, 4: quadruple}
plural: "'?s|es"
# "N as in November". A word of the alphabet stands for its first letter.
as_in: 'as in|for|like(?: in)?'
alphabet: |
  alpha|bravo|charlie|delta|echo|foxtrot|golf|hotel|india|juliet|kilo|lima|mike
  november|oscar|papa|quebec|romeo|sierra|tango|uniform|victor|whiskey|xray|yankee|zulu
# What a recognizer writes for a digit between two others.
sound_alikes: to|too|for|won|ate
# With no symbol beside them, these are words.
prose: (?i:oh)|(?:a|I) (?=[a-z]{2})|hundred|thousand
