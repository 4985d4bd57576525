# What the audit plants. The English file of this name explains the notation.

parts:
  family: 王|李|张|刘|陈|杨|赵|黄|周|吴|孙|郭|何|罗|郑|韩|邓|曹|彭|蔡|高|方|常|白|江|金|万|管|翟|邝|佟|岑|欧阳|司徒
  given: |
    建军|秀兰|志强|丽娟|海涛|晓燕|俊杰|雅婷|子轩|梓涵|永福|桂芬|伟|敏|磊|静|婷婷|鹏|思远|若曦|国庆|春梅|振邦|沐阳|砚秋|望舒|胜利|平安
  street: 槐荫|石板桥|纺织|望湖|金穗|沿河|双塔|机场|青年|枣园|白鹭洲|学府
  way: 路|街|巷|大道|东路|南街
  estate: 锦澜苑|御景华庭|棉纺厂宿舍|翠堤春晓|书香名邸|阳光水岸|盛世嘉园|河畔人家
  village: 柳树沟村|赵家屯|大湾村|石门坎村
  few: 二|三|五|六|七|八|九|十二
  month: 一|二|三|四|五|六|七|八|九|十|十一|十二
  day: 三|六|九|十二|十五|十八|二十一|二十四|二十七
  year: 五八|六三|七一|七九|八六|九二|九七
  region: 110105|310112|320508|370202|420106|440305|510107
  province: 京|沪|粤|苏|浙|鲁|川|豫|鄂|湘
  word: xiaomi|doudou|taotao|lele|qiuqiu|maomao|yueliang
  pet: 旺财|团团|豆包|小灰|红星小学|实验二小
  handle: wangjj|lilei|zhaomin|chenxy|hantao|guoyt
  host: qq|163|126|sina|hengtaijx

values:
  name: '{family}{given}'
  address: '{street}{way}%#号|{street}{way}%##号{estate}%栋%0%|{estate}%号楼%单元%0%|{village}%组%#号'
  postcode: '%#00##|%1####'
  birth_date: '19%#年%月1#日|19%#.%.2%|19%#0%1%|%#年%月%号'
  phone: '13#########|18#########|15% #### ####|17%-####-####|0571-8#######'
  id: '{region}19%#0%1%####|{region}19%#122%####'
  tax_number: '91{region}MA%^^##^^#'
  health_number: '%#########|^%#######'
  licence: '{region}19%#0%1%####'
  passport: 'E%#######|E^#######|C%#######'
  card: '6222###############|6217 #### #### ####|62##############'
  iban: 'DE####################'
  sort_code: '10%#########'
  account: '%#########|%#######|{handle}%###'
  order: '%#############|SF%###########|^^%#########|^^%^#^'
  staff_number: '%###|%#####|^%####'
  record_number: '%######|^^%######'
  plate: '{province}A%^###|{province}B^%###|{province}AD%####'
  vin: 'LSV^^#####2######|LFV%A#####3######'
  imei: '86#############'
  email: '{handle}@{host}.com|{handle}%##@{host}.com|%########@qq.com'
  password: '{word}%###|^{word}@%##|%#####'
  security_answer: '{pet}|{family}{given}'
  ip_address: '11%.%#.1%#.%#|22%.1%#.%#.1##'
  mac_address: '~~:~~:~~:~~:~~:~~|~~-~~-~~-~~-~~-~~'
  coordinates: '3#.######,11#.######|11#.#####，2%.#####'
  url: 'https://m.{host}.com/bind?token=~~~~~~~~~~~~~~~~|https://{host}.com/u/{handle}'
  number: '%###|%#####'
spoken:
  address: '{street}{way}{few}号|{estate}{few}栋{few}单元三零二|{street}{way}六十八号{estate}{few}号楼|{village}{few}组'
  birth_date: '{year}年{month}月{day}号|一九{year}年{month}月{day}'
  email: '{handle}艾特{host}点com|{handle}八六艾特{host}点com'
  password: '{word}七四二九|五二八零六三'

called:
  name: 姓名|名字|全名
  address: 地址|住址|收货地址
  postcode: 邮编|邮政编码
  birth_date: 出生日期|生日|出生年月日
  phone: 手机号|电话|联系方式
  id: 身份证号|证件号|身份证
  tax_number: 税号|纳税人识别号
  health_number: 医保卡号|医保号
  licence: 驾驶证号|驾照号
  passport: 护照号|通行证号码
  card: 银行卡号|卡号
  iban: IBAN|国际账号
  sort_code: 联行号|开户行行号
  account: 会员号|账号|户号
  order: 订单号|单号|运单号
  staff_number: 工号|员工编号
  record_number: 病历号|住院号
  plate: 车牌|车牌号
  vin: 车架号
  imei: 串号|IMEI
  email: 邮箱|电子邮箱
  password: 密码|登录密码
  security_answer: 密保答案
  ip_address: IP地址
  mac_address: MAC地址
  coordinates: 定位坐标|经纬度
  url: 专属链接|登录链接
  number: 验证码|取件码

between: 嗯。|好，后面呢？|记下了。|对，接着来。

asked:
  any: |
    A: 系统这儿卡着要您的{it}，劳驾报一下。 // C: <>
    A: 还差一项{it}没登记上。 // C: 哦，那你写<>吧。
    A: 跟您对一下{it}哈。 // C: 行，<>，没变过。
    A: 您当时留的{it}还有印象吗？ // C: 我想想啊，应该是<>。
    A: {it}麻烦说一下。 // C: <>，这个要弄多久啊？
    A: 方便的话把{it}给我。 // C: 等会儿啊，孩子在闹。好了，<>
    A: 您的{it}是多少？ // C: <>
    A: 最后再要一个{it}就齐了。 // C: 怎么这么麻烦，<>。
cued:
  any: |
    C: 省得你再问了，{it}<>，我从礼拜一等到现在。
    C: 你们那个页面老说我{it}不对，明明就是<>嘛。
    C: 上回那个小伙子记的<>，就是我的{it}，没记错。
    A: 我这边看到的{it}是<>，对得上吗？ // C: 对得上。
    C: {it}我先报给你，<>，你慢慢查。
    C: 我的{it}，你记一下啊，<>。
    A: 原来的{it}已经给您换成<>了。 // C: 那就好。
uncued:
  any: |
    C: 你拿<>搜一下，一般都能把我搜出来。
    C: 寄给我的那张单子顶上印着<>，那就是我的。
    A: 这边跳出来两条，<>这条是您的吗？ // C: 是我的。
    C: 我的是<>，我爱人的另外算。
  name: |
    C: 家里没人就搁对门<>那儿。
    C: 上回<>答应给我退的，后来就没信儿了。
    A: 让您久等了<>，今天系统有点慢。
    C: 我<>啊，还是上礼拜那个事。
    C: 钱是<>付的，你按她查。
    A: 我给<>留个言，明天接着跟。
  address: |
    C: 下那么大雨，就给我扔在<>门口了。
    C: 开春就搬到<>了，账单还往老地方寄。
    A: 那师傅明天上午到<>找您。
  postcode: 'C: 信封左上角那几格我填的<>，寄得到吧？'
  birth_date: |
    C: 我<>生人，该算老年票了吧。
    C: 我闺女是<>落地的，你看能查到不。
  phone: |
    C: 要是断了你就打<>，我一下午都在。
    C: 让司机到楼下拨<>就行。
    A: 链接我这就发到<>上。
  card: |
    C: 从<>里头扣吧，另一张刷爆了。
    A: 钱周二已经退回<>了。
  iban: 'C: 欠我的钱汇到<>就行。'
  plate: |
    C: 就道闸边上那辆灰的，<>。
    A: 摄像头拍到<>十点十分出的场。
  email: |
    C: 发<>吧，我到单位再打印。
    A: 往<>发的那封给退回来了。
  password: |
    C: 我跟平时一样输的<>，就是登不进去。
    C: 昨晚改成<>以后就给我锁了。
  security_answer: 'A: 开户时您自己设的那个问题，答的什么？ // C: 好像填的<>。'
  ip_address: 'C: 记录上说我半夜从<>登过。'
  mac_address: 'C: 路由器底下的贴纸写着<>。'
  coordinates: 'C: 车趴窝了，地图上显示<>。'
  url: 'C: 我一点开<>就是白屏。'
  number: |
    C: 短信刚来，上面是<>。
    C: 我在机器上按了<>，它就把东西吞了。
