"""`turnmill domain`: the workspace's pack."""

from collections import Counter

import typer

app = typer.Typer(help="Work on the workspace's domain pack.", no_args_is_help=True)


@app.command()
def draft() -> None:
    """Write domain.yaml from the workspace's dialogues: intents, acts and slots, with examples."""
    from turnmill.console import say
    from turnmill.drafting.draft import draft_pack, store_draft
    from turnmill.flows.prepare import building
    from turnmill.flows.versions import reproduce
    from turnmill.tasks.table import CHECK_SOURCES, stages_until
    from turnmill.workspace import Workspace

    workspace = Workspace.find()
    # Later stages can ask the endpoint about a pack that is about to go. But what people and the
    # user's own steps have rejected or hidden must be no example.
    is_curated = workspace.params.steps or any(workspace.root.glob("reviews/*.json"))
    stages = stages_until("screen" if is_curated else "prune")
    with building(workspace):
        reproduce(workspace.root, CHECK_SOURCES, force=True)
        for number, stage in enumerate(stages, 1):
            say(f"[{number}/{len(stages) + 1}] {stage.name}: {stage.summary.lower()}")
            reproduce(workspace.root, stage.name)
        say(f"[{len(stages) + 1}/{len(stages) + 1}] draft: find topics, moves and values")
        drafted = draft_pack(workspace, workspace.shards(stages[-1].name))
        kept = store_draft(workspace, drafted)
    counts = Counter(each.kind for each in drafted.entries)
    print(
        f"Drafted domain.yaml from {drafted.dialogues:,} dialogues: "
        f"{counts['topic'] + counts['intent']} intents ({counts['topic']} of them topics), "
        f"{counts['act']} acts and {counts['slot']} slot{'s' * (counts['slot'] != 1)}."
    )
    if kept:
        print(f"The earlier pack is now {kept.name}.")
    print("Next: read and edit domain.yaml, then run turnmill build")
