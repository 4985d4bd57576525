# How two wordings are compared. A word that is in no list here is content, and must be in both.
# Each entry is a Python regular expression for lower-case text. {numeral} is a digit of any kind.

# They add nothing to any turn. Keep this list short: `prune` may delete what it names.
fillers: |
  (?:(?<![一-鿿])|(?<=[吗吧好思歉起]))(?:先生|女士|小姐|师傅)(?![^\W您你请我])
  不好意思|对不起|抱歉|麻烦|请问|谢谢|[您你]好|(?:我想?|想)(?:问|咨询)一?下|一下|(?<=[查看问说讲])下(?![午周个月单])
  (?<!{numeral})个|请(?!假)|儿(?![童子女])|哈(?![一-鿿])|(?<![酒网书水])吧|[的是吗嘛呢啊呀哦噢嗯呃唉哎诶喂啦呐]
# One wording may leave these out, but may not have another in their place.
speaker: 我们?|咱们?
listener: '[您你]们?'
pointers: '[这那]个(?![是有也就还都])'
# The poorer wording may leave these out too.
degrees: 特别|非常|很|太(?![原湖平阳太])|挺|比较|有点儿?|(?<=到)趟

negations: 不|没|沒|别|別|未|无|無|勿|非|否|甭|莫|拒|禁
# They change the meaning of the words around them, so both wordings must have the same ones.
qualifiers: |
  取消|撤销|注销|停|退|关|删|除|断开|解绑|放弃|免|只|仅|差点|差一点
  如果|要是|假如|的话|万一|可能|也许|好像|大概|大约|估计|左右|至少|最多|超过|[以之][内外上下前后]|本来|原来|曾经|[他她]
# They hold a word of the lists above, and are none.
plain: 免费|无线|别的|其他|区别|级别|分别|相关|关于|什么|怎么|咋|啥|一样|一直|一起|一般|一共
times: |
  大?[前后]天|[今明昨][天早晚]|[今明去前后]年|(?:[上下本]+)?周[一二三四五六日末]|[上下本]+[周月]|[年月][初底末中]|[上中下]旬
  凌晨|早上|[上中下]午|傍晚|晚上|夜里|半夜|白天|现在|马上
# Not read as one number: 七八百 is not 800.
rough: '[一二两三四五六七八九]{2}'
# A turn with one of these offers a choice or a list, of which a part is no echo.
alternatives: 还是|或|、|和|分别

# Ways to say one thing, under the word that stands for them.
synonyms:
  周日: (?:星期|礼拜|周)[天日]
  周: (?:(?<=[上下这本每])个)?(?:星期|礼拜)
  本月: 这个?月
  月: (?<=[上下本每])个月
  号: (?<={numeral})日
  元: (?<={numeral})块钱?
  早上: 早晨
  今天: 今[儿日]
  明天: 明[儿日]
  能吗: 能不能|可不可以|能否
  有吗: 有没有
  会吗: 会不会
  要吗: 要不要|需不需要
  是吗: 是不是
  没: 没有
  不能: 没法|无法|不可以
  能: 可以
  我要: 帮我
  要: 想要|需要|(?<![我想])想(?!问|咨询)|(?<=我)想(?!问|咨询)
  到: 前往|去(?!年)
  什么: 啥
  怎么: 咋
  查: 查询
  办: 办理
  经常: 老是|总是|常常
  交: 缴纳?
