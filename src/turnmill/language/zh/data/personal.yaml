# The wording around personal data, in simplified characters and lower case.

# What announces a value of each kind, asks for it, or names a column that holds it.
cues:
  name: |
    贵姓|尊姓|怎么称呼|如何称呼|姓名|全名|姓什么|(?:您|你|他|她|人|主|客|者|子)的?(?:名字|大名)|(?:您|你|他|她|人|主|子)叫(?:什么|啥)
  address: (?<!ip)(?<!mac)(?<!邮箱)(?<!邮件)地址|住址|门牌号?|房间号|住在?哪
  postcode: 邮编|邮政编码|邮递区号
  birth_date: 生日|出生(?:日期|年月日?)?|哪[年天].{0,4}生
  phone: |
    手机号码?|手机(?=[是为：:\s\d幺]|多少|呢)|电话(?:号码?)?|座机|固话|号码|联系方式|[哪什][个么]号|回[电拨]|的号(?![码牌])|分机号?
  id: 身份证(?:字?号码?)?|身分证(?:字?号码?)?|身份号|证件号码?|证号|社保[卡号]+
  tax_number: 税号|纳税人识别号|统一编号|统编
  health_number: 医保卡?号|健保卡号?
  licence: 驾[驶照]证?号|执照号码?
  passport: 护照(?:号码?)?|通行证(?:号码?)?
  card: (?:银行|信用|储蓄|借记|哪张|[工建农中招交]行的?)卡号?|卡号|收款账[号户]
  account: |
    [账帐][号户](?!余额)|户号|会员卡?号|用户名|用户编号|客户编?号|保单号|微信号?|支付宝|钉钉号|抖音号|旺旺|扣扣
    (?<![a-z])(?:qq|vx|wx|v信)号?|[薇威]信号|薇信|(?:小红书|微博|快手)号|常旅客卡?号?
  order: '[订运工定]单(?:编?号码?)?|单号|客?票号|流水号|预[订定](?:编?号|码)|订座(?:编?号|记录)|取[件票]码|确认[号码]'
  staff_number: 工号|员工编?号|学号
  record_number: 病[历案]号|住院号|门诊号|档案号|就诊卡?号
  plate: 车牌(?:号码?)?|牌照|车号|号牌
  vin: 车架号|车辆识别[代码号]+
  imei: 串[号码]|序列号
  email: 邮箱|电子?邮件?
  password: 密码|口令
  security_answer: 密保(?:问题|答案)?|安全问题
  number: 验证码|尾号|尾数|[后末前][三四六346]位|安全码|(?<=\d)[*]{2,}(?=\d)
# What may stand between a cue and its value.
links: '[是为就的呢啊呀嗯呃哦儿号码写填留用搜加叫]|那个|这个|应该|改成|换成'
# What makes a cue a request.
asking: 多少|什么|请问|提供|[报说留给念讲]一?[下个]|告诉|告知|[是呢]$|贵姓|称呼|哪[年天]|住在?哪
# An answer with one of these is a refusal, a question or an aside.
asides: |
  [不没别忘等吗么啥哪谁咋]|多少|看看|看一?下|找|查|稍|记得|刚才|一样|就是?这个|这个号|本机|原来|默认|系统|订单|电话|手机|地址
  名字|密码|谢谢|可以|知道|明白|好了|发[你您给过]|之前|上次|随便|本人|自己|算了|人工|[你您]好|\[.*\]
# Words around an answer, which say nothing.
fillers: |
  [嗯啊呃额哦噢喔唉哎诶呀吧呢哈啦嘛好的对是了就行再那这个儿我您你请说讲姓叫喂]|免贵|然后|后面|前面|中间|最后|接着|继续|开头|结尾|应该
hesitations: '[嗯啊呃额哦]|然后'

# After one of these, a surname and what follows it are a name for certain.
introductions: 我的?名字[就是叫]+|我就?叫|(?:我|免贵)姓
# The next character is a surname, in any lexicon or none.
before_surname: (?:我|免贵)姓(?![名氏什啥的是])
# Before a name, or after one.
familiar: 小|老|阿|姓
titles: 先生|女士|小姐|太太|夫人|老师|师傅|经理|老板|主任|医生|大夫|教授|律师|同学|阿姨|叔叔|大爷|大妈|奶奶|爷爷|大哥|大姐
# The names of columns that hold a person's name.
name_columns: 姓名|称呼|联系人|乘机人|收[件货]人|机主$|户主$
# Those that hold what a person is called online.
handle_columns: 昵称|网名|用户名|会员名|旺旺|(?:微信|微博|抖音)号
# The names of those that may hold a person, or a team or a firm.
party_columns: 坐席|客服|客户|用户|处理人|受理人|负责人
# The numbers of a home, which are an address wherever they stand.
doors: |
  [\d一二三四五六七八九十]{1,4}(?:号楼|栋|幢)(?:[\d一二三四五六七八九十]{1,2}单元)?\d{3,4}(?![\d元块年])室?
  [\d一二三四五六七八九十]{1,2}单元\d{3,4}(?![\d元块年])室?
# In brackets, these stand for something that a platform has masked.
placeholders: 姓名|名字|地址|电话|手机号?|数字|日期|时间|金额|邮箱|订单编?号?|身份证号?|组织机构|站点|链接|图片|商品
# What announces a code that is nobody's.
public_codes: |
  错误[代]?码|故障[代]?码|报错|型号|版本号?|端口号?|优惠码|折扣码|促销码|航班号?|车次|座位号?
