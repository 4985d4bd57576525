"""The one client for all model calls. No request is paid for twice."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Self

import msgspec

from turnmill.console import progress, say
from turnmill.errors import PassingError, TurnmillError
from turnmill.llm.budget import Budget
from turnmill.llm.records import FREE, Reply, Request, Usage
from turnmill.llm.settings import LlmSettings
from turnmill.llm.spending import Spending
from turnmill.llm.store import Store

if TYPE_CHECKING:
    from turnmill.llm.session import Session

NO_ENDPOINT = "no endpoint in llm.base_url"
HOPELESS = 20
"""So many replies without a usable one show that more would only cost more."""
PAID_FAULTS = ("unreadable_reply", "truncated_reply", "prompt_too_long")
FEWEST_FAULTS = 3
"""Fewer may be the fault of their records."""
ADVICE = {
    "unreadable_reply": "Check that llm.model can follow the prompts, or choose a stronger one.",
    "truncated_reply": "Raise llm.max_tokens.",
    "endpoint_error": "Replies so far are saved, and the next build goes on from there.",
}


class Hopeless(TurnmillError):
    """Stops the sending. `Client.fail` then gives the reason."""


class Client:
    """A context manager. It connects only for a reply that the workspace at `root` lacks."""

    def __init__(self, settings: LlmSettings, root: Path, title: str = "model") -> None:
        self.settings, self._title = settings, title
        self.usage = FREE
        """What the replies so far cost, whether in this run or when they were cached."""
        self._faults: dict[str, Reply] = {}
        self._usable = self._kept = 0
        self.budget = Budget(settings, root, title)
        self._stack = ExitStack()
        self._store = Store(root)
        self._stack.callback(self._store.close)
        self._stack.callback(self.budget.close)
        self._loop = asyncio.Runner()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        if (now := self.budget.spent_now).requests:
            say(f"{self._title}: paid for {now}. Over all runs: {self.budget.spent}.")
        if faults := Counter(each.fault for each in self._faults.values()):
            counts = ", ".join(f"{count:,} {fault}" for fault, count in faults.most_common())
            say(f"{self._title}: requests without a usable reply: {counts}.")

    def ask(self, requests: Sequence[Request]) -> list[Reply]:
        """One reply for each request, in order. Raises only if the endpoint itself is at fault."""
        keys = [self._key(each) for each in requests]
        replies, missing = self._look_up(dict(zip(keys, requests, strict=True)))
        faults, self._kept = Counter({"": self._kept}), 0

        def note(key: str, reply: Reply) -> None:
            replies[key] = reply
            faults[reply.fault] += 1
            if reply.fault:
                self._faults[key] = reply
            else:
                self._usable += 1

        for key, reply in replies.items():
            note(key, reply)
        if missing:
            with progress(self._title, len(missing)) as advance:

                def land(key: str, reply: Reply) -> None:
                    note(key, reply)
                    advance(1)
                    if not faults[""] and sum(faults[each] for each in PAID_FAULTS) >= HOPELESS:
                        self._session.stop(Hopeless())

                try:
                    self._loop.run(self._session.run(missing, land))
                except Hopeless:
                    self.fail(f"{self._title} stopped, so as to pay for no more")
        if faults["prompt_too_long"] > faults[""] + (self._usable > 0) * FEWEST_FAULTS:
            self.fail(f"{self._title} cannot go on")
        self.usage = sum((reply.usage for reply in replies.values()), self.usage)
        return [replies[key] for key in keys]

    def count_kept(self, usages: Sequence[Usage]) -> None:
        """Count, with the next requests, good replies that the caller has kept for itself."""
        self.usage = sum(usages, self.usage)
        self._usable += len(usages)
        self._kept = len(usages)

    @property
    def is_failing(self) -> bool:
        """Whether half of the requests or more got no usable reply, for want of money aside."""
        return len(self._unusable()) >= max(self._usable, FEWEST_FAULTS)

    def fail(self, shortfall: str) -> NoReturn:
        """End a stage that the endpoint kept from delivering, and say what to change."""
        unusable = self._unusable()
        if not unusable:
            raise TurnmillError(f"{shortfall}.")
        # Otherwise the cache would give the same nonsense once the server is mended.
        self._store.drop(key for key, each in unusable.items() if each.fault == "unreadable_reply")
        [(fault, count)] = Counter(each.fault for each in unusable.values()).most_common(1)
        detail = next(each.detail for each in unusable.values() if each.fault == fault)
        raise (PassingError if fault == "endpoint_error" else TurnmillError)(
            f"{shortfall}. The endpoint {self.settings.base_url} gave no usable reply to "
            f"{len(unusable):,} of {len(unusable) + self._usable:,} requests ({count:,} {fault}: "
            f"{detail.rstrip('.')}). {ADVICE.get(fault, '')}".rstrip()
        )

    def announce(self, requests: Sequence[Request], times: float = 1, then: Usage = FREE) -> None:
        """Say what the uncached requests will cost, `times` over, with `then` to follow each."""
        _, missing = self._look_up({self._key(each): each for each in requests})
        usage = sum((each.estimate() + then for each in missing.values()), FREE)
        if usage.requests:
            counts = Usage(round(usage.requests * times), round(usage.tokens * times))
            figures = Spending(counts, usage.cost(self.settings) * times)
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
        self.budget.open()
        self._stack.enter_context(self._loop)
        self._stack.callback(lambda: self._loop.run(session.close()))
        return session

    def _key(self, request: Request) -> str:
        """The address is left out, so that a server can move without losing its replies."""
        model = request.model or self.settings.model
        parts = model, request.prompt, request.temperature, self.settings.extra_body
        return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:32]

    def _look_up(self, requests: dict[str, Request]) -> tuple[dict[str, Reply], dict[str, Request]]:
        limit = self.settings.longest_reply
        found = {key: reply for key in requests if (reply := self._store.get(key, limit))}
        return found, {key: each for key, each in requests.items() if key not in found}

    def _unusable(self) -> dict[str, Reply]:
        return {key: each for key, each in self._faults.items() if each.fault != "over_budget"}
