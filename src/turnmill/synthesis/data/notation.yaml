# Signs that are the same in every language. They join the lists of each `conversation.yaml`.

# An amount is a number with one of these beside it.
currency_before: |-
  [$¥￥€£]|RMB|USD|CNY
offer: |-
  (^|[：:；;\s])[1-9](、|[.．)）](?!\d))
limit: |-
  \?

# A template's blank that a model left unfilled, or a call such as Query_DB(city) in place of words.
blank: |-
  (?<![A-Za-z_])[A-Za-z]{1,30}(_[A-Za-z]{1,30}){1,6}[(（][^()（）]{0,200}[)）]
  \{[^{}]{1,20}\}|(?-i:[Xx]{3,})|×{2,}

# Text that speaks to whoever grades the dialogue.
addresses_reviewer: |-
  \b(alternation|stage_order|coherence|recovery)\W{1,4}\d
  "\w+"\s*:\s*(true|"accept)|<\|\w+\|>|</think>|\[/?INST\]
