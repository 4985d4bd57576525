"""A Prefect server on loopback, for users who run none of their own.

Prefect reads its settings on import, so `prefect_api` must be entered before that.
"""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from turnmill.errors import PassingError, TurnmillError
from turnmill.flows.own_site import own_site_only
from turnmill.flows.proxies import bypass_proxies
from turnmill.runner.orphans import exit_with
from turnmill.workspace import Workspace

STOP_SECONDS = 10
QUIET = {
    "PREFECT_LOGGING_LEVEL": "INFO",
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    # No flow here uses a block.
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    # The first request waits while the server makes its database.
    "PREFECT_API_REQUEST_TIMEOUT": "300",
}


@contextmanager
def prefect_api(workspace: Workspace, port: int | None = None) -> Iterator[str]:
    """Yield the URL of the server that `PREFECT_API_URL` names, or of one started for the purpose.

    With a port, that one is a full server, with the scheduler and the UI.
    """
    os.environ.setdefault("PREFECT_HOME", str(workspace.private / "prefect"))
    for name, value in QUIET.items():
        os.environ.setdefault(name, value)
    if url := os.environ.get("PREFECT_API_URL"):
        _settle_proxies(url)
        with _explaining(f"The Prefect server at {url} does not answer properly."):
            yield url
        return

    # The socket listens from the start, so requests queue until the server is ready.
    try:
        listener = socket.create_server(("127.0.0.1", port or 0))
    except OSError as error:
        raise TurnmillError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}."
        ) from None
    url = os.environ["PREFECT_API_URL"] = f"http://127.0.0.1:{listener.getsockname()[1]}/api"
    bypass_proxies()
    arguments = [str(listener.fileno()), str(os.getpid()), "brief" if port is None else "full"]
    with listener, (workspace.private / "prefect.log").open("wb") as log:
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *arguments],
            pass_fds=[listener.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        with _explaining("Prefect's server failed. Is the disk full? See .turnmill/prefect.log."):
            yield url
    finally:
        _stop(server)


def _settle_proxies(url: str) -> None:
    if urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1"):
        bypass_proxies()
        return
    import httpx

    try:
        httpx.Client().close()
    except (ImportError, ValueError, httpx.InvalidURL):
        raise TurnmillError(
            "Prefect cannot use the proxy settings of the environment to reach PREFECT_API_URL. "
            "Name an http:// proxy, or unset all_proxy."
        ) from None


@contextmanager
def _explaining(message: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        from httpx import HTTPError

        if isinstance(error, HTTPError) or isinstance(error.__cause__, HTTPError):
            raise PassingError(message) from None
        raise


def _stop(server: subprocess.Popen[bytes]) -> None:
    """Send what is still queued, and let the server store it."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for worker in (APILogWorker, EventsWorker):
        worker.drain_all(STOP_SECONDS)
    server.terminate()
    try:
        server.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        server.kill()


def _begin_database(home: Path) -> Path:
    """Mark a new database as unfinished, and drop one that a kill left so. Return the mark."""
    mark = home / "unfinished"
    if mark.exists():
        for file in home.glob("prefect.db*"):
            file.unlink()
    elif not (home / "prefect.db").exists():
        home.mkdir(parents=True, exist_ok=True)
        mark.touch()
    return mark


def _serve(descriptor: str, parent: str, mode: str) -> None:
    exit_with(int(parent))
    mark = _begin_database(Path(os.environ["PREFECT_HOME"]))
    # Whichever name the UI was opened by, it asks that one.
    os.environ["PREFECT_SERVER_UI_API_URL"] = "/api"
    import uvicorn
    from prefect.server.api.server import create_app

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                mark.unlink(missing_ok=True)

    app = own_site_only(create_app(ephemeral=mode == "brief"))
    Server(uvicorn.Config(app, log_level="error")).run([socket.socket(fileno=int(descriptor))])


if __name__ == "__main__":
    _serve(*sys.argv[1:])
