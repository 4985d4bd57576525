# The backbone that is tuned where the settings name none.
backbone: google-bert/bert-base-uncased

# Stored annotators were trained on features made of these words: a change needs a new model format.
# How a speaker points at one option of a list.
ordinals:
  1: \bfirst\b|\b1st\b|\bformer\b|(?:option|number) (?:one|1)\b
  2: \bsecond\b|\b2nd\b|(?:option|number) (?:two|2)\b
  3: \bthird\b|\b3rd\b|(?:option|number) (?:three|3)\b
  4: \bfourth\b|\b4th\b|(?:option|number) (?:four|4)\b
  5: \bfifth\b|\b5th\b|(?:option|number) (?:five|5)\b
last: \blast\b|\blatter\b
