"""The request for one dialogue's labels. All that is not the dialogue comes first, to be cached."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from turnmill.corpus.records import Dialogue, Turn, is_blank
from turnmill.domains.examples import pack_examples
from turnmill.domains.pack import Pack
from turnmill.llm.records import Prompt, Request, Unusable
from turnmill.llm.structured import read_json, schema_of
from turnmill.llm.templates import Templates
from turnmill.synthesis.labelling.wanted import all_labels
from turnmill.synthesis.labels.notation import read_labels, write
from turnmill.synthesis.labels.scheme import Scheme

TOKENS_PER_TURN = 30
EXAMPLES_PER_NAME = 2
GAP = "?"
"""No layer has this name, so it is read again as the gap that it stands for."""


class TurnLabels(Struct):
    turn: int
    labels: str = ""


class Labels(Struct):
    turns: list[TurnLabels] = []
    dialogue: str = ""


SCHEMA = schema_of(Labels)


def instructions(templates: Templates, scheme: Scheme) -> str:
    examples = list(_examples(templates.pack, scheme))
    return templates.text("labeller.system", scheme=scheme, examples=examples)


def _examples(pack: Pack, scheme: Scheme) -> Iterator[dict[str, Any]]:
    shown: Counter[tuple[str, str]] = Counter()
    for example in pack_examples(pack):
        [turn] = example.turns
        labels = [*example.labels, *turn.labels]
        shown[key := (labels[0].layer, labels[0].name)] += 1
        if labels[0].layer in scheme and shown[key] <= EXAMPLES_PER_NAME:
            yield {"speaker": turn.speaker, "text": turn.text, "labels": write(labels, scheme)}


def label_request(
    dialogue: Dialogue, layers: Sequence[str], scheme: Scheme, system: str, templates: Templates
) -> Request:
    """Its value has, for each of the layers, the `labels` of a `Said`."""
    only = list(layers) if len(layers) < len(scheme) else []
    user = templates.text("labeller.user", turns=dialogue.turns, only=only)
    return Request(
        Prompt(system, user),
        lambda text: _read(text, dialogue, layers, scheme),
        schema=SCHEMA,
        expected_tokens=TOKENS_PER_TURN * len(dialogue.turns),
        temperature=0,
        about=(dialogue.id,),
    )


def _read(
    text: str, dialogue: Dialogue, layers: Sequence[str], scheme: Scheme
) -> dict[str, list[str]]:
    """Only the pack's names and the dialogue's own words are kept, so no model text is stored."""
    reply, numbers = read_json(text, Labels), range(1, len(dialogue.turns) + 1)
    given: dict[int, str] = {}
    for each in reply.turns:
        given[each.turn] = "; ".join(filter(None, [given.get(each.turn), each.labels]))
    if given.keys() - set(numbers):
        # A model that counts otherwise has put every label on the wrong turn.
        raise Unusable("it numbers the turns in its own way")
    written = read_labels(dialogue.turns, list(map(given.get, numbers)), reply.dialogue, scheme)
    says_none = len(given) == len(numbers) and not (reply.dialogue or any(given.values()))
    if all(map(is_blank, all_labels(written))) and not says_none:
        raise Unusable("it holds no label that the pack declares")
    return {
        name: [
            _notation(each, name, scheme)
            for each in (written.turns if scheme[name].speaker else [written])
        ]
        for name in layers
    }


def _notation(record: Turn | Dialogue, name: str, scheme: Scheme) -> str:
    labels = [each for each in record.labels if each.layer == name]
    gaps = [f"{name}:{GAP}"] * any(map(is_blank, labels))
    return "; ".join(filter(None, [write(labels, scheme), *gaps]))
