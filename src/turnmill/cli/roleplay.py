"""`turnmill roleplay`."""

from pathlib import Path
from typing import Annotated

import typer


def roleplay(
    out: Annotated[Path, typer.Option(help="The folder to write.")] = Path("roleplay"),
    domain: Annotated[
        str | None, typer.Option(help="A pack's name or file, instead of the workspace's.")
    ] = None,
    cards: Annotated[int, typer.Option(min=1, max=100_000, help="How many goal cards.")] = 20,
    seed: Annotated[int, typer.Option(help="Another seed gives other cards.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
) -> None:
    """Write protocols and goal cards for collecting dialogues from people."""
    from turnmill.console import say
    from turnmill.domains.pack import load_pack
    from turnmill.errors import TurnmillError
    from turnmill.llm.templates import Templates
    from turnmill.synthesis.generate.plans import SAMPLE
    from turnmill.synthesis.generate.roleplay import material
    from turnmill.synthesis.sample import train_sample
    from turnmill.workspace import Workspace

    if domain:
        templates, shards = Templates(load_pack(domain)), []
    else:
        workspace = Workspace.find()
        templates = Templates(workspace.pack, workspace.root / "prompts")
        shards = workspace.shards("prune") if workspace.is_built("prune") else []
    files = material(templates, train_sample(shards, SAMPLE), cards, seed)
    for name, text in files.items():
        if not force and (out / name).exists() and (out / name).read_bytes() != text.encode():
            raise TurnmillError(f"{out / name} exists: give --force, or another --out.")
    out.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (out / name).write_bytes(text.encode())
    say(f"Wrote {', '.join(str(out / name) for name in files)}.")
