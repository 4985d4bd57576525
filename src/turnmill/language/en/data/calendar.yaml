# How speakers name days, times of day and limits on an amount. The first match under a name wins.

# Where a time falls into parts that can change alone: Friday|evening.
joints: (?<=day) (?=morning|afternoon|evening|night)

# For the rest, letters are lower case.
days_from_today: {2: day after tomorrow, 1: tomorrow, 0: today|tonight}
days_ahead: in (\d+) days
# The last group is the day.
day_of_month: |
  the (\d{1,2})(?:st|nd|rd|th)
  (\d{1,2})(?:st|nd|rd|th) of
# Where a month is named, a bare number is its day.
day_beside_month: '[a-z] (\d{1,2})\b(?!:| ?[ap]\.?m)'
months:
  {1: jan|january, 2: feb|february, 3: mar|march, 4: apr|april, 5: may, 6: jun|june, 7: jul|july,
   8: aug|august, 9: sep|september, 10: oct|october, 11: nov|november, 12: dec|december}
months_ahead: {1: next month, 0: this month}
month_parts: {21-31: end of, 1-10: start of|beginning of, 11-20: middle of}
# Monday is 0.
weekdays: {0: monday, 1: tuesday, 2: wednesday, 3: thursday, 4: friday, 5: saturday, 6: sunday}
weekend: weekend
weeks_ahead: {1: 'next (?:week|\w+day)', 0: 'this (?:week|\w+day)'}
holidays: {1-1: new year's day, 12-25: christmas}
# The hour, and the minutes.
hour: (\d{1,2}) ?()(?=[ap]\.?m\b|o.clock)
afternoon: p\.?m\b|afternoon|evening|tonight
dayparts:
  00:00-06:00: red.eye
  06:00-09:00: early morning|first thing
  06:00-12:00: morning
  11:00-14:00: \bnoon|midday
  12:00-18:00: afternoon
  18:00-24:00: evening|night
  06:00-18:00: daytime
limits:
  before: before|\bby\b
  after: after(?! tomorrow|noon)
signs:
  <=: under|below|less than|at most|up to
  '>=': over|above|more than|at least
  '~': around|about
