"""`turnmill apply`: steps on one file, with no workspace."""

from pathlib import Path
from typing import Annotated

import typer

from turnmill.cli.export import AgentFirst, Ids, Labels, System


def apply(
    steps: Annotated[
        str,
        typer.Argument(
            metavar="STEP[,STEP]",
            help="read, anonymize, clean, prune, steps, track, annotate or topics.",
        ),
    ],
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file, folder, glob or archive.")],
    domain: Annotated[str | None, typer.Option(metavar="NAME", help="A domain pack.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="A trained annotator.")] = None,
    to: Annotated[str | None, typer.Option(metavar="FORMAT", help="An export format.")] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A key, for the same surrogates each time.")
    ] = None,
    params: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Settings, as in params.yaml.")
    ] = None,
    system: System = "",
    ids: Ids = False,
    agent_first: AgentFirst = False,
    labels: Labels = False,
) -> None:
    """Run steps on one file, and print each kept dialogue as a line of JSON."""
    import sys

    from turnmill import api
    from turnmill.console import progress
    from turnmill.domains.pack import load_pack
    from turnmill.errors import TurnmillError, withholding
    from turnmill.key import read_key

    if (system or ids or agent_first or labels) and not to:
        raise TurnmillError("--system, --ids, --agent-first and --labels need `--to messages`.")
    secret = read_key(key) if key else None
    with withholding():
        dialogues = api.apply(
            steps, file, domain=domain, model=model, key=secret, params=params, workers=0
        )
        if to:
            from turnmill.formats.writers.export import ChatOptions, format_name, lines

            if format_name(to) == "xlsx" and sys.stdout.isatty():
                raise TurnmillError("A workbook is not text: add `> FILE.xlsx`.")
            own = model / "domain.yaml" if model else None
            pack = load_pack(domain or (own if own and own.exists() else "generic"))
            output = lines(dialogues, to, pack, ChatOptions(system, ids, agent_first, labels))
        else:
            from turnmill.formats.corpora.plain import to_line

            output = map(to_line, dialogues)
        line = b""
        with progress("dialogues", beside_output=True) as advance:
            for line in output:
                sys.stdout.buffer.write(line)
                advance(1)
        if not line:
            raise TurnmillError("Every dialogue was dropped.")
