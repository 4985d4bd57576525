# How speakers signal what a turn does. Each entry is a regular expression that both Python and RE2
# accept, and matches in any letter case. {numeral} is a digit of any kind.

# A passive turn consists of these four, and of nothing else. A hum may be a yes.
hums: '[嗯恩唔啊哎诶欸嗷昂]'
continuers: |
  [呃额哦噢喔唉呀哈哼呢啦咧嘞呐哒滴]
  我?(?:明白|知道|了解|清楚|懂|晓得)了?|收到|(?:原来是?|[哦噢啊]，?是)?这样子?|是这样[啊呀]|原来如此|是[吗嘛][？?]?|真的[吗啊][？?]?|这么回事儿?|好家伙|我的天
  {invitations}
"yes": |
  对的?|對的?|[对嗯]，?是这样的?|是的?|没错|沒錯|正确|就是|对头|对了
agreement: |
  好的?|好吧|行吧?|成
# Passive, but no yes.
doubts: 是[吗嘛]|真的|[？?]
# They ask the other to go on, and answer nothing.
invitations: |
  [您你](?:请|继续|接着)?[说讲]吧?|请[说讲]|请?继续|我?在听着?|我?听着|然后呢|还有呢

# Anywhere in a turn, these ask for a repetition.
repeat_requests: |
  (?:再|重新)(?:[给跟和对]我)?(?:大声|慢慢?|详细)?一?点?儿?(?:[说讲报念說講]|重复|描述)一?(?:遍|次|下|回)|再来一遍|再[说讲](?:说|[吗么好]|[？?])|重[复说]一?(?:遍|次|下)|再重复
  (?:没有?|沒有?)(?:太|怎么|能|大)?[听聽]得?太?(?:清楚?|见|到|明白|懂|着|全)|[听聽]得?不太?是?很?(?:清楚?|见|到|明白|真切)|没(?:记住|记下|跟上)
  [说讲问]的?是?(?:什么|啥|什麼)(?:来着)?[呀啊呢]?(?:[？?，,。 ]|$)|(?:什么|啥|多少钱?|几[点号]|哪[个里儿天])来着
  [您你](?:刚才?|刚刚)?[说讲问]的?是?(?:什么时候|啥时候|多少钱?|多久|几[点号个]?|哪[个里儿天]?)[呀啊？?。 ]*$
  [您你](?:刚才?|刚刚)?[说讲]的?是?了?(?:啥|什么)
  大点儿?声|大声一?点|声音(?:太|有点儿?|比较|很)小了?|声音大一?点
# In a short turn these may ask for one: they do if the same words come again.
puzzlement: |
  [啊嗯哈诶蛤] ?[？?]|(?:不好意思|抱歉|对不起|[您你]好)[？?]
  {particulars}|什么|什麼|啥|喂|信号|[断卡]了一?下|刚才?断了
# These ask for one kind of thing, so a turn that then tells it for the first time is an answer.
particulars: |
  {quantities}|(?:什么|啥)地方|哪[个里儿位]?|怎么了?|咋了?
quantities: |
  (?:什么|啥)(?:时候|时间)|多少钱?|多长时间|多[久长大]|几[点号个位]?|哪天
# All that a request to repeat may hold besides. With any other word, the request stays.
hearing: |
  (?:信号|线路|网络)(?:不太?好|有点儿?[差弱]|不太?稳定?|比较差|太差|中断了?)?|(?:有点儿?|太|比较|很)(?:吵|卡|快|小)了?|有?杂音|断断续续|走神了?
  没有?太?(?:明白|理解|懂|清楚)|[卡断]了|慢一?点儿?|声音|电话里?|一遍|好[吗么不]|还是|后面|前面|最后|[那这]?半?句话?|辛苦|能否|能不能|可不可以|可以|方便
  刚才|刚刚?|[这那][边里儿]|[您你]?的(?:问题|需求|意思|话)|等[等下]|等一下|记一下|有点儿?|玩意儿?|说话|先生|女士|请问(?:[您你][要想])?|[说讲问能再么]

# These open a repetition, even in other words.
repeating: |
  我(?:刚才|刚刚|刚)?(?:就?是想?|在|想)?(?:说|问|讲)(?:一?下)?的?是?|我的意思是
corrections: |
  不对|不是|说错|搞错|记错|弄错|更正|应该是|算了|还是[^，。]{1,8}吧

# What may stand before an echo.
echo_openings: |
  [嗯呃啊哦噢]|好的|好[，, ]|那么?[，, 您你]|请问|[跟和与向]您再?(?:确认|核对|核实)一?下?|(?:确认|核对|核实)一?下
  [您你](?:刚才)?(?:是说|说的是|的意思是|说)|也?就是说?|意思是
# What may stand after one, and asks for a yes.
tags: |
  (?:[是对][吗么嘛嗎吧不]|[吗嗎]|是不是|对不对|没错[吧吗])(?:[，, ]?(?:先生|女士))?|[？?]
open_questions: |
  什么|啥|怎么|咋|多少|多久|哪|几|想问|问一?下
# A turn with one of these waits for an answer.
questions: |
  [吗嗎？?]|[^什怎那这多要]么[。，, ]*$|[是对好行]吧|可以吧|没错吧|没问题吧|是否|能否|可否|怎么样|如何|请问
  是不是|对不对|要不要|行不行|好不好|能不能|可不可以|有没有|需不需要|用不用|同不同意|愿不愿意|方不方便|想不想|会不会|办不办
  (?:[^都也并]不|[了过][^，。]{0,8}没有?|可以不|行不|好不)[啊呀呢]?[。 ]*$|(?:[了的]吧|[是对好行以]嘛)[。 ]*$
# These do when the system says them.
prompts: |
  [吧嘛][。！ ]*$|(?:什么|多少|哪[里儿个天位]?|几[点号位张个]|还是[^，。]{1,10})[呢啊呀]?[。 ]*$
  (?:什么|啥)(?:可以|能|需要)(?:帮|为)|请[讲说]
  请您?(?:提供|告诉|说|报|输入|回复|确认|配合)|[报说]一下您|告诉我|您看(?:可以|行|呢)
# A statement that a hum confirms.
checks: |
  [您你](?:是|要|想|需要|说的|的意思|选|叫|姓|住|本人)|就是说|意思是|也就是|确认|核对|核实|^(?:那[^个我]|所以|哦)
# A statement about the listener, who knows better: a yes to it is an answer.
second_person: '[您你]'

# A yes to one of these is a consent.
consents: |
  确定|同意|授权|接受|自愿|是否|确认(?:要|办|开|取|退|订|购|支|提|无误|后|的话|吗)|请您?确认|需要?您确认|没问题的话|可以的话|没有?异议|录音|知悉|知晓
# So is a yes to an action that one speaker offers, or asks of the other.
offers: |
  [帮给为替幫給為][您你我]|[我那这]就|我(?:现在|马上|这边|先|直接|要|想|需要)|马上|现在就|麻烦|即将|将从?|要不
actions: |
  办|开|取消|退|改|换|订|定下|关|停|扣|提交|下单|出票|升级|降|转|注销|激活|续|安排|预约|登记|变更|重置|恢复|解绑|绑定|锁定|挂失|支付|充|补|删|加[上个一]|派|寄
carried_out: |
  已经?(?:成功)?(?:[帮为给替][您你])?(?:成功)?{actions}(?:[^的]|$)|{actions}(?:理|签|通|款|费)?(?:好了|成功|完成|完了|上了)
done: |
  已经?|好了|成功|过了|完成|完毕
# An offer to look something up needs no consent.
inquiries: |
  查|看|核实|介绍|说|讲|解释|算|了解|问
# A question that asks leave, though it may use only known words.
permissions: |
  (?:可以|[好行])[吗么嘛吧不]|要不要|需要[^，。]{0,12}[^是对]吗

# What may stand before the first word of a turn.
hesitations: '[嗯呃啊哦噢唉哎]'
# A turn that starts like this answers the one before, and continues nothing.
replies: |
  好的|好嘞|好[，, 那]|行[，, 那]|那[^个边么些种里天次款张趟班]|那么|对[，, 的_]|是的|是[啊呀]|真的|不客气|不用客气|谢谢|感谢您的?(?:来电|配合)|再见|拜拜|喂|[您你]还?在吗|能?听得?[到见]
# So does a turn that closes the matter.
closings: |
  还有(?:没有)?(?:什么|其[他它]|别的)|还需要(?:什么|其[他它]|别的)|祝[您你]|再见
openers: |
  是这样
reservations: |
  不过|但是?|可是|只是|前提
continuations: |
  然后|而且|另外|还|其中|但是?|不过|所以|因为|再|并且|同时|如果|就是|结果|后来|可是|以及|超出|之后|和|也
welcomes: |
  帮[您你助到]|服务|请[讲说]

# What is dictated, how its pieces are introduced, and what else a piece may hold.
dictated: |
  号码|手机号|电话|证件|身份证|卡号|账号|帐号|单号|编号|工号|尾号|验证码|密码|车牌|邮箱|邮编|姓名|名字|称呼|贵姓|叫什么|地址|哪几?个字|怎么写|记一下
piece_leads: |
  然后|接着|后面|后边|最后|中间|前面|开头|结尾|再|还有|[前后]{numeral}位|就?是|[嗯呃啊哦]|那个|[杠个两十]
spelling: |
  字[旁头底边]|[弓立木口耳双古言草][长早子天东口月午头人木][张章李吴陈吕胡许林]|艾特|下划线|@
# 伟大的伟, 建设的建. Only Python reads this one.
described: |
  ({han}){han}{0,3}的(?:那个)?\1(?:字|[，。, ]|$)

# What joins two parts of a sentence that have no mark between them.
comma: ，
