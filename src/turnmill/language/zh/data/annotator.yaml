# The backbone that is tuned where the settings name none.
backbone: google-bert/bert-base-chinese

# Stored annotators were trained on features made of these words: a change needs a new model format.
# How a speaker points at one option of a list.
ordinals:
  1: 第[一1]|头一[个张班趟]|前面那|前者
  2: 第[二2两]
  3: 第[三3]
  4: 第[四4]
  5: 第[五5]
last: 最后|后面那|后者
# How a time ends that names a month, or a day of one. 周日 is a day of the week.
month_ending: 月
date_ending: (?<![周期拜])[号日]
