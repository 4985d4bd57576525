"""What recognizers and chat systems add to a text.

`clean` applies these rules, and the anonymizer reads the text as they will leave it. So `clean`
cannot uncover what the anonymizer did not see.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from turnmill.corpus.edits import Replacement
from turnmill.language.lexicon import any_of, word_lists
from turnmill.language.text import HAN, INVISIBLE

_WORDS = word_lists("noise")
_ATTRIBUTES = "(?: [a-z]+=[^<>]{0,200})? ?/?>"
BREAKS = f"</?(?:br|p|div){_ATTRIBUTES}"
STYLES = f"</?(?:span|b|i|u|em|strong|font){_ATTRIBUTES}"
ODD_SPACE = "\t-\r\xa0\u2000-\u200a\u2028\u2029\u202f\u3000"
# Full-width letters and digits, radicals and compatibility forms of characters, and accents
# stored apart from their letter. NFKC on the whole text would turn ，！？ into ASCII too.
VARIANTS = "[０-９Ａ-Ｚａ-ｚ\u2f00-\u2fd5\uf900-\ufad9]+|[a-z][\u0300-\u036f]+"


class Rule(NamedTuple):
    """`rewrite` is given the pattern's group, if it has one, or else all that it matches."""

    reason: str
    pattern: re.Pattern[str]
    rewrite: Callable[[str], str]

    def replacements(self, text: str) -> list[Replacement]:
        group = self.pattern.groups
        found = ((match.span(group), match[group]) for match in self.pattern.finditer(text))
        return [Replacement(*span, new) for span, old in found if (new := self.rewrite(old)) != old]


def tag(name: str) -> str:
    """A pattern for an entry of a noise list in brackets: [noise], <unk>, （笑）."""
    return rf" ?[\[<(（【] ?{any_of(_WORDS[name])} ?[\]>)）】]"


@cache
def rules() -> tuple[Rule, ...]:
    credit = rf"(?:^|[。！？，]|[.!?{HAN}] )((?:{any_of(_WORDS['credits'])}(?:[。！，.!, ]+|$))+)"
    table: list[tuple[str, str, Callable[[str], str]]] = [
        ("markup", BREAKS, lambda _: " "),
        ("markup", STYLES, lambda _: ""),
        ("markup", "&(?:amp|lt|gt|quot|apos|nbsp|#39);", html.unescape),
        ("characters", f"[{INVISIBLE}]+", lambda _: ""),
        ("characters", VARIANTS, lambda text: unicodedata.normalize("NFKC", text)),
        ("unintelligible", tag("unintelligible"), lambda _: ""),
        # <|zh|><|NEUTRAL|>
        ("recognizer_tag", tag("sounds") + r"|<\|[a-z0-9_.]{1,24}\|>|[♪♫]+", lambda _: ""),
        ("subtitle_credit", credit, lambda _: ""),
        ("spaces", f"[ {ODD_SPACE}]{{2,}}|[{ODD_SPACE}]", lambda _: " "),
        ("spaces", "^ | $", lambda _: ""),
        # 我 想 查 话费
        ("spaces", f"^(?:[{HAN}]{{1,2}} ){{3,}}[{HAN}]{{1,2}}$", lambda t: t.replace(" ", "")),
    ]
    return tuple(Rule(reason, re.compile(text, re.I), change) for reason, text, change in table)
