# The words for numbers, by their value. The first of each is the one that `say` uses for an amount.
values:
  0: 零|〇
  1: 一|幺
  2: 二|两
  3: 三
  4: 四
  5: 五
  6: 六
  7: 七
  8: 八
  9: 九
# The words that multiply what stands before them.
units:
  10: 十
  100: 百
  1000: 千
  10000: 万
  100000000: 亿
# Digits as they are dictated. The first of each is the one that `say` uses for a string of digits.
digits:
  0: 零|〇|○|洞
  1: 幺|一|壹
  2: 二|贰
  3: 三|叁
  4: 四|肆
  5: 五|伍
  6: 六|陆
  7: 七|柒|拐
  8: 八|捌
  9: 九|玖|勾
# Marks a skipped place: 一百零五. Without it, a last digit takes the next place down: 一百五 is 150.
skipped_place: 零
# The units that open an amount with no "one" before them: 十五.
bare_units: 十
