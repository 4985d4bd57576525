"""`turnmill diff`."""

from typing import Annotated

import typer


def diff(
    old: Annotated[str, typer.Argument(help="A git revision or tag, or a workspace's folder.")],
    new: Annotated[str, typer.Argument(help="Another; by default the release on disk.")] = "",
    examples: Annotated[int, typer.Option(min=0, help="Changed dialogues to show.")] = 3,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every id.")] = False,
) -> None:
    """Show the dialogues, settings, prompts and sources that differ between two releases."""
    import os

    from turnmill.cli.revisions import open_version
    from turnmill.lineage.changes import changes
    from turnmill.lineage.terminal import changes_lines, show, show_json
    from turnmill.tasks.table import NAMES
    from turnmill.workspace import Workspace

    new = new or os.path.relpath(Workspace.find().root)
    with open_version(old) as before, open_version(new) as after:
        found = changes(before, after, NAMES, examples)
    if as_json:
        show_json(found)
    else:
        show(changes_lines(found))
