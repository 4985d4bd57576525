"""How fast the review page is on a large corpus.

python -m benchmarks.review [DIALOGUES]

The corpus is one shard of simulated dialogues with all their labels, repeated under other ids.
Times are CPU seconds of the server's work, since a browser only draws a hundred rows and one
dialogue, whatever the corpus.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from turnmill.corpus.arrow import to_parquet, to_table
from turnmill.corpus.records import Dialogue
from turnmill.corpus.shards import Counts, Manifest, ShardEntry
from turnmill.domains.pack import load_pack, pack_file
from turnmill.key import create_key
from turnmill.review.catalog import Facet
from turnmill.review.session import Query, ReviewSession, Submission
from turnmill.simulation.scripted import simulate
from turnmill.storage import write_json
from turnmill.tasks.table import STAGES
from turnmill.workspace import Workspace

SHARD, DISTINCT = 2000, 200


def predicted(dialogue: Dialogue) -> Dialogue:
    turns = (
        replace(
            turn, labels=tuple(replace(x, origin="model", confidence=sure) for x in turn.labels)
        )
        for number, turn in enumerate(dialogue.turns)
        for sure in [0.4 if number == 1 else 0.9]
    )
    return replace(dialogue, kind="real", split="train", turns=tuple(turns))


def unlabelled(dialogue: Dialogue) -> Dialogue:
    return replace(dialogue, turns=tuple(replace(turn, labels=()) for turn in dialogue.turns))


def write_stage(workspace: Workspace, stage: str, dialogues: list[Dialogue], size: int) -> None:
    folder = workspace.folder(stage) / "dialogues"
    folder.mkdir(parents=True)
    table = pa.concat_tables([to_table(dialogues)] * (SHARD // DISTINCT))
    shards = [ShardEntry(f"part-{number:05}", "", SHARD) for number in range(size // SHARD)]
    numbers = pa.array(map(str, range(SHARD)))
    for each in shards:
        named = table.set_column(0, "id", pc.binary_join_element_wise(each.name, numbers, "-"))
        (folder / f"{each.name}.parquet").write_bytes(to_parquet(named))
    manifest = Manifest(stage, "", "", {}, {}, Counts(size, size), shards)
    write_json(folder.parent / "manifest.json", manifest)


def large_workspace(root: Path, size: int) -> Workspace:
    workspace = Workspace(root)
    (root / "params.yaml").write_text("{}")
    (root / "domain.yaml").write_bytes(pack_file("airline").read_bytes())
    create_key(workspace.key_file)
    pack = load_pack("airline")
    dialogues = [predicted(simulate(pack, seed)) for seed in range(DISTINCT)]
    write_stage(workspace, "standardize", list(map(unlabelled, dialogues)), size)
    write_stage(workspace, "screen", [], 0)
    write_stage(workspace, "annotate", dialogues, size)
    return workspace


def timed(what: str, work: Callable[[], object]) -> object:
    start = time.process_time()
    result = work()
    print(f"{what:<32}{time.process_time() - start:7.3f} s", flush=True)
    return result


def measure(workspace: Workspace) -> None:
    session = timed("start the server", lambda: ReviewSession(workspace, STAGES))
    first, *_, middle = (session.catalog.addresses[x] for x in (0, len(session.catalog) // 2))
    timed(
        "open the page", lambda: (session.overview(), session.search(Query()), session.show(first))
    )
    for phrase in ("哈尔滨", "no such words", middle):
        timed(f"search {phrase}", lambda x=phrase: session.search(Query("all", x)))
    timed("filter", lambda: session.search(Query("all", "", [Facet("label:anomaly", "alter")])))
    shown = timed("a dialogue of another shard", lambda: session.show(middle))
    timed("the same, once fetched ahead", lambda: session.show(middle))
    timed("reject", lambda: session.decide(Submission(middle, shown["version"], "reject")))
    print(f"{'memory':<32}{psutil.Process().memory_info().rss / 1e6:7.0f} MB")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        measure(large_workspace(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200_000))
