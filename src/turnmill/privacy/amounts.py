"""The numbers that are plainly nobody's: prices, dates, times, flights and data allowances."""

import re

from turnmill.language.spoken import DIGIT
from turnmill.privacy.lexicon import table
from turnmill.privacy.patterns import NUMBER_WORD, either, opening

_WORDS = table("numbers")
_LINK = either(_WORDS["amount_links"])
_FIGURE = rf"""(?:
    \d{{1,3}}(?:,\d{{3}}){{1,3}}(?:\.\d\d?)?
  | (?:{DIGIT}|[两十百千万]){{1,9}}(?:[.点]{DIGIT}{{1,3}})?
  | {NUMBER_WORD}(?:[ -](?:and\ )?{NUMBER_WORD}){{0,4}}
)(?!{DIGIT})"""
_FIGURES = rf"{_FIGURE}(?:\ ?[-~～—–到至或、/]\ ?{_FIGURE}){{0,5}}"
_CLOCK = r"(?:[01]?\d|2[0-4])[:：][0-5]\d(?:[:：][0-5]\d)?"
_MONTH = either(month[:3] for month in _WORDS["months"].split()) + r"[a-z]*\.?"

HARMLESS = re.compile(
    rf"""
    {opening(_WORDS["amounts"], _WORDS["services"], f"{DIGIT} [a-z两十百第周星礼]")}(?:
    # A flight, perhaps with its time run on: CZ613517:00.
    (?P<flight>(?<![a-z\d])(?:[a-z]{{2}}|[a-z]\d|\d[a-z]|[gdkzt]|[a-z]{{2}}\ )
        (?:\d{{3,4}}{_CLOCK}|{DIGIT}{{3,4}}(?![a-z]|[ -]?{DIGIT}(?!\d?[:：点月]))))
  | {either(_WORDS["amounts"])}{_LINK}{{0,4}}{_FIGURES}(?![ -]{DIGIT}{{3}})
  | {either(_WORDS["services"])}{_LINK}{{0,3}}(?:[a-z]{{2}}\ ?)?
    (?:{DIGIT}{{1,4}}(?![ -]?{DIGIT}{{3}})|{NUMBER_WORD}(?:\ {NUMBER_WORD}){{0,3}})(?!{DIGIT})
    # What tells one symbol from others: 345的5.
  | (?=[0-9a-z]{{0,2}}(?P<glossed>[0-9a-z])[0-9a-z]{{0,2}}(?:里面)?的(?P=glossed)(?![0-9a-z]))
    (?<![0-9a-z])[0-9a-z]{{3}}(?=(?:里面)?的)
  | (?:第|百分之|周|星期|礼拜)(?:{DIGIT}|十){{1,3}}(?!{DIGIT})
  | \b{_MONTH}\ \d\d?(?:st|nd|rd|th)?(?:,?\ (?:19|20)\d\d)?(?!\d)
  | (?<!{DIGIT})(?:
        (?:19|20)\d\d[-/.][01]?\d[-/.][0-3]?\d(?:[\ t]?{_CLOCK})?(?!\d)
      | (?<![-/.])[0-3]?\d[-/.][0-3]?\d[-/.](?:19|20)\d\d(?![-.]?\d)
      | {_CLOCK}(?!\d)
      # A router's address is the same in every home.
      | (?:192\.168|10\.0|127\.0|255\.255|114\.114|8\.8)(?:\.\d{{1,3}}){{2}}(?![.\d])
      | (?<![a-z]){_FIGURES}\ ?{either(_WORDS["units"])}
      | (?:{DIGIT}|[两十]){{1,3}}\ ?
        (?:[点时日](?:{DIGIT}{{2}}(?!{DIGIT}))?|号(?!码)|[ap]\.?m\b|(?:st|nd|rd|th)\b)
      # A decimal, or a range of round numbers or of years.
      | (?<![-.])(?:\d{{1,6}}\.\d\d?|[1-9]\d{{0,3}}0\ ?[-~～—–]\ ?[1-9]\d{{0,3}}0|20\d\d-20\d\d)
        (?![-.\ ]?\d)
      # A number read with its places, as amounts are: 一千二百八.
      | (?P<places>(?:[一二两三四五六七八九]?[十百千万亿]{{1,2}}零?){{1,8}}[一二三四五六七八九]?
          |{NUMBER_WORD}\ thousand(?:\ (?:and\ )?{NUMBER_WORD}){{1,4}})
        (?!{DIGIT})
    ))""",
    re.VERBOSE | re.ASCII,
)
