"""One connection pool to an endpoint, and the parts of a request that it is known to refuse."""

import re
from dataclasses import dataclass
from http import HTTPStatus

import aiohttp
import httpx2
import msgspec

from turnmill import __version__
from turnmill.llm import wire
from turnmill.llm.access import credentials, key_of, proxy_for
from turnmill.llm.limits import Watchdog
from turnmill.llm.records import Request
from turnmill.llm.settings import LlmSettings
from turnmill.llm.store import Store

CONNECT_SECONDS = 10
# Servers close an idle connection after five seconds, and a request lost that way stays reserved.
IDLE_SECONDS = 4
TRANSIENT = (0, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
OBJECTIONS = (400, 422, 500, 501)
"""The statuses with which servers refuse a part of a request."""
GAVE_UP = (HTTPStatus.REQUEST_TIMEOUT, 424, 499)
"""Statuses below 500 that a gateway gives when the model may already have been at work."""
BUSY = (HTTPStatus.SERVICE_UNAVAILABLE, 529)
UNCONNECTED = (
    aiohttp.ClientConnectorError,
    aiohttp.ConnectionTimeoutError,
    aiohttp.ClientHttpProxyError,
)


@dataclass
class Failure(Exception):
    """No reply came. The status is 0 where there was no answer at all."""

    status: int
    message: str
    retry_after: float | None = None
    was_sent: bool = True

    @property
    def is_server_error(self) -> bool:
        """Whether the server takes the blame."""
        return self.status >= HTTPStatus.INTERNAL_SERVER_ERROR

    @property
    def is_transient(self) -> bool:
        return self.status in TRANSIENT or self.is_server_error

    @property
    def is_free(self) -> bool:
        """Whether the request surely was not served: it never left, or it was turned away."""
        if self.is_server_error:
            return self.status in BUSY and self.retry_after is not None
        return not self.was_sent or self.status not in (0, *GAVE_UP)

    def __str__(self) -> str:
        return f"HTTP {self.status}: {self.message}" if self.status else self.message


class Endpoint:
    def __init__(self, settings: LlmSettings, store: Store) -> None:
        self._settings, self._store = settings, store
        self.secret = key_of(settings)
        self._dialects: dict[str, wire.Dialect] = {}
        self._proven: dict[str, frozenset[str]] = {}
        self._url = httpx2.URL(f"{settings.base_url}/chat/completions")
        self._proxy = proxy_for(settings.base_url)
        self._headers = {
            "accept": "application/json",
            "content-type": "application/json",
            "user-agent": f"turnmill/{__version__}",
            **credentials(settings),
        }
        self._http: httpx2.AsyncClient | None = None
        self._watchdog = Watchdog(settings.timeout)

    async def close(self) -> None:
        if self._http:
            await self._http.aclose()

    def is_known(self, request: Request) -> bool:
        return self._store.dialect(self._name(request)) is not None

    def dialect(self, request: Request) -> wire.Dialect:
        name = self._name(request)
        if name not in self._dialects:
            self._dialects[name] = wire.Dialect(self._store.dialect(name) or frozenset())
        return self._dialects[name]

    def step_down(
        self, request: Request, dialect: wire.Dialect, failure: Failure
    ) -> wire.Dialect | None:
        """The dialect without what the server objects to, if it objects to an optional part."""
        if failure.status not in OBJECTIONS:
            return None
        name, known = self._name(request), self.dialect(request)
        sent = wire.body(request, self._settings, dialect, self._settings.longest_reply)
        if ceiling := wire.ceiling(failure.message, sent):
            self._dialects[name] = known._replace(ceiling=ceiling)
            return dialect._replace(ceiling=ceiling)
        if part := wire.blamed(failure.message, sent, dialect.refused):
            self._dialects[name] = known.without(part)
            return dialect.without(part)
        if self._may_be_schema(name, failure) and "response_format" in {*sent} - dialect.refused:
            return dialect.without("response_format")
        return None

    async def send(self, request: Request, dialect: wire.Dialect, limit: int) -> wire.Completion:
        """One request, sent once: each sending needs a reserve of its own."""
        completion = await self._post(wire.body(request, self._settings, dialect, limit))
        name = self._name(request)
        if request.schema and self._proven.get(name) != dialect.refused:
            self._dialects[name], self._proven[name] = dialect, dialect.refused
            self._store.remember(name, dialect.refused)
        return completion

    def _name(self, request: Request) -> str:
        return f"{self._settings.base_url} {request.model or self._settings.model}"

    def _may_be_schema(self, name: str, failure: Failure) -> bool:
        """Some servers refuse a schema without saying so."""
        unexplained = not failure.is_server_error and not wire.EXPLAINED.search(failure.message)
        return unexplained and name not in self._proven

    def _connect(self) -> httpx2.AsyncClient:
        """Only the package's HTTP client: `AsyncOpenAI` would read credentials by itself."""
        from openai import DefaultAioHttpClient

        return DefaultAioHttpClient(
            headers=self._headers,
            proxy=self._proxy,
            # A redirect would send dialogues to a host that `params.yaml` does not name.
            follow_redirects=False,
            # Of the environment, only the certificates and the proxy as chosen here count.
            trust_env=False,
            verify=httpx2.create_ssl_context(),
            limits=httpx2.Limits(max_connections=0, keepalive_expiry=IDLE_SECONDS),
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        )

    async def _post(self, body: dict[str, object]) -> wire.Completion:
        self._http = self._http or self._connect()
        try:
            async with self._watchdog.watching():
                response = await self._http.post(self._url, content=msgspec.json.encode(body))
        except (httpx2.HTTPError, aiohttp.ClientError) as wrapped:
            # Only aiohttp's own error tells whether the request had left.
            error = wrapped.__cause__ if isinstance(wrapped, httpx2.HTTPError) else wrapped
            # The whole of a response error has the proxy's address, with its password.
            cause = error.message if isinstance(error, aiohttp.ClientResponseError) else str(error)
            was_sent = not isinstance(error, UNCONNECTED)
            raise Failure(0, wire.hide(cause, self.secret), was_sent=was_sent) from None
        except TimeoutError:
            raise Failure(0, "no reply within llm.timeout") from None
        content = response.content
        if response.status_code >= HTTPStatus.MULTIPLE_CHOICES:
            message = wire.error_message(content, self.secret)
            raise Failure(response.status_code, message, wire.retry_after(response.headers))
        try:
            return wire.decode_completion(content)
        except (msgspec.DecodeError, UnicodeDecodeError):
            # Gateways report errors with status 200. Any other body may be a model's text.
            is_error = re.match(rb'\s*\{\s*"error"', content)
            message = wire.error_message(content, self.secret) if is_error else ""
            raise Failure(0, message or "the answer is not a chat completion") from None
