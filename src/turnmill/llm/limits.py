"""When a request may start and when it must end: rate limits and the timeout."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from turnmill.llm.settings import LlmSettings


class Pace:
    """Spaces requests evenly, since providers enforce a minute's limit over shorter windows."""

    def __init__(self, settings: LlmSettings) -> None:
        self._request_seconds = settings.requests_per_minute and 60 / settings.requests_per_minute
        self._token_seconds = settings.tokens_per_minute and 60 / settings.tokens_per_minute
        self._requests_free = self._tokens_free = 0.0
        self._queue = asyncio.Lock()

    async def wait(self, tokens: int) -> None:
        async with self._queue:
            while (delay := max(self._requests_free, self._tokens_free) - monotonic()) > 0:
                await asyncio.sleep(min(delay, 1))
            self._requests_free = monotonic() + self._request_seconds
            self._tokens_free = monotonic() + self._token_seconds * tokens

    def correct(self, tokens: int) -> None:
        """Account for the difference between a request's estimate and what it used."""
        self._tokens_free += self._token_seconds * tokens

    def pause(self, seconds: float) -> None:
        self._requests_free = max(self._requests_free, monotonic() + seconds)


class Watchdog:
    """Times requests out only after a silence of the whole endpoint.

    A local server works through its queue one request at a time. To give up on those at the back
    would have it write each of their replies twice.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._waiting: set[asyncio.Timeout] = set()
        self._alarm: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        async with asyncio.timeout(None) as timeout:
            self._waiting.add(timeout)
            self._wind()
            try:
                yield
            finally:
                self._waiting.discard(timeout)
                self._wind()

    def _wind(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = asyncio.get_running_loop().call_later(self._seconds, self._ring)

    def _ring(self) -> None:
        while self._waiting:
            self._waiting.pop().reschedule(0)
