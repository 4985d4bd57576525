"""Whether two dialogues that are nearly alike can differ in meaning.

Their tokens are aligned, and each difference is graded. A difference carries meaning unless there
is a reason to take it for a recognizer's error:

| Difference | Grade | Why |
|---|---|---|
| 嗯那个我想 / 我想, 三十八 / 38 | `NONE` | Fillers, or one number written in two ways |
| 话费 / 花费, week / weak | `SLIP` | They sound alike |
| 酒店 / 酒豉 | `SLIP` | A rare character breaks a word |
| 您看 / 您要, leave at / leave Does | `STRAY` | One token, and not of the other's kind |
| 饭店 / 客店, aisle / window | `DOUBT` | Either could have been said |
| 上午 / 下午, 58 / 59, 续费 / 不续费 | `MEANING` | Known alternatives, numbers, a negation |
| 开通 / 关闭 | `MEANING` | Whole words, or more |

Slips are forgiven in any call. A stray token is forgiven only in a long one: two calls do not
agree in a hundred tokens by chance, but two short ones can differ in just the word that matters.
A doubt is forgiven only where a slip, or two stray tokens, show a long call to be misheard.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from itertools import compress, groupby, product
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from turnmill.corpus.records import Dialogue, Turn, layer
from turnmill.language.lexicon import any_of, word_lists
from turnmill.language.numbers import figures
from turnmill.language.text import HAN, PAUSES, QUESTION_MARKS, STOPS, is_han
from turnmill.language.zh.characters import character, commonness, sounds_like

# The tokens of a call in which stray ones are forgiven: alone, and beside a slip. The user's count
# twice, and must be some, since an agent can say the same to everyone.
LONG_CALL, LONG_NOISY_CALL, FEWEST_OF_THE_USER = 100, 70, 20
STRAYS_FOR_A_DOUBT = 2
# Counts in running text: about the 1,000 commonest characters have more.
RARE_CHARACTER = 16_000
COMMON_WORD = 5
SHORTEST_MISSPELLING = 4
SHORTEST_IDENTIFIER = 7
REACH = 3
"""How many tokens on each side of a difference bear on it."""

_LISTS = word_lists("copies")
_FILLERS = frozenset(_LISTS["fillers"])
_ONLY_FILLERS = re.compile(f"{any_of(_FILLERS)}*")
_NEGATIONS = frozenset(_LISTS["negations"])
_QUANTITIES = frozenset(_LISTS["quantities"])
_NAMING = frozenset(_LISTS["naming"])
_FUNCTION_WORDS = frozenset(_LISTS["function_words"])
_ENDING = re.compile(rf"(?:(?<=\w\w\w)(?<!s){any_of(_LISTS['endings'])})?$")

# A surrogate is one token, which holds its kind and its value.
_SURROGATE = "\0"
_WHOLE = rf"{_SURROGATE}[^{_SURROGATE}]*{_SURROGATE}[^{_SURROGATE}]*{_SURROGATE}"
# The marks of -5, $5, 4.5, 7:30 and 5% are part of the number.
_SIGNS = r"[-+$€£¥<>≤≥.:/~](?=\d)|(?<=\d)(?:[-.:/~](?=\w)|[%+])"
# "No, refund" is not "no refund".
_SET_OFF = rf"[{PAUSES}{STOPS}\n](?=\s*\w)"
_SHORT_NO = "".join(each for each in sorted(_NEGATIONS) if len(each) == 1)
_LONG_NO = any_of(each for each in sorted(_NEGATIONS) if len(each) > 1)
_WORD = r"[-+$€£¥<>]?[^\W_]+(?:(?:[.:/-]|,(?=\d))[^\W_]+)*[%+]?"
_CHARACTERS = re.compile(rf"[{_SHORT_NO}]{_SET_OFF}|[^\W_]|{_WHOLE}|{_SIGNS}")
_WORDS = re.compile(rf"{_WHOLE}|(?i:{_LONG_NO}){_SET_OFF}|{_WORD}")
_HAS_HAN = re.compile(f"[{HAN}]")

Wording = list[tuple[str, str]]
"""A dialogue as it is compared: each speaker's run of turns, with its surrogates marked."""


class Grade(IntEnum):
    NONE = 0
    SLIP = 1
    STRAY = 2
    DOUBT = 3
    MEANING = 4


class Difference(NamedTuple):
    """The tokens that each dialogue has in one place, and those around them."""

    one: list[str]
    other: list[str]
    before: list[str]
    after: list[str]


def _marked(turn: Turn) -> str:
    if not turn.labels:
        return turn.text
    parts, done = [], 0
    spans = [(x.start, x.end, x.name) for x in layer(turn, "surrogate") if x.start is not None]
    for start, end, kind in sorted(spans):
        if start >= done and end:
            parts += [turn.text[done:start], kind, turn.text[start:end]]
            done = end
    return _SURROGATE.join([*parts, turn.text[done:]])


def wording(dialogue: Dialogue) -> Wording:
    runs = groupby(dialogue.turns, lambda turn: turn.speaker)
    return [(speaker, "\n".join(map(_marked, turns))) for speaker, turns in runs]


@cache
def _classes() -> dict[str, set[int]]:
    classes: dict[str, set[int]] = {}
    for number, line in enumerate(_LISTS["alternatives"]):
        for word in line.split():
            classes.setdefault(word, set()).add(number)
    return classes


def _are_alternatives(one: str, other: str) -> bool:
    return not _classes().get(one, set()).isdisjoint(_classes().get(other, ()))


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _is_number(token: str) -> bool:
    is_sign = len(token) == 1 and not token.isalnum()
    return is_sign or token in _QUANTITIES or _has_digit(token) or bool(figures(token))


def _is_rare(token: str) -> bool:
    return is_han(token) and character(token).in_text < RARE_CHARACTER


def _is_negation(token: str) -> bool:
    return token.rstrip(f"{PAUSES}{STOPS}\n").lower() in _NEGATIONS


def _words_through(text: str, place: Difference) -> dict[int, int]:
    """How common each word of two or three characters is that holds the text, by its shape."""
    if not is_han(text):
        return {}
    left, right = "".join(place.before[-2:]).rjust(2), "".join(place.after[:2]).ljust(2)
    around = f"{left[-2:]}{text}{right[:2]}"
    words = around[:3], around[1:3], around[1:4], around[2:4], around[2:]
    return {shape: rank for shape, rank in enumerate(map(commonness, words)) if rank >= 0}


def _grade_characters(one: str, other: str, place: Difference) -> Grade:
    if is_han(one) and is_han(other) and sounds_like(one, other):
        return Grade.SLIP
    if not is_han(one) and not is_han(other):
        return Grade.DOUBT
    first, second = _words_through(one, place), _words_through(other, place)
    if any(min(first[each], second[each]) >= COMMON_WORD for each in first.keys() & second):
        return Grade.DOUBT
    breaks_a_word = bool(first) != bool(second) and _is_rare(other if first else one)
    return Grade.SLIP if breaks_a_word else Grade.STRAY


def _kind(word: str) -> tuple[object, ...]:
    """Words of one kind, such as two names or two plurals, can stand for each other."""
    if word.lower() in _FUNCTION_WORDS or _is_number(word.lower()):
        return ()
    ending = _ENDING.search(word)
    return (True,) if word[0].isupper() else (False, ending and ending[0])


def _grade_words(one: str, other: str) -> Grade:
    first, second = one.lower(), other.lower()
    shorter, longer = sorted((first, second), key=len)
    is_long, edits = len(shorter) >= SHORTEST_MISSPELLING, Levenshtein.distance(first, second)
    is_name = one[0].isupper() and other[0].isupper()
    if is_long and edits == 1 and not is_name and longer[1:] != shorter:
        return Grade.SLIP if first[0] == second[0] else Grade.STRAY
    # The likes of unlock and lock, or enable and disable.
    if is_long and not is_name and longer.endswith(shorter[-SHORTEST_MISSPELLING:]):
        return Grade.MEANING
    return Grade.DOUBT if _kind(one) and _kind(one) == _kind(other) else Grade.STRAY


def _grade_replaced(one: str, other: str, place: Difference) -> Grade:
    first, second = one.lower(), other.lower()
    if _is_negation(first) or _is_negation(second):
        # 泼用客气 is nonsense, and 要用 is not.
        rest = [each for each in (first, second) if not _is_negation(each)]
        is_nonsense = rest and is_han(rest[0]) and rest[0] not in _classes()
        return Grade.DOUBT if is_nonsense else Grade.MEANING
    if _are_alternatives(first, second) or (_is_number(first) and _is_number(second)):
        return Grade.MEANING
    if is_han(one) or is_han(other) or len(one) == len(other) == 1:
        return _grade_characters(first, second, place)
    return _grade_words(one, other)


def _grade_added(token: str, place: Difference) -> Grade:
    word = token.lower()
    if _is_negation(word) or _is_number(word):
        return Grade.MEANING
    if word in _classes():
        return Grade.DOUBT
    makes_a_word = max(_words_through(word, place).values(), default=0) >= COMMON_WORD
    is_idle = word in _FUNCTION_WORDS or (is_han(word) and not makes_a_word)
    return Grade.STRAY if is_idle else Grade.DOUBT


def _identifiers(tokens: list[str]) -> list[list[str]]:
    """The kind and the text of each surrogate that is a whole number, an email or the like."""
    parts = (each.split(_SURROGATE)[1:3] for each in tokens if each[0] == _SURROGATE)
    return [
        x for x in parts if len(x[1]) >= SHORTEST_IDENTIFIER and x[1].isascii() and " " not in x[1]
    ]


def _plain(tokens: list[str]) -> str:
    text = "".join(each.split(_SURROGATE)[-2:][0] for each in tokens)
    return "".join(filter(str.isalnum, text))


def _is_broken(whole: list[str], other: list[str]) -> bool:
    """Whether one wrong character has cut a value up, or decided whether it was taken for one."""
    if len(whole) != 1 or whole[0][0] != _SURROGATE:
        return False
    if any(each[0] == _SURROGATE for each in other):
        return sum(map(is_han, other)) == 1
    return 0 < len(other) <= len(_plain(whole)) + 1


def _grade_surrogates(place: Difference) -> Grade:
    """Two whole numbers of one kind are two people's. An error leaves a broken one."""
    if _plain(place.one) == _plain(place.other):
        return Grade.NONE
    pairs = product(_identifiers(place.one), _identifiers(place.other))
    are_two = any(a == b and len(one) == len(other) for (a, one), (b, other) in pairs)
    is_negated = any(map(_is_negation, place.one + place.other))
    if are_two or is_negated:
        return Grade.MEANING
    is_broken = _is_broken(place.one, place.other) or _is_broken(place.other, place.one)
    return Grade.STRAY if is_broken else Grade.DOUBT


def _grade(place: Difference) -> Grade:
    one, other = place.one, place.other
    both = one + other
    if any(each[0] == _SURROGATE for each in both):
        return _grade_surrogates(place)
    # An error in an email or an address cuts its surrogate short, and leaves the rest as text.
    if len(both) > 2 and any(each[0] == _SURROGATE for each in place.before[-1:] + place.after[:1]):
        return _grade_surrogates(place)
    if not (one and other):
        if _ONLY_FILLERS.fullmatch("".join(both).lower()):
            return Grade.NONE
        return _grade_added(both[0], place) if len(both) == 1 else Grade.MEANING
    if _is_one_number(one, other):
        return Grade.NONE
    if len(one) == len(other) == 1:
        return _grade_replaced(one[0], other[0], place)
    return _grade_two(place) if max(len(one), len(other)) == 2 else Grade.MEANING


def _is_one_number(one: list[str], other: list[str]) -> bool:
    values = {figures(("" if len(each[0]) == 1 else " ").join(each)) for each in (one, other)}
    return len(values) == 1 and "" not in values


def _grade_two(place: Difference) -> Grade:
    """Two characters in a row are errors only if they sound alike, or make no word."""
    sides, both = (place.one, place.other), place.one + place.other
    if any(len(each) > 1 or _is_negation(each) for each in both):
        return Grade.MEANING
    alone = place._replace(before=[], after=[])
    worst = max(_grade_replaced(*pair, alone) for pair in zip(*sides, strict=False))
    if worst == Grade.SLIP and len(place.one) == len(place.other):
        return worst
    is_nonsense = any(len(each) > 1 and commonness("".join(each)) < 0 for each in sides)
    return max(worst, Grade.DOUBT) if is_nonsense else Grade.MEANING


def _tokens(text: str, pattern: re.Pattern[str]) -> tuple[list[str], list[str]]:
    """The tokens as they are written, and in lower case."""
    found = pattern.findall(text.replace("'", "").replace("’", ""))
    lower = found if text == text.lower() else [*map(str.lower, found)]
    if _FILLERS.isdisjoint(lower):
        return found, lower
    kept = [each not in _FILLERS for each in lower]
    return [*compress(found, kept)], [*compress(lower, kept)]


def _differences(one: str, other: str) -> Iterator[Difference]:
    pattern = _CHARACTERS if _HAS_HAN.search(one) else _WORDS
    (first, lower), (second, other_lower) = _tokens(one, pattern), _tokens(other, pattern)
    steps = Levenshtein.opcodes(lower, other_lower)
    for is_equal, run in groupby(steps, lambda step: step.tag == "equal"):
        if not is_equal:
            changed = list(run)
            start, end = changed[0].src_start, changed[-1].src_end
            yield Difference(
                first[start:end],
                second[changed[0].dest_start : changed[-1].dest_end],
                first[max(0, start - REACH) : start],
                first[end : end + REACH],
            )


def _asks_otherwise(one: str, other: str) -> bool:
    """可以。 and 可以？, where both transcripts have punctuation."""
    ends = one[-1:], other[-1:]
    return all(end and end in STOPS for end in ends) and sum(x in QUESTION_MARKS for x in ends) == 1


def _is_reordered(differences: Sequence[Difference]) -> bool:
    """Whether what one dialogue lacks in one place stands in another."""
    lost = {"".join(each.one).lower() for each in differences} - _FUNCTION_WORDS - {""}
    return any("".join(each.other).lower() in lost for each in differences)


def _size(said: Wording) -> int:
    sizes = Counter[str]()
    for speaker, text in said:
        sizes[speaker] += len(text) if _HAS_HAN.search(text) else text.count(" ") + 1
    return sizes.total() + sizes["user"] if sizes["user"] >= FEWEST_OF_THE_USER else 0


def _are_errors(graded: list[tuple[Grade, Difference]], size: int) -> bool:
    counts = Counter(grade for grade, _ in graded)
    if counts[Grade.DOUBT] > counts[Grade.SLIP] + counts[Grade.STRAY] / STRAYS_FOR_A_DOUBT:
        return False
    # 张伟 and 章伟 are two people, if nothing else sets their calls apart.
    if graded and all(_NAMING & {*map(str.lower, x.before + x.after)} for _, x in graded):
        return False
    is_long = size >= (LONG_NOISY_CALL if counts[Grade.SLIP] else LONG_CALL)
    return is_long or counts[Grade.SLIP] == len(graded)


def are_copies(one: Wording, other: Wording) -> bool:
    """Whether all that sets two dialogues apart is such as two transcripts of one call have."""
    if [speaker for speaker, _ in one] != [speaker for speaker, _ in other]:
        return False
    graded: list[tuple[Grade, Difference]] = []
    for (_, first), (_, second) in zip(one, other, strict=True):
        if first == second:
            continue
        if _asks_otherwise(first, second):
            return False
        for place in _differences(first, second):
            if (grade := _grade(place)) == Grade.MEANING:
                return False
            if grade != Grade.NONE:
                graded.append((grade, place))
    return not _is_reordered([place for _, place in graded]) and _are_errors(graded, _size(one))
