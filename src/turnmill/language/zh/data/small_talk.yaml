# Words that say nothing of a task. Each entry is a regular expression that both Python and RE2
# accept, and matches in any letter case.

# Sounds that may be a yes, if there is something to say yes to.
hums: '[嗯恩啊哦噢喔唉哎诶欸]'
# A speaker who says nothing but these and hums takes no part in a task.
courtesies: |
  呃|额|呀|呐|嘛|哈|那个|这个|那個|這個
  喂|[您你]们?好|在吗|在不在|有人吗|有人在吗|能?听得?[到见]吗|能?听得?[到见]我说话吗|听不[到见]
  谢谢[您你]?|再见|拜拜|[打按拨]错了|没事了?|不好意思
# How an agent opens a call or waits for the caller. There is nothing in them to say yes to.
openings: |
  很高兴为?[您你]服务|(?:请问)?[您你]?(?:有|需要)(?:什么|啥)(?:可以|能|需要)?(?:帮助?到?[您你]?)?的?吗?|欢迎致电{han}{0,8}
  [您你]?请[讲说]|[您你][说讲]|(?:请问)?[您你]?(?:还?在|能?听得?[到见])吗|听不[到见][您你]的?(?:声音|说话)|请[您你]?(?:稍后再拨|挂机)|感谢您?的?来电

# A person may give one of these many times in a row, as to the questions of a survey.
answers: |
  满意|滿意|同意|一般|还行|可以|不错|没有|不用|不要|不是|是的|[很挺不]好|好的|[好中差]评|正常|合格|通过|愿意|接受|知道|清楚|^[是否对好有无行嗯][，。 ]?$
