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
from turnmill.language.numbers import NUMERALS
from turnmill.language.text import HAN, INVISIBLE, STOPS

_WORDS = word_lists("noise")
_ATTRIBUTES = "(?: [a-z]+=[^<>]{0,200})? ?/?>"
BREAKS = f"</?(?:br|p|div){_ATTRIBUTES}"
STYLES = f"</?(?:span|b|i|u|em|strong|font){_ATTRIBUTES}"
# White space other than a plain space and a plain line break.
ODD_SPACE = "\t\v-\r\xa0\u2000-\u200a\u2028\u2029\u202f\u3000"
# Full-width letters and digits, radicals and compatibility forms of characters, and accents
# stored apart from their letter. NFKC on the whole text would turn ，！？ into ASCII too.
VARIANTS = "[０-９Ａ-Ｚａ-ｚ\u2f00-\u2fd5\uf900-\ufad9]+|[a-z][\u0300-\u036f]+"


class Rule(NamedTuple):
    """`rewrite` is given the pattern's group, if it has one, or else all that it matches."""

    reason: str
    pattern: re.Pattern[str]
    rewrite: Callable[[str], str]
    sign: str = ""
    """A pattern for RE2 that is found wherever `pattern` is, if RE2 cannot read that."""

    def replacements(self, text: str) -> list[Replacement]:
        group = self.pattern.groups
        found = ((match.span(group), match[group]) for match in self.pattern.finditer(text))
        return [Replacement(*span, new) for span, old in found if (new := self.rewrite(old)) != old]


def tag(*names: str, opening: str = r"\[<(（【", closing: str = r"\]>)）】") -> str:
    """A pattern for an entry of these noise lists in brackets: [noise], <unk>, （笑）."""
    words = any_of(word for name in names for word in _WORDS[name])
    return f"[{opening}] ?{words} ?[{closing}]"


GAP = tag("unintelligible")
"""The mark of speech that was not understood. It stays, so that 1[UNK]8 never becomes 18."""
SOUND = tag("gestures", "sounds", "names")


def _rule(reason: str, pattern: str, rewrite: str | Callable[[str], str], sign: str = "") -> Rule:
    change = (lambda _: rewrite) if isinstance(rewrite, str) else rewrite
    return Rule(reason, re.compile(pattern, re.IGNORECASE), change, sign)


def _sound_rules() -> list[Rule]:
    """A sound's tag goes, unless it may be a word of the sentence or may hide a digit."""
    square = tag("sounds", opening=r"\[<", closing=r"\]>")
    certain = f"(?:{tag('gestures')}|{square}(?! ?{any_of(_WORDS['named'])}))"
    # 【】 is how Chinese quotes the name of a product.
    doubtful = tag("sounds", "names", opening=r"\[<(（", closing=r"\]>)）")
    after_sentence = rf"(?:^|(?<=[{STOPS}\n]))"
    before_sentence = rf"(?= ?(?:$|\n|{SOUND}|{any_of(_WORDS['sentence_starts'])})| [{HAN}])"
    digit = rf"[\d{NUMERALS}]"
    hides_digit = f"(?<={digit}){SOUND}{digit}"
    return [
        # What stood apart must not run together: no[noise]refund, 1 [noise]8.
        _rule("recognizer_tag", f"(?<=[a-z,.!?]) ?{certain}(?=[a-z])", " ", SOUND),
        _rule("recognizer_tag", f" ?(?!{hides_digit}){certain}(?!{digit})", "", SOUND),
        _rule("recognizer_tag", f"(?!{hides_digit}){certain}", "", SOUND),
        _rule("recognizer_tag", f"{after_sentence} ?({doubtful}){before_sentence}", "", SOUND),
        # The anonymizer reads across the tags that stay, as it does across gaps.
        _rule("unintelligible", f" ?{SOUND}", str),
    ]


def _one_space(spaces: str) -> str:
    """A line break stays one, and so does an empty line."""
    return "\n" * min(len(f"{spaces}.".splitlines()) - 1, 2) or " "


def _joined(spaced: str) -> str:
    """A segmenter wrote 我 想 查 话费. In 好的 不用 退款 谢谢 a person put spaces for commas."""
    words = spaced.split()
    return "".join(words) if sum(len(each) == 1 for each in words) > 1 else spaced


@cache
def rules() -> tuple[Rule, ...]:
    """Every edit that `clean` makes to the characters of a text, in order."""
    credits = any_of(_WORDS["credits"])
    credit = rf"(?:^|[。！？，\n]|[.!?{HAN}] )((?:{credits}(?:[。！，.!, \n]+|$))+)"
    return (
        _rule("markup", BREAKS, "\n"),
        _rule("markup", STYLES, ""),
        _rule("markup", "&(?:amp|lt|gt|quot|apos|nbsp|#39);", html.unescape),
        _rule("characters", f"[{INVISIBLE}]+", ""),
        _rule("characters", VARIANTS, lambda text: unicodedata.normalize("NFKC", text)),
        _rule("unintelligible", f" ?{GAP}", str),
        # <|zh|><|NEUTRAL|>
        _rule("recognizer_tag", r"<\|[a-z0-9_.]{1,24}\|>|[♪♫]+", ""),
        *_sound_rules(),
        _rule("subtitle_credit", credit, ""),
        _rule("spaces", f"[ \n{ODD_SPACE}]{{2,}}|[{ODD_SPACE}]", _one_space),
        _rule("spaces", r"\A[ \n]+|[ \n]{1,2}\Z", "", r"^[ \n]|[ \n]$"),
        _rule("spaces", f"^(?:[{HAN}]{{1,2}} ){{3,}}[{HAN}]{{1,2}}$", _joined),
    )
