"""`turnmill subslot`: simulate values given in pieces, score the tracker, estimate the automata."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from turnmill.simulation.dictation.settings import SubslotSettings

app = typer.Typer(help="Simulate and track values given in pieces.", no_args_is_help=True)

Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", metavar="KIND", help="phone, id, name or plate; by default all."),
]
Transitions = Annotated[
    str | None, typer.Option(metavar="FILE", help="Transition tables, as `estimate` writes them.")
]
Templates = Annotated[str | None, typer.Option(metavar="FILE", help="Your own templates.")]
Knowledge = Annotated[
    list[str] | None, typer.Option(metavar="FILE", help="More descriptions of characters.")
]
ErrorRate = Annotated[
    float | None, typer.Option(metavar="SHARE", help="The share of pieces that are misheard.")
]


def _settings(kinds: list[str] | None, count: int | None, **given: object) -> "SubslotSettings":
    from turnmill.section import validate
    from turnmill.simulation.dictation.settings import SubslotSettings
    from turnmill.simulation.dictation.simulator import PAPER_SIZES

    sizes = {kind: count or PAPER_SIZES.get(kind, 0) for kind in kinds or PAPER_SIZES}
    options = {name: value for name, value in given.items() if value is not None}
    return validate(SubslotSettings, {"dialogues": sizes, **options}, "")


@app.command()
def simulate(
    kinds: Kinds = None,
    count: Annotated[
        int | None, typer.Option(min=1, help="Dialogues of each kind; by default 40,000 in all.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same dialogues.")] = 0,
    error_rate: ErrorRate = None,
    transitions: Transitions = None,
    templates: Templates = None,
    knowledge: Knowledge = None,
) -> None:
    """Print labelled dialogues, each collecting one value, as lines of JSON."""
    import sys

    from turnmill.formats.corpora.plain import to_line
    from turnmill.simulation.dictation.simulator import simulate_all

    files = {"transitions": transitions, "templates": templates, "knowledge": knowledge}
    settings = _settings(kinds, count, error_rate=error_rate, **files)
    sys.stdout.buffer.writelines(map(to_line, simulate_all(settings, seed)))


@app.command()
def evaluate(
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="Dialogues with `collected` labels.")
    ] = None,
    kinds: Kinds = None,
    count: Annotated[int, typer.Option(min=1, help="Dialogues to simulate of each kind.")] = 200,
    error_rate: ErrorRate = None,
    transitions: Transitions = None,
    templates: Templates = None,
    knowledge: Knowledge = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score the tracker on a file or, with none, on simulated dialogues and against their user."""
    import json

    from turnmill import api
    from turnmill.cli.score import print_scores
    from turnmill.errors import withholding
    from turnmill.simulation.dictation.evaluation import score_tracker

    files = {"transitions": transitions, "templates": templates, "knowledge": knowledge}
    settings = _settings(kinds, count, error_rate=error_rate, **files)
    with withholding():
        scores = score_tracker(settings, api.apply("read", file) if file else None)
    if as_json:
        print(json.dumps(scores))
    else:
        print_scores(scores)


@app.command()
def estimate(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Dialogues with `action` labels.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write; by default, print.")
    ] = None,
) -> None:
    """Estimate the simulators' transition tables from labelled dialogues."""
    import yaml

    from turnmill import api
    from turnmill.errors import withholding
    from turnmill.simulation.dictation import automata

    with withholding():
        tables = automata.estimate(each for file in files for each in api.apply("read", file))
    text = yaml.safe_dump(tables, sort_keys=False, default_flow_style=None, width=200)
    if out:
        out.write_text(text, "utf-8")
    else:
        print(text, end="")
