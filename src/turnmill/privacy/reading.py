"""A dialogue on its way in to the finders, and their changes on the way back out."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import Dialogue, Label
from turnmill.privacy.findings import MASK, Change, Finding, Sign, Talk
from turnmill.privacy.metadata import Field
from turnmill.privacy.signs import signs_of
from turnmill.privacy.view import View, view
from turnmill.privacy.wording import PLACEHOLDER, REMEMBERED

# The simulators invent what these layers hold.
_INVENTED = layers_with(personal=True)


@lru_cache(REMEMBERED)
def _view(text: str) -> tuple[View, str]:
    """The view, and its text with placeholders masked."""
    seen = view(text)
    return seen, PLACEHOLDER.sub(lambda each: MASK * len(each[0]), seen.text)


def _is_surrogate(label: Label) -> bool:
    return label.layer == "surrogate" or (label.layer in _INVENTED and label.origin == "simulated")


def _masked(seen: View, text: str, labels: Sequence[Label]) -> str:
    # A span that has grown over other text vouches for nothing.
    spans = [
        range(each.start, each.end)
        for each in labels
        if _is_surrogate(each) and each.start is not None and each.end is not None
        if seen.source[each.start : each.end] == each.value
    ]
    if not spans:
        return text
    hidden = {at for span in spans for at in span}
    places = (seen.place(at, at + 1)[0] for at in range(len(text)))
    return "".join(MASK if at in hidden else each for each, at in zip(text, places, strict=True))


class Reading(NamedTuple):
    dialogue: Dialogue
    fields: list[Field] | None
    views: list[View]
    """Of the turns, and then of the fields."""
    talk: Talk
    known: list[str]
    """The values that are surrogates already. Where they have a span, `talk` has them masked."""

    def in_values(self, findings: Sequence[Finding]) -> list[Finding]:
        """Less what lies in the name of a field, which is only there to be read."""
        count, kept = len(self.talk.speakers), []
        for each in findings:
            if each.turn >= count and self.fields:
                field, seen = self.fields[each.turn - count], self.views[each.turn]
                first = len(field.text) - len(field.value)
                inside = (
                    at for at in range(each.start, each.end) if seen.place(at, at + 1)[0] >= first
                )
                if (start := next(inside, each.end)) > each.start:
                    each = each._replace(start=start, piece=None)
            kept += [each] if each.start < each.end else []
        return kept

    def in_source(self, turn: int, changes: Sequence[Change], restyle: bool) -> list[Change]:
        """With `restyle`, each new text takes on the width, script and spacing of the old."""
        seen, placed = self.views[turn], list[Change]()
        for each in changes:
            start, end = seen.place(each.start, each.end)
            text = seen.written(each.start, each.end, each.text) if restyle else each.text
            # Two characters of the view can come from one of the source.
            start = max(start, placed[-1].end) if placed else start
            placed.append(each._replace(start=start, end=end, text=text))
        return placed


def read(dialogue: Dialogue, fields: list[Field] | None) -> Reading:
    sources = [each.text for each in (*dialogue.turns, *(fields or ()))]
    signs, texts, views = signs_of(sources), sources[:], list(map(View, sources, sources))
    for at in [at for at, own in enumerate(signs) if own & Sign.UNTIDY]:
        views[at], texts[at] = _view(sources[at])
    known = []
    if fields is not None:
        labels = (*dialogue.labels, *(each for turn in dialogue.turns for each in turn.labels))
        known = [each.value for each in labels if _is_surrogate(each)]
        for at, turn in enumerate(dialogue.turns):
            texts[at] = _masked(views[at], texts[at], turn.labels)
    if texts != sources:
        signs = signs_of(texts)
    talk = Talk(texts, [turn.speaker for turn in dialogue.turns], signs)
    return Reading(dialogue, fields, views, talk, known)
