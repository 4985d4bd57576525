"""Whether one wording says all that another says, in the same order.

Nothing is allowed for: a word that is in no list of `wording.yaml` counts, down to one character.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from turnmill.corpus.records import Speaker
from turnmill.language.dates import MONTH_NAME
from turnmill.language.grammar import Grammar, whole_words
from turnmill.language.lexicon import group, word_lists
from turnmill.language.noise import GAP
from turnmill.language.numbers import NUMBER, NUMERALS, figures
from turnmill.language.text import PAUSES, STOPS, TOKEN

NUMERAL = rf"[0-9{NUMERALS}]"
WORDS = Grammar(word_lists("wording"), numeral=NUMERAL, month=MONTH_NAME)

# The kinds of word, which are the names of their lists.
VALUES = ("numbers", "times", "gaps")
BINDING = ("negations", "qualifiers")
OPTIONAL = ("parties", "pointers", "degrees")

LONGEST_INSERT = 4
"""How many words a fuller wording may put between two words of a poorer one."""
LONGEST_REST = 8
"""How many words of a turn an echo may leave out. To pick a few out of more is to ask of them."""

# $5 is not £5.
_SYMBOL = rf"[^\w\s{STOPS}{PAUSES}、：:…~～'\"“”‘()\[\]【】《》「」—-]"
# Two of them that look alike may stand for different things: [number], <PHONE>.
_PLACEHOLDER = r"\[[^\[\]]{1,24}\]|<[^<>]{1,24}>"
_BREAK = re.compile(rf" ?[{STOPS}{PAUSES}\n]\W*\w")


class Word(NamedTuple):
    text: str
    kind: str


class Wording(NamedTuple):
    words: list[Word]
    """What it says."""
    optional: list[Word]
    """The words that another wording may leave out, such as "my"."""

    def of(self, *kinds: str) -> list[Word]:
        return [each for each in self.words + self.optional if each.kind in kinds]


@cache
def _synonyms() -> tuple[re.Pattern[str], list[str]]:
    usual = list(group(WORDS.lists, "synonyms"))
    patterns = (f"({WORDS.source(f'synonyms.{each}')})" for each in usual)
    return re.compile("|".join(patterns), re.ASCII), usual


@cache
def _word() -> re.Pattern[str]:
    lists = ("plain", "times", "fillers", "speaker", "listener", "degrees", "pointers", *BINDING)
    kinds = {"gaps": f"{GAP}|{_PLACEHOLDER}"} | {
        name: whole_words(WORDS.source(name)) for name in lists
    }
    kinds["negations"] += r"|-(?=\d)"
    kinds |= {"numbers": NUMBER.pattern, "other": f"{TOKEN.pattern}|{_SYMBOL}"}
    return re.compile("|".join(f"(?P<{name}>{each})" for name, each in kinds.items()))


def _read(match: re.Match[str], speaker: Speaker) -> Word:
    text, kind = match[0], match.lastgroup or ""
    if kind in ("speaker", "listener"):
        # One speaker's "my" is the other's "your".
        return Word("user" if (kind == "speaker") == (speaker == "user") else "system", "parties")
    if kind == "numbers" and not WORDS["rough"].search(text):
        return Word(figures(text) or text, kind)
    # "No, refund it" is not "no refund".
    if kind == "negations" and _BREAK.match(match.string, match.end()):
        return Word(f"{text},", kind)
    return Word(text, kind)


def wording(text: str, speaker: Speaker) -> Wording:
    pattern, usual = _synonyms()
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    text = pattern.sub(lambda match: usual[(match.lastindex or 1) - 1], text)
    words = [_read(each, speaker) for each in _word().finditer(text) if each.lastgroup != "fillers"]
    return Wording(
        [each for each in words if each.kind not in OPTIONAL],
        [each for each in words if each.kind in OPTIONAL],
    )


def is_subsequence(few: Iterable[Word], many: Iterable[Word]) -> bool:
    left = iter(many)
    return all(each in left for each in few)


def _one_holds_the_other(one: Sequence[Word], other: Sequence[Word]) -> bool:
    return is_subsequence(one, other) or is_subsequence(other, one)


def _agree(one: Wording, other: Wording) -> bool:
    """Whether they have the same negations and qualifiers, and speak of the same people."""
    same_people = all(_one_holds_the_other(one.of(kind), other.of(kind)) for kind in OPTIONAL)
    return same_people and _bound(one) == _bound(other)


def _bound(said: Wording) -> list[tuple[Word, Word | None]]:
    """Each qualifier, and each negation with the word that it denies."""
    return [
        (word, following if word.kind == "negations" else None)
        for word, following in zip(said.words, [*said.words[1:], None], strict=False)
        if word.kind in BINDING
    ]


def _places(few: Sequence[Word], many: Sequence[Word]) -> list[int]:
    """Where the words stand in order, with none of them again in between. Otherwise, nothing.

    So 两个小孩 is not found in 两个大人三个小孩, which has a second 个.
    """
    wanted = set(few)
    shared = [at for at, each in enumerate(many) if each in wanted]
    codes = {word: chr(number) for number, word in enumerate(wanted)}
    start = "".join(codes[many[at]] for at in shared).find("".join(map(codes.__getitem__, few)))
    return shared[start : start + len(few)] if start >= 0 else []


def _rivals(words: Iterable[Word], said: Wording) -> bool:
    """Whether the words hold a value of a kind that `said` has too, and so may displace its own."""
    return not {each.kind for each in said.of(*VALUES)}.isdisjoint(each.kind for each in words)


def covers(fuller: Wording, poorer: Wording, longest_insert: int = LONGEST_INSERT) -> bool:
    """Whether `fuller` says all that `poorer` does, in the same order, and takes none back."""
    places = _places(poorer.words, fuller.words)
    if not places or poorer.of("gaps") or not _agree(fuller, poorer):
        return False
    if not is_subsequence(poorer.of("degrees"), fuller.of("degrees")):
        return False
    inserts = [fuller.words[one + 1 : other] for one, other in pairwise(places)]
    short = all(len(each) <= longest_insert for each in inserts)
    return short and not _rivals(chain.from_iterable(inserts), poorer)


def says_back(echo: Wording, said: Wording) -> bool:
    """Whether `echo` is one unbroken stretch of `said`, and the rest cannot change its meaning."""
    if not covers(said, echo, 0) or not is_subsequence(echo.of("pointers"), said.of("pointers")):
        return False
    places = _places(echo.words, said.words)
    before, after = said.words[: places[0]], said.words[places[-1] + 1 :]
    rest = before + after
    # 红色换 may be cut out of 留红色换蓝色, whose second 色 shows two statements.
    straddles = bool(before and after) and not set(rest).isdisjoint(echo.words)
    return len(rest) <= LONGEST_REST and not (straddles or _rivals(rest, echo) or said.of("gaps"))


def fills_in(echo: Wording, said: Wording, question: Wording) -> bool:
    """Whether `echo` is all of `said` in words of the question: 从哪出发, 南京, 从南京出发."""
    if not covers(echo, said, 0):
        return False
    places = _places(said.words, echo.words)
    return is_subsequence(echo.words[: places[0]] + echo.words[places[-1] + 1 :], question.words)


def overlap(one: Wording, other: Wording) -> float:
    """The share of the shorter wording that the other has too, in order."""
    shortest = min(len(one.words), len(other.words))
    return LCSseq.similarity(one.words, other.words) / shortest if shortest else 0


def contradicts(one: Wording, other: Wording) -> bool:
    """Whether only one denies something, or they differ in their values or in who does what."""
    return len(one.of("negations")) != len(other.of("negations")) or not all(
        _one_holds_the_other(one.of(*kinds), other.of(*kinds)) for kinds in (VALUES, ["parties"])
    )


def swaps_words(one: Wording, other: Wording) -> bool:
    """Whether `other` has a word in another place, or its only news stands in a word's place."""
    edits = LCSseq.editops(one.words, other.words)
    gone = [each.src_pos for each in edits if each.tag == "delete"]
    new = [each.dest_pos for each in edits if each.tag == "insert"]
    if not {one.words[at] for at in gone}.isdisjoint(other.words[at] for at in new):
        return True
    # An edit's place is the number of shared words before it.
    emptied, filled = ({at - number for number, at in enumerate(each)} for each in (gone, new))
    return bool(filled) and filled <= emptied
