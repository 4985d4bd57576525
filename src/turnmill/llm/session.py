"""Sends requests: a steady number in flight, retries, and a stop when the endpoint is at fault."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from http import HTTPStatus
from itertools import count
from time import monotonic

from msgspec.structs import replace

from turnmill.errors import PassingError, TurnmillError
from turnmill.llm import wire
from turnmill.llm.access import key_advice
from turnmill.llm.budget import Budget, Reserve
from turnmill.llm.endpoint import OBJECTIONS, Endpoint, Failure
from turnmill.llm.limits import Pace
from turnmill.llm.records import FREE, Prompt, Reply, Request, Usage
from turnmill.llm.settings import LlmSettings
from turnmill.llm.store import Store
from turnmill.llm.window import Window, refusal

TRIES = 4
SHORTEST_DELAY, FIRST_DELAY, LONGEST_DELAY = 0.01, 0.5, 16
MOST_DOUBLINGS = 8
JITTER = 0.25
SUSPICIOUS_STREAK = 12
SCOUT_SECONDS = 1
# Content cannot be the reason why this one fails.
PROBE = Request(Prompt("", "Reply with the word ok."), len, expected_tokens=5)
ADVICE = {
    401: "{key}",
    402: "Add credit to the account.",
    404: "Check llm.model, and llm.base_url, which usually ends in /v1.",
    405: "Check llm.base_url, which usually ends in /v1.",
}
FAILED = ("endpoint_error", "refused", "empty_reply")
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
        self._windows: defaultdict[str, Window] = defaultdict(Window)
        self._failed = self._throttled = 0
        self._has_answered, self._last_failure = False, ""
        self._throttled_since = 0.0

    async def close(self) -> None:
        await self._endpoint.close()

    def stop(self, error: TurnmillError) -> None:
        """Start nothing more. Requests in flight are paid for, so they finish and are stored."""
        self._stop = self._stop or error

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
        if reply.fault == "over_budget" and self._last_failure and not self._has_answered:
            self._halt(
                TurnmillError,
                f"gave no reply: {self._last_failure.rstrip('.')}. It may have billed those "
                "requests, so llm.budget counts them and is spent.",
            )
        elif reply.fault == "endpoint_error":
            self._halt(PassingError, f"fails every request: {reply.detail.rstrip('.')}. {RESUME}")
        elif reply.fault in ("refused", "empty_reply"):
            self._halt(TurnmillError, f"fails every request: {reply.detail.rstrip('.')}.")

    def _halt(self, error: type[TurnmillError], message: str) -> None:
        self.stop(error(f"The endpoint {self._settings.base_url} {message}"))

    async def _fetch(self, key: str | None, request: Request, tries: int = TRIES) -> Reply:
        dialect = None
        for attempt in count():
            try:
                async with self._slots:
                    # Only now, since the requests ahead of this one may have learnt more of it.
                    used = dialect or self._endpoint.dialect(request)
                    reply = await self._send(key, request, used)
                break
            except Failure as failure:
                self._last_failure = str(failure)
                if failure.status in OBJECTIONS and (
                    unfit := refusal(failure.message, self._settings.longest_reply)
                ):
                    return unfit
                if lower := self._endpoint.step_down(request, used, failure):
                    dialect = lower
                    continue
                delay = max(failure.retry_after or _backoff(attempt), SHORTEST_DELAY)
                tries -= self._weigh(failure, delay, tries)
                if self._stop or not tries:
                    fault = "endpoint_error" if failure.is_transient else "refused"
                    reply = Reply(None, fault, str(failure))
                    break
            await asyncio.sleep(delay)
        if reply.fault in FAILED or (reply.fault == "over_budget" and attempt):
            self._failed += 1
        elif reply.fault != "over_budget":
            self._failed, self._has_answered = 0, True
        return reply

    def _weigh(self, failure: Failure, delay: float, tries: int) -> int:
        """How many of a request's tries a failure uses up."""
        if failure.status == HTTPStatus.TOO_MANY_REQUESTS or (
            failure.is_transient and failure.retry_after
        ):
            self._throttle(failure, delay)
            return 0
        if failure.status in ADVICE:
            advice = ADVICE[failure.status].format(key=key_advice(self._settings))
            self._halt(TurnmillError, f"answered {str(failure).rstrip('.')}. {advice}")
        return 1 if failure.is_transient else tries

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

    async def _send(self, key: str | None, request: Request, dialect: wire.Dialect) -> Reply:
        estimate, budget = request.estimate(), self._budget
        if budget.is_gone(estimate):
            return OVER_BUDGET
        if not self._stop:
            await self._pace.wait(estimate.tokens)
        if self._stop:
            raise Failure(0, "stopped")
        if not (reserve := await budget.reserve(request)):
            return OVER_BUDGET
        is_answered, proof = False, None
        try:
            if self._stop:
                raise Failure(0, "stopped", was_sent=False)
            completion = await self._endpoint.send(request, dialect, reserve.max_tokens)
            is_answered, proof = True, wire.proven_usage(completion)
            reply = self._receive(key, request, completion, proof[0] if proof else None, reserve)
        except Failure as failure:
            proof = (FREE, 0) if failure.is_free else None
            raise
        finally:
            if proof:
                budget.settle(reserve, *proof)
            else:
                budget.keep(is_answered)
        self._throttled = 0
        self._pace.correct(reply.usage.tokens - estimate.tokens)
        if reply.fault == "endpoint_error":
            raise Failure(0, reply.detail)
        return reply

    def _receive(
        self,
        key: str | None,
        request: Request,
        completion: wire.Completion,
        usage: Usage | None,
        reserve: Reserve,
    ) -> Reply:
        window = self._windows[request.model]
        if usage and (cut := window.check(request.size(), usage.prompt_tokens)):
            return replace(cut, usage=usage)
        reply = wire.to_reply(completion, request, self._endpoint.secret, usage)
        if reply.fault == "truncated_reply" and reserve.max_tokens < self._settings.longest_reply:
            return replace(OVER_BUDGET, usage=reply.usage)
        if key and not (usage and window.may_have_cut(usage.prompt_tokens)):
            self._store.put(key, reply, reserve.max_tokens, request.about)
        return reply
