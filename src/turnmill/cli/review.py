"""`turnmill review`."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from aiohttp.web import Application

    from turnmill.review.session import ReviewSession


def workbench(session: "ReviewSession") -> "Application":
    """The page, with `turnmill trace` behind its Lineage button."""
    from msgspec.structs import replace

    from turnmill.lineage.terminal import story_lines
    from turnmill.lineage.trace import find, story
    from turnmill.review.server import application

    def lineage(id: str) -> str:
        places, _ = find(session.workspace, session.stages, id)
        if not places:
            return "The first stages of the last build have no record of this dialogue."
        found = story(session.workspace, session.stages, places[0])
        return "\n".join(map(str, story_lines(replace(found, dialogue=None), labels=False)))

    return application(session, lineage)


def review(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On loopback. 0 picks one.")] = 8765,
    reviewer: Annotated[str, typer.Option(help="A handle to store with your decisions.")] = "",
    browser: Annotated[bool, typer.Option(help="Open the page, when run in a terminal.")] = True,
) -> None:
    """Browse the corpus, and correct dialogues and labels, on a local web page."""
    import sys
    import webbrowser

    from turnmill.review.server import listen, serve
    from turnmill.review.session import ReviewSession
    from turnmill.tasks.table import STAGES
    from turnmill.workspace import Workspace

    workspace = Workspace.find()
    with listen(port) as listener:
        print("Reading the corpus…", file=sys.stderr)
        session = ReviewSession(workspace, STAGES, reviewer)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(f"{len(session.queue):,} dialogues to review at {url}")
        print(
            "Decisions go to reviews/ at once, and the next build applies them. Ctrl-C stops.",
            flush=True,
        )
        if browser and sys.stdout.isatty():
            webbrowser.open(url)
        serve(workbench(session), listener)
