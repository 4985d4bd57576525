"""Planting invented values in copies of calls, in memory, to see which the anonymizer catches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, product
from random import Random
from typing import NamedTuple, get_args

from turnmill.audit.inventing import Context, Manner, can_be_spoken, passage
from turnmill.audit.remains import Place, is_missed, outside, said, surrogate_places
from turnmill.audit.shares import Share, share
from turnmill.audit.suspects import Searcher, bare
from turnmill.batching import batched
from turnmill.corpus.records import Dialogue, Turn
from turnmill.language.text import language_of
from turnmill.personal.kinds import KINDS
from turnmill.privacy.anonymizer import BATCH, Anonymizer

# How much of a call stands on each side of a planted passage.
TURNS_AROUND, CHARACTERS = 2, 120


class Planted(NamedTuple):
    kind: str
    places: Sequence[Place]
    context: str = ""
    manner: str = ""


class Copy(NamedTuple):
    dialogue: Dialogue
    values: Sequence[Planted]


class Trial(NamedTuple):
    value: Planted
    caught: bool
    seen: bool
    """It was caught, or is among the likely misses."""


def in_new_wordings(calls: Sequence[Dialogue], kinds: Iterable[str]) -> Iterator[Copy]:
    """A value of each of the kinds, amid a few turns of one of the calls. The values of one kind
    go through the contexts and manners in turn."""
    random, planted = Random(0), Counter({kind: at for at, kind in enumerate(KINDS)})
    ways: list[tuple[Manner, Context]] = list(product(get_args(Manner), get_args(Context)))
    for kind, call in zip(kinds, cycle(calls)):
        manner, context = ways[planted[kind] % len(ways)]
        planted[kind] += 1
        manner = manner if can_be_spoken(kind) else "written"
        at = random.randint(0, len(call.turns))
        before, after = (
            [Turn(each.speaker, each.text[:CHARACTERS]) for each in part]
            for part in (call.turns[:at][-TURNS_AROUND:], call.turns[at:][:TURNS_AROUND])
        )
        language = language_of(" ".join(each.text for each in (*before, *after)))
        turns, places = passage(kind, language, context, manner, random)
        places = [each._replace(turn=each.turn + len(before)) for each in places]
        copy = Dialogue("", (*before, *turns, *after))
        yield Copy(copy, [Planted(kind, places, context, manner)])


def in_own_wordings(calls: Sequence[Dialogue], characters: int) -> Iterator[Copy]:
    """A surrogate is an invented value of the form that the caller used, where they used it."""
    for call in calls:
        values = [Planted(kind, [place]) for place, kind in surrogate_places(call)]
        if values and characters > 0:
            characters -= sum(len(turn.text) for turn in call.turns)
            yield Copy(bare(call), values)


def _is_caught(copy: Copy, value: Planted, found: Sequence[Place]) -> bool:
    left = [part for each in value.places for part in outside(each, found)]
    return not is_missed(said(copy.dialogue, value.places), said(copy.dialogue, left), value.kind)


def try_out(copies: Iterator[Copy], private: Anonymizer, searcher: Searcher | None) -> list[Trial]:
    """With a searcher, it also asks whether the audit would have seen each miss."""
    trials = []
    for batch in batched(copies, BATCH):
        results = private.find([each.dialogue for each in batch])
        for copy, (reading, found) in zip(batch, results, strict=True):
            places = [Place(e.turn, *reading.views[e.turn].place(e.start, e.end)) for e in found]
            hits = [_is_caught(copy, each, places) for each in copy.values]
            if searcher and not all(hits):
                [search] = searcher.search([copy.dialogue])
                places += [Place(each.turn, each.start, each.end) for each in search.suspects]
            trials += [
                Trial(value, is_caught, _is_caught(copy, value, places))
                for value, is_caught in zip(copy.values, hits, strict=True)
            ]
    return trials


def caught(trials: Sequence[Trial]) -> Share:
    return share([each.caught for each in trials])


def caught_by(trials: Sequence[Trial], group: Callable[[Trial], str]) -> dict[str, Share]:
    groups = defaultdict(list)
    for each in trials:
        groups[group(each)].append(each)
    return {name: caught(own) for name, own in groups.items()}
