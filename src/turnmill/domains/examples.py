"""A pack's examples, as labelled dialogues of one turn. They teach, and never join a corpus."""

from collections.abc import Iterator

from turnmill.corpus.records import Dialogue, Label, Speaker, Turn, notes
from turnmill.domains.pack import MARKED_VALUE, Pack


def _taught(speaker: Speaker, text: str, *labels: Label) -> Dialogue:
    return Dialogue("", (Turn(speaker, text, labels),), "simulated")


def slot_example(
    name: str, marked: str, layer: str = "slot", speaker: Speaker = "user"
) -> Dialogue:
    """`I'll be in [Boston].` becomes the text without its brackets, and a span."""
    spans = []
    for number, value in enumerate(MARKED_VALUE.finditer(marked)):
        start = value.start() - 2 * number
        spans.append(Label(layer, "simulated", name, value[1], start, start + len(value[1])))
    return _taught(speaker, MARKED_VALUE.sub(r"\1", marked), *spans)


def _own_layers(pack: Pack) -> Iterator[Dialogue]:
    for layer, declared in pack.layers.items():
        speaker: Speaker = "system" if declared.speaker == "system" else "user"
        for name, texts in declared.examples.items():
            label = Label(layer, "simulated", name)
            for text in texts:
                if declared.form == "span":
                    yield slot_example(name, text, layer, speaker)
                elif declared.level == "turn":
                    yield _taught(speaker, text, label)
                else:
                    yield Dialogue("", (Turn(speaker, text),), "simulated", labels=(label,))


def pack_examples(pack: Pack) -> list[Dialogue]:
    """Each is labelled in its own layer alone."""
    acts = [
        _taught("system", text, Label("act", "simulated", name, notes=triplet))
        for name, act in pack.acts.items()
        for triplet in [notes(act=act.act, target=act.target, keys=",".join(act.keys))]
        for text in act.examples
    ]
    intents = [
        _taught(speaker, text, Label("intent", "simulated", name))
        for speaker, own in pack.intents.items()
        for name, intent in own.items()
        for text in intent.examples
    ]
    slots = [slot_example(n, text) for n, slot in pack.slots.items() for text in slot.examples]
    return [*acts, *intents, *slots, *_own_layers(pack)]
