"""Keeps other sites, open in the user's browser, away from the Prefect server on loopback."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

App = Callable[[Any, Any, Any], Awaitable[None]]
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


def is_from_own_site(headers: Mapping[str, str]) -> bool:
    host = headers.get("host", "")
    # A site can make its own name stand for 127.0.0.1. The port may be a tunnel's.
    if host not in LOOPBACK and host.rpartition(":")[0] not in LOOPBACK:
        return False
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return False
    # Another site may link to the UI, but not show it in a frame.
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return not foreign or headers.get("sec-fetch-dest") == "document"


def own_site_only(app: App) -> App:
    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        headers = {k.decode("latin-1"): v.decode("latin-1") for k, v in scope.get("headers", ())}
        if scope["type"] == "lifespan" or is_from_own_site(headers):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403})
            await send({"type": "http.response.body", "body": b"Open this server at 127.0.0.1.\n"})

    return guarded
