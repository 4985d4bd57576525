"""`turnmill review`."""

from typing import Annotated

import typer


def review(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On loopback. 0 picks one.")] = 8765,
    reviewer: Annotated[str, typer.Option(help="A handle to store with your decisions.")] = "",
    browser: Annotated[bool, typer.Option(help="Open the page, when run in a terminal.")] = True,
) -> None:
    """Review doubtful dialogues and labels on a local web page."""
    import sys
    import webbrowser

    from turnmill.review.server import listen
    from turnmill.review.session import ReviewSession
    from turnmill.workspace import Workspace

    session = ReviewSession(Workspace.find(), reviewer)
    with listen(session, port) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        print(f"{len(session.items):,} dialogues to review at {url}", flush=True)
        print("Decisions go to reviews/ at once, and the next build applies them. Ctrl-C stops.")
        if browser and sys.stdout.isatty():
            webbrowser.open(url)
        server.serve_forever()
