"""One connection pool to an endpoint, and the parts of a request that it is known to refuse."""

import os
import re
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2
import msgspec
import openai

from turnmill.errors import TurnmillError
from turnmill.llm import wire
from turnmill.llm.limits import Watchdog
from turnmill.llm.records import Reply, Request
from turnmill.llm.settings import LlmSettings
from turnmill.llm.store import Store

CONNECT_SECONDS = 10
LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
TRANSIENT = (0, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
OBJECTIONS = (400, 422, 500, 501)
"""The statuses with which servers refuse a part of a request."""


@dataclass
class Failure(Exception):
    """No reply came. The status is 0 where there was no answer at all."""

    status: int
    message: str
    retry_after: float | None = None

    @property
    def is_server_error(self) -> bool:
        """Whether the server takes the blame."""
        return self.status >= HTTPStatus.INTERNAL_SERVER_ERROR

    @property
    def is_transient(self) -> bool:
        return self.status in TRANSIENT or self.is_server_error

    def __str__(self) -> str:
        return f"HTTP {self.status}: {self.message}" if self.status else self.message


def _proxy(url: str) -> str | None:
    """The environment's proxy, unless the endpoint is on this machine or `no_proxy` names it."""
    address = urlsplit(url)
    if address.hostname in LOCAL_HOSTS or proxy_bypass(address.hostname or ""):
        return None
    proxy = getproxies().get(address.scheme)
    if proxy and "://" not in proxy:
        return f"http://{proxy}"
    if proxy and not proxy.lower().startswith(("http://", "https://")):
        raise TurnmillError(f"{address.scheme}_proxy must name an HTTP proxy.")
    return proxy


def _http_client(settings: LlmSettings) -> httpx2.AsyncClient:
    return openai.DefaultAioHttpClient(
        # A redirect would send dialogues to a host that `params.yaml` does not name.
        follow_redirects=False,
        # Of the environment, only the certificates and the proxy as chosen here count.
        trust_env=False,
        verify=httpx2.create_ssl_context(),
        proxy=_proxy(settings.base_url),
        limits=httpx2.Limits(max_connections=settings.concurrency),
    )


class Endpoint:
    def __init__(self, settings: LlmSettings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._secret = os.environ.get(settings.key_variable, "").strip()
        if not re.fullmatch(r"[!-~]*", self._secret):
            raise TurnmillError(f"{settings.key_variable} holds characters that no key has.")
        self._refused: dict[str, frozenset[str]] = {}
        self._proven: dict[str, frozenset[str]] = {}
        self._url = f"{settings.base_url}/chat/completions"
        self._openai = openai.AsyncOpenAI(
            base_url=settings.base_url,
            api_key=self._secret or "none",
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            http_client=_http_client(settings),
        )
        self._watchdog = Watchdog(settings.timeout)
        self._options: openai.RequestOptions = {
            "security": {"bearer_auth": True},
            # These describe this machine.
            "headers": dict.fromkeys(self._openai.platform_headers(), openai.omit),
        }

    async def close(self) -> None:
        await self._openai.close()

    def is_known(self, request: Request) -> bool:
        return self._store.dialect(self._name(request)) is not None

    async def send(self, request: Request, max_tokens: int) -> Reply:
        """Send a request, and again without any optional part that the server objects to."""
        name = self._name(request)
        if name not in self._refused:
            self._refused[name] = self._store.dialect(name) or frozenset()
        refused = self._refused[name]
        while True:
            body = wire.body(request, self._settings, refused, max_tokens)
            try:
                completion = await self._post(body)
                break
            except Failure as failure:
                if failure.status not in OBJECTIONS:
                    raise
                if part := wire.blamed(failure.message, body, refused):
                    self._refused[name] |= {part}
                elif self._may_be_schema(name, failure) and "response_format" in {*body} - refused:
                    part = "response_format"
                else:
                    raise
                refused |= {part}
        if request.schema and self._proven.get(name) != refused:
            self._refused[name] = self._proven[name] = refused
            self._store.remember(name, refused)
        return wire.to_reply(completion, request, self._secret)

    def _name(self, request: Request) -> str:
        return f"{self._settings.base_url} {request.model or self._settings.model}"

    def _may_be_schema(self, name: str, failure: Failure) -> bool:
        """Some servers refuse a schema without saying so."""
        unexplained = not failure.is_server_error and not wire.ABOUT_CONTENT.search(failure.message)
        return unexplained and name not in self._proven

    async def _post(self, body: dict[str, object]) -> wire.Completion:
        # The typed method would spend more time on its models than everything else here takes.
        try:
            async with self._watchdog.watching():
                response = await self._openai.post(
                    self._url,
                    cast_to=httpx2.Response,
                    content=msgspec.json.encode(body),
                    options=self._options,
                )
        except openai.APIStatusError as error:
            message = wire.error_message(error.response.content, self._secret)
            wait = wire.retry_after(error.response.headers)
            raise Failure(error.status_code, message, wait) from None
        except (aiohttp.ClientError, openai.APIConnectionError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
            raise Failure(0, wire.hide(str(cause), self._secret)) from None
        except TimeoutError:
            raise Failure(0, "no reply within llm.timeout") from None
        try:
            return wire.decode_completion(response.content)
        except (msgspec.DecodeError, UnicodeDecodeError):
            # Gateways report errors with status 200. Any other body may be a model's text.
            is_error = re.match(rb'\s*\{\s*"error"', response.content)
            message = wire.error_message(response.content, self._secret) if is_error else ""
            raise Failure(0, message or "the answer is not a chat completion") from None
