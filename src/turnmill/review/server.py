"""The review page's server. It listens on loopback, and answers only its own page."""

import os
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec

from turnmill.errors import TurnmillError
from turnmill.review.session import ReviewSession, Submission

PAGE = Path(__file__).parent / "page"
FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
LARGEST_REQUEST = 8_000_000


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, session: ReviewSession, port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.session, self.one_at_a_time = session, threading.Lock()


class Handler(BaseHTTPRequestHandler):
    server: ReviewServer

    def do_GET(self) -> None:
        # Only a loopback name passes, against DNS rebinding. An SSH tunnel may change the port.
        host = self.headers.get("Host", "")
        origin = self.headers.get("Origin", f"http://{host}")
        if host.partition(":")[0] not in ("127.0.0.1", "localhost") or origin != f"http://{host}":
            return self._send(HTTPStatus.FORBIDDEN, {"error": "Other origins are refused."})
        if self.command == "GET" and self.path in FILES:
            name, kind = FILES[self.path]
            return self._send(HTTPStatus.OK, (PAGE / name).read_bytes(), kind)
        try:
            with self.server.one_at_a_time:
                answer = self._answer()
        except KeyError:
            return self._send(HTTPStatus.NOT_FOUND, {"error": "No such dialogue or page."})
        except (TurnmillError, msgspec.DecodeError) as error:
            return self._send(HTTPStatus.BAD_REQUEST, {"error": str(error)})
        except OSError as error:
            return self._send(HTTPStatus.INSUFFICIENT_STORAGE, {"error": f"{error.strerror}."})
        return self._send(HTTPStatus.OK, answer)

    do_PUT = do_DELETE = do_GET

    def _answer(self) -> Any:
        session = self.server.session
        match self.command, *map(unquote, self.path.split("/")[1:]):
            case "GET", "queue":
                return session.overview()
            case "GET", "dialogues", id:
                return session.show(id)
            case "PUT", "decisions":
                length = self.headers.get("Content-Length", "")
                if not length.isdecimal() or int(length) > LARGEST_REQUEST:
                    raise TurnmillError("The request is too large.")
                session.decide(msgspec.json.decode(self.rfile.read(int(length)), type=Submission))
            case "DELETE", "decisions", id:
                session.undo(id)
            case _:
                raise KeyError(self.path)
        return {}

    def _send(self, status: HTTPStatus, content: Any, kind: str = "application/json") -> None:
        body = content if isinstance(content, bytes) else msgspec.json.encode(content)
        self.send_response(status)
        for name, value in (HEADERS | {"Content-Type": f"{kind}; charset=utf-8"}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def listen(session: ReviewSession, port: int) -> ReviewServer:
    try:
        return ReviewServer(session, port)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise TurnmillError(f"Cannot listen on port {port}: {cause}. Try --port 0.") from None
