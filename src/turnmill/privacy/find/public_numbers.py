"""The numbers that are plainly nobody's: prices, dates, times, flights and data allowances."""

import re

from turnmill.language import numbers
from turnmill.language.dates import MONTH_NAME
from turnmill.language.lexicon import any_of, group, word_lists
from turnmill.language.spoken import DIGIT


def listed(name: str) -> str:
    return f"(?-x:{any_of(word_lists('public_numbers')[name])})"


NUMBER_WORD = rf"\b(?:{numbers.NUMBER_WORD}|{numbers.DIGIT_WORD})\b"
NUMERAL = f"[{DIGIT[1:-1]}{numbers.NUMERALS}]"
_UNIT = any_of(
    u for words in group(word_lists("numbers"), "units").values() for u in words if not u[1:]
)
_COUNT = f"(?:(?!{_UNIT})[{numbers.NUMERALS}])"
_LINK, _TIME = listed("amount_links"), listed("times")
_FIGURE = rf"""(?:
    \d{{1,3}}(?:,\d{{3}}){{1,3}}(?:\.\d\d?)?
  | {NUMERAL}{{1,9}}(?:(?:\.|{listed("points")}){DIGIT}{{1,3}})?
  | {NUMBER_WORD}(?:[ -](?:and\ )?{NUMBER_WORD}){{0,4}}
)(?!{DIGIT})"""
_FIGURES = rf"{_FIGURE}(?:\ ?(?:[-~—–、/]|{listed('ranges')})\ ?{_FIGURE}){{0,5}}"
_CLOCK = r"(?:[01]?\d|2[0-4])[:：][0-5]\d(?:[:：][0-5]\d)?"

HARMLESS = re.compile(
    rf"""
    # A flight or a train, perhaps with its time run on: CZ613517:00.
    (?P<service>(?<![a-z\d])(?:[a-z]{{2}}|[a-z]\d|\d[a-z]|[gdkzt]|[a-z]{{2}}\ )
        (?:\d{{3,4}}{_CLOCK}|{DIGIT}{{3,4}}(?![a-z]|[ -]?{DIGIT}(?!\d?(?:[:：]|{_TIME})))))
  | {listed("amounts")}{_LINK}{{0,4}}{_FIGURES}(?![ -]{DIGIT}{{3}})
  | {listed("services")}{_LINK}{{0,3}}(?:[a-z]{{2}}\ ?)?
    (?:{DIGIT}{{1,4}}(?![ -]?{DIGIT}{{3}})|{NUMBER_WORD}(?:\ {NUMBER_WORD}){{0,3}})(?!{DIGIT})
  | {listed("ranks")}{NUMERAL}{{1,3}}(?!{DIGIT})
  | \b{MONTH_NAME}\.?\ \d\d?(?:st|nd|rd|th)?(?:,?\ (?:19|20)\d\d)?(?!\d)
  | (?<!{DIGIT})(?={NUMERAL}|\b[a-z])(?:
        (?:19|20)\d\d[-/.][01]?\d[-/.][0-3]?\d(?:[\ t]?{_CLOCK})?(?!\d)
      | (?<![-/.])[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d(?![-.]?\d)
      | {_CLOCK}(?!\d)
      | 0x[0-9a-f]{{2,8}}(?![0-9a-z])
      # A version, or an IP address that is no one's.
      | (?<![.\d])\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?![.\d])
      | (?<![a-z]){_FIGURES}\ ?{listed("units")}
      | {NUMERAL}{{1,3}}\ ?{_TIME}(?:{DIGIT}{{2}}(?!{DIGIT}))?
      # A decimal, or a range of round numbers or of years.
      | (?<![-.])(?:\d{{1,6}}\.\d\d?|[1-9]\d{{0,3}}0\ ?[-~—–]\ ?[1-9]\d{{0,3}}0|20\d\d-20\d\d)
        (?![-.\ ]?\d)
      # A number read with its places, as amounts are: 一千二百八.
      | (?P<places>(?:{_COUNT}{{0,2}}+{_UNIT}){{1,8}}+{_COUNT}{{0,2}}+
          |{NUMBER_WORD}\ thousand(?:\ (?:and\ )?{NUMBER_WORD}){{1,4}})
        (?!{NUMERAL})
    )""",
    re.VERBOSE | re.ASCII,
)
HOTLINE = re.compile(listed("hotlines"))
# Its digits alone would be a Chinese mobile number.
TOLL_FREE = re.compile(r"1[ .-]\(?8\d\d\)?[ .-]\d{3}[ .-]\d{4}|(?i:one eight hundred .*)")
RECENT_DAY = re.compile(r"20[2-4]\d(?:0[1-9]|1[0-2])[0-3]\d(?:[0-2]\d[0-5]\d)?")
