"""Sends requests: a steady number in flight, retries, and a stop when the endpoint is at fault."""

import asyncio
import random
from collections.abc import Callable, Iterator
from http import HTTPStatus
from itertools import count
from time import monotonic

from turnmill.errors import PassingError, TurnmillError
from turnmill.llm.endpoint import Endpoint, Failure
from turnmill.llm.limits import Budget, Pace
from turnmill.llm.records import FREE, Prompt, Reply, Request
from turnmill.llm.settings import LlmSettings
from turnmill.llm.store import Store

TRIES = 4
SHORTEST_DELAY, FIRST_DELAY, LONGEST_DELAY = 0.01, 0.5, 16
MOST_DOUBLINGS = 8
JITTER = 0.25
SUSPICIOUS_STREAK = 12
SCOUT_SECONDS = 1
# Content cannot be the reason why this one fails.
PROBE = Request(Prompt("", "Reply with the word ok."), len, expected_tokens=5)
ADVICE = {
    401: "Set the key in the environment variable {key_variable}.",
    402: "Add credit to the account.",
    404: "Check llm.model, and llm.base_url, which usually ends in /v1.",
    405: "Check llm.base_url, which usually ends in /v1.",
}
OVER_BUDGET = Reply(fault="over_budget", detail="llm.budget is spent")
RESUME = "Replies so far are saved, and the next build goes on from there."


def _backoff(attempt: int) -> float:
    delay = min(FIRST_DELAY * 2 ** min(attempt, MOST_DOUBLINGS), LONGEST_DELAY)
    return delay * random.uniform(1 - JITTER, 1)


class Session:
    def __init__(self, settings: LlmSettings, store: Store, budget: Budget) -> None:
        self._settings, self._store, self._budget = settings, store, budget
        self._endpoint = Endpoint(settings, store)
        self._pace = Pace(settings)
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._stop: TurnmillError | None = None
        self._failed = self._throttled = 0
        self._throttled_since = 0.0

    async def close(self) -> None:
        await self._endpoint.close()

    async def run(self, requests: dict[str, Request], land: Callable[[str, Reply], None]) -> None:
        """Send each request, and hand its key and reply to `land`."""

        async def work(waiting: Iterator[tuple[str, Request]]) -> None:
            for key, request in waiting:
                if self._stop:
                    return
                land(key, await self._fetch(key, request))
                if self._failed >= SUSPICIOUS_STREAK:
                    await self._probe(request)

        items = list(requests.items())
        workers, first = [], items[0][1]
        if first.schema and not self._endpoint.is_known(first):
            # A refusal comes quickly, so one request finds out what this server takes.
            workers.append(asyncio.create_task(work(iter([items.pop(0)]))))
            await asyncio.wait(workers, timeout=SCOUT_SECONDS)
        # A worker that waits to retry gives up its slot, and a spare worker takes it.
        waiting = iter(items)
        workers += [
            asyncio.create_task(work(waiting)) for _ in range(2 * self._settings.concurrency)
        ]
        await asyncio.gather(*workers)
        if self._failed and not self._stop:
            await self._probe(first)
        if self._stop:
            raise self._stop

    async def _probe(self, like: Request) -> None:
        """Tell records that the endpoint refuses from an endpoint that refuses everything."""
        self._failed = 0
        probe = Request(PROBE.prompt, PROBE.read, None, PROBE.expected_tokens, like.model)
        reply = await self._fetch(None, probe, tries=2)
        if reply.fault == "endpoint_error":
            self._halt(PassingError, f"fails every request: {reply.detail.rstrip('.')}. {RESUME}")
        elif reply.fault in ("refused", "empty_reply"):
            self._halt(TurnmillError, f"fails every request: {reply.detail.rstrip('.')}.")

    def _halt(self, error: type[TurnmillError], message: str) -> None:
        """Start nothing more. Requests in flight are paid for, so they finish and are stored."""
        self._stop = self._stop or error(f"The endpoint {self._settings.base_url} {message}")

    async def _fetch(self, key: str | None, request: Request, tries: int = TRIES) -> Reply:
        for attempt in count():
            try:
                reply = await self._send(key, request)
                break
            except Failure as failure:
                delay = max(failure.retry_after or _backoff(attempt), SHORTEST_DELAY)
                transient = failure.is_transient
                if failure.status == HTTPStatus.TOO_MANY_REQUESTS or (
                    transient and failure.retry_after
                ):
                    self._throttle(failure, delay)
                elif failure.status in ADVICE:
                    advice = ADVICE[failure.status].format(key_variable=self._settings.key_variable)
                    self._halt(TurnmillError, f"answered {str(failure).rstrip('.')}. {advice}")
                else:
                    tries = tries - 1 if transient else 0
                if self._stop or not tries:
                    reply = Reply(None, "endpoint_error" if transient else "refused", str(failure))
                    break
            await asyncio.sleep(delay)
        failed = reply.fault in ("endpoint_error", "refused", "empty_reply")
        self._failed = self._failed + 1 if failed else 0
        return reply

    def _throttle(self, failure: Failure, delay: float) -> None:
        """Only time tells a spent quota from a minute's limit: the same code stands for both."""
        if not self._throttled:
            self._throttled_since = monotonic()
        self._throttled += 1
        patience = self._settings.patience
        if monotonic() - self._throttled_since >= patience or delay > max(patience, LONGEST_DELAY):
            self._halt(PassingError, f"keeps answering {str(failure).rstrip('.')}. {RESUME}")
        elif 2 * self._throttled >= self._settings.concurrency:
            self._pace.pause(delay)

    async def _send(self, key: str | None, request: Request) -> Reply:
        estimate = request.estimate()
        async with self._slots:
            grant = await self._budget.reserve(estimate)
            if grant is None:
                return OVER_BUDGET
            held, max_tokens = grant
            usage = FREE
            try:
                if not self._stop:
                    await self._pace.wait(estimate.tokens)
                if self._stop:
                    raise Failure(0, "stopped")
                reply = await self._endpoint.send(request, max_tokens)
                usage = reply.usage
            finally:
                self._budget.settle(held, usage)
            self._throttled = 0
            self._pace.correct(usage.tokens - estimate.tokens)
            # An empty reply is the server's slip, and is worth asking for again in a later run.
            key = None if reply.fault == "empty_reply" else key
            self._store.put(key, reply, usage.cost(self._settings), max_tokens)
            return reply
