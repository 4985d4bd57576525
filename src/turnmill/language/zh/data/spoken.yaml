# How digits are dictated, beyond the words of `numbers.yaml`. {digit} is any one digit.

# Characters that are digits only between two other digits: mostly a recognizer's homophones.
between_digits:
  0: 灵|铃|玲|凌|林
  1: 要|妖|腰|邀|夭|药|衣|依
  2: 两|尔
  3: 山|伞
  4: 似|寺
  5: 舞|午|武|无
  6: 溜|留|流
  7: 期|妻|起
  8: 巴|扒
  9: 酒|久
# Those of them that may open a number too.
opening: 妖|腰|两
# A numeral that starts one of these is part of a word.
not_digits: 一(?:下|起|共|样|直|定|般|会|遍|些|点|致|切|边|段|次|个|位|声|部分|小)
# How many times a digit comes: 4个3, 仨八.
count: (?<!第)(?:[1-9１-９一二两三四五六七八九](?={measure})|{counts})
counts: {2: 俩, 3: 仨}
measure: 个
# 八百 is 800, and 二十八 is 28.
round: '[一二两三四五六七八九][百千](?!{digit}|十)'
tens: '[二三四五六七八九]?十(?:(?!{not_digits})[一二三四五六七八九])?'
# The X that can end an ID number.
check_letter: 叉|埃克斯|艾克斯|爱克斯
