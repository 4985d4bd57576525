# What surrogates are made of, and the words that they leave standing.

# Not drawn for a name, as they would read as words.
not_drawn: 一|小|子|可|语|若|心|少|力|功|才|长|正|家|天|国|民|立|新|学|世|爱|妹|美|真|香|月|春|秋|冬|思|依|甜
streets: |
  春晖|朝霞|翠竹|丹枫|东湖|枫林|福安|光华|海棠|和睦|红棉|虹桥|环湖|惠民|金桂|锦绣|康乐|兰溪|临江|柳岸|绿洲|梅林
  明德|南山|青松|清泉|瑞云|石榴|书香|松涛|天河|望江|文昌|梧桐|香樟|新华|兴业|迎宾|永宁|玉兰|育才|云杉|长虹|紫荆
# The words of an address that are no one place's.
address_words: |
  [东西南北中]?(?:大街|大道|[路街巷弄])|街道|胡同|新村|[村屯镇乡组队社]|小区|社区|花园|家园|公寓|大厦|广场|宿舍|寝室|[苑园]
  号楼|号院|单元|[舍号栋幢座楼层室户门排房期区段杠之的]
# Said in the place of a mark, or of how to write a value.
connectors: 下划线|斜杠|横杠|空格|大写|小写|拼音|首字母|全拼|艾特|爱特|圈a|小老鼠|[点杠加]|[井星叹问]号|感叹号
at: 艾特|爱特|圈a|小老鼠
dot: 点|。
providers: qq|163|126|139|189|sina|sohu|foxmail|aliyun|yeah|扣扣|幺六三|幺二六|新浪
# The first and the last month of the lunar year.
months: {1: 正(?=月), 12: 腊(?=月)}
year: 年
# What ends the name of a province, a city or a district.
regions: 省|市|区|县
# What joins a symbol to the three that tell it from others: 345的5.
glosses: 的|里的|里面的
