"""The options that a system turn offers, and which of them the user takes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from turnmill.annotator.decisions import Candidate, DecisionPoint, TurnSpan
from turnmill.annotator.state.option_reference import Pointer, point
from turnmill.annotator.wording import closing, ngrams
from turnmill.corpus.records import Turn, layer

RECENT_OFFERS = 3
MEMORY = 8
"""For how many turns an option that was spoken of stays the favourite."""


class Option(NamedTuple):
    turn: int
    number: int
    fields: tuple[TurnSpan, ...]


Offer = Sequence[Option]


def group_options(fields: Iterable[TurnSpan]) -> list[Option]:
    """Group the fields of one turn: an option ends where a field comes again."""
    groups: list[list[TurnSpan]] = []
    for field in fields:
        if not groups or any(each.name == field.name for each in groups[-1]):
            groups.append([])
        groups[-1].append(field)
    return [Option(each[0].turn, n, tuple(each)) for n, each in enumerate(groups, 1)]


def pointers(offer: Offer, turns: Sequence[Turn], index: int) -> tuple[Pointer, ...]:
    """How a turn after the offer points at each of its options."""
    if index <= offer[0].turn:
        return (Pointer("none"),) * len(offer)
    return point(tuple(tuple(f.text for f in each.fields) for each in offer), turns[index].text)


def manner(found: Sequence[Pointer]) -> str:
    """The way in which one option is pointed at, or `several`, or `none`."""
    ways = [each.way for each in found if each.hits]
    return "several" if len(ways) > 1 else ways[0] if ways else "none"


def _favourite(offer: Offer, turns: Sequence[Turn], index: int) -> Option | None:
    """The option that was last singled out."""
    for earlier in range(index, max(offer[0].turn, index - MEMORY), -1):
        found = pointers(offer, turns, earlier)
        if manner(found) not in ("several", "none"):
            return next(each for each, pointer in zip(offer, found, strict=True) if pointer.hits)
    return offer[0] if len(offer) == 1 else None


def _declining(
    turns: Sequence[Turn], index: int, offer: Offer, chosen: Option | None
) -> tuple[str, ...]:
    """The cues for taking no option."""
    if chosen:
        return ("settled",)
    turn = turns[index]
    by_user, by_system = (manner(pointers(offer, turns, each)) for each in (index, index - 1))
    singled = f"{by_user != 'none'}:{by_system != 'none' or len(offer) == 1}"
    return (
        f"open:{singled}",
        f"open:way={by_user}",
        *(f"open:stage={each.name}" for each in layer(turn, "stage")),
        *(f"open:{each.value or each.name}:{singled}" for each in layer(turn, "anomaly")),
        *(f"open:said={each}" for each in ngrams(turn.text)),
        *(f"open:asked={each}" for each in ngrams(closing(turns[index - 1].text))),
    )


def choose(
    turns: Sequence[Turn], index: int, offers: Sequence[Offer], chosen: Option | None
) -> DecisionPoint:
    """Which option, if any, the user takes in a turn. The first row is none."""
    user = TurnSpan(index)
    moods = [f"none:{each.value or each.name}" for each in layer(turns[index], "anomaly")]
    declining = _declining(turns, index, offers[-1], chosen)
    rows = [Candidate(user, user, ("none", f"none:chosen={chosen is not None}", *moods), declining)]
    about: list[Option | None] = [None]
    for age, offer in enumerate(reversed(offers[-RECENT_OFFERS:])):
        fresh = offer[0].turn == index - 1
        prompt = index - 1 if turns[index - 1].speaker == "system" else 0
        pointed = pointers(offer, turns, index), pointers(offer, turns, prompt)
        favourite = _favourite(offer, turns, index)
        for option, by_user, by_system in zip(offer, *pointed, strict=True):
            features = (
                f"age={age}",
                f"fresh={fresh}:{len(offer) == 1}",
                f"user={by_user.strength}",
                f"system={by_system.strength}",
                f"both={by_user.strength}:{by_system.strength}:{age > 0}",
                f"number={option.number}",
                f"chosen={chosen is not None}:{option == chosen}",
            )
            cues = (
                f"way={by_user.way}:{age > 0}",
                f"prompted={by_system.way}:{age > 0}",
                f"favourite={favourite and option == favourite}:{age > 0}",
            )
            whole = TurnSpan(option.turn, option.fields[0].start, option.fields[-1].end)
            rows.append(Candidate(whole, TurnSpan(index - 1), features, cues))
            about.append(option)
    return DecisionPoint("choose", index, rows, about)
