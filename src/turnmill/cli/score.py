"""`turnmill score`: how good the labels are."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from turnmill.console import markdown_table, say


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


def print_scores(scores: Mapping[str, Mapping[str, float]]) -> None:
    """Rows share a table where they share a measure besides their count."""
    tables: list[tuple[dict[str, float], list[str]]] = []
    for name, measures in scores.items():
        if not tables or len(tables[-1][0].keys() & measures.keys()) <= 1:
            tables.append(({}, []))
        tables[-1][0].update(measures)
        tables[-1][1].append(name)
    for columns, names in tables:
        rows = ([name, *(_figure(scores[name].get(each)) for each in columns)] for name in names)
        print(markdown_table(["score", *columns], rows), end="\n\n")


def score(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE]...", help="Dialogues with gold labels.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An annotator; by default the workspace's.")
    ] = None,
    predicted: Annotated[
        str | None, typer.Option(metavar="FILE", help="The same dialogues, labelled by any means.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    reviewer: Annotated[
        bool,
        typer.Option(
            "--reviewer", help="Measure the reviewer model on dialogues with planted faults."
        ),
    ] = False,
) -> None:
    """Score labels against gold files or, with no file, show the workspace's scores and reviews."""
    if reviewer:
        from turnmill.cli.reviewer import score_reviewer

        score_reviewer()
        return

    import json

    from turnmill.annotator.settings import AnnotateSettings
    from turnmill.annotator.training.report import UNKNOWN
    from turnmill.cli import assessment
    from turnmill.errors import TurnmillError, withholding
    from turnmill.workspace import Workspace

    if model and predicted:
        raise TurnmillError("Give --model or --predicted, not both.")
    with withholding():
        if not files:
            if model or predicted:
                raise TurnmillError("Name a file with gold labels to score against.")
            scores = assessment.score_workspace(Workspace.find())
        elif predicted:
            scores = assessment.score_file(files, predicted)
        else:
            model = model or Workspace.find().folder("train") / "model"
            scores = assessment.score_model(files, model, AnnotateSettings())
    if as_json:
        print(json.dumps(scores, indent=2))
    else:
        print_scores(scores)
    if not scores.keys() - {"reviews"}:
        say(UNKNOWN)
