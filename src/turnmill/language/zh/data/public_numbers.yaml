# The wording around numbers that are nobody's, in lower case.

# A number before one of these is an amount.
units: |
  元|[元块][\d一二两三四五六七八九](?:[毛角][\d一二两三四五六七八九]?)?(?![\d一二三四五六七八九零幺])|块
  [毛角](?!\w{2})|折|万|亿|千(?!\w)|美[元金]|欧元|日元|港[币元]|人民币|年|个?月|天|周|个?星期|个?小时
  分钟|秒|岁|晚|公里|千米|米|公斤|千克|斤|吨|克|升|平[方米]?|度|兆|个(?![\d零幺一二三四五六七八九])|位|人|名|张
  份|件|次|条|间|家|台|部|套|笔|辆|[多余几来](?![了一少])|左右|以[上下内]|积分|分(?![机别])|里程|星
  的?那?个?(?:套餐|档|流量|话费)|[%％‰℃]

# A number after one of these is an amount too.
amounts: |
  [票单总原现差特售房均报低高]价|价[格钱位]|[话运月邮续车学电水房]费|费用|余额|金额|额度|预算|月租|套餐|消费|人均|积分|评分
  流量|[一总]共|合计|总计|门票|只要|欠费?|扣了|花了|[充交付退]了|充值|退款|优惠|便宜|还剩|剩余

# What may stand between such a word and its number.
amount_links: |
  [是为在要有了约才就还只得从:： ]|大[概约]|不超过

# A number after one of these names a vehicle, not a person.
services: |
  航班号?|车次|班次|波音|空客|[东南国海厦川深山]航

# Service numbers, as digits.
hotlines: |
  100\d\d(?:\d{1,3})?|10[16]\d{5}|9[56]\d{3,4}|12[0-35]\d\d|1118\d
  11[0249]|12[02]|[48]00\d{7}

# Places whose last character also opens a plate: 北京CA1234 is a flight.
cities: |
  北京|南京|东京|天津|西宁|南宁|济宁|伊宁|辽宁|银川|四川|仁川|江苏|克苏|西藏|最新|重新

# A number that one of these follows is not part of a phrase.
after_piece: |
  [嗯啊呃哦呀吧吗呢哈啦对是不没然后再就好您你请我和跟还改换才开结这那前中了]

# A number after one of these is a rank, a share or a weekday.
ranks: 第|百分之|周|星期|礼拜

# A short number before one of these is a time or a day.
times: '[点时日]|号(?!码)'

# What ends a trailer's, a school's or a police plate.
plate_endings: 挂|学|警|港|澳

# What joins the ends of a range, and the whole and the fraction of a number.
ranges: 到|至|或
points: 点
