# Booking flights by phone or chat. The stages, slots and act names follow the CRSA scheme.
# The wording is model-written.
name: airline
language: zh
description: 旅客向机票客服订票。客服主导流程：先问清行程，再给出候选航班，最后登记乘机人并出票。

stages:
  basic_information:
    description: 问清出发地、目的地和出发时间，并记下旅客主动提出的偏好。
    cues: ['出发(地|城市|时间|日期)', 目的地, 从哪, 去哪, '飞[往去到]?哪', '(哪一?天|什么时候|几号).{0,3}(出发|走|动身|飞|的)']
  ticket_selection:
    description: 列出符合条件的航班，按旅客的意见调整，直到旅客选定一班。
    cues: ['\d{1,2}[:：]\d{2}.{0,30}\d{3,4}元', '[选坐看]择?哪一?[个张趟班]', '查询?到.{0,12}(航班|机票|班)', '选择.{0,16}(航班|第[一二三])']
  booking_information:
    description: 登记乘机人的姓名和联系方式，确认附加服务，出票并结束通话。
    cues: ['乘[机客]人?.{0,4}(姓名|名字|叫|信息|电话|手机|是谁)', '联系(方式|电话)', 身份证号, '已经?(成功)?([为帮][您你])?(成功)?(订好|预[订定]|出票)']

slots:
  departure:
    title: 出发地
    stage: basic_information
    required: true
    values: &cities [北京, 上海, 广州, 深圳, 成都, 重庆, 杭州, 南京, 武汉, 西安, 长沙, 昆明, 青岛, 厦门, 天津, 郑州, 沈阳, 大连,
      哈尔滨, 长春, 济南, 合肥, 福州, 南昌, 南宁, 贵阳, 海口, 三亚, 兰州, 西宁, 银川, 太原, 石家庄, 呼和浩特, 乌鲁木齐, 拉萨, 宁波,
      温州, 无锡, 常州, 烟台, 珠海, 桂林, 丽江, 大理, 泉州, 洛阳, 宜昌, 绵阳, 包头, 喀什, 西双版纳, 湛江, 盐城, 赣州, 遵义, 延吉, 榆林,
      景德镇, 佳木斯, 牡丹江, 齐齐哈尔, 鄂尔多斯, 克拉玛依, 香格里拉, 武夷山, 井冈山, 六盘水, 嘉峪关, 腾冲, 林芝, 恩施, 衢州, 潍坊, 伊宁, 赤峰]
  destination: {title: 目的地, stage: basic_information, required: true, values: *cities}
  departure_time:
    title: 出发时间
    stage: basic_information
    required: true
    values: [明天, 后天, 今天, 大后天, 周一, 周三, 周五, 周日, 这周二, 这周四, 这周六, 本周五, 下周一, 下周二, 下周四, 下周六, 星期天,
      下礼拜三, 3号, 8号, 12号, 21号, 26号, 下个月5号, 这个月28号, 1月15号, 3月2日, 4月30号, 7月9号, 10月11日, 12月24号, 五月二十号, 元旦]
  arrival_time: {title: 到达时间, stage: ticket_selection, values: [中午之前, 下午三点前, 晚上八点以前, 天黑前, 上午十点前]}
  price: {title: 价格, stage: ticket_selection, values: [一千以内, 八百左右, 600元以下, 不超过1500, 两千以内, 五百块上下,
    低于900元, 一千二以下, 六七百, 七百块以内, 不高于1300元, 三四百块, 750元左右]}
  airlines:
    title: 航空公司
    stage: ticket_selection
    option_field: flight
    values: [国航, 东航, 南航, 海航, 厦航, 川航, 深航, 中国国际航空, 东方航空, 南方航空, 海南航空, 厦门航空, 四川航空, 深圳航空,
      山东航空, 上海航空, 吉祥航空, 春秋航空, 长龙航空, 西部航空, 成都航空, 昆明航空]
  cabin: {title: 舱位, stage: ticket_selection, values: [经济舱, 超级经济舱, 公务舱, 商务舱, 头等舱]}
  transfer: {title: 是否中转, stage: ticket_selection, values: [直飞, 不转机, 可以中转]}
  airport: {title: 机场, stage: ticket_selection, values: [首都机场, 大兴机场, 虹桥机场, 浦东机场, 双流机场, 天府机场]}
  flight_duration: {title: 飞行时长, stage: ticket_selection, values: [两小时以内, 不超过三个小时, 四小时以内]}
  seat: {title: 座位, stage: booking_information, values: [靠窗, 靠过道, 前排]}
  meal: {title: 餐食, stage: booking_information, values: [素食, 清真餐, 儿童餐]}
  luggage: {title: 行李, stage: booking_information, values: [20公斤, 30公斤, 两件]}
  discount: {title: 优惠, stage: booking_information, values: [学生票, 会员折扣, 里程抵扣]}
  name: {title: 乘机人姓名, stage: booking_information, required: true, personal: name}
  phone_number: {title: 联系电话, stage: booking_information, required: true, personal: phone}
  id_number: {title: 证件号, stage: booking_information, personal: id}

anomalies:
  unclear: {description: 旅客的话暗含某项需求，但没有说明是哪一项、要什么。, recovery: 说出自己的理解，请旅客确认。}
  default: {description: 旅客没有主意，让客服来定。, recovery: 给出一个具体的建议，问旅客是否接受。}
  vague: {description: 旅客给的值太宽泛，无法查询。, recovery: 请旅客说得更具体。}
  alter: {description: 旅客改动了之前说定的一项。, recovery: 确认是替换还是增加备选，再重新查询。}
  irrelevant: {description: 旅客的话与订票无关。, recovery: 简短回应，把话题带回订票。}
  error: {description: 旅客的话自相矛盾或不合事实。, recovery: 指出问题，请旅客重说。}

# The first value of style is the plain tone.
controls:
  style: [neutral, kind, blunt]
  deviation: [redirect, reject, skip]
  query: [brief, detailed, ignore]
  flow: [slots-seq-1, slots-seq-2, slots-seq-3, slots-seq-4, slots-seq-5, slots-seq-6]

subtasks: [询问免费行李额, 询问退改签规则, 询问能否开发票, 询问儿童票怎么买, 询问要提前多久到机场, 替同行的人加订一张]

acts:
  greeting: {act: greet, stage: basic_information,
    examples: [您好，这里是机票服务台，您想订去哪儿的票？, 您好，很高兴为您服务。, 早上好，今天想办点什么？,
      欢迎致电，有什么能帮到您的？, 您好，我是订票客服小周。, 喂，您好，是来买票的吗？, 您好，需要帮您订机票吗？, 在的，您请讲。,
      您好，这边是智能订票助理，需要什么帮助？, 下午好，请问是咨询机票的事吗？, 有什么可以为您效劳的？, 您好，请问是想购票吗？]}
  demand_departure: {act: request, target: departure, stage: basic_information,
    examples: [您这趟从哪座城市起飞？, 请问从哪儿出发？, 出发地是哪座城市？, 麻烦说一下起飞的城市。, 好的，那出发地在哪里呢？,
      您准备在哪个机场登机？, 请告诉我始发地。, 您从哪里走？, 请问出发城市是？, 请问是由哪里起飞呢？]}
  demand_destination: {act: request, target: destination, stage: basic_information,
    examples: [这次准备飞到哪儿？, 请问要去哪里？, 目的地是哪座城市？, 麻烦说一下到达的城市。, 好的，那您的目的地在哪里呢？,
      您打算飞往什么地方？, 请告诉我终点站。, 到哪儿的票？, 请问到达城市是？]}
  demand_departure_time: {act: request, target: departure_time, stage: basic_information,
    examples: [打算哪天动身？, 请问什么时候走？, 出发日期是哪天？, 麻烦说一下出发时间。, 好的，那您的出发时间定在什么时候呢？,
      您计划几号出发？, 要订哪一天的票？, 想坐几点的飞机？, 请问预计何时启程？, 出行时间是？]}
  demand_airlines: {act: request, target: airlines, stage: ticket_selection,
    examples: [航空公司方面有讲究吗？, 想坐哪家航空公司？, 对航司有要求吗？, 有没有常坐的航空公司？, 请问需要指定航司吗？,
      哪家航司的都可以吗？]}
  demand_cabin: {act: request, target: cabin, stage: ticket_selection,
    examples: [舱位给您看哪一种？, 请问要什么舱位？, 坐经济舱还是公务舱？, 对舱位有要求吗？, 舱位等级麻烦说一下。, 您一般坐哪种舱？]}
  demand_price: {act: request, target: price, stage: ticket_selection,
    examples: [票价控制在多少以内合适？, 预算大概多少？, 请问能接受什么价位？, 对票价有要求吗？, 您的心理价位是多少？,
      最多打算花多少钱？]}
  demand_ticket_num: {act: request, target: ticket_num, stage: booking_information,
    examples: [一共几位出行？, 请问订几张？, 几个人一起走？, 同行的有多少位？, 麻烦说一下乘机人数。, 大人小孩各几位？]}
  demand_passenger_info: {act: request, target: passenger, keys: [name, phone_number], stage: booking_information,
    examples: [麻烦报一下乘机人的名字和手机号。, 请问乘客叫什么名字？, 请留一下姓名和联系电话。, 乘机人的身份证号报一下。,
      好的，请告诉我旅客的姓名以及联系方式。, 您的手机号码是多少？, 需要登记一下乘机人信息。, 请问是哪位乘机，电话多少？]}
  recommend_flight_options: {act: recommend, target: query_flights, keys: [departure, destination, departure_time], stage: ticket_selection,
    examples: [当天有这几班，您看坐哪班？, 查到下面这些航班。, 好的，已为您找到符合条件的机票：, 您想订其中哪一张？,
      '目前有三班：7:20国航680元，12:45东航540元，19:10南航720元。', 这些航班里您选哪个？,
      '好的，帮您查询到了明天上午的班次：1、8:30起飞，海南航空，经济舱，900元；2、11:05起飞，厦门航空，经济舱，760元。',
      可选的航班如下，请挑一班。, 重新查询了一遍，还有这几趟可供选择。, '为您查到一班：深圳航空，15:40起飞，票价830元。']}
  recommend_cheapest: {act: recommend, target: query_flights, keys: [price], stage: ticket_selection,
    examples: [论价格，这一班最低。, 最便宜的是早上那班，只要420元。, 当天最低价是春秋航空的。, 想省钱就坐这班红眼航班。,
      这张是折扣最大的。, 推荐这趟，票价最低。]}
  recommend_fastest: {act: recommend, target: query_flights, keys: [flight_duration], stage: ticket_selection,
    examples: [赶时间的话，这一班落地最早。, 这班直飞，用时最短。, 最早能到的是七点那班。, 最快的一班两个小时就到。,
      想早点到，推荐这趟。]}
  recommend_alternative_time: {act: recommend, target: query_flights, keys: [departure_time], stage: ticket_selection,
    examples: [这个时段卖完了，换个时段看看吗？, 当天没票了，看看第二天的行吗？, 上午已经售罄，下午还有位子，要不要考虑？,
      这个时间没有航班，换一天可以吗？, 晚一天走余票更多，要看看吗？]}
  recommend_nearby_airport: {act: recommend, target: query_flights, keys: [airport], stage: ticket_selection,
    examples: [邻近的机场票价更低，要一起查吗？, 那里没有机场，可以飞到邻近的无锡。, 要不要看看周边机场的票？,
      从旁边的天津走也很方便，考虑吗？, 离得最近的机场在宁波，查那边的吗？]}
  guide_fill_slot: {act: guide, target: missing_slot, stage: basic_information,
    examples: [还差一项行程信息，麻烦您补上。, 请说一下您的行程。, 麻烦把出行计划告诉我。, 信息还不全，请再补充一些。,
      请问这趟行程是怎么安排的？, 先讲讲您的出行需求吧。]}
  guide_next_stage: {act: guide, target: stage, stage: ticket_selection,
    examples: [行程清楚了，下面来挑航班。, 基本信息齐了，接下来选航班。, 航班定了，下一步登记乘客。, 好的，我们进入下一个环节。,
      稍等，我这就去查。]}
  guide_payment: {act: guide, target: payment, stage: booking_information,
    examples: [付款链接已发出，付完即可出票。, 请在十五分钟内付款。, 您用微信还是支付宝支付？, 订单已生成，请前往付款。,
      点开短信里的链接就能支付。]}
  guide_reentry_info: {act: guide, target: restart, stage: basic_information,
    examples: [咱们把行程从头再对一遍。, 请把行程重新说一遍，我再查一次。, 刚才的信息没存上，麻烦从头再报。, 我们重新来一次，好吗？,
      请重新填写行程后再提交。]}
  confirm_departure: {act: confirm, target: departure, stage: basic_information,
    examples: [起飞城市是武汉，没错吧？, 跟您确认一下，从南京出发，对吗？, 出发地是青岛，没错吧？, 核对一下，始发城市是西安。,
      您刚才说从昆明走，对不对？]}
  confirm_destination: {act: confirm, target: destination, stage: basic_information,
    examples: [落地是厦门，对吧？, 跟您确认一下，是飞三亚，对吗？, 目的地是兰州，没错吧？, 核对一下，到达城市是大连。,
      您刚才说去桂林，对不对？]}
  confirm_time: {act: confirm, target: departure_time, stage: basic_information,
    examples: [日期定在周四，对吧？, 跟您确认一下，12号上午走，对吗？, 出发时间是后天，没错吧？, 核对一下，日期是5月3日。,
      您刚才说周六晚上，对不对？]}
  confirm_selection: {act: confirm, target: ticket, stage: ticket_selection,
    examples: [就按这一班给您占座，可以吗？, 跟您确认一下，就订这一班，对吗？, 确定要这趟航班吗？, '您选的是9:15的国航，没错吧？',
      那就定这张票了，好吗？, 这个航班要不要订下来？]}
  confirm_booking: {act: confirm, target: booking, stage: booking_information,
    examples: [资料都齐了，现在出票吗？, 信息无误的话，我就提交订单了。, 现在为您下单，可以吗？, 确认预订吗？,
      都核对好了，是否马上出票？]}
  confirm_passenger_num: {act: confirm, target: ticket_num, stage: booking_information,
    examples: [总共三位，对吧？, 一共两张票，对吗？, 确认一下，是两个大人一个小孩？, 就您一位乘机，没错吧？, 四位旅客，对不对？]}
  confirm_name_spell: {act: confirm, target: name, stage: booking_information,
    examples: [名字是哪几个字，跟您核一下？, 是弓长张还是立早章？, 姓名的拼音是这样拼的吗？, 名字里的明是明天的明吗？,
      请核对名字有没有写错。]}
  reconfirm_modified_info: {act: confirm, target: revision, stage: basic_information,
    examples: [按您说的改好了，就照新的查吗？, 已经改成周五出发，请确认。, 目的地更新为长沙了，对吗？, 修改好了，新的行程您看对不对？,
      变更已记录，是否按新的信息继续？]}
  booking_success: {act: inform, target: book_ticket, stage: booking_information,
    examples: [票出好了，行程短信马上到。, 预订已完成。,
      '好的，已帮您订好8:40起飞的东方航空，乘机人王芳，手机13800000000。', 出票成功，请留意短信。, 您的机票已经订妥了。,
      订单提交成功，票号稍后发给您。, '好的，已经给您订上了明天14:25的航班，旅客赵磊。']}
  booking_failure: {act: inform, target: book_ticket, stage: booking_information,
    examples: [不巧，最后一个座位刚被订走。, 很抱歉，没能订上。, 出票失败了，款项会原路退回。, 对不起，这班刚刚卖完。,
      系统出错，订单没有提交成功。]}
  provide_summary: {act: summarize, target: booking, stage: booking_information,
    examples: [我把订单从头念一遍，您听一下。, 和您复述一下订单：周三北京飞成都，经济舱一张，共860元。, 您的订单详情如下。,
      汇总一下：两位旅客，明早起飞，合计1720元。, 这是本次行程的全部信息，请过目。]}
  summarize_alternative_options: {act: summarize, target: ticket, stage: ticket_selection,
    examples: [刚才看过的几班我帮您理一下。, 总的来说有两个方案，一个便宜，一个时间好。, 备选的方案我再归纳一下。,
      刚才几班比较下来，各有长短。, 替代办法有两种：改天走，或者中转。]}
  provide_contact_support: {act: inform, target: support, stage: booking_information,
    examples: [这件事可以转值班同事为您处理。, 我帮您转接人工。, 这个问题请拨打航空公司的热线。, 后续有疑问可以找在线客服。,
      稍后会有专员给您回电。]}
  end_conversation: {act: close, stage: booking_information,
    examples: [一路平安，再见。, 感谢来电，再见。, 祝您旅途顺利。, 不客气，欢迎下次再来。, 那就不打扰了，祝您生活愉快。,
      请对本次服务作出评价，谢谢。]}
  unclear_demand_price: {act: clarify, target: price, stage: ticket_selection, recovers: unclear,
    examples: [您的意思是想看看价位更低的？, 您是想要便宜一些的票吗？, 请问是嫌贵，想找低价机票吗？, 是不是希望价格再低一点？,
      您是说贵一点也可以吗？, 那给您挑价格较低的，是这个意思吗？, 您是想选特价票吗？]}
  unclear_demand_cabin: {act: clarify, target: cabin, stage: ticket_selection, recovers: unclear,
    examples: [您是想升一档舱位吗？, 您是想坐公务舱吗？, 请问是想要头等舱的票吗？, 您指的是舱位吗？, 是不是想换成商务舱？,
      您的意思是选经济舱就行？]}
  unclear_demand_airlines: {act: clarify, target: airlines, stage: ticket_selection, recovers: unclear,
    examples: [那就优先看这家航空公司？, 您是想坐南航吗？, 请问是想买川航的票吗？, 是不是只看厦门航空的机票？,
      您的意思是不要廉价航空？, 您是想选国航这家航司吗？]}
  unclear_demand_ticket: {act: clarify, target: ticket, stage: ticket_selection, recovers: unclear,
    examples: [您指的是哪一班？, 您是想要第二班吗？, '请问是选10:20起飞的那趟航班吗？', 您说的那张是指第一张吗？,
      是不是要下午那班海南航空的？, 您的意思是选择最后一个？, '请问是要17:35出发的四川航空那班吗？']}
  unclear_demand_destination: {act: clarify, target: destination, stage: basic_information, recovers: unclear,
    examples: [您提到的这个地方就是要飞去的吗？, 您说的这个城市是目的地吗？, 请问您是想去那里吗？, 目的地到底是珠海还是深圳？,
      您的意思是要飞拉萨？, 这是指目的地吗？, 两个地方，您去丽江还是大理？]}
  unclear_demand_departure: {act: clarify, target: departure, stage: basic_information, recovers: unclear,
    examples: [您是打算从那儿起飞吗？, 您说的这个城市是出发地吗？, 请问您是想从那里走吗？, 出发地到底是无锡还是常州？,
      您的意思是在郑州起飞？, 这是指出发地吗？, 两个地方，您从广州还是佛山走？]}
  unclear_demand_departure_time: {act: clarify, target: departure_time, stage: basic_information, recovers: unclear,
    examples: [那机票就订在那一天？, 您说的这个日子是出发时间吗？, 请问您是想那天走吗？, 出发时间到底是周一还是周二？,
      您的意思是晚上起飞？, 这是指出发时间吗？]}
  unclear_demand_destination&departure_time: {act: clarify, target: destination, keys: [destination, departure_time], stage: basic_information, recovers: unclear,
    examples: [就是那天飞那儿，对吗？, 您说的分别是目的地、出发时间吗？, 您的意思是下周去那个城市？, 这是指要去的地方和走的日子吗？]}
  unclear_demand_departure&destination: {act: clarify, target: departure, keys: [departure, destination], stage: basic_information, recovers: unclear,
    examples: [这两个城市哪个是起点？, 您说的分别是出发地、目的地吗？, 您的意思是从前一个城市飞后一个？, 这是指起点和终点吗？]}
  default_demand_time: {act: suggest, target: departure_time, stage: basic_information, recovers: default,
    examples: [那先照后天查，行吗？, 先帮您查明天的航班，可以吗？, 没定的话，我按最近一天查询好吗？,
      那为您看看本周六北京飞西安的票，可以吗？, 建议周二走，人少，您看行不行？, 要不先查询最早有票的日期？]}
  default_demand_airlines: {act: suggest, target: airlines, stage: ticket_selection, recovers: default,
    examples: [那先看班次多的两家，行吗？, 先帮您查南航和海航的，可以吗？, 没有偏好的话，我按大航司查询好吗？, 建议坐厦航，您看行不行？,
      要不就看准点率高的那家？]}
  default_demand_ticket: {act: suggest, target: ticket, stage: ticket_selection, recovers: default,
    examples: [我建议前面那班，行吗？, 那帮您选第一班，可以吗？, 拿不定的话，我替您挑中午那趟好吗？,
      '建议订9:50的东航，您看行不行？', 要不就给您定最合适的这张？]}
  default_demand_destination: {act: suggest, target: destination, stage: basic_information, recovers: default,
    examples: [这个季节昆明不错，查查看？, 先帮您查去三亚的，可以吗？, 没想好去哪的话，推荐成都，好吗？,
      建议把目的地定在青岛，您看行不行？, 要不看看热门的旅游城市？]}
  vague_demand_destination: {act: narrow, target: destination, stage: basic_information, recovers: vague,
    examples: [那边机场不少，落在哪座城市？, 具体是去哪个城市呢？, 目的地能再具体一点吗？, 请问目的地具体在哪儿？,
      这个省很大，您要到哪一座城市？, 请说一个确切的目的地。]}
  vague_demand_departure: {act: narrow, target: departure, stage: basic_information, recovers: vague,
    examples: [能说到城市吗，从哪儿起飞？, 具体是从哪个城市走呢？, 出发地能再具体一点吗？, 请问具体的出发地是哪儿？,
      这个范围太大，您在哪一座城市起飞？, 请说一个确切的出发地。]}
  vague_demand_departure_time: {act: narrow, target: departure_time, stage: basic_information, recovers: vague,
    examples: [能定到哪一天吗？, 具体是哪一天走呢？, 出发时间能再具体一点吗？, 请问出发日期具体是几号？, 下个月的什么时候？,
      请说一个确切的出发时间。, 具体啥时候出发？]}
  alter_demand_departure: {act: revise, target: departure, stage: basic_information, recovers: alter,
    examples: [起飞城市要换，是吗？, 您是想更改出发地吗？, 出发地要改为济南吗？, 请问是把出发地换成合肥，还是把合肥也作为备选？,
      不从原来的城市走了，是吗？, 是否需要修改出发城市？]}
  alter_demand_destination: {act: revise, target: destination, stage: basic_information, recovers: alter,
    examples: [改飞别处了，是吗？, 您是想更改目的地吗？, 目的地要改为南昌吗？, 请问是把目的地换成福州，还是把福州也作为备选？,
      不去原来的城市了，是吗？, 是否需要修改到达城市？]}
  alter_demand_departure_time: {act: revise, target: departure_time, stage: basic_information, recovers: alter,
    examples: [日期要挪，是吗？, 您是想更改出发时间吗？, 出发时间要改为9号吗？, 请问是把出发时间换成周日，还是把周日也作为备选？,
      不在原来那天走了，是吗？, 是否需要修改出发日期？]}
  Irrelevant_demand: {act: redirect, stage: basic_information, recovers: irrelevant,
    examples: [这个我帮不上忙，咱们接着订票。, 抱歉，这个问题我回答不了。, 对不起，这不在我的服务范围内。,
      不好意思，我只能办理机票业务。, 很抱歉，暂时没有这项功能。, 抱歉，这个需求我无法办到。, 这方面我不了解，订票上还有别的需求吗？,
      说回机票，您还有其他要求吗？]}
  error_demand: {act: reject, stage: basic_information, recovers: error,
    examples: [这样订不了，麻烦换个说法。, 起点和终点不能是同一个城市。, 这个日期已经过去了，请重新选。,
      抱歉，我没能理解，请重新说一遍。, 您说的前后矛盾，麻烦再说明一下。, 没有这个日期，请核实后再告诉我。]}
  notify_price_change: {act: notify, target: price, stage: booking_information,
    examples: [票价刚调过，还订吗？, 这班刚涨了80元。, 提醒您，票价有变动。, 刚才的折扣没有了，现价950元。,
      价格降了，现在是610元。]}
  notify_seat_limited: {act: notify, target: ticket, stage: ticket_selection,
    examples: [这班只剩两个座位了。, 余票不多了，请尽快决定。, 这是最后一张了。, 座位很紧张，随时可能卖完。, 经济舱仅剩三张。]}
  notify_policy_info: {act: notify, target: policy, stage: booking_information,
    examples: [特价票退改要收手续费。, 经济舱可以免费托运20公斤。, 这张票不能退，也不能改签。, 按规定，起飞前45分钟停止值机。,
      儿童票是全价的一半。, 行程单可以在起飞后七天内打印。]}
  notify_timeout: {act: notify, target: timeout, stage: booking_information,
    examples: [听不到您的声音，我先挂断了。, 您还在吗，再没有回应就要结束了。, 由于等待过久，本次会话即将关闭。,
      操作超时，请稍后再联系我们。]}
  ask_discount_eligibility: {act: request, target: discount, stage: booking_information,
    examples: [有会员卡或者学生证吗？, 您是我们的会员吗？, 有可以用的优惠券吗？, 乘客里有学生或者老人吗，可以打折。,
      需要用里程抵扣吗？]}
  ask_luggage_needs: {act: request, target: luggage, stage: booking_information,
    examples: [行李多不多，要加额度吗？, 有行李要托运吗？, 需要加购行李额吗？, 您带几件行李？, 箱子大概多少公斤？]}
  ask_invoice_need: {act: request, target: invoice, stage: booking_information,
    examples: [报销凭证要不要？, 需要发票吗？, 发票抬头写什么？, 要不要寄行程单给您报销？, 开电子发票可以吗？]}
  detect_duplicate_booking: {act: notify, target: query_orders, keys: [name, departure_time], stage: booking_information,
    examples: [您当天已经有一张票了，还要再订吗？, 系统显示您订过同一班了。, 这位乘客名下已有相同行程的订单。,
      这和您之前的订单重复了，还继续吗？]}
  warn_illegal_input: {act: reject, target: format, stage: booking_information,
    examples: [号码位数不对，麻烦再报一次。, 身份证号的格式不正确。, 手机号少了一位，请检查。, 这个证件号无效，请重新提供。,
      姓名里不能有数字。]}
  prompt_continue_or_cancel: {act: guide, target: continue, stage: booking_information,
    examples: [这单接着办，还是先放一放？, 还要继续订吗？, 是接着办理，还是取消？, 这个订单要保留还是放弃？,
      不需要的话，我就帮您撤销了？]}

knowledge:
  - 查询航班之前必须知道出发地、目的地和出发时间；出发地和目的地不能相同。
  - 每个候选航班都要说明起飞时刻、航空公司和票价；之后提到的票价必须是报过的。
  - 同一航班上，头等舱最贵，公务舱次之，经济舱最便宜。
  - 出票之前必须登记乘机人的姓名和联系电话。
  - 经济舱通常有20公斤免费托运额，低成本航空的特价票可能没有。
  - 退票和改签的手续费取决于折扣和距离起飞的时间。
  - 苏州、东莞等城市没有民航机场，应建议邻近城市。

normalization:
  calendar: [departure_time, arrival_time]
  amounts: [price]
  rules:
    - {slots: &places [departure, destination], pattern: 魔都|申城|虹桥|浦东, to: 上海}
    - {slots: *places, pattern: 帝都|首都|京城|大兴, to: 北京}
    - {slots: *places, pattern: 羊城|花城|白云机场, to: 广州}
    - {slots: *places, pattern: 鹏城|宝安, to: 深圳}
    - {slots: *places, pattern: 蓉城|双流|天府, to: 成都}
    - {slots: *places, pattern: 山城|雾都|江北机场, to: 重庆}
    - {slots: *places, pattern: 春城|长水, to: 昆明}
    - {slots: *places, pattern: 冰城, to: 哈尔滨}
    - {slots: *places, pattern: 泉城, to: 济南}
    - {slots: *places, pattern: 金陵|禄口, to: 南京}
    - {slots: *places, pattern: 萧山, to: 杭州}
    - {slots: *places, pattern: '^(.{2,})市$', to: '\1'}
    - {slots: [airlines], pattern: ^(国航|中国航空)$, to: 中国国际航空}
    - {slots: [airlines], pattern: ^东航$, to: 东方航空}
    - {slots: [airlines], pattern: ^南航$, to: 南方航空}
    - {slots: [airlines], pattern: ^海航$, to: 海南航空}
    - {slots: [airlines], pattern: ^厦航$, to: 厦门航空}
    - {slots: [airlines], pattern: ^川航$, to: 四川航空}
    - {slots: [airlines], pattern: ^深航$, to: 深圳航空}
    - {slots: [airlines], pattern: ^山航$, to: 山东航空}
    - {slots: [cabin], pattern: 头等|高端|最高档|最豪华, to: first}
    - {slots: [cabin], pattern: 公务|商务|越贵越好, to: business}
    - {slots: [cabin], pattern: 超级经济|高级经济, to: premium_economy}
    - {slots: [cabin], pattern: 经济|普通|打折|折扣, to: economy}
    - {slots: [transfer], pattern: 直飞|直达|不(要|想)?(转机|中转), to: nonstop}
    - {slots: [price], pattern: '^[^\d百千]*(便宜|实惠|划算|省钱)[^\d百千]*$', to: <1000}
  wishes:
    - {slot: price, pattern: '(?<![不太么])(便宜|实惠|划算|省钱)|预算(有限|不多)|别太贵', intent: price_preference=low, constraint: lowest fare first}
    - {slot: price, pattern: '不差钱|预算充足|价[格钱](无所谓|不是问题)', intent: price_sensitivity=low, constraint: no fare limit}
    - {slot: airlines, pattern: '大(一?点的?)?(航空公司|航司)|(靠谱|可靠|安全)一?[点些]', intent: airline_preference=major_carrier, constraint: airlines in 中国国际航空，东方航空，南方航空}
    - {slot: cabin, pattern: 舒服|舒适|宽敞|别太挤|不要太挤, intent: seat_comfort=medium_or_high, constraint: 'cabin in premium_economy, business, first'}
    - {slot: departure_time, pattern: '(时间|几点|哪天|什么时候)(出发|走)?(都行|都可以|无所谓|随便)', intent: time_flexibility=high, constraint: widen the time window}
    - {slot: departure_time, pattern: '越[快早]越好|尽[快早]', intent: urgency=high, constraint: earliest departure first}
    - {slot: departure_time, pattern: (别|不要|不想)太早|起不来, intent: time_preference=not_early, constraint: 'departure_time >= 09:00'}
    - {slot: flight_duration, pattern: '(飞行|路上)的?时间.{0,2}短|别飞太久', intent: duration_preference=short, constraint: 'nonstop, shortest first'}

script:
  deviation_rate: 0.3
  styles:
    kind: {请问: 麻烦问一下，, 好的，: 好嘞，您别着急，, 抱歉: 实在不好意思, 请您: 辛苦您}
    blunt: {请问: '', 好的，: '', 抱歉，: '', 您: 你}
  pools:
    clock: ['06:25', '06:55', '07:10', '07:40', '08:05', '08:35', '09:20', '09:50', '10:15', '10:45', '11:25', '12:10', '12:40', '13:05',
      '13:55', '14:20', '15:10', '15:45', '16:30', '17:15', '18:05', '18:40', '19:25', '20:10', '20:50', '21:35', '22:15', '23:00']
    fares: [390元, 430元, 480元, 520元, 575元, 610元, 660元, 690元, 730元, 770元, 815元, 860元, 910元, 945元, 1030元, 1090元, 1180元,
      1260元, 1340元, 1470元, 1620元, 1890元]
    usual_cabins: [经济舱]
    dayparts: [上午, 下午, 晚上, 早上, 中午, 傍晚, 一大早]
    periods: [下个月, 月底, 过几天, 下周, 国庆前后, 暑假, 年底, 月初, 春节那阵子, 最近, 下个月下旬, 这个月中旬, 周末, 十月份, 开学前, 过年前后, 明年春天, 下个星期]
    regions: [云南, 东北, 海南, 新疆, 福建, 广东, 山东, 四川, 西北, 江浙一带, 贵州, 陕西, 湖北, 浙江, 青海, 西藏, 华南, 西南, 沿海, 珠三角]
    cheap: [便宜点, 便宜一些, 实惠一点, 尽量便宜, 越低越好, 再低一些, 划算点, 别太高, 低一点]
    hours: [上午九点左右, 下午两点以后, 晚上七点多, 中午十二点前后, 早上8点, 下午三四点, 晚上10点之前, 六点半左右]
    timed: [明天下午, 后天早上, 周二晚上, 周日上午, 下周三中午, 这周五傍晚, 14号上午, 27号晚上, 下个月9号下午, 3月18日早上, 星期六下午三点]
    loose: [16号左右, 周四前后, 25号之前, 下周二以后, 三天后, 一个星期后, 5号到7号, 越早越好, 尽早, 端午节当天, 元旦前一天, 这两天, 下礼拜五之前]
    past: [昨天, 前天, 上个月3号, 上礼拜二, 去年春节, 2月30号, 13月1号]
  greet:
    act: greeting
    agent: [您好，这里是机票服务台。|请问您想办理什么？, 您好，订票中心。|请问有什么需要？, 您好，请问想订哪里的航班？, 欢迎来电。|请问能为您做点什么？,
      您好，请问是要订票吗？]
    user:
      - 我想订张机票。
      - 帮我看下航班。
      - 嗯，订票。
      - 订一张飞{destination}的票。
      - 想问问到{destination}还有没有票。
      - 我得去趟{destination}，帮我订个航班。
      - '{departure}飞{destination}，给我查一下。'
      - '{departure}回{destination}，两个人。'
      - 麻烦订{departure_time}到{destination}的飞机。
      - 我{departure_time}从{departure}飞{destination}，有票吗？
      - 回{destination}的票帮我看看，人在{departure}。
      - 我{departure_time}要出趟差，想先把票订了。
      - '{departure_time:timed}的飞机还剩几班？'
      - 想赶{departure_time:loose}去{destination}，现在订来得及吧？
      - 要一张{airlines}飞{destination}的。
      - 到{destination}的{cabin}还有位子吗？
      - 想飞{destination}，票价{price:cheap}的。
      - '{departure}到{destination}，{price}的有没有？'
      - 查一下{departure}起飞的航班。
      - 到{destination}，要{transfer}的。
      - 目的地{destination}，起点{departure}，{departure_time:timed}。
  ask:
    departure:
      act: demand_departure
      agent: [请问您从哪座城市起飞？, 好的，请问出发城市是哪儿？, 收到。|请问您从哪里走？, 出发地麻烦说一下？]
      user: ['{departure}。', '从{departure}走。', '我人在{departure}。', '{departure}起飞。', '{departure}或者{departure}都行。',
        '{departure}，{departure_time}走。', '就{departure}吧，离家近。', '从{departure}飞{destination}。', '先按{departure}的查。',
        '不是{departure}就是{departure}。', '看{departure}的班次吧。', '{departure}呀，想{departure_time:timed}走。']
    destination:
      act: demand_destination
      agent: [请问您准备飞到哪儿？, 好的，请问要去哪座城市？, 收到。|请问您这趟去哪里？, 目的地麻烦说一下？]
      user: ['{destination}。', '飞{destination}。', '我要到{destination}。', '去{destination}看朋友。', '{destination}或者{destination}，哪个有票去哪个。',
        '到{destination}，{departure_time}的。', '去{destination}，最好是{airlines}。', '先按{destination}的查。', '看{destination}的班次吧。',
        '就{destination}吧，回老家。']
    departure_time:
      act: demand_departure_time
      agent: [请问您打算哪天动身？, 好的，请问订哪一天的？, 明白了。|请问您什么时候走？, 出发时间麻烦说一下？]
      user: ['{departure_time}。', '{departure_time}走。', '就{departure_time}吧。', '{departure_time}或者{departure_time}都可以。',
        '订{departure_time}的，预算{price}。', '{departure_time}，要{cabin}。', '想{departure_time}飞，{arrival_time}得到。',
        '{departure_time:timed}吧。', '{departure_time:loose}。', '尽量{departure_time:loose}动身。', '多半是{departure_time}，{departure_time}也成。',
        '{departure_time:timed}或者{departure_time:timed}。', '先看{departure_time}有什么班次。']
  offer:
    stage: ticket_selection
    separator: ；
    ordinals: [第一, 第二, 第三]
    appends: [departure_time]
    option:
      - '{number}、{airlines}，{departure_time:clock}起飞，{cabin:usual_cabins}，{price:fares}'
      - '{number}、{departure_time:clock}起飞的{airlines}，{price:fares}'
      - '{number}、{departure_time:clock}，{airlines}{cabin:usual_cabins}，票价{price:fares}'
    move:
      act: recommend_flight_options
      agent: ['好的，查到这几班：{options}。|请问您坐哪一班？', '现在有票的是：{options}。|请问您看哪个合适？',
        '好的，{departure}到{destination}有：{options}。|请问您选哪一趟？']
      user: ['{ordinal}班吧。', '就要{ordinal}个。', '{ordinal}趟挺好，订它。', '我坐{airlines}那班。', '{departure_time}那趟正合适，就它了。',
        '订{price}的那张。', '选{ordinal}个，{airlines}的。', '给我出{ordinal}班的票。', '{ordinal}个，不挑了。']
    hint:
      anomaly: unclear
      reason: unclear_demand_ticket
      slot: ticket
      user: ['{airlines}那班好像还凑合。', '{price}倒是能接受。', '{departure_time}那趟听着还成。', '{airlines}我坐得比较多。',
        那就出票吧。, 差不多的那个就行。, 哪个都挺好，拿不定主意。]
      recovery: {act: confirm_selection, agent: ['请问给您订{departure_time}起飞的{airlines}，对吗？', '请问您说的是{ordinal}班吗？', '请问就要{departure_time}那一班吗？'],
        user: [对。, 嗯，就它。, 没错，订吧。, 行。, 是这班。]}
    refine: [这几班都不太合适，再换一批。, '有{+departure_time:dayparts}的吗？', '换{airlines}的看看。', '再找找{price:cheap}的。',
      '我想坐{cabin}。', '预算是{price}，再查查。', '飞行时间要{flight_duration}的。', 别的航班呢？, '我想{+departure_time:hours}起飞，有吗？',
      '票价得在{price}，超了不行。', '头一班还成，有没有{price:cheap}的？', 就这几班吗，再报几个。, '这个点我赶不到，看看{+departure_time:dayparts}的。']
  identify:
    act: demand_passenger_info
    agent: [好的，座位先给您留着。|请问乘机人叫什么，手机号多少？, 请问乘机人的名字和手机号？]
    user: ['我叫{name}，手机{phone_number}。', '{name}，号码是{phone_number}。', '乘机人{name}，留{phone_number}这个号。',
      '写{name}，电话{phone_number}，身份证{id_number}。']
  close:
    act: booking_success
    agent: ['好的，{departure_time}起飞的{airlines}航班已经出票，{price}，祝您一路平安。', '票出好了，乘机人{name}，行程短信马上发给您。']
    user: [谢谢。, 好，麻烦你了。, 行，再见。]
  deviations:
    - {anomaly: unclear, reason: unclear_demand_destination, slot: destination, lacks: [destination], informs: false,
      user: ['听人说{destination}这个季节很漂亮。', '我表姐在{destination}办婚礼。', '公司在{destination}有个项目要验收。', '好久没吃{destination}的小吃了。',
        '孩子吵着要看{destination}的动物园。', '{destination}马上要办马拉松了。', '我妈一个人住在{destination}。', '老同学都聚在{destination}呢。',
        '{destination}的夜景我还没见过。', '抢到一张{destination}的演唱会门票。', '{destination}那边的客户催得紧。', '网上都在夸{destination}好玩。'],
      recovery: {act: unclear_demand_destination, agent: ['请问您是想飞{destination}吗？', 请问这是您要去的地方吗？], user: ['对，就去{destination}。', '是，到{destination}。']},
      agreed: &yes [对。, 嗯，是的。, 没错，查吧。, 是啊。, 可以。]}
    - {anomaly: unclear, reason: unclear_demand_destination, slot: destination, lacks: [destination],
      user: ['{destination}和{destination}我都得跑一趟。', '先到{destination}办事，完了再上{destination}。', '还在{destination}跟{destination}之间犹豫。'],
      recovery: {act: unclear_demand_destination, agent: [一张票只能有一个目的地。|请问这次订到哪儿？], user: ['干脆先飞{destination}。', '那订{destination}的。']}}
    - {anomaly: unclear, reason: unclear_demand_departure, slot: departure, needs: [destination], lacks: [departure], informs: false,
      user: ['我这阵子一直在{departure}培训。', '我家离{departure}不算远。', '到时候我可能还在{departure}办事。', '行李都寄存在{departure}。',
        '我单位在{departure}。', '我弟可以开车送我到{departure}。', '{departure}的机场我比较熟。', '同行的人约我在{departure}碰头。'],
      recovery: {act: unclear_demand_departure, agent: ['请问您是从{departure}起飞吗？', 请问那里就是出发地吗？], user: ['没错，{departure}起飞。', '嗯，从{departure}走。']},
      agreed: *yes}
    - {anomaly: unclear, reason: unclear_demand_departure_time, slot: departure_time, needs: [destination], lacks: [departure_time], informs: false,
      user: ['我{departure_time}才考完试。', '{departure_time}那边有个会。', '我的假从{departure_time}开始算。', '{departure_time}是我爸生日。',
        '酒店订的是{departure_time}入住。', '{departure_time:timed}我还得值个班。', '面试通知写的是{departure_time}。', '{departure_time}之前手头的活干不完。',
        '合同约在{departure_time:timed}签。', '{departure_time}孩子就开学了。'],
      recovery: {act: unclear_demand_departure_time, agent: ['请问机票就订{departure_time}的吗？', 请问那天就是出发时间吗？], user: ['对，{departure_time}走。', '是的，就{departure_time}。']},
      agreed: *yes}
    - {anomaly: unclear, reason: unclear_demand_cabin, slot: cabin, needs: [destination], lacks: [cabin], informs: false,
      user: [我腰不好，座位太窄受不了。, 路上想好好睡一觉。, 这次带着客户，不能太寒酸。, 个子高，普通座位伸不开腿。, 前头那种大座位是不是舒坦得多？,
        老人家头回坐飞机，想让他享受一下。, 能进贵宾休息室的是哪种舱？],
      recovery: &upgrade {act: unclear_demand_cabin, agent: [请问您是想订公务舱吗？], user: ['对，看看{cabin=公务舱}。', '不用，{cabin=经济舱}就行。']}}
    - {anomaly: unclear, reason: unclear_demand_cabin, slot: cabin, needs: [destination], lacks: [cabin, departure],
      user: ['{departure}走。这回不想挤着坐了。', '我在{departure}，舱位好一点的话差别大吗？'], recovery: *upgrade}
    - {anomaly: unclear, reason: unclear_demand_airlines, slot: airlines, needs: [destination], lacks: [airlines], informs: false,
      user: ['我有{airlines}的会员卡。', '同事都说{airlines}的饭好吃。', '{airlines}平时晚点多不多？', '去年坐{airlines}，印象挺好。', '{airlines}这条线飞得勤吗？',
        '我们单位跟{airlines}有协议。', '{airlines}的口碑好像不赖。', '我的里程都攒在{airlines}。'],
      recovery: {act: unclear_demand_airlines, agent: ['请问您是想优先看{airlines}吗？'], user: ['对，先看{airlines}。', 也不一定，都看看。]}, agreed: *yes}
    - {anomaly: unclear, reason: unclear_demand_price, slot: price, stages: [ticket_selection], informs: false,
      user: [怎么比上个月涨了这么多。, 这个价钱单位怕是不给报。, 我还是学生，手头有点紧。, 哎哟，够贵的。, 这票价快赶上我半个月工资了。, 平时不是三四百就够了吗？,
        一个比一个贵。],
      recovery: &cheaper {act: unclear_demand_price, agent: [请问您是想看价位低一些的吗？], user: ['对，要{price:cheap}的。', '嗯，{price}能接受。']}}
    - {anomaly: unclear, reason: unclear_demand_price, slot: price, lacks: [destination, price],
      user: ['飞{destination}，能省一点是一点。', '去{destination}，这个月钱花超了。', '到{destination}最近搞活动吗？', '上{destination}，自费的，你懂的。'], recovery: *cheaper}
    - {anomaly: unclear, reason: unclear_demand_ticket, slot: ticket, stages: [ticket_selection], informs: false,
      user: [那个听着还行。, 好像各有各的好。, 刚才说的那班倒是可以考虑。],
      recovery: {act: unclear_demand_ticket, agent: [请问您指的是哪一班？], user: [我再想想，你再报几班。, 算了，看看别的。]}}
    - {anomaly: default, reason: default_demand_ticket, slot: ticket, stages: [ticket_selection], informs: false,
      user: [我不懂这些，你替我拿个主意。, 换了你会坐哪班？, 你说哪个好就哪个。],
      recovery: {act: summarize_alternative_options, agent: [好的，我再多查几班，给您比一比。]}}
    - {anomaly: default, reason: default_demand_airlines, slot: airlines, stages: [ticket_selection], lacks: [airlines], informs: false,
      user: [哪家航空公司好，你给推荐一家。, 航司我不熟，你看着挑。],
      recovery: {act: default_demand_airlines, agent: [这条线南航班次多，先看它的行吗？], user: ['行，就{airlines=南航}。', 还是都看看吧。]}}
    - {anomaly: default, reason: default_demand_time, slot: departure_time, needs: [destination], lacks: [departure_time], informs: false,
      user: [日子还没想好，你看着办。, 哪天都行，你推荐一个。, 时间我说不准。, 我闲着呢，哪天走无所谓。, 你觉得几号动身好？, 假还没批下来，日期先空着。],
      recovery: {act: default_demand_time, agent: [好的，那先照后天查，可以吗？], user: ['行，就{departure_time=后天}。', '还是{departure_time}吧。']}}
    - {anomaly: default, reason: default_demand_destination, slot: destination, lacks: [destination], informs: false,
      user: [就想出去散散心，去哪儿你给个主意。, 地方没定，你说哪儿好？],
      recovery: {act: default_demand_destination, agent: [好的，这个季节昆明不错，查查看可以吗？], user: ['好，那就{destination=昆明}。', '去过了，换{destination}吧。']}}
    - {anomaly: vague, reason: vague_demand_departure_time, slot: departure_time, needs: [destination], lacks: [departure_time],
      user: ['大概{departure_time:periods}吧。', '{departure_time:periods}走，还没定死。', '怎么也得{departure_time:periods}了。', '{departure_time:periods}，哪天再说。'],
      recovery: {act: vague_demand_departure_time, agent: [请问能定到哪一天吗？], user: ['那就{departure_time}。', '先按{departure_time}查。']}}
    - {anomaly: vague, reason: vague_demand_destination, slot: destination, lacks: [destination],
      user: ['想去{destination:regions}转转。', '订张到{destination:regions}的票。'],
      recovery: {act: vague_demand_destination, agent: [那边机场不止一个。|请问您落在哪座城市？], user: ['算了，还是去{destination}吧。', '先查{destination}的。']}}
    - {anomaly: vague, reason: vague_demand_departure, slot: departure, needs: [destination], lacks: [departure],
      user: ['我从{departure:regions}过去。', '人在{departure:regions}这边。', '{departure:regions}随便哪个机场吧。'],
      recovery: {act: vague_demand_departure, agent: [请问具体从哪座城市起飞？], user: ['我先到{departure}，从那儿飞。', '那查{departure}的。']}}
    - {anomaly: alter, reason: alter_demand_departure_time, slot: departure_time, needs: [departure_time],
      user: ['等等，改成{departure_time}吧。', '那天我有事，{departure_time}行不行？', '挪到{departure_time}票会不会好买些？', '{departure_time}我也走得开。',
        '刚接到通知，得{departure_time:timed}走了。', '那{departure_time}的班次多不多？', '想了想，{departure_time}更从容。', '日子记岔了，是{departure_time}。'],
      recovery: {act: alter_demand_departure_time, agent: ['请问日期改到{departure_time}，是吗？'], user: [对。, 是的，改一下。]}}
    - {anomaly: alter, reason: alter_demand_destination, slot: destination, needs: [destination],
      user: ['计划变了，改飞{destination}。', '要不还是去{destination}吧。', '实在没票的话，到{destination}也凑合。', '落{destination}会不会更顺路？',
        '会议换地方了，改在{destination}。', '那看看飞{destination}的呢？'],
      recovery: {act: alter_demand_destination, agent: ['请问是改飞{destination}吗？', '目的地换成{destination}，对吗？'], user: [没错。, 对，照这个查。, '嗯，换{destination}。']}}
    - {anomaly: alter, reason: alter_demand_departure, slot: departure, needs: [departure],
      user: ['不对，我那天在{departure}，从那儿走。', '换成{departure}起飞会不会好点？', '我也能先赶到{departure}再上飞机。', '{departure}那头起飞的班次多一些吧？',
        '差点忘了，我已经搬到{departure}了。', '从{departure}走我也没问题。'],
      recovery: {act: alter_demand_departure, agent: ['请问起飞城市换成{departure}，是吗？', '出发地换成{departure}，对吗？'], user: [是。, 嗯，换吧。, '嗯，换{departure}。']}}
    - {anomaly: irrelevant, reason: Irrelevant_demand, informs: false,
      user: [那边这几天下雨吗？, 顺便帮我叫个外卖。, 你是真人还是机器人？, 有什么好看的电影推荐吗？, 能帮我订间酒店吗？, '{destination}{departure_time}冷不冷？',
        '{destination}有多少人口？', '{departure}机场停车一天多少钱？', '{destination}机场有地铁进城吗？', '{airlines}的总部设在哪儿？', '{airlines}还招空乘吗？',
        飞机为什么能飞起来？, 护照过期了上哪儿换？, 我的里程怎么兑换礼品？, 候机楼里有没有按摩的地方？],
      recovery: {act: Irrelevant_demand, controls: {deviation: redirect, query: ignore}, agent: [抱歉，这个我帮不上忙，咱们接着订票。]}}
    - {anomaly: irrelevant, reason: Irrelevant_demand, informs: false,
      user: [帮我查下今天的股票。, 给我讲个笑话。, 高铁票你也一块儿买了吧。, '{departure}到{destination}的动车几点有？', '给我在{destination}租辆车。',
        '{departure_time}去{destination}的长途汽车票帮我订一下。', '坐船到{destination}要几天？', 帮我把话费充了。],
      recovery: {act: Irrelevant_demand, controls: {deviation: reject, query: ignore}, agent: [抱歉，本热线只办理机票业务。]}}
    - {anomaly: irrelevant, reason: Irrelevant_demand, informs: false,
      user: [哎呀，我家猫把杯子打翻了。, 今天路上可真堵。],
      recovery: {controls: {deviation: skip, query: ignore}, agent: [嗯。]}}
    - {anomaly: error, reason: error_demand, stages: [basic_information], informs: false,
      user: ['给我订张{departure_time:past}的票。', '我要{departure_time:past}走的。', 要一张飞机的卧铺。, 我要直飞的，中间转两次。, 来一张飞月球的。,
        起飞和降落都在同一个机场的那种。, 有没有站票？, 挑一班保证能让我发财的。],
      recovery: {act: error_demand, agent: [抱歉，这样的票订不了。]}}
    - {needs: [destination], user: [托运行李收钱吗？, 能带多少行李？],
      recovery: {act: notify_policy_info, controls: {query: brief}, agent: [经济舱一般免费托运20公斤。]}}
    - {needs: [destination], user: [万一去不了能退吗？, 改签麻烦不麻烦？],
      recovery: {act: notify_policy_info, controls: {query: detailed}, agent: [可以退改。手续费看折扣和离起飞的时间，越早办越少，特价票一般只退税费。]}}
