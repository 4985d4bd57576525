# Number plates. {short} is any plate's first character, {digit} any digit.

# Each plate's first character, and the place that it stands for.
provinces:
  {京: 北京, 津: 天津, 沪: 上海, 渝: 重庆, 冀: 河北, 豫: 河南, 云: 云南, 辽: 辽宁, 黑: 黑龙江, 湘: 湖南, 皖: 安徽,
   鲁: 山东, 新: 新疆, 苏: 江苏, 浙: 浙江, 赣: 江西, 鄂: 湖北, 桂: 广西, 甘: 甘肃, 晋: 山西, 蒙: 内蒙古, 陕: 陕西,
   吉: 吉林, 闽: 福建, 贵: 贵州, 粤: 广东, 青: 青海, 藏: 西藏, 川: 四川, 宁: 宁夏, 琼: 海南}
# The ways to give the first character: 广东的粤 or 广东牌照; 粤语的粤; 粤B; 是粤吗; and 月B for 粤B.
province: |
  (?P<place>{provinces})[省市]?(?=的|简|车?牌)(?:的?简称|的?车?牌[照子]?)?的?(?:那个)?(?P<short>{short}|(?<=[的个]){han}(?!{han})|(?!{han}))
  {han}{2}的(?P<glossed>{short})
  (?P<lettered>{short})(?=[ ,，·]?(?:[A-Za-zＡ-Ｚ]|{digit}))
  {opening}(?P<alone>{short})(?:(?!{han})|(?=[字啊呀吗吧才不对还错改]))
  {opening}(?![是和跟有加把没])(?P<misheard>{han})(?=[A-ZＡ-Ｚ])
opening: (?<!\w)|(?<=[是成个为号牌])
# What comes before a symbol to say which one is meant: RST里面的R, 2前面的那个1, B是boy的B.
gloss: (?:(?<![A-Za-z0-9])[A-Za-z0-9]是)?{neighbours}的(?:那个)?(?=[A-Za-z](?![A-Za-z])|{digit}(?!{digit}))
neighbours: (?:[A-Za-z]{2,}|{digit}{2,})(?:里面?|当?中)?|{digit}[前后]面
# Enough of a plate to look closer.
piece: '[A-Za-z0-9]|{digit}{2}|{short}(?!{han})|[牌称]的?{short}|^.{,6}$'
