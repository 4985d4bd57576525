# The words and the grammar of descriptions of characters. {radical} is the name of a radical.

# Where a part is.
places: |
  [上下左右里外中底旁][半]?(?:边儿|边|面|头|侧|方|部分|部|间)|[前后][面边](?=再?加|[多少换])
  上下(?:结构)?|左右(?:结构)?|[左右][上下]角|[左右上下]半|底下|偏旁|部首|半边|一半
adding: 加上|再加|加个|加一个|加|带个|带|多一个|多个|多一|添上|配上|组成|合起来|拼起来|组合
removing: 去掉|去除|除去|减去|减掉|拿掉|少一个|少个|少了|少一|不带|不要|没有|不加
swapping: 换成|换个|换为|改成|改为|变成|替换
# Words that say nothing of the shape.
fillers: |
  就是|是|一个|个|那个|这个|那|的|字|再|然后|还有|有|在|把|写|和|跟|一样|结构|部分|嗯|呃|啊|呀
  哦|吧|吗|呢|啦|嘛|了|才对|为|由|放|着|念|读
# What comes before a description.
lead_ins: |
  (?<!百)姓(?![名氏])|就是|叫做|名字|那个|这个|然后|还有|的话|改成|换成|写成|应该|不对|错了|是
  叫|嗯|呃|啊|哦|噢|哎
counts: {2: 双|两|二|俩, 3: 三|仨, 4: 四}
taking_away: '{removing}|{swapping}'
stroke: '[横竖撇点]'

# The pieces of a description of a shape. The group that matches says which it is.
token: |
  (?P<named>{radical_names})
  (?P<plain>{han})[字子][旁头底框边]
  (?P<removing>{removing})|(?P<swapping>{swapping})|(?P<adding>{adding})
  {places}|{fillers}|[上左](?=.+[下右].)|(?<=.)[下右](?=.)
  一(?P<stroke>{stroke})
  (?P<count>{counts})个?(?P<counted>(?![字的]){han})
  (?P<part>{han})
radical: '{radical_names}|{han}字[旁头底框边]'
# A part that is given as one side of another character.
side: '的[左右上下][边侧面偏]|[左右上下]半|半边'

# What shows that words describe a shape.
structure: |
  {radical}|{places}|{taking_away}|(?<=.)加(?=[^的])|^加[个上一]|带|[一两三四俩]个(?!字)
  [一两三四]{stroke}|上.{1,3}下.|左.{1,3}右.
# 的, 的那个 or 里面的, and then the character that is meant, if it is said.
head: '{link}(?P<head>(?![吗吧呢啊呀嘛]|字(?!{han})|才对|是{han}){han})?(?:字(?![旁头底]))?'
link: |
  (?:(?<=..)(?:里面|里边|里头|当中))?的(?!话)(?:[那这]一?个)?
  (?<=[^是就写用])那个(?!\w{2,4}的)
bare_link: 的
# What shows that the character just described is only a part: 台湾的台加个竖心旁.
goes_on: |
  的(?!话)
  [，, ]?(?:再|然后|把)?(?:{adding}|{taking_away}|{places}再?(?:加|多|少|换|去))
  {places}
  把?{radical}{taking_away}
names_a_part: '{places}|{radical}'
before_a_part: '[个加是边面下上右带掉成和跟]$'
first_half: '[上左外][半边面侧]'
second_half: '[下右里底][半边面侧下]|加'
between_halves: '[，,、 再然后是就]*'
lead_in: .*{lead_ins}(?=..)
# 艳是…: the character, said before its description.
topic: (.)是(?=[^的].)
article: ^(?:一个)?个?
particles: (?<![的个])(?:[啊呀哈呗嘛吧呢啦哦吗]|就[行成好对]了?|才对)$
# 我的张 describes nothing.
pronoun: '[我你您他她]$'
# 要改成… asks for a change, where 木字旁改成… describes one.
request: '[^的旁头底边]{0,4}{swapping}|.{1,4}个字是'
