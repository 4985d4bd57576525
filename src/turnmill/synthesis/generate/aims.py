"""Which label a plan should bring about, of those that the corpus has too few of."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from turnmill.corpus.layers import LAYERS
from turnmill.corpus.records import Dialogue, layer
from turnmill.corpus.sampling import Sampler, uniform
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError


class Aim(NamedTuple):
    layer: str
    name: str
    """With its setting, for a control dimension: `style=blunt`."""
    is_of_dialogue: bool
    cases: Sampler[Dialogue]
    """The real dialogues that have it."""


def _names(dialogue: Dialogue, name: str, pack: Pack) -> set[str]:
    labels = layer(dialogue, name) + [each for turn in dialogue.turns for each in layer(turn, name)]
    return {f"{e.name}={e.value}" if e.name in pack.controls else e.name for e in labels}


def _declared(name: str, pack: Pack) -> Iterable[str]:
    for each in pack.vocabulary().get(name, ()):
        yield from [f"{each}={setting}" for setting in pack.controls.get(each, ())] or [each]


def _aims(wish: str, real: Sequence[Dialogue], pack: Pack) -> list[tuple[Aim, float]]:
    """One label, or else a layer's labels, each by how far it falls short of their mean."""
    key, _, chosen = (each.strip() for each in wish.partition(":"))
    declaration = {**LAYERS, **pack.layers}.get(key)
    is_of_dialogue = declaration is None or declaration.level == "dialogue"
    found = [(each, _names(each, key, pack)) for each in real]
    counts = Counter(dict.fromkeys(_declared(key, pack), 0))
    # A turn's label must be one that the prompt defines.
    counts.update(n for _, names in found for n in sorted(names) if is_of_dialogue or n in counts)
    if not counts or (chosen and chosen not in counts):
        known = f"Its labels are {', '.join(counts)}." if counts else "No such layer has labels."
        raise TurnmillError(f"generate.aim cannot aim at '{wish}'. {known}")
    mean = fmean(counts.values())
    lacking = {chosen: 1.0} if chosen else {n: mean - c for n, c in counts.items() if c < mean}
    lacking = lacking or dict.fromkeys(counts, 1.0)
    return [
        (Aim(key, name, is_of_dialogue, cases), lack / sum(lacking.values()))
        for name, lack in lacking.items()
        for cases in [Sampler((each.id, each) for each, names in found if name in names)]
    ]


class Aims:
    """Each wish of `generate.aim` gets an equal share of the plans."""

    def __init__(self, wishes: Sequence[str], real: Sequence[Dialogue], pack: Pack) -> None:
        self._weighted = [each for wish in wishes for each in _aims(wish, real, pack)]

    def draw(self, key: object) -> Aim | None:
        def ticket(each: tuple[Aim, float]) -> float:
            aim, weight = each
            return float(uniform(key, "aim", aim.layer, aim.name) ** (1 / weight))

        return max(self._weighted, key=ticket)[0] if self._weighted else None
