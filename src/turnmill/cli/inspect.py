"""`turnmill inspect`: how a source is read, and the settings that would mend it."""

from pathlib import Path
from typing import Annotated

import typer


def inspect(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file, folder, glob or archive.")],
    params: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Settings. By default, those of the workspace, if any."),
    ] = None,
    show: Annotated[int, typer.Option(metavar="N", min=0, help="How many dialogues.")] = 2,
) -> None:
    """Show how a source is read: its layout, columns, roles and first dialogues, anonymized."""
    from turnmill.errors import TurnmillError, withholding
    from turnmill.inspection import describe, settings_for

    with withholding():
        lines, problem = describe(*settings_for(file, params), show)
    print("\n".join(lines), flush=True)
    if problem:
        raise TurnmillError(problem)
