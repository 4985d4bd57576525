"""The features by which a linear model tells a user turn's stage and anomaly."""

from collections.abc import Iterator, Mapping, Sequence

from turnmill.annotator.decisions import TurnSpan
from turnmill.annotator.state.options import Offer, manner, pointers
from turnmill.annotator.wording import closing, mask_numbers, ngrams, time_kind, word_pairs
from turnmill.corpus.records import Turn

REPLY = 24
"""The characters of a reply that count."""
EARLIER_PROMPT = 3
"""How many turns before a user turn the prompt before its own stands."""
MOST_TURNS = 3
"""Later user turns share one feature."""


def _mention_cues(spans: Sequence[TurnSpan], earlier: Mapping[str, set[str]]) -> Iterator[str]:
    now: dict[str, set[str]] = {}
    for span in spans:
        now.setdefault(span.name, set()).add(span.text)
    for span in spans:
        known = earlier.get(span.name)
        news = "first" if not known else "same" if span.text in known else "other"
        yield f"{span.name}:{news}"
        yield f"{span.name}:{news}:{time_kind(span.text)}"
        yield f"news={news}"
        yield f"value={mask_numbers(span.text)}"
        if len(now[span.name]) > 1:
            yield f"{span.name}:several"
        others = (texts for each in (now, earlier) for n, texts in each.items() if n != span.name)
        if any(span.text in texts for texts in others):
            yield "clash"


def stage_cues(turns: Sequence[Turn], index: int) -> list[str]:
    """The prompt before this turn's own. An apology or a "pardon?" belongs to any stage."""
    prompt = closing(turns[index - EARLIER_PROMPT].text) if index >= EARLIER_PROMPT else ""
    return [f"earlier={each}" for each in word_pairs(prompt)]


def reply_cues(turns: Sequence[Turn], index: int) -> list[str]:
    """How the agent's reply begins. It shows what the agent made of the turn."""
    replies = (each.text for each in turns[index + 1 : index + 2] if each.speaker == "system")
    return [f"reply={each}" for text in replies for each in word_pairs(text[:REPLY])]


def turn_cues(
    turns: Sequence[Turn], mentions: Sequence[Sequence[TurnSpan]], offered: Sequence[Offer]
) -> dict[int, list[str]]:
    """For each user turn: its words, its prompt's, and how it stands to what was said before."""
    cues: dict[int, list[str]] = {}
    earlier: dict[str, set[str]] = {}
    offer: Offer = ()
    for index, turn in enumerate(turns):
        offer = offered[index] or offer
        if turn.speaker != "user":
            continue
        prompted = index and turns[index - 1].speaker == "system"
        prompt = closing(turns[index - 1].text) if prompted else ""
        slots = ",".join(sorted({each.name for each in mentions[index]}))
        own = cues[index] = [
            f"turn={min(len(cues), MOST_TURNS)}",
            f"slots={slots}",
            f"slots={slots}:{mask_numbers(prompt)}",
            *(f"had={each}" for each in earlier),
            *dict.fromkeys(_mention_cues(mentions[index], earlier)),
            *ngrams(turn.text),
            *(f"asked={each}" for each in word_pairs(prompt)),
        ]
        if offer:
            fresh = offer[0].turn == index - 1
            by_user, by_system = (manner(pointers(offer, turns, n)) for n in (index, index - 1))
            own += (f"offer={fresh}", f"way={by_user}", f"prompted={by_system != 'none'}")
            own.append(f"ways={by_user if by_user in ('place', 'none') else 'value'}:{fresh}")
        for span in mentions[index]:
            earlier.setdefault(span.name, set()).add(span.text)
    return cues
