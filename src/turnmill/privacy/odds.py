"""The statistical recognizer of Chinese names.

A stretch of text is read twice: as a name, character by character, and as dictionary words. Its
odds are the log ratio of the two likelihoods, plus what the words beside it add.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import rjieba

from turnmill.language.names import lexicon
from turnmill.privacy.lexicon import table
from turnmill.privacy.patterns import either, is_han

# What it costs to read a first and a second character after a surname, a given name with no
# surname, and a transcription.
SHAPE = (6.0, 5.0)
NO_SURNAME = 9.0
FOREIGN = 5.5
# Marks on the scale of costs.
TYPICAL_GIVEN, RARE_GIVEN = 9.0, 13.5
COMMON_WORD, SURE_WORD, RARE_WORD = 10.5, 12.0, 17.0
USUAL_SURNAME, COMMON_SURNAME = 4.3, 6.5
# What it adds that a role comes before, that a deed follows, or that a clause begins or ends.
ROLE, DEED, EDGE = 2.5, 3.0, 1.0
# What it adds that jieba's hidden Markov tagger sees a person too, or costs that it does not.
TAGGED, UNTAGGED = 2.0, -2.0
# In talk of places and dishes, a word that looks like a name is more often one of those.
SIGHTSEEING, TOURING = -4.0, -5.0
LOCATED = -8.0
THRESHOLD, SURE_NAME = -3.0, 8.0

_WORDS = table("names")
SIGHTS = re.compile(either(_WORDS["sightseeing"]))
_NOT_IN_NAME = re.compile(f"{either(_WORDS['titles'])}|[总哥姐叔姨姓]")
_ROLE = re.compile(f"{either(_WORDS['roles'])}(?<!{either(_WORDS['not_roles'])})$")
_DEED = re.compile(either(_WORDS["deeds"]))
_COUNTED = re.compile(_WORDS["counted"])
_NEARBY = re.compile(either(_WORDS["nearby"]))
_LANDMARK = re.compile(f"[{_WORDS['landmarks']}]")
_WITH_SOMEONE = re.compile(either(_WORDS["with_someone"]))
_AND = ("、", "和", "或", "或者", "还是")
_MOTIONS = frozenset(_WORDS["motions"].split())
# A branch in brackets, 金鼎轩(团结湖店), marks a shop too.
_VENUE = re.compile(
    rf"[^\W{_WORDS['breaks']}]{{0,5}}{either(_WORDS['venues'])}"
    rf"|{either(_WORDS['short_venues'])}|[\w·]{{0,8}}[(（]\w{{1,12}}店"
)


class Reading(NamedTuple):
    odds: float
    start: int
    end: int


def surname_at(text: str, start: int) -> str:
    surnames = lexicon().surnames
    return next((each for each in (text[start : start + 2], text[start]) if each in surnames), "")


def _word_cost(word: str) -> float:
    return lexicon().words.get(word, RARE_WORD if len(word) < 4 else SURE_WORD)


def _as_words(words: list[str], index: int, length: int) -> float:
    """What a name of this length saves: the words that it covers, less the part it cuts off."""
    cost = 0.0
    while length > 0:
        word = words[index]
        # After a surname, a place or a plain word can be a given name: 张秀英, 李光明.
        if word in lexicon().not_names and not (cost and len(word) == length):
            return -RARE_WORD
        cost += _word_cost(word)
        if length < len(word):
            rest = word[length:]
            cost -= lexicon().words.get(rest) or sum(map(_word_cost, rest))
        length -= len(word)
        index += 1
    return cost


def _native(text: str, start: int, words: list[str], index: int) -> Iterator[Reading]:
    model = lexicon()
    for surname in {text[start], text[start : start + 2]} & model.surnames.keys():
        cost, end = model.surnames[surname], start + len(surname)
        for character, shape in zip(text[end : end + 2], SHAPE, strict=False):
            if not is_han(character):
                break
            cost += model.given.get(character, RARE_GIVEN + 2)
            end += 1
            yield Reading(_as_words(words, index, end - start) - cost - shape, start, end)


def _unsurnamed(text: str, start: int, words: list[str], index: int) -> Iterator[Reading]:
    """A given name on its own, as in 晓雅 or 冰冰, and a transcription."""
    model = lexicon()
    pair = [model.given.get(each, RARE_GIVEN) for each in text[start : start + 2]]
    if len(pair) == 2 and max(pair) < TYPICAL_GIVEN:
        cost = NO_SURNAME + pair[0] + (2 if text[start] == text[start + 1] else pair[1])
        yield Reading(_as_words(words, index, 2) - cost, start, start + 2)
    cost = FOREIGN
    for end, character in enumerate(text[start : start + 9], start + 1):
        if character not in model.foreign:
            break
        cost += model.foreign[character]
        if end - start > 2 or (end - start == 2 and len(words[index]) == 2):
            yield Reading(_as_words(words, index, end - start) - cost, start, end)


def _best(text: str, start: int, words: list[str], index: int) -> Reading:
    readings = [*_native(text, start, words, index), *_unsurnamed(text, start, words, index)]
    not_names = lexicon().not_names

    def in_context(reading: Reading) -> Reading:
        odds, _, end = reading
        if text[start:end] in not_names or (text[start : start + 2] in not_names and odds < 6):
            return Reading(-RARE_WORD, start, end)
        ends = not is_han(text[end : end + 1])
        return Reading(odds + (EDGE if ends else DEED if _DEED.match(text, end) else 0), start, end)

    # A title is no part of a name: 高先生.
    title = _NOT_IN_NAME.search(text, start, start + 10)
    readings = [each for each in readings if not title or each.end <= title.start()]
    return max(map(in_context, readings), default=Reading(-RARE_WORD * 2, start, start))


def weigh(text: str, start: int) -> Reading:
    """The likeliest name that begins at this place."""
    ahead = text[start : start + 12]
    if not ahead:
        return Reading(-RARE_WORD * 2, start, start)
    odds, _, end = _best(ahead, 0, rjieba.cut(ahead, False), 0)
    return Reading(odds, start, start + end)


def is_venue(text: str, end: int) -> bool:
    return bool(_VENUE.match(text, end)) and not _DEED.match(text, end)


@cache
def _gains() -> tuple[dict[str, float], dict[str, float], re.Pattern[str]]:
    """The most that a character adds to the odds, as a surname and in a given name."""
    model = lexicon()
    first = {
        each[0]: _word_cost(each[0]) - cost + 5 * len(each[1:])
        for each, cost in model.surnames.items()
    }
    given = {each: _word_cost(each) - cost for each, cost in model.given.items()}
    given |= {each[1]: 9 for each in model.surnames if len(each) > 1 and each[1] not in given}
    typical = [
        each
        for each, gain in given.items()
        if gain > 0 and model.given.get(each, 99) < TYPICAL_GIVEN
    ]
    pairs = [(first, given), (model.foreign, model.foreign), (typical, typical)]
    opening = "|".join(f"[{''.join(one)}](?=[{''.join(other)}])" for one, other in pairs)
    return (
        first,
        given,
        re.compile(f"(?=[{''.join({*first, *model.foreign, *typical})}])(?:{opening})"),
    )


def may_begin(text: str, start: int) -> bool:
    """A quick test that nearly every name passes, and few other places."""
    first, given, _ = _gains()
    one, two, three = tuple(text[start : start + 3].ljust(3))
    if lexicon().words.get(one + two + three, 0) > RARE_WORD:
        return True
    foreign = lexicon().foreign
    if one in foreign and two in foreign and (three in foreign or one + two in lexicon().words):
        return True
    gain = given.get(two, -RARE_WORD)
    as_surname = first.get(one, -RARE_WORD) + gain + max(0, given.get(three, -1) + 1)
    return max(as_surname, given.get(one, -RARE_WORD) + gain - 3 + 6 * (one == two)) > -1.5


def _signs_of_place(text: str, start: int, end: int) -> int:
    """How many things in the wording make it a place: 到马连道, 白云山, 韩城和吴江."""
    before, after = text[max(0, start - 4) : start], text[end : end + 4]
    ahead, behind = rjieba.tag(before)[-2:], rjieba.tag(after)[:2]
    last = ahead[-1][0] if ahead else ""
    joined = (each[1] for each in (ahead[::-1], behind) if len(each) == 2 and each[0][0] in _AND)
    return (
        (text[end - 1] in _WORDS["landmarks"] or _LANDMARK.match(after) is not None)
        + bool(_NEARBY.match(after))
        + ((last in _MOTIONS and not _WITH_SOMEONE.match(after)) or last in lexicon().places)
        + any(tag == "ns" or word in lexicon().places for word, tag in joined)
    )


def _in_context(text: str, reading: Reading, touring: bool) -> float:
    odds, start, end = reading
    before = max(0, start - 4)
    tags = rjieba.tag(text[before : end + 4])
    people = "".join(("-", "p")[tag.startswith("nr")] * len(word) for word, tag in tags)
    odds += TAGGED if "pp" in people[start - before : end - before] else UNTAGGED
    if _ROLE.search(text, max(0, start - 2), start):
        return odds + ROLE
    if _DEED.match(text, end):
        return odds
    if _COUNTED.match(text[max(0, start - 1) : end]) or text[start:end] in lexicon().places:
        return -RARE_WORD
    if signs := _signs_of_place(text, start, end):
        # The dictionary tags many places as people, so only a very usual surname outweighs a sign.
        is_usual = signs == 1 and lexicon().surnames.get(text[start], 99) < USUAL_SURNAME
        odds = LOCATED + (odds if is_usual else min(odds, 3))
    if touring or SIGHTS.search(text, max(0, start - 40), end + 40):
        return odds + SIGHTSEEING + TOURING * touring
    return odds if start and is_han(text[start - 1]) else odds + EDGE


def _inside_word(text: str, start: int, ends_pair: bool) -> Reading:
    """A name whose surname the dictionary gave to the word before: 得主张继科 holds 主张."""
    if not ends_pair or lexicon().surnames.get(text[start], RARE_WORD) > COMMON_SURNAME:
        return Reading(-RARE_WORD, start, start)
    if (pair := text[start - 1 : start + 1]) in lexicon().not_names:
        return Reading(-RARE_WORD, start, start)
    odds, _, end = weigh(text, start)
    return Reading(odds + _word_cost(pair) - sum(map(_word_cost, pair)), start, end)


def guess(text: str, touring: bool = False) -> list[Reading]:
    """The names in a text that nothing need introduce."""
    starts = [each.start() for each in _gains()[2].finditer(text) if may_begin(text, each.start())]
    if not starts:
        return []
    words = rjieba.cut(text, False)
    indexes = dict(zip(accumulate(map(len, words), initial=0), range(len(words)), strict=False))
    found: list[Reading] = []
    for start in starts:
        if (index := indexes.get(start)) is None:
            odds, _, end = _inside_word(text, start, start - 1 in indexes and start + 1 in indexes)
        elif len(words[index]) > 1 and _word_cost(words[index]) < COMMON_WORD:
            continue
        else:
            odds, _, end = _best(text, start, words, index)
        if odds + ROLE + TAGGED < THRESHOLD:
            continue
        odds = _in_context(text, Reading(odds, start, end), touring)
        if odds < THRESHOLD:
            continue
        if found and start < found[-1].end:
            if odds <= found[-1].odds:
                continue
            found.pop()
        found.append(Reading(odds, start, end))
    return [each for each in found if not is_venue(text, each.end) and not _is_place(text, each)]


def _is_place(text: str, reading: Reading) -> bool:
    odds, start, end = reading
    is_shaped = re.search(_WORDS["place_shapes"], text[start : start + 3])
    # 岳阳飞洛阳 is a route.
    is_route = text[end - 1] in _MOTIONS and text[max(0, end - 3) : end - 1] in lexicon().places
    is_seldom = odds < SURE_NAME and text[end - 1] in _WORDS["rare_endings"]
    return (
        bool(is_shaped or _VENUE.fullmatch(text, start, end))
        or is_route
        or is_seldom
        or text[end - 1] in _WORDS["endings"]
    )
