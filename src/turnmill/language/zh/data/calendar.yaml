# How speakers name days, times of day and limits on an amount. The first match under a name wins.

# These four are matched on the text as it was said. {numeral} is a character of a number.
# 二十八, 一千五, 1千5. The digit of 周三 stands alone, so that 周三十点 is Wednesday at ten.
number: (?<=[周期拜])[一二三四五六]|(?:\d(?=[百千万])|{numeral})+(?:(?<=[百千万])\d)?
# 七八百 and 三四点: two digits, and any unit that they share.
rough_range: (?<!{numeral})(?<![周期拜])(?=一[二两]|[二两]三|三[四五]|四五|五六|六七|七八|八九)(.)(.)([十百千万]|(?!{numeral}))
# 早一点 and 便宜一些 hold no number, but 下午一点 does.
no_number: (?<=[早晚宜贵低高少多快])一点|一些
# Where a time falls into parts that can change alone: 下个月|26号|晚上.
joints: |
  (?<=.月)(?=[\d一二三四五六七八九十]{1,3}[号日])
  (?<=.[号日天一二三四五六末旦节前后右])(?=凌晨|一大早|清早|早[上晨]|[上中下]午|傍晚|晚上|夜里|白天)

# For the rest, numbers are in figures.
# Where a space is put between two numbers: 周3 10点.
between_numbers: (?<=[周期拜]\d)(?=\d)
days_from_today: {3: 大后天, 2: 后天, 1: '明[天日早晚]', 0: '今[天日早晚]'}
days_ahead: (\d+)天[以之]?后
# The last group is the day.
day_of_month: |
  \d{1,2}月(\d{1,2})[号日]?
  (\d{1,2})[号日]
month_number: (\d{1,2})月
months_ahead: {2: '下下个?月', 1: '下个?月', 0: '[这本]个?月'}
month_parts: {21-31: '月[底末]|下旬', 1-10: 月初|上旬, 11-20: 月中|中旬}
week: 周|星期|礼拜
# Monday is 0.
weekdays:
  {0: '{week}1', 1: '{week}2', 2: '{week}3', 3: '{week}4', 4: '{week}5', 5: '{week}6', 6: '{week}[日天7]'}
weekend: 周末
weeks_ahead: {2: '下下个?{week}', 1: '下个?{week}', 0: '[这本]个?{week}'}
holidays: {1-1: 元旦, 5-1: 劳动节, 10-1: 国庆, 12-25: 圣诞}
# The hour, and the minutes or a half.
hour: (\d{1,2})点(?:(\d{1,2})|(?P<half>半))?
afternoon: 下午|傍晚|晚|夜里|中午(?=[12][点:])
dayparts:
  00:00-06:00: 凌晨|红眼
  06:00-09:00: 1大早|清早|早[上晨班]|[明今]早
  06:00-12:00: 上午
  11:00-14:00: 中午
  12:00-18:00: 下午
  17:00-19:00: 傍晚
  18:00-24:00: 晚[上班]|[明今]晚|夜
  06:00-18:00: 白天
limits:
  before: '[之以]?前$'
  after: (?<![天大])[之以]后$|[号日点\d]后$
signs:
  <=: 以[内下]|之内|不超过|不到|低于|少于|最多
  '>=': 以上|至少|高于|超过
  '~': 左右|上下|大概|大约|差不多
