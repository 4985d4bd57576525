"""`init`, `domain draft` and `build` on a public set's bare text, against the set's own labels.

A drafted name is taken to mean the true label that it most often meets in half of the dialogues,
and is scored on the other half. Turns that the pack quotes are left out.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq

from benchmarks.data import public_data
from benchmarks.dialogue_labels import first_domain, score_topics
from devtools.commands import run
from turnmill import api
from turnmill.corpus.arrow import from_table
from turnmill.corpus.records import SPLITS, Dialogue, Turn, layer, note
from turnmill.domains.examples import pack_examples
from turnmill.workspace import Workspace

FILES = {"sgd": "sgd/dialogues_001.json", "crosswoz": "crosswoz/val.json.zip"}

Case = tuple[int, str, set[str]]
"""The dialogue's half, a drafted name, and the true labels that it may mean."""


def first_intent(dialogue: Dialogue) -> str:
    intents = (each.name for turn in dialogue.turns for each in layer(turn, "intent"))
    return next(intents, "") or first_domain(dialogue)


def true_acts(turn: Turn) -> set[str]:
    """A request goes by its slot too, or any question would be right for any other."""
    return {
        f"{each.name} {note(each, 'slot')}" if each.name.lower() == "request" else each.name
        for each in layer(turn, "act")
    }


def right(cases: list[Case]) -> float:
    met = defaultdict[tuple[int, str], Counter[str]](Counter)
    for half, name, truth in cases:
        met[half, name].update(sorted(truth))
    meant = {key: counts.most_common(1)[0][0] for key, counts in met.items() if counts}
    return sum(meant.get((1 - half, name)) in truth for half, name, truth in cases) / len(cases)


def report(title: str, cases: list[Case], share: str) -> None:
    plain = right([(half, "", truth) for half, _, truth in cases])
    names = len({name for _, name, _ in cases})
    print(f"{title}: {names} names, {right(cases):.2f} right ({plain:.2f} by one name), {share}")


def score_moves(pairs: list[tuple[int, Turn, Turn]], name: str, speaker: str) -> None:
    own = [(half, gold, layer(turn, name)) for half, gold, turn in pairs if gold.speaker == speaker]
    cases = [(half, each.name, true_acts(gold)) for half, gold, found in own for each in found]
    report(name, cases, f"{sum(bool(found) for *_, found in own) / len(own):.2f} of turns have one")


def score_slots(pairs: list[tuple[int, Turn, Turn]]) -> None:
    """A span is right if it overlaps a true value of the slot that its name means."""
    cases, found, values = list[Case](), 0, 0
    for half, gold, turn in (each for each in pairs if each[1].speaker == "user"):
        acts = (a for a in layer(gold, "act") if a.value and a.value in gold.text)
        true = {(note(each, "slot"), each.value) for each in acts}
        meets: Callable[[str, str], bool] = lambda a, b: a in b or b in a  # noqa: E731
        spans = layer(turn, "slot")
        cases += [(half, e.name, {s for s, v in true if meets(v, e.value)}) for e in spans]
        found += sum(any(meets(value, each.value) for each in spans) for _, value in true)
        values += len(true)
    report("slot", cases, f"{found / values:.2f} of the true values are found")


def released(workspace: Workspace) -> Iterator[Dialogue]:
    for file in (file for split in SPLITS for file in workspace.release(split)):
        yield from from_table(pq.read_table(file))


def score(gold: list[Dialogue], workspace: Workspace) -> None:
    done = [(gold[each.origin.row - 1], each) for each in released(workspace)]
    score_topics([each for _, each in done], [first_intent(each) for each, _ in done])
    quoted = {turn.text for each in pack_examples(workspace.pack) for turn in each.turns}
    pairs = [
        (each.origin.row % 2, own[turn.text], turn)
        for true, each in done
        for own in [{turn.text: turn for turn in true.turns}]
        for turn in each.turns
        if turn.text in own and turn.text not in quoted
    ]
    score_moves(pairs, "intent", "user")
    score_moves(pairs, "act", "system")
    score_slots(pairs)


def main(name: str, folder: str = "") -> None:
    """With a folder, the workspace stays there, and one that is there already is only scored."""
    gold = list(api.apply("read", public_data() / FILES[name]))
    with TemporaryDirectory() as scratch:
        home = Path(folder or scratch).resolve()
        if not (root := home / name).exists():
            turns = ([{"speaker": t.speaker, "text": t.text} for t in d.turns] for d in gold)
            lines = (json.dumps({"turns": each}) + "\n" for each in turns)
            (home / f"{name}.jsonl").write_text("".join(lines))
            run(home, "turnmill", "init", name, "--source", f"{name}.jsonl")
            run(root, "turnmill", "domain", "draft")
            run(root, "turnmill", "build")
        score(gold, Workspace(root))


if __name__ == "__main__":
    main(*sys.argv[1:])
