"""Labels as a model writes them, and as it is shown them.

    stage:selection; act:offer_rooms; option#1:room=twin|price=$95; option#2:room=suite|price=$230

A label is `layer:name` or `layer:name=value`, and `#` gives its group. `prompts/labels.jinja`
explains this to the model. What is read here is the labels *as written*: changes alone, with no
blanks. `completion.py` makes them the labels to store.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from turnmill.corpus.records import PARTIAL, Dialogue, Label, Turn, is_blank
from turnmill.corpus.spans import Span, occurrences
from turnmill.synthesis.labels.scheme import Asked, Scheme

LONGEST_NAME = 60
LONGEST_GROUP = 4
QUOTES = "\"'“”‘’「」 \t"


def parse(text: str, scheme: Scheme) -> Iterator[Label]:
    """What a string says, unchecked. A layer's name alone gives a label with no name."""
    layers = "|".join(map(re.escape, sorted(scheme, key=len, reverse=True)))
    head = rf"({layers})(?: ?# ?(\w{{1,{LONGEST_GROUP}}}))?\s*(?:[:：]|(?==)|(?=[;；\n]|$))"
    # After "|" or a comma, only a colon tells a layer from a name that is spelt like one.
    begins = rf"(?:^|[;；\n]|[|,，](?=\s*(?:{layers})(?:#\w+)?[:：]))\s*{head}"
    parts = re.split(begins, text.strip()) if scheme else [""]
    for layer, group, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        # A layer that was not asked for is no part of the last value.
        body = re.split(r"[;；\n]\s*[a-z_]+(?:#\w+)?[:：]", body)[0].rstrip(";； \n")
        for item in _items(body, scheme[layer]):
            name, _, value = item.partition("=")
            yield Label(layer, "llm", name.strip(QUOTES), value.strip(QUOTES), group=group or "")


def _items(body: str, asked: Asked) -> list[str]:
    """Models also part labels with commas, which a value may hold too."""
    names = "|".join(map(re.escape, asked.names)) or "(?!)"
    return re.split(rf"[|｜]|[,，;；]\s*(?=(?:{names})\s*(?:[=,，;；|]|$))", body)


def write(labels: Iterable[Label], scheme: Scheme) -> str:
    """The labels as written, in the notation."""
    order = list(scheme)
    own = (each for each in labels if each.layer in scheme and not is_blank(each))
    ordered = sorted(own, key=lambda each: (order.index(each.layer), each.group))
    return "; ".join(
        f"{layer}{'#' * bool(group)}{group}:" + "|".join(dict.fromkeys(map(_item, run)))
        for (layer, group), run in groupby(ordered, lambda each: (each.layer, each.group))
    )


def _item(label: Label) -> str:
    return f"{label.name}={label.value}" if label.value else label.name


def gap(layer: str) -> Label:
    """Among labels as written, the sign that this layer lacks something here."""
    return Label(layer, "llm", notes=(PARTIAL,))


def read_labels(
    turns: Sequence[Turn], of_turns: Sequence[str | None], of_dialogue: str | None, scheme: Scheme
) -> Dialogue:
    """The turns with the labels as written, and no others. None stands for no answer.

    Only the scheme's names and the dialogue's own words are kept. Anything else leaves a gap.
    """
    heard, labelled = "", []
    for turn, text in zip(turns, of_turns, strict=True):
        heard += turn.text + "\n"
        labelled.append(Turn(turn.speaker, turn.text, _read(text, turn, heard, scheme)))
    return Dialogue("", tuple(labelled), labels=_read(of_dialogue, None, heard, scheme))


def _read(text: str | None, turn: Turn | None, heard: str, scheme: Scheme) -> tuple[Label, ...]:
    speaker = turn.speaker if turn else ""
    own = {name: asked for name, asked in scheme.items() if asked.is_for(speaker)}
    written = [each for each in parse(text or "", scheme) if not is_blank(each)]
    if text is None or (text.strip(QUOTES + "-") and not any(parse(text, scheme))):
        return tuple(map(gap, own))
    labels: list[Label] = []
    for name, asked in own.items():
        given = [each for each in written if each.layer == name]
        checked = [_checked(each, asked, turn.text if turn else "", heard) for each in given]
        sound = list(filter(None, checked))
        sound = _placed(sound, turn.text) if turn and asked.layer.form == "span" else sound
        sound = list(dict.fromkeys(sound))
        labels += sound if asked.layer.many else sound[:1]
        labels += [gap(name)] * (None in checked and (asked.layer.many or not sound))
    return tuple(labels)


def _checked(label: Label, asked: Asked, text: str, heard: str) -> Label | None:
    layer = asked.layer
    if layer.clauses:
        label = replace(label, name="", value=label.value or label.name)
    elif asked.names:
        name = _spelt(label.name, asked.names)
        label = replace(label, name=name) if name else replace(label, name="", value="")
    if is_blank(label) or len(label.name) > LONGEST_NAME:
        return None
    label = replace(label, group=label.group if layer.groups != "none" else "")
    if label.name in asked.values:
        value = _spelt(label.value, asked.values[label.name])
        return replace(label, value=value) if value or layer.form == "category" else None
    if layer.form == "span":
        value = _as_said(label.value, text)
        return replace(label, value=value) if value else None
    value = _composed(label.value, heard) if layer.form == "value" else ""
    # A state's label is its value, and one with none withdraws it. An act stands without one.
    return (
        None
        if asked.carries and layer.many and label.value and not value
        else replace(label, value=value)
    )


def _spelt(word: str, known: Iterable[str]) -> str:
    alike = [each for each in known if each.casefold() == word.casefold()]
    return word if word in alike else next(iter(alike), "")


def _as_said(value: str, text: str) -> str:
    """The text's own words for a value, which may differ in case, spacing and apostrophes."""
    if not value or any(occurrences(value, text)):
        return value
    letters = ("['’]" if each in "'’" else re.escape(each) for each in "".join(value.split()))
    found = (each[0] for each in re.finditer(r"\s*".join(letters), text, re.IGNORECASE))
    return next((each for each in found if any(occurrences(each, text))), "")


def _composed(value: str, heard: str) -> str:
    """A value that was said, whole or in two parts, as with a day and then an hour."""
    if said := _as_said(value, heard):
        return said
    parts = ((value[:cut].rstrip(" ,，"), value[cut:].lstrip()) for cut in range(1, len(value)))
    return value if any(all(any(occurrences(p, heard)) for p in two) for two in parts) else ""


def _placed(labels: Sequence[Label], text: str) -> list[Label]:
    """Each label at a place of its own, if there is one, and near the others of its group.

    Longer values go first, so that a short one is not found inside another.
    """
    places = {each.value: list(occurrences(each.value, text)) for each in labels}
    placed: list[tuple[Span, Label]] = []

    def free(label: Label) -> list[Span]:
        taken = [span for span, _ in placed]
        return [s for s in places[label.value] if all(s[1] <= a or b <= s[0] for a, b in taken)]

    for label in sorted(labels, key=lambda each: (len(places[each.value]) > 1, -len(each.value))):
        near = [span[0] for span, each in placed if label.group and each.group == label.group]
        spans = free(label) or places[label.value]
        best = min(spans, key=lambda span: min((abs(span[0] - at) for at in near), default=0))
        placed.append((best, label))
    # A value that is said twice is mentioned twice, unless it is a bare number or one character.
    for label in labels:
        if not (label.group or label.value.isdigit() or len(label.value) == 1):
            placed += [(span, label) for span in free(label)]
    placed.sort(key=lambda each: each[0])
    return [replace(label, start=span[0], end=span[1]) for span, label in placed]
