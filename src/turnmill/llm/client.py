"""The one client for all model calls. No request is paid for twice."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec

from turnmill.console import progress, say
from turnmill.llm.limits import Budget
from turnmill.llm.records import FREE, Reply, Request, Usage
from turnmill.llm.settings import LlmSettings
from turnmill.llm.store import Store

if TYPE_CHECKING:
    from turnmill.llm.session import Session

NO_ENDPOINT = "no endpoint in llm.base_url"


class Client:
    """A context manager. It loads `openai` and connects only if a reply is not in the cache."""

    def __init__(self, settings: LlmSettings, folder: Path, title: str = "model") -> None:
        self.settings, self._title = settings, title
        self.usage = FREE
        """What the replies so far cost, whether in this run or when they were cached."""
        self._faults: Counter[str] = Counter()
        self._stack = ExitStack()
        self._store = Store(folder)
        self._stack.callback(self._store.close)
        self._loop = asyncio.Runner()
        self.budget = Budget(settings, self._store.spending())
        self._spent_before = self.budget.spent

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        total, before = self.budget.spent, self._spent_before
        if sent := total.usage.requests - before.usage.requests:
            run = self._describe(
                sent, total.usage.tokens - before.usage.tokens, total.cost - before.cost
            )
            ever = self._describe(total.usage.requests, total.usage.tokens, total.cost)
            say(f"{self._title}: paid for {run}. Over all runs: {ever}.")
        if self._faults:
            faults = ", ".join(f"{count:,} {fault}" for fault, count in self._faults.most_common())
            say(f"{self._title}: requests without a usable reply: {faults}.")

    def ask(self, requests: Sequence[Request]) -> list[Reply]:
        """One reply for each request, in order. Raises only if the endpoint itself is at fault."""
        keys = [self._key(each) for each in requests]
        replies, missing = self._look_up(dict(zip(keys, requests, strict=True)))
        if missing:
            with progress(self._title, len(missing)) as advance:

                def land(key: str, reply: Reply) -> None:
                    replies[key] = reply
                    advance(1)

                self._loop.run(self._session.run(missing, land))
        self.usage = sum((reply.usage for reply in replies.values()), self.usage)
        self._faults.update(reply.fault for reply in replies.values() if reply.fault)
        return [replies[key] for key in keys]

    def announce(self, requests: Sequence[Request], times: float = 1, then: Usage = FREE) -> None:
        """Say what the uncached requests will cost, `times` over, with `then` to follow each."""
        _, missing = self._look_up({self._key(each): each for each in requests})
        usage = sum((each.estimate() + then for each in missing.values()), FREE)
        if usage.requests:
            counts = round(usage.requests * times), round(usage.tokens * times)
            figures = self._describe(*counts, usage.cost(self.settings) * times)
            say(f"{self._title}: about to send an estimated {figures}.")

    def report(self, metrics: dict[str, Any]) -> None:
        """Add what the replies cost to a stage's metrics."""
        usage = self.usage + msgspec.convert(metrics.get("llm", {}), Usage)
        counts, cost = msgspec.structs.asdict(usage), round(usage.cost(self.settings), 6)
        metrics["llm"] = {"model": self.settings.model, **counts, "cost": cost}

    @cached_property
    def _session(self) -> "Session":
        from turnmill.llm.session import Session

        session = Session(self.settings, self._store, self.budget)
        self._stack.enter_context(self._loop)
        self._stack.callback(lambda: self._loop.run(session.close()))
        return session

    def _key(self, request: Request) -> str:
        """The address is left out, so that a server can move without losing its replies."""
        model = request.model or self.settings.model
        parts = model, request.prompt, request.temperature, self.settings.extra_body
        return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:32]

    def _look_up(self, requests: dict[str, Request]) -> tuple[dict[str, Reply], dict[str, Request]]:
        limit = self.settings.max_tokens
        found = {key: reply for key in requests if (reply := self._store.get(key, limit))}
        return found, {key: each for key, each in requests.items() if key not in found}

    def _describe(self, requests: int, tokens: int, cost: float) -> str:
        priced = self.settings.input_price or self.settings.output_price
        counts = f"{requests:,} request{'s' * (requests != 1)}, {tokens:,} tokens"
        return f"{counts}, cost {cost:,.4f}" if priced else counts
