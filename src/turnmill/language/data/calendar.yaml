# How speakers name days, times of day and limits on an amount. Numerals are digits by the time
# that these are matched, and letters are lower case. The first match in each list wins.
days_from_today: {大后天: 3, 后天: 2, day after tomorrow: 2, '明[天日早晚]': 1, tomorrow: 1, '今[天日早晚]': 0, today|tonight: 0}
days_ahead: ['(\d+)天[以之]?后', 'in (\d+) days']
month_and_day: ['(\d{1,2})月(\d{1,2})[号日]?']
day_of_month: ['(\d{1,2})[号日]', 'the (\d{1,2})(?:st|nd|rd|th)', '(\d{1,2})(?:st|nd|rd|th) of']
month_names: [jan(uary)?, feb(ruary)?, mar(ch)?, apr(il)?, may, june?, july?, aug(ust)?, sep(tember)?, oct(ober)?, nov(ember)?, dec(ember)?]
month_number: '(\d{1,2})月'
months_ahead: {下下个?月: 2, 下个?月|next month: 1, '[这本]个?月|this month': 0}
month_parts: {'月[底末]|下旬|end of': [21, 31], 月初|上旬|(start|beginning) of: [1, 10], 月中|中旬|middle of: [11, 20]}
weekdays: ['(周|星期|礼拜)1|monday', '(周|星期|礼拜)2|tuesday', '(周|星期|礼拜)3|wednesday', '(周|星期|礼拜)4|thursday',
  '(周|星期|礼拜)5|friday', '(周|星期|礼拜)6|saturday', '(周|星期|礼拜)[日天7]|sunday']
weekend: 周末|weekend
weeks_ahead: {下下个?(周|星期|礼拜): 2, '下个?(周|星期|礼拜)|next (week|\w+day)': 1, '[这本]个?(周|星期|礼拜)|this (week|\w+day)': 0}
holidays: {元旦|new year's day: [1, 1], 劳动节: [5, 1], 国庆: [10, 1], 圣诞|christmas: [12, 25]}
clock: ['(\d{1,2})[:：](\d{2})', '(\d{1,2})点(?:(\d{1,2})|(?P<half>半))?', '(\d{1,2}) ?()(?=[ap]\.?m\b|o.clock)']
afternoon: 下午|傍晚|晚|夜里|中午(?=[12][点:])|p\.?m\b|afternoon|evening|tonight
dayparts: {凌晨|红眼|red.eye: '00:00-06:00', '1大早|清早|早[上晨班]|[明今]早|early morning|first thing': '06:00-09:00', 上午|morning: '06:00-12:00',
  中午|\bnoon|midday: '11:00-14:00', 下午|afternoon: '12:00-18:00', 傍晚: '17:00-19:00', '晚[上班]|[明今]晚|夜|evening|night': '18:00-24:00', 白天|daytime: '06:00-18:00'}
before: '[之以]?前$|before|\bby\b'
after: '(?<![天大])[之以]后$|[号日点\d]后$|after(?! tomorrow|noon)'
at_most: 以[内下]|之内|不超过|不到|低于|少于|最多|under|below|less than|at most|up to
at_least: 以上|至少|高于|超过|over|above|more than|at least
about: 左右|上下|大概|大约|差不多|around|about
# Where a time falls into parts that can change alone: 下个月|26号|晚上, Friday|evening. Matched before folding.
joints: '(?<=.月)(?=[\d一二三四五六七八九十]{1,3}[号日])|(?<=.[号日天一二三四五六末旦节前后右])(?=凌晨|一大早|清早|早[上晨]|[上中下]午|傍晚|晚上|夜里|白天)|(?<=day) (?=morning|afternoon|evening|night)'
