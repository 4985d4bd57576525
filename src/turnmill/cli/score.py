"""`turnmill score`: how good the labels are."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer


def print_scores(scores: Mapping[str, Mapping[str, float]]) -> None:
    for name, measures in scores.items():
        figures = (
            f"{measure} {value:,}" if isinstance(value, int) else f"{measure} {value:.3f}"
            for measure, value in measures.items()
        )
        print(f"{name:<11}{'  '.join(figures)}")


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
    from turnmill.annotator.training.train import UNKNOWN
    from turnmill.cli import assessment
    from turnmill.console import say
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
    if "revision" not in scores:
        say(UNKNOWN)
