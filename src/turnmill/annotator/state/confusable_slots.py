"""Slots that take the same values, as where one starts and where one goes both take a city.

The tagger goes by one exchange. Which of them a mention fills can also depend on earlier mentions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from turnmill.annotator.decisions import TurnSpan
from turnmill.annotator.training.alignment import Evidence
from turnmill.annotator.wording import closing, neighbours, ngrams, word_pairs
from turnmill.corpus.records import Dialogue, Turn, layer

FEWEST_SHARED_VALUES = 8

SharedValues = dict[tuple[tuple[str, ...], int], list[str]]
"""Values, by the slots that they fill and their length."""


def find_shared_values(dialogues: Sequence[Dialogue], evidence: Sequence[Evidence]) -> SharedValues:
    """Values that fill the same several slots, as a city can be where one goes or starts.

    One that mostly comes with an anomaly, as a whole province does, may be the cause of it.
    """
    slots: dict[str, set[str]] = defaultdict(set)
    calm: Counter[str] = Counter()
    for dialogue, known in zip(dialogues, evidence, strict=True):
        for turn, spans in zip(dialogue.turns, known.mentions, strict=True):
            for mention in (each for each in spans if each.end):
                slots[mention.text].add(mention.name)
                calm[mention.text] += -1 if layer(turn, "anomaly") else 1
    groups: SharedValues = defaultdict(list)
    for text, names in slots.items():
        if len(names) > 1 and text.isalpha() and calm[text] > 0:
            groups[tuple(sorted(names)), len(text)].append(text)
    return {key: texts for key, texts in groups.items() if len(texts) >= FEWEST_SHARED_VALUES}


def find_confusable(shared: SharedValues) -> list[list[str]]:
    """The groups of slots with the most values in common. A slot is in one group at most."""
    groups: list[list[str]] = []
    for names, _ in sorted(shared, key=lambda key: -len(shared[key])):
        if not any(name in group for group in groups for name in names):
            groups.append(list(names))
    return groups


def _context_cues(
    turns: Sequence[Turn], index: int, span: TurnSpan, previous: TurnSpan | None
) -> list[str]:
    """The words since the turn's `previous` mention, and the question that is put or answered."""
    turn, cues = turns[index], list[str]()
    if previous:
        between = ngrams(turn.text[previous.end : span.start])
        cues += (f"follows={previous.name}:{each}" for each in between)
    if turn.speaker == "system":
        cues += (f"said={each}" for each in word_pairs(closing(turn.text)))
    elif index and not previous:
        cues += (f"asked={each}" for each in word_pairs(closing(turns[index - 1].text)))
    return cues


def confusable_cues(
    turns: Sequence[Turn], mentions: Sequence[Sequence[TurnSpan]], confusable: Sequence[str]
) -> Iterator[tuple[TurnSpan, list[str]]]:
    """Each mention of one of the confusable slots, with its features."""
    before: dict[str, str] = {}
    taken: set[str] = set()
    for index, (turn, spans) in enumerate(zip(turns, mentions, strict=True)):
        now: dict[str, str] = {}
        previous = None
        for span in (each for each in spans if each.end and each.name in confusable):
            cues = [turn.speaker, *neighbours(turn.text, span.start, span.end)]
            if span.text in before:
                cues.append(f"was={before[span.text]}")
            else:
                cues += (f"taken={each}" for each in sorted(taken))
            yield span, cues + _context_cues(turns, index, span, previous)
            now[span.text], previous = span.name, span
        before |= now
        taken.update(now.values())
