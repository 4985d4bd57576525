"""From the tagger's scores to findings."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from ahocorasick_rs import AhoCorasick, MatchKind

from turnmill.language.dates import MONTH_NAME
from turnmill.language.lexicon import meanings, word_lists
from turnmill.language.names import lexicon
from turnmill.language.spoken import fold
from turnmill.language.text import Span, is_han
from turnmill.language.zh.descriptions import find_descriptions
from turnmill.language.zh.names import surname_at
from turnmill.personal.kinds import kind_of_tag
from turnmill.privacy.find.listed import occurrences
from turnmill.privacy.find.numerals import LONG, numbers
from turnmill.privacy.find.public_numbers import HOTLINE
from turnmill.privacy.findings import MASK, SURE, WEAK, Finder, Finding, Talk
from turnmill.privacy.reading import Reading
from turnmill.privacy.tagger.model import Said, Scores, tagger
from turnmill.privacy.wording import (
    FAMILIAR,
    TITLE,
    cues,
    has_title,
    is_introduced,
    is_public_code,
    listed,
    lower,
    phrases,
    symbols,
)

# A finding needs one token with the score FOUND, and takes in its neighbours down to EDGE.
# Chinese has more tokens to a turn, so more of them come near any threshold by chance.
FOUND, FOUND_IN_CHINESE, EDGE = 0.4, 0.6, 0.2
# The chance from which a token begins another value than the one before it.
BEGINS, SURELY_BEGINS = 0.5, 0.8
# Values of these tags are words, which end where the tagger says. Others run to the next space.
WORDED = ("name", "spell", "address", "dob", "answer")
# The surrogates of these replace every word.
ALL_REPLACED = ("spell", "address", "answer", "password", "email", "account")
WORDED_KINDS = ("name", "address", "birth_date", "email", "url", "ip_address")
LONGEST_CODE, LONGEST_PUBLIC, SHORTEST_HOTLINE = 80, 40, 5
# A label or a column is unlike the talk that the tagger learnt from, so there it must be surer.
IN_FIELD = 0.8
LONGEST_SEARCHED = 20_000
_CODE = re.compile(r"(?:[_-]?[A-Za-z\d]+)*", re.ASCII)
_WORDS = re.compile(r"[^\W\d_]{2}")
# A category such as top_up_by_card or CancelPlan, which as it stands looks like a handle or a name.
_CATEGORY = re.compile(
    r"(?<=: )(?:[A-Za-z]+(?:[_-][A-Za-z]+){2,}|(?:[A-Z][a-z]{2,})[A-Z][A-Za-z]+)\Z"
)
# After "Contact" or "Caller" the tagger expects a name, though the column is "Contact Reason".
_QUALIFIER = re.compile(rf"[^:]*(?={listed('category_columns').pattern}: )")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DAY = re.compile(
    rf"{MONTH_NAME} (?:the )?(?:\d|{phrases(meanings(word_lists('surrogates'), 'ordinals'))})"
)
_MARKS = " ,.;:?，。；：？、\"'“”()（）"


def _is_boundary(before: str, after: str, begins: float) -> bool:
    """A pause in a number looks much like the start of another, and seldom is one."""
    if before not in WORDED and after not in WORDED:
        return before != after and begins > SURELY_BEGINS
    # The surrogate of a date or a number would leave a name beside it standing.
    return begins > BEGINS or (
        before != after and "name" in (before, after) and {before, after}.isdisjoint(ALL_REPLACED)
    )


def _stretches(scores: Scores, edge: float) -> Iterator[tuple[int, int]]:
    """Runs of tokens, cut where one value ends and the next begins."""
    inside = np.concatenate([[False], scores.personal >= edge, [False]])
    bounds = np.flatnonzero(inside[1:] != inside[:-1]).tolist()
    for first, last in zip(bounds[::2], bounds[1::2], strict=True):
        tags = [tagger().tags[each] for each in scores.chances[first:last, :-1].argmax(1).tolist()]
        begins = scores.chances[first + 1 : last, -1].tolist()
        pairs = enumerate(zip(tags, tags[1:], begins, strict=False), first + 1)
        cuts = [at for at, each in pairs if _is_boundary(*each)]
        yield from zip([first, *cuts], [*cuts, last], strict=True)


def _whole_code(text: str, start: int, end: int) -> Span:
    """The tagger reads QX7K2P as five tokens, and may mark only some."""
    ahead = text[max(0, start - LONGEST_CODE) : start][::-1]
    if text[start].isascii() and (before := _CODE.match(ahead)):
        start -= before.end()
    after = _CODE.match(text, end, end + LONGEST_CODE) if text[end - 1].isascii() else None
    return start, after.end() if after else end


def _span(text: str, scores: Scores, first: int, last: int, tag: str) -> Span:
    if tag == "name" and is_han(text[scores.spans[first, 0]]):
        # A word beside a name is better kept than turned into more of it.
        inner = np.flatnonzero(scores.personal[first:last] >= scores.personal[first:last].max() / 2)
        first, last = first + int(inner[0]), first + int(inner[-1]) + 1
    start, end = int(scores.spans[first, 0]), int(scores.spans[last - 1, 1])
    if tag == "name" and is_han(text[start]) and (title := TITLE.search(text, start + 1, end + 1)):
        end = title.start()
    if (
        tag == "name"
        and end - start == 2
        and FAMILIAR.match(text, start)
        and surname_at(text, end - 1)
    ):
        start += 1
    if tag not in WORDED and (cue := cues(text[start:end])) and cue[0][0] < end - start:
        # The words that announce a code are no part of it: IMEI 3569…
        start += cue[0][0] if text[start + cue[0][0]] in _MARKS else 0
    said = text[start:end]
    start, end = end - len(said.lstrip(_MARKS)), start + len(said.rstrip(_MARKS))
    # A bracket that the value itself opens or closes is part of it: (415) 555-0192.
    start -= text[start - 1 : start] == "(" and ")" in text[start:end]
    end += text[end : end + 1] == ")" and "(" in text[start:end]
    return (start, end) if tag in WORDED or start >= end else _whole_code(text, start, end)


def in_turn(talk: Talk, turn: int, least: float, finder: Finder = "tagger") -> Iterator[Finding]:
    scores, text = (talk.scores or {}).get(turn), talk.texts[turn]
    if scores is None:
        return
    for first, last in _stretches(scores, min(EDGE, least)):
        if (score := float(scores.personal[first:last].max())) < least:
            continue
        tag = tagger().tags[scores.chances[first:last, :-1].sum(0).argmax()]
        start, end = _span(text, scores, first, last, tag)
        value = "" if tag in WORDED else symbols(text, start, end, lettered=True).text
        # 110 can open an ID number, but 10086 in a sentence is the hotline.
        in_sentence = len(text) > end - start + SHORTEST_HOTLINE
        if (
            tag == "phone"
            and in_sentence
            and value[SHORTEST_HOTLINE - 1 :]
            and HOTLINE.fullmatch(value)
        ):
            continue
        if any(map(str.isalnum, text[start:end])):
            kind = kind_of_tag(tag, value, talk.language)
            # A description has more to it than the character described.
            spelled = tag == "spell" and not (is_han(text[start]) and end - start < 3)
            yield Finding(turn, start, end, kind, finder, score, spelled)


@cache
def _public_names() -> tuple[AhoCorasick, list[str]]:
    lists = word_lists("public_names").values()
    entries = sorted({lower(each) for names in lists for each in names})
    return AhoCorasick(entries, matchkind=MatchKind.LeftmostLongest), entries


def is_day(text: str, start: int) -> bool:
    """Whoever is called April, "April ninth" is nobody."""
    return bool(_DAY.match(lower(text[start : start + 30])))


def is_public(text: str, finding: Finding) -> bool:
    """Whether a finding is an announced public code, or a doubtful one inside something public."""
    _, start, end, kind, *_ = finding
    if kind not in WORDED_KINDS and end - start < LONGEST_PUBLIC and is_public_code(text, start):
        return len(fold(text[start:end])) < LONG or text.startswith("0x", start)
    if kind == "name" and is_day(text, start):
        return True
    # Nancy is a town and Wendy a restaurant, but not after "my name is" or "Ms".
    is_told = kind == "name" and (is_introduced(text, start) or has_title(text, start, end))
    if finding.score >= SURE or is_told:
        return False
    first = max(0, start - LONGEST_CODE)
    around = lower(text[first : end + LONGEST_CODE])
    spans = [(first + a, first + b) for (a, b), _ in occurrences(*_public_names(), around)]
    spans += numbers(text).harmless if kind not in ("birth_date", "address") else ()
    return any(a <= start and end <= b for a, b in spans)


def threshold(talk: Talk) -> float:
    return FOUND_IN_CHINESE if talk.language == "zh" else FOUND


def _spells(said: str) -> bool:
    """艳丽的艳 describes a character wherever it stands, and 担心的哈 does not."""
    if said.isascii():
        return sum(map(str.isalpha, said)) > 2
    return said[-1] in said[:-1] or bool(find_descriptions(said))


def tagged(talk: Talk) -> list[Finding]:
    found = [
        each
        for turn in talk.scores or ()
        for each in in_turn(talk, turn, threshold(talk))
        if not is_public(talk.texts[turn], each)
    ]
    if not any(each.spelled for each in found):
        return found
    is_asked = any(kind == "name" for text in talk.texts for _, kind in cues(text))
    if is_asked or any(each.kind == "name" and not each.spelled for each in found):
        return found
    return [each for each in found if not each.spelled or _spells(talk.said(each))]


def _unsaid(reading: Reading) -> Iterator[int]:
    """The fields that need reading. One that a turn has is judged there, in its context."""
    count = len(reading.talk.speakers)
    said = "\n".join(turn.text for turn in reading.dialogue.turns) if reading.fields else ""
    low = lower(said)
    for at, field in enumerate(reading.fields or (), count):
        # A date or a figure on its own is left to the patterns and to the name of its column.
        if field.is_declared or field.is_code or not _WORDS.search(field.value):
            continue
        # A label often has in lower case what was said with a capital.
        value, within = (lower(field.value), low) if field.of_label else (field.value, said)
        if len(said) > LONGEST_SEARCHED or value not in within:
            yield at


def _in_words(text: str) -> tuple[str, list[int]]:
    """A field as the tagger reads it, and the places in that of the spaces that were added."""
    if qualifier := _QUALIFIER.match(lower(text)):
        text = " " * qualifier.end() + text[qualifier.end() :]
    if not (found := _CATEGORY.search(text)):
        return text, []
    words = _HUMP.sub("\n", re.sub("[_-]", " ", found[0]))
    is_usual = [each in lexicon().english_words for each in words.lower().split()]
    if 2 * sum(is_usual) < len(is_usual):
        return text, []
    added = [at for at, each in enumerate(words, found.start()) if each == "\n"]
    return text[: found.start()] + words.replace("\n", " "), added


def _field_scores(texts: Sequence[str]) -> Iterator[Scores | None]:
    read = list(map(_in_words, texts))
    scored = tagger().score([[(text, "user")] for text, _ in read], WEAK)
    for (_, added), found in zip(read, scored, strict=True):
        each = found.get(0)
        yield each and each._replace(spans=each.spans - np.searchsorted(added, each.spans))


def with_scores(readings: Sequence[Reading]) -> list[Reading]:
    """The tagger reads surrogates unmasked, as it was trained to read names and numbers."""
    unsaid = [list(_unsaid(each)) for each in readings]
    fields = list(
        {each.views[at].text: 0 for each, own in zip(readings, unsaid, strict=True) for at in own}
    )
    talks: list[list[Said]] = [
        [
            (seen.text, speaker)
            for seen, speaker in zip(each.views, each.talk.speakers, strict=False)
        ]
        for each in readings
    ]
    scores = tagger().score(talks, WEAK)
    of_field = dict(zip(fields, _field_scores(fields), strict=True))
    for reading, own, found in zip(readings, unsaid, scores, strict=True):
        for turn, each in found.items():
            if MASK in (text := reading.talk.texts[turn]):
                each.personal[[text[start] == MASK for start in each.spans[:, 0]]] = 0
        scored = ((at, of_field[reading.views[at].text]) for at in own)
        found |= {at: each for at, each in scored if each and each.personal.max() >= IN_FIELD}
    pairs = zip(readings, scores, strict=True)
    return [each._replace(talk=each.talk._replace(scores=found)) for each, found in pairs]
