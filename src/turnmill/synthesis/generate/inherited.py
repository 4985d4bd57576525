"""Dialogues that release 0.1.0 generated. They were paid for, and people may have reviewed them.

Today's prompts would not find them in the reply cache, so `data/plans/inherited` keeps them.
"""

import shutil
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from msgspec.structs import replace

from turnmill.corpus.arrow import from_table, read_parquet
from turnmill.corpus.layers import layers_with
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import PARTIAL, Dialogue, Label
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.generate.briefs import FOLDER
from turnmill.synthesis.generate.trace import Result
from turnmill.workspace import Workspace

INHERITED = "inherited"
# It labelled only the spans that the plan named.
SPAN_LAYERS = layers_with(form="span", learnt=True)


def keep_inherited(workspace: Workspace, draft: Path) -> None:
    plans, earlier = workspace.root / FOLDER, workspace.folder("generate")
    if (plans / INHERITED).is_dir():
        shutil.copytree(plans / INHERITED, draft / INHERITED)
    elif not plans.is_dir() and (earlier / "dialogues").is_dir():
        rows = (read_parquet(each, ["plan"]) for each in earlier.glob("trace/*.parquet"))
        # Only its plans had this field. A workspace that has merely lost today's inherits nothing.
        if any('"characters":' in each["plan"][0].as_py() for each in rows):
            for part in ("dialogues", "trace"):
                shutil.copytree(earlier / part, draft / INHERITED / part)


def inherited_outcomes(
    folder: Path,
    find: Callable[[Collection[str]], Mapping[str, Dialogue]],
    context: ModelContext,
    target: int,
) -> list[Result]:
    """As many as the target takes, of those whose exemplars are still in the corpus."""
    files = sorted((folder / INHERITED / "trace").glob("*.parquet"))
    rows = {row["id"]: row for file in files for row in read_parquet(file).to_pylist()}
    present = find({each for row in rows.values() for each in row["exemplars"]})
    results: list[Result] = []
    for file in sorted((folder / INHERITED / "dialogues").glob("*.parquet")):
        for dialogue in from_table(read_parquet(file)):
            row = rows[dialogue.id]
            if target and all(each in present for each in row["exemplars"]):
                marked = [replace(t, labels=tuple(map(_marked, t.labels))) for t in dialogue.turns]
                results.append((Outcome(replace(dialogue, turns=context.anonymize(marked))), row))
                target -= row["verdict"] == "accept"
    return results


def _marked(label: Label) -> Label:
    return replace(label, notes=(*label.notes, PARTIAL)) if label.layer in SPAN_LAYERS else label
