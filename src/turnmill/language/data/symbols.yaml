# How digits and letters are said and written down.
numerals:
  "0": 零〇○洞
  "1": 一幺壹
  "2": 二贰
  "3": 三叁
  "4": 四肆
  "5": 五伍
  "6": 六陆
  "7": 七柒拐
  "8": 八捌
  "9": 九玖勾
# Characters that are digits only between two other digits: mostly a recognizer's homophones.
between_digits:
  "0": 灵铃玲凌林
  "1": 要妖腰邀夭药衣依
  "2": 两尔
  "3": 山伞
  "4": 似寺
  "5": 舞午武无
  "6": 溜留流
  "7": 期妻起
  "8": 巴扒
  "9": 酒久
# A numeral before one of these is part of a word: 一下, 一共.
after_one: [下, 起, 共, 样, 直, 定, 般, 会, 遍, 些, 点, 致, 切, 边, 段, 次, 个, 位, 声, 部分, 小]
check_letter: [叉, 埃克斯, 艾克斯, 爱克斯]
english:
  {zero: "0", oh: "0", nought: "0", one: "1", two: "2", three: "3", four: "4", five: "5", six: "6",
   seven: "7", eight: "8", nine: "9", niner: "9", ten: "10", eleven: "11", twelve: "12",
   thirteen: "13", fourteen: "14", fifteen: "15", sixteen: "16", seventeen: "17", eighteen: "18",
   nineteen: "19", twenty: "20", thirty: "30", forty: "40", fifty: "50", sixty: "60",
   seventy: "70", eighty: "80", ninety: "90", hundred: "00", thousand: "000"}
multiples: {double: 2, triple: 3, treble: 3, quadruple: 4}
alphabet:
  [alpha, bravo, charlie, delta, echo, foxtrot, golf, hotel, india, juliet, kilo, lima, mike,
   november, oscar, papa, quebec, romeo, sierra, tango, uniform, victor, whiskey, xray, yankee, zulu]
# What a recognizer takes each symbol for. Letters apply to plates only.
confusions:
  {"0": 6O, "1": 7E, "2": 8R, "3": "4", "4": "37", "5": "9", "6": "90", "7": "14", "8": "2", "9": "65",
   A: "8H", B: DP, C: "4S", D: BT, E: "1", F: S, G: JZ, H: A, J: G, K: A, L: M, M: N, N: M, P: B,
   Q: "9U", R: "2", S: FX, T: D, U: Q, V: W, W: V, X: S, Y: "1", Z: G}
# Each plate's first character, and the place that it stands for.
provinces:
  {京: 北京, 津: 天津, 沪: 上海, 渝: 重庆, 冀: 河北, 豫: 河南, 云: 云南, 辽: 辽宁, 黑: 黑龙江, 湘: 湖南, 皖: 安徽,
   鲁: 山东, 新: 新疆, 苏: 江苏, 浙: 浙江, 赣: 江西, 鄂: 湖北, 桂: 广西, 甘: 甘肃, 晋: 山西, 蒙: 内蒙古, 陕: 陕西,
   吉: 吉林, 闽: 福建, 贵: 贵州, 粤: 广东, 青: 青海, 藏: 西藏, 川: 四川, 宁: 宁夏, 琼: 海南}
# Where people pause in each kind of value. Each entry is equally likely.
pieces:
  phone: [[3, 7], [3, 7], [3, 7], [3, 7], [3, 7], [3, 7], [3, 6], [4, 7], [4, 8], [3], [7], [3, 6, 9], [3, 5, 7], []]
  id: [[6, 14], [6, 14], [6, 10, 14], [6, 10, 14], [6, 10, 14], [3, 6, 14], [3, 6, 10, 14], [3, 6, 10, 14], [4, 8, 12, 15], [4, 6, 10, 14], [6, 10]]
  plate: [[2], [2], [2], [2], [2], [4], [3], [2, 4], [2, 5], [], []]
