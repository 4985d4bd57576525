"""Which layers are labelled, and in which dialogues."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from turnmill.corpus.records import SYNTHETIC, Dialogue, Label, is_labelled, note
from turnmill.corpus.sampling import stable_hash
from turnmill.corpus.shards import Shard, stream
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.synthesis.labels.scheme import Asked, Scheme, scheme_of

TURNS = range(1, 121)
"""The lengths of the dialogues whose labels fit in one reply."""
MOST_NAMES = 300


def wanted_scheme(pack: Pack, layers: Sequence[str], shards: Sequence[Shard]) -> Scheme:
    """A layer for which the pack has no names takes those of the dialogues' own labels."""
    declared = scheme_of(pack)
    nameless = [name for name in layers or pack.layers if name not in declared]
    names = {name: pack.layers[name].examples for name in nameless if name in pack.layers}
    names = {name: each for name, each in names.items() if each}
    found = names | _given_names(set(nameless) - names.keys(), shards)
    if unknown := [name for name in layers if name in nameless and name not in found]:
        raise TurnmillError(
            f"label.layers has '{unknown[0]}', for which neither domain.yaml nor a source gives "
            f"any names. The pack declares {', '.join(declared) or 'no layer'}."
        )
    if not (wanted := layers or [*declared, *found]):
        raise TurnmillError(
            "label.dialogues is set, but domain.yaml declares nothing to label. "
            "`turnmill domain draft` writes a pack."
        )
    # A state is told as it differs from the mentions, so the two are labelled together.
    mentions = [declared[name].follows for name in wanted if name in declared]
    return scheme_of(pack, dict.fromkeys(filter(None, [*wanted, *mentions])), found)


def all_labels(dialogue: Dialogue) -> list[Label]:
    return [*dialogue.labels, *(each for turn in dialogue.turns for each in turn.labels)]


def _given_names(layers: Collection[str], shards: Sequence[Shard]) -> dict[str, list[str]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for dialogue in stream(shards if layers else []):
        for label in all_labels(dialogue):
            if label.layer in layers and label.name:
                counts[label.layer][label.name] += 1
    return {
        layer: sorted(name for name, _ in counts[layer].most_common(MOST_NAMES))
        for layer in sorted(counts)
    }


def declaration(name: str, pack: Pack) -> str:
    """Changes when the user changes what the layer means, and not when data is added."""
    asked, own = scheme_of(pack, [name])[name], pack.layers.get(name)
    described = own.model_dump(exclude_defaults=True, exclude={"examples", "learnt"}) if own else {}
    return f"{stable_hash(sorted(asked.names.items()), sorted(described.items())):016x}"


def _lacks(dialogue: Dialogue, name: str, asked: Asked) -> bool:
    if not asked.speaker:
        return not is_labelled(dialogue, name)
    has = [is_labelled(turn, name) for turn in dialogue.turns if asked.is_for(turn.speaker)]
    return bool(has) and not (any(has) if asked.layer.sparse else all(has))


def lacking(dialogue: Dialogue, scheme: Scheme) -> list[str]:
    """The layers that the dialogue has in part, or not at all."""
    return [name for name, asked in scheme.items() if _lacks(dialogue, name, asked)]


def draw(dialogues: Iterable[Dialogue], size: int, scheme: Scheme) -> list[Dialogue]:
    """Of the train split, those that lack the most. Synthetic ones only for want of real ones."""
    dense = {name: each for name, each in scheme.items() if not each.layer.sparse} or scheme
    ranked = (
        ((each.kind in SYNTHETIC, -missing, stable_hash(each.id)), each)
        for each in dialogues
        if each.split == "train" and len(each.turns) in TURNS and not note(each, "unclear_roles")
        if (missing := len(lacking(each, dense)))
    )
    best = [each for _, each in heapq.nsmallest(size, ranked, key=lambda pair: pair[0])]
    return [each for each in best if (each.kind in SYNTHETIC) == (best[0].kind in SYNTHETIC)]
