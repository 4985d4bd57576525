"""What is particular to plates: the province's character, and symbols explained by others."""

import re
from collections.abc import Iterator

from turnmill.language.lexicon import table
from turnmill.language.spoken import DIGIT, Run
from turnmill.language.zh.characters import HAN, character, homophones
from turnmill.personal.values import PROVINCES

_BY_PLACE = {place: short for short, place in table("language/symbols")["provinces"].items()}
_PROVINCE = re.compile(
    rf"""# 广东的粤, 广东牌照
        (?P<place>{"|".join(_BY_PLACE)})[省市]?(?=的|简|车?牌)
        (?:的?简称|的?车?牌[照子]?)?的?(?:那个)?
        (?P<short>[{PROVINCES}]|(?<=[的个]){HAN}(?!{HAN})|(?!{HAN}))
        # 粤语的粤
      | {HAN}{{2}}的(?P<glossed>[{PROVINCES}])
        # 粤B
      | (?P<lettered>[{PROVINCES}])(?=[ ,，·]?(?:[A-Za-zＡ-Ｚ]|{DIGIT}))
        # 是粤吗, and 月B for 粤B
      | (?:(?<!\w)|(?<=[是成个为号牌]))
        (?: (?P<alone>[{PROVINCES}])(?:(?!{HAN})|(?=[字啊呀吗吧才不对还错改]))
          | (?![是和跟有加把没])(?P<misheard>{HAN})(?=[A-ZＡ-Ｚ]) )
    """,
    re.VERBOSE,
)
# What comes before a symbol to say which one is meant: RST里面的R, 2前面的那个1, B是boy的B.
GLOSS = re.compile(
    rf"""(?:(?<![A-Za-z0-9])[A-Za-z0-9]是)?
      (?: (?:[A-Za-z]{{2,}}|{DIGIT}{{2,}})(?:里面?|当?中)? | {DIGIT}[前后]面 )
      的(?:那个)?(?=[A-Za-z](?![A-Za-z])|{DIGIT}(?!{DIGIT}))""",
    re.VERBOSE,
)


def find_provinces(text: str) -> Iterator[tuple[int, Run]]:
    """Each first character of a plate, with where the words that identify it start."""
    for match in _PROVINCE.finditer(text):
        group = match.lastgroup or ""
        group = "place" if group == "short" and not match["short"] else group
        said = _BY_PLACE[match["place"]] if match["place"] else match[group]
        if group == "misheard":
            alike = [each for each in homophones(said) if each in PROVINCES]
            tone = character(said).readings[:1]
            said = max(alike, key=lambda each: character(each).readings[:1] == tone, default="")
        if said:
            yield match.start(), Run(said, (match.span(group),))
