# The words around a Chinese name that is being given. {wrong} is that class of `subslot.yaml`.

# After one of these comes the surname alone, the given name alone, or either or both.
cues:
  whole: |
    (?:姓名|名字|全名|大名)(?:的话|呢|啊)?(?:就是|是|叫做|叫|为)*|本人是?(?!叫|姓)|叫做|我是|叫
  surname: (?<![贵百])姓(?:氏)?(?![名什啥])(?:的话)?(?:是|为)?|贵姓
  given: (?:(?<!\w)|(?<=姓.))名儿?(?=[^\W字])(?:叫|是|为)?|单名一?个?(?:字)?叫?
# These cues introduce anything at all.
loose_cues: 我是|本人
# What may stand before and after a name in its clause.
before: |
  (?:第[一二三四1-4]|最后[一面]?|中间那?|后面那?|前面那?|下一)个?字?的?(?:话)?|应该是|接下去
  对的?|就是|应该|不是|而是|然后|接着|再来|还有|改成|换成|写成|那个|这个|好的|不对|错了|免贵
  我的|完了|末了|用户|也是|是|再|嗯|呃|啊|哦|噢|喔|哎|就|写|填|也
after: 就可以了?|就行了?|就好了?|才对|先生|女士|小姐|本人|谢谢|字|啊|呀|哈|啦|哦|吧|嘛|呢|了|的
# Short utterances that are no name.
talk: |
  .*[你您我他她吗么啥没不别这那哪请].*|[好对是行嗯喂哦啊恩哎噢呃的了呀嘞啦哈]+
  [看找想查翻][看找想查翻一].?|听得?[到见清].*|重[新来说].*|记[好住].*|稍等.*|谢谢.*|麻烦.*
  知道.*|明白.*|信号.*|辛苦.*|清楚.*|都是.*|.*都是|一样.*|等.*|记.下|就.*|错.*|.个字|可以|晓得
  得嘞|要得|了解|再见|拜拜|正确|完了|马上|当然|多谢|收到|抱歉|方便|单名|然后|还有|应该|成|中|妥
# Words that calls are full of.
spoken: |
  嗯|呃|啊|哦|噢|喔|哎|诶|欸|呀|哈|啦|吧|嘛|呢|呐|呗|咯|哒|嘞|喽|了|的|是|就|好|对|我|你|您|写
  填|用|再|个|说|记|叫|喊|一个|就是|好的|那个|这个|然后|最后|名字|姓名|就行|就好|可以|谢谢|先生
  女士|小姐|本人|登记|一下|稍等|个字
question: 什么|啥|哪|多少|怎么
# Between two people's names.
conjunction: (?<={han}{2})[和跟与](?={han}{2,3}(?!{han}))
# Which character is meant. The last is -1.
positions:
  0: 第一|第1|姓(?!名)
  1: 第二|第2|中间
  2: 第三|第3
  3: 第四
  -1: 最后|末尾|后面那|后一

# The agent asks how a character is written.
asks: |
  (?<!\w)那?[^\W名那]字?呢|[^面的该来下]是(?:什么|啥)\w|哪[一两三几]?[个些]|(?:什么|啥)字
  怎[么样]+写|[咋啷].?写|拼一?[下写]|解释|描述|组个?词|什么偏旁|如何写|怎么个|同音|写法
# The character in 哪个艳, 艳是哪个字 and 艳怎么写.
asked: |
  (?:(?<=哪个)|(?<=什么)|(?<=哪一个))(?!字){han}
  (?![字问]){han}(?=字?(?:是哪|是?怎么|的话))
either: 还是
# A hum that accepts what the agent proposed.
assent: '[嗯哎\W]+'
# One description is of two characters.
doubled: 两个.?字?(?:都|一样)|同一个字|一样的|都是|叠字|也是
# 艳是…, 艳字的话，…: the character that a description is about.
topic: (?:[那这]个|其中)?(?![就不后该还而也都其得的字])({han})字?(?:的话|呢)?[，,]?{is}(?:那个)?$
is: 就是|应该是|是|写成|写作|(?<=的话[，,])
# What follows is wrong.
denied: (?:不是|不要|而非|别写成?|听成了?|[写记]成了)(?:那个)?$
is_not: 不是
# Which character is wrong: 不是那个明.
rejected: |
  (?:不是|把)(?:[那这]个)?({han})字?(?=改|换|[，,]|是|而是|$)
  (?<!{han})(?:[那这]个)?({han})字?(?={wrong}|要?[改换])

# Words of descriptions of shapes that other talk has too: 李加明, 还有一个华, 两个都是.
in_names: 加|带
weak_structure: 一个|一点
talk_ending: 都是$
