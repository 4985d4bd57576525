"""`turnmill trace`."""

from typing import Annotated

import typer

WHAT = "A dialogue's id, its id in the source, FILE:ROW, or a source file."


def trace(
    what: Annotated[str, typer.Argument(metavar="ID", help=WHAT)],
    labels: Annotated[bool, typer.Option(help="Show each turn's labels.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")] = False,
) -> None:
    """Tell one dialogue's story, kept or rejected, or what became of a source file."""
    from turnmill.lineage.terminal import fate_lines, show, show_json, story_lines
    from turnmill.lineage.trace import Fate, trace
    from turnmill.tasks.table import STAGES
    from turnmill.workspace import Workspace

    found = trace(Workspace.find(), STAGES, what)
    if as_json:
        show_json(found)
    else:
        show(fate_lines(found) if isinstance(found, Fate) else story_lines(found, labels))
