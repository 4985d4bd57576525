"""`turnmill export`: the release, in a format that a trainer or a person reads."""

from pathlib import Path
from typing import Annotated

import typer

System = Annotated[
    str, typer.Option(metavar="TEXT", help="For chat formats: a system prompt for every dialogue.")
]
Ids = Annotated[bool, typer.Option("--ids", help="For messages: add each dialogue's id.")]
AgentFirst = Annotated[
    bool, typer.Option("--agent-first", help="For messages: let the assistant speak first.")
]
Labels = Annotated[
    bool, typer.Option("--labels", help="For chat formats: add the labels of your own layers.")
]


def export(
    format: Annotated[
        str,
        typer.Argument(
            metavar="FORMAT",
            help="crsa, mobilecs, convlab, llamafactory, messages, xlsx or plain.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default, exports/FORMAT.")
    ] = None,
    split: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only train, validation or test.")
    ] = None,
    kind: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only real, crowd, llm or simulated.")
    ] = None,
    where: Annotated[
        str,
        typer.Option(metavar="CONDITION", help="On kept columns and dialogue labels: 'CSAT >= 4'."),
    ] = "",
    system: System = "",
    ids: Ids = False,
    agent_first: AgentFirst = False,
    labels: Labels = False,
) -> None:
    """Write the workspace's release in another format."""
    from collections.abc import Iterator
    from typing import get_args

    from turnmill.console import progress, say
    from turnmill.corpus.arrow import from_table, read_parquet
    from turnmill.corpus.records import SPLITS, Dialogue, Kind
    from turnmill.errors import TurnmillError
    from turnmill.formats.curation import select
    from turnmill.formats.writers import export as exports
    from turnmill.workspace import Workspace

    format = exports.format_name(format)
    for what, given, known in (("split", split, SPLITS), ("kind", kind, get_args(Kind))):
        if unknown := [name for name in given or () if name not in known]:
            raise TurnmillError(f"No {what} '{unknown[0]}': give {', '.join(known)}.")
    workspace = Workspace.find()
    files = [f for name in SPLITS if not split or name in split for f in workspace.release(name)]
    folder = out or workspace.root / "exports" / format

    def dialogues() -> Iterator[Dialogue]:
        with progress("shards", len(files)) as advance:
            for file in files:
                yield from (d for d in from_table(read_parquet(file)) if not kind or d.kind in kind)
                advance(1)

    chosen = select(dialogues(), where) if where else dialogues()
    options = exports.ChatOptions(system, ids, agent_first, labels)
    counts = exports.export(chosen, format, folder, workspace.pack, options)
    say(f"Wrote {folder} ({exports.describe(counts)}).")
