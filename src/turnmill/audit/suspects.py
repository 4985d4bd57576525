"""A second, more suspicious reading of dialogues that are anonymized already.

What the anonymizer missed is still in them, so this needs no source. It uses every finder, whatever
the settings leave out, and looks below the threshold. Surrogates are read like any other text, so
that a value is seen whole whether all, some or none of it was replaced.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from turnmill.audit.remains import Place, is_missed, is_telling, outside, said, surrogate_places
from turnmill.batching import batched
from turnmill.corpus.records import Dialogue, Turn
from turnmill.domains.pack import Pack
from turnmill.language.names import lexicon
from turnmill.language.text import tokens
from turnmill.personal.kinds import KINDS
from turnmill.privacy.anonymizer import BATCH, Anonymizer
from turnmill.privacy.find import name_model
from turnmill.privacy.find.numerals import LONG
from turnmill.privacy.find.tagged import in_turn, is_public, with_scores
from turnmill.privacy.findings import MASK, WEAK, Finding, Talk
from turnmill.privacy.policy import Policy, requested
from turnmill.privacy.reading import Reading, read
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.privacy.wording import WORD, listed, lower

Reason = Literal[
    "found_again", "second_detector", "near_threshold", "beside_name", "unanswered", "skipped"
]

# The tagger's scores from which a stretch is listed. Values are cut more truly at the higher.
LEAST = (0.3, WEAK)
# How likely a finding is to be personal where the tagger does not rate it higher.
CERTAIN, BY_RULE, BY_DETECTOR, BY_PLACE = 1.0, 0.25, 0.1, 0.01
# What a code counts for if it was misheard, so that it no longer has the form of its kind.
GARBLED = 0.5
# A longer reply to an identifying question is about something else.
LONGEST_ANSWER = 30

_ASIDE = listed("asides")


class Suspect(Struct, frozen=True):
    """A stretch of a turn, in code points, that may be personal and was not replaced."""

    turn: int
    start: int
    end: int
    kind: str
    reason: Reason
    chance: float


class Sighting(NamedTuple):
    """A value. Each word of a name is one, since each can be missed alone."""

    kind: str
    chance: float
    missed: bool


class Search(NamedTuple):
    suspects: list[Suspect]
    sightings: list[Sighting]


def bare(dialogue: Dialogue) -> Dialogue:
    """With nothing to show which values are surrogates."""
    return Dialogue("", tuple(Turn(each.speaker, each.text) for each in dialogue.turns))


def _unanswered(talk: Talk) -> Iterator[Finding]:
    """Replies to identifying questions that are no refusal, or that have digits all the same."""
    for turn in range(1, len(talk.speakers)):
        text, speakers = talk.texts[turn], tuple(talk.speakers[turn - 1 : turn + 1])
        if speakers == ("system", "user") and (kind := requested(talk.texts[turn - 1])):
            is_answer = re.search(r"\d", text) or not _ASIDE.search(lower(text))
            if is_answer and MASK not in text and 0 < len(tokens(text)) <= LONGEST_ANSWER:
                yield Finding(turn, 0, len(text), kind, "policy")


def _beside_names(talk: Talk, found: Sequence[Finding]) -> Iterator[Finding]:
    """The other half of a name is easily missed where it is also a word: Joan Senate."""
    edges = defaultdict[int, set[int]](set)
    for each in (each for each in found if each.kind == "name" and not each.spelled):
        edges[each.turn] |= {each.start - 1, each.end + 1}
    for turn, own in edges.items():
        text = talk.texts[turn]
        for word in (each for each in WORD.finditer(text) if not own.isdisjoint(each.span())):
            is_inside = text[: word.start()].rstrip()[-1:].isalnum()
            if (word[0].istitle() and is_inside) or word[0].lower() not in lexicon().english_words:
                yield Finding(turn, *word.span(), "name", "policy")


def _weight(talk: Talk, finding: Finding) -> float:
    """Recognizers mishear letters far more than digits, and a code so garbled tells less."""
    kind, piece = KINDS.get(finding.kind), finding.piece
    if not (kind and kind.forms and piece and re.search("[A-Za-z]", talk.said(finding))):
        return 1.0
    code = piece.value or piece.run.text
    is_spoken_number = code.isdecimal() and len(code) >= LONG - 2
    return 1.0 if is_spoken_number or kind.form_of(code, talk.language) else GARBLED


def _words(talk: Talk, finding: Finding) -> list[tuple[int, int]]:
    is_name = finding.kind == "name" and not finding.spelled
    found = WORD.finditer(talk.texts[finding.turn], finding.start, finding.end) if is_name else ()
    return [each.span() for each in found if is_telling(each[0])] or [(finding.start, finding.end)]


def _chance_of(reading: Reading, places: Sequence[Place]) -> float:
    """That the rest of a value is personal too, and not just a word beside a surrogate."""
    scores = [BY_PLACE]
    for turn, start, end in places:
        if origins := reading.views[turn].origins:
            start, end = (bisect_left(origins, (each, each)) for each in (start, end))
        scores.append(reading.talk.evidence(turn, start, end) ** 2)
    return max(scores)


class Searcher:
    def __init__(
        self, settings: AnonymizeSettings, key: bytes, pack: Pack | None, detector: str = ""
    ) -> None:
        strict = {"statistical_names": True, "name_model": None, "skip": (), "skip_agent": ()}
        self._strict = Anonymizer(settings.model_copy(update=strict), key, pack)
        self._settings, self._policy, self._detector = settings, Policy(settings, pack), detector

    def search(self, dialogues: Sequence[Dialogue]) -> Iterator[Search]:
        for batch in batched(dialogues, BATCH):
            readings = with_scores([read(bare(each), None) for each in batch])
            talks = [each.talk for each in readings]
            named = name_model.find(self._detector, talks) if self._detector else None
            for at, (dialogue, reading) in enumerate(zip(batch, readings, strict=True)):
                yield self._searched(dialogue, reading, named[at] if named else ())

    def _candidates(
        self, reading: Reading, named: Sequence[Finding]
    ) -> Iterator[tuple[Finding, Reason, float]]:
        """The surest reasons first, each with the least chance that it gives."""
        talk = reading.talk
        floors = {"listed": CERTAIN, "certain": CERTAIN, "tagger": 0.0}
        found = self._strict.findings(reading)
        for each in found:
            yield each, "found_again", floors.get(each.finder, BY_RULE)
        for each in self._policy.not_allowed(talk, named):
            yield each, "second_detector", BY_DETECTOR
        has_name = any(each.kind == "name" for each in found)
        for least in LEAST:
            near = [each for turn in talk.scores or () for each in in_turn(talk, turn, least)]
            for each in self._policy.not_allowed(talk, near):
                if (has_name or not each.spelled) and not is_public(talk.texts[each.turn], each):
                    yield each, "near_threshold", 0.0
        for each in self._policy.not_allowed(talk, list(_beside_names(talk, found))):
            yield each, "beside_name", BY_PLACE
        for each in self._policy.not_allowed(talk, list(_unanswered(talk))):
            yield each, "unanswered", BY_PLACE

    def _is_skipped(self, talk: Talk, each: Finding) -> bool:
        is_agents = talk.speakers[each.turn] == "system" and each.kind in self._settings.skip_agent
        return is_agents or each.kind in self._settings.skip

    def _searched(self, dialogue: Dialogue, reading: Reading, named: Sequence[Finding]) -> Search:
        talk, result = reading.talk, Search([], [])
        replaced, taken = defaultdict(list), defaultdict[int, set[int]](set)
        for place, kind in surrogate_places(dialogue):
            replaced[place.turn].append(place)
            if self._settings.style == "placeholder":
                result.sightings.append(Sighting(kind, CERTAIN, missed=False))
        for each, reason, floor in self._candidates(reading, named):
            turn, view = each.turn, reading.views[each.turn]
            span = range(each.start, each.end)
            if not taken[turn].isdisjoint(span) or (reason == "unanswered" and replaced[turn]):
                continue
            taken[turn].update(span)
            lefts, chances = list[Place](), []
            for word in _words(talk, each):
                whole = Place(turn, *view.place(*word))
                left = outside(whole, replaced[turn])
                missed = is_missed(said(dialogue, [whole]), said(dialogue, left), each.kind)
                # The best of several tokens' scores overstates the chance of the whole.
                chance = min(CERTAIN, max(floor, talk.evidence(turn, *word) ** 2))
                rest = chance if left == [whole] else min(chance, _chance_of(reading, left))
                weight = _weight(talk, each) * (rest if missed else chance)
                result.sightings.append(Sighting(each.kind, weight, missed))
                if is_telling(said(dialogue, left)):
                    lefts += left
                    chances.append(rest)
            if lefts:
                why = "skipped" if self._is_skipped(talk, each) else reason
                ends = lefts[0].start, lefts[-1].end
                result.suspects.append(Suspect(turn, *ends, each.kind, why, round(max(chances), 3)))
        return result
