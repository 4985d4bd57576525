"""The review page's server. It listens on loopback, and answers only its own page.

No handler waits for anything once it has its request, so they run one at a time.
"""

import os
import socket
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web

from turnmill.errors import TurnmillError
from turnmill.review.lists import Query
from turnmill.review.privacy import Marking, Reading
from turnmill.review.refusals import Stale, Unknown
from turnmill.review.session import ReviewSession, Submission, Undo
from turnmill.review.topics import TopicRequest

PAGE = Path(__file__).parent / "page"
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
LARGEST_REQUEST = 8_000_000
STATUSES = {Stale: HTTPStatus.CONFLICT, Unknown: HTTPStatus.NOT_FOUND}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def _json(content: object, status: HTTPStatus = HTTPStatus.OK) -> web.Response:
    body = msgspec.json.encode(content)
    return web.Response(body=body, status=status, content_type="application/json", headers=HEADERS)


@web.middleware
async def _own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    # Only a loopback name passes, against DNS rebinding. An SSH tunnel may change the port.
    host = request.headers.get("Host", "")
    origin = request.headers.get("Origin", f"http://{host}")
    if host.partition(":")[0] not in ("127.0.0.1", "localhost") or origin != f"http://{host}":
        return _json({"error": "Other origins are refused."}, HTTPStatus.FORBIDDEN)
    return await handler(request)


def _file(path: Path) -> Handler:
    async def send(_: web.Request) -> web.Response:
        return web.Response(
            text=path.read_text("utf-8"), content_type=TYPES[path.suffix], headers=HEADERS
        )

    return send


def _call(session: ReviewSession, function: Callable[[Any], object], argument: Any) -> Handler:
    async def answer(request: web.Request) -> web.Response:
        body = await request.read()
        try:
            session.refresh()
            return _json(function(msgspec.json.decode(body, type=argument)))
        except (TurnmillError, msgspec.DecodeError) as error:
            statuses = (status for kind, status in STATUSES.items() if isinstance(error, kind))
            return _json({"error": str(error)}, next(statuses, HTTPStatus.BAD_REQUEST))
        except FileNotFoundError:
            message = "A build is replacing the files. Try again when it has finished."
            return _json({"error": message}, HTTPStatus.SERVICE_UNAVAILABLE)
        except OSError as error:
            return _json({"error": f"{error.strerror}."}, HTTPStatus.INSUFFICIENT_STORAGE)

    return answer


def application(session: ReviewSession, lineage: Callable[[str], str]) -> web.Application:
    """Each call is a POST with one JSON argument, so that no URL holds a dialogue's words."""
    calls: dict[str, tuple[Callable[[Any], object], Any]] = {
        "overview": (lambda _: session.overview(), None),
        "search": (session.search, Query),
        "values": (lambda facet: session.lists.facet_values(facet), str),
        "show": (session.show, str),
        "lineage": (lineage, str),
        "decide": (session.decide, Submission),
        "undo": (session.undo, Undo),
        "mark": (session.mark, Marking),
        "privacy/show": (session.show_for_privacy, str),
        "privacy/record": (lambda reading: session.privacy.record(reading), Reading),
        "privacy/bound": (lambda _: session.privacy.bound(), None),
        "topics": (lambda _: session.topics.listed(), None),
        "topics/change": (lambda request: session.topics.change(request), TopicRequest),
    }
    app = web.Application(middlewares=[_own_page_only], client_max_size=LARGEST_REQUEST)
    app.add_routes(web.post(f"/api/{name}", _call(session, *call)) for name, call in calls.items())
    files = (path for path in PAGE.iterdir() if path.suffix in TYPES)
    app.add_routes(web.get(f"/{path.name}", _file(path)) for path in files)
    app.router.add_get("/", _file(PAGE / "index.html"))
    return app


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise TurnmillError(f"Cannot listen on port {port}: {cause}. Try --port 0.") from None


def serve(app: web.Application, listener: socket.socket) -> None:
    """Until Ctrl-C."""
    web.run_app(app, sock=listener, print=None, access_log=None, shutdown_timeout=1)
