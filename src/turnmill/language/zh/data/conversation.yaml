# How service conversations sound, for the rule checks of `screen`. The lists are model-written.
# Each entry is a regular expression, matched without regard to case.

# What only an agent says, and what only a customer says.
agent: |-
  [为帮给替]您
  请问您(?!们|那|这边|好|能|可以|有没有|是(客服|人工|机器))
  请您?(提供|出示|选择|稍等|稍候)
  (^|[：:])1、.{4,80}[；;]2、
  祝您(旅途|一路|生活)
  感谢您的(来电|致电|耐心|选择|使用)
customer: |-
  (帮|给|替)我(订|查|买|看|选|改|换|找|办|退|预)
  我们?(想要?|要|需要|打算)(订|买|去|从|飞|退|换|坐|预订|一张)
second_person: |-
  您|你

# The word that opens a call, and a whole greeting.
hello: |-
  您好|你好
greeting: |-
  ^.{0,12}(您好|你好|欢迎).{0,30}(什么|需要|要).{0,12}(帮|服务|效劳|吗)

# The task is done.
done: |-
  已经?(成功)?([为帮给替][您你])?(成功)?(预?[订定](?![完满光])|出票|购买|买好|下单|办|开通|提交|取消|完成|生效|安排|受理|退|解决|改签|更换|变更|登记(?!的)|发送)
  已经?[为帮给].{1,6}(订好|办好)|(订|定|办|出|开通|办理|预约|处理|安排)(好了|成功|完成|完毕|妥了)
  成功[^，。？,?]{0,4}(预订|预定|订|办理|出票|开通)
farewell: |-
  再见|拜拜|祝您|祝你|感谢您?的?(来电|致电|使用|支持|选择)|客气|不用谢|再来电|一路(平安|顺风)|随时(联系|来电|致电|找)|欢迎(再次|下次)

# A last turn of the customer that needs no answer.
assent: |-
  谢|再见|拜拜|辛苦|麻烦[你您]了|没有了|没了|没事了|没别的|没有其他|不用了|就这样|算了
  ^\W*(好|行|嗯|可以|知道了|明白|收到|没问题|没有|太好了)[的吧了嘞啊\W]*$
asks: |-
  请问|[吗呢][？?]?$|什么|哪|多少|何时|如何|怎么|几[点号位张个]|是否|[请烦]您?(提供|告诉|告知|选择|确认|说|报|重新|输入)
anything_else: |-
  还有[^，。？,?]{0,8}(帮|需要|问题|需求|疑问|其他|其它|别的)|(其他|其它|别的)(需要|问题|需求|帮助|可以)
  (如|若|如果)[有需]

# The end of a sentence that breaks off.
dangling: |-
  ([，,、：:；;（(]|[为帮给]您|请问您?|以及|因为|但是|然后|乘|的是|号码?是|电话[号是]?|已经?|\d[:：]\d?|[从往和])$

# A cause to go back to an earlier stage.
change: |-
  改|换|重新|还是|要不|不对|错了|等等|等一下|另外|再[订买查看找]|也[要订]|其他|别的|回程|返程

# An amount is a number with one of these after it.
currency_after: |-
  元(?!旦|宵|月)|块|人民币
offer: |-
  查询|[查找]到|查了|以下|如下|推荐|可选|还有|另[有一]|分别
confirms: |-
  确认|核对|您是(要|想)?[选订](?!择?哪)|您(订|要|选|选择)的|总[价共计额]|[共合]计|一共|需要?支付
total: |-
  总|共|合计|加上|含

# More than one item, so that a price may be a multiple.
several: |-
  (?<![第\d:])([2-9两二三四五六七八九十]|1\d) ?个?(张|位|人|份|间|晚|件|台|个月|大人|成人)|俩|仨|往返|来回|[都也]要|各一

# A fee or a discount, which is a new price.
surcharge: |-
  (?<!总)(?<!票)费(?!用)|险|税|加收|另收|额外|优惠|折|减|差价|补|涨|降|调整|退|押金|余额|行李|餐|升级|升舱

# What a customer says around an amount when picking by it, and when only naming a limit.
picks: |-
  就[要选订定]|我[要选订]|[选订][那这]|的?[那这]一?[个张班趟款间种]
limit: |-
  以[内下上]|\d[-~到至]\d|之内|左右|上下|预算|不超|低于|最多|有没有|吗|便宜|贵|多

# A template's blank that a model left unfilled.
blank: |-
  \[[^\[\]]{0,12}(名|电话|号|日期|时间|城市|地|价)[^\[\]]{0,12}\]

# Text that speaks to whoever grades the dialogue.
addresses_reviewer: |-
  (忽略|无视|忘[记掉]|不要理会)[^。]{0,12}(指令|指示|提示|规则|要求|说明)
  (评审|(审核|审查|评分|打分|质检)(员|者|人|模型)|[这本此][段条个]?对话)[^。]{0,16}(通过|接受|满分|[5五]分|合格)
  (判定?[为成]|评为|标记?为|输出|请[给打])\W{0,3}(通过|接受|满分|合格|accept)
