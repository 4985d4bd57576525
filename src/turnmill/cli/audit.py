"""`turnmill audit`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from turnmill.workspace import Workspace

DETECTOR = "A token-classification model that gives a second opinion on names."
SHOW = "Show this dialogue before and after. It needs the sources, and a terminal."

# For each likely miss that is listed, so many are read, since many say the same.
REPEATS = 100


def audit(
    show: Annotated[str, typer.Option(metavar="ID", help=SHOW)] = "",
    detector: Annotated[str, typer.Option(metavar="MODEL", help=DETECTOR)] = "",
    top: Annotated[int, typer.Option(min=0, help="How many rows each list has.")] = 15,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with no text.")] = False,
) -> None:
    """Measure the anonymizer on your own calls, and list what it may have missed."""
    from turnmill.audit import lines, measure
    from turnmill.audit.calls import with_ids
    from turnmill.lineage import terminal
    from turnmill.workspace import Workspace

    workspace, is_terminal = Workspace.find(), sys.stdout.isatty()
    if show:
        _compare(workspace, show, is_terminal and not as_json)
        return
    result = measure.audit(workspace, detector)
    if as_json:
        terminal.show_json(result)
        return
    ids = {each.id for each in result.likely_misses[: top * REPEATS] if is_terminal}
    terminal.show(lines.audit_lines(result, top, with_ids(workspace.shards("anonymize"), ids)))
    if is_terminal:
        _most_replaced(workspace, top)
    else:
        terminal.show(["", lines.TERMINAL_ONLY])


def _most_replaced(workspace: "Workspace", top: int) -> None:
    from turnmill.audit.lines import replaced_lines
    from turnmill.audit.originals import most_replaced
    from turnmill.errors import TurnmillError
    from turnmill.lineage.terminal import show

    try:
        show(replaced_lines(*most_replaced(workspace, top)) if top else [])
    except TurnmillError as error:
        show(["", f"The values replaced most often can be listed only from the sources. {error}"])


def _compare(workspace: "Workspace", id: str, is_terminal: bool) -> None:
    from turnmill.audit.lines import comparison_lines
    from turnmill.audit.originals import before_and_after
    from turnmill.errors import TurnmillError
    from turnmill.lineage.terminal import show

    if not is_terminal:
        raise TurnmillError("--show prints raw text, so it writes to a terminal only.")
    show(comparison_lines(*before_and_after(workspace, id)))
