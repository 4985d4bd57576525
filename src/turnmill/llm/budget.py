"""Keeps to `llm.budget`: a request counts at its worst case until a reply proves it cost less."""

import asyncio
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from turnmill.errors import PassingError
from turnmill.llm.records import Request, Usage
from turnmill.llm.settings import LlmSettings
from turnmill.llm.spending import DECIMALS, Journal, Spending, secure, total

LOCK = ".turnmill/budget.lock"
LOCK_SECONDS = 2


class Reserve(NamedTuple):
    """What is set aside for one request, and the tokens that this pays for."""

    cost: float
    prompt_tokens: int
    max_tokens: int


class Budget:
    def __init__(self, settings: LlmSettings, root: Path, stage: str) -> None:
        self._settings, self._root = settings, root
        self._before = total(root)
        secure(root)
        self._journal = Journal(root, stage, settings.model)
        self._stack = ExitStack()
        self._in_flight, self._answered = 0, False
        self._queue, self._settled = asyncio.Lock(), asyncio.Event()

    def open(self) -> None:
        """Before the first request. Two commands at once would each spend what is left."""
        if self._settings.budget is not None:
            try:
                self._stack.enter_context(FileLock(self._root / LOCK, timeout=LOCK_SECONDS))
            except Timeout:
                raise PassingError(
                    "Another command is spending this workspace's llm.budget. Wait for it to end."
                ) from None
            self._before = total(self._root)
        self._stack.callback(self._journal.close)

    def close(self) -> None:
        self._stack.close()

    @property
    def spent(self) -> Spending:
        """Over all runs."""
        return self._before + self._journal.sum

    @property
    def spent_now(self) -> Spending:
        return self._journal.sum + Spending(surplus=self._before.surplus)

    @property
    def left(self) -> float:
        limit = self._settings.budget
        return float("inf") if limit is None else limit - self.spent.cost

    def likely_cost(self, estimate: Usage) -> float:
        spent = self.spent
        return max(estimate.cost(self._settings), spent.proven_cost / max(spent.usage.requests, 1))

    def is_gone(self, estimate: Usage) -> bool:
        """Requests in flight may yet give some of their reserve back."""
        if self._settings.budget is None or self._in_flight:
            return False
        return self.left <= 0 or self.likely_cost(estimate) > self.left

    async def reserve(self, request: Request) -> Reserve | None:
        """Record a request's worst case, after which it may be sent. None if the money is gone."""
        reserve = self._worst(request.most_prompt_tokens(), self._settings.longest_reply)
        if self._settings.budget is None:
            return self._hold(reserve)
        async with self._queue:
            # Until one reply has shown how this endpoint counts, requests go one at a time.
            while self._in_flight and not (self._answered and self._covers(reserve)):
                self._settled.clear()
                await self._settled.wait()
            if self.is_gone(request.estimate()):
                return None
            if not self._covers(reserve):
                reserve = self._shortened(reserve, request.estimate())
            self._hold(reserve)
        await asyncio.to_thread(self._journal.sync)
        return reserve

    def settle(self, reserve: Reserve, usage: Usage, apart: int = 0) -> None:
        """Replace a reserve by what was proven. `apart` reply tokens were under no limit."""
        settings = self._settings
        limit = reserve.max_tokens * settings.choices
        prompt = max(0, usage.prompt_tokens - reserve.prompt_tokens)
        surplus = Usage(0, prompt, max(apart, usage.completion_tokens - limit)).cost(settings)
        self._journal.add(Spending(usage, usage.cost(settings), -1, -reserve.cost, surplus))
        self.keep(is_answered=bool(usage.requests))

    def keep(self, is_answered: bool = False) -> None:
        """A request has ended. Unless it was settled, its reserve stays spent."""
        self._answered |= is_answered
        self._in_flight -= 1
        self._settled.set()

    def _worst(self, prompt_tokens: int, max_tokens: int) -> Reserve:
        reply_tokens = max_tokens * self._settings.choices
        usages = (Usage(1, prompt_tokens, reply_tokens, cached) for cached in (0, prompt_tokens))
        cost = max(each.cost(self._settings) for each in usages)
        return Reserve(round(cost, DECIMALS), prompt_tokens, max_tokens)

    def _covers(self, reserve: Reserve) -> bool:
        return reserve.cost + self.spent.margin <= self.left

    def _shortened(self, reserve: Reserve, estimate: Usage) -> Reserve:
        """The last requests go alone, with no longer a reply than the rest of the money buys."""
        settings = self._settings
        if not settings.output_price:
            return reserve
        money = self.left - Usage(1, estimate.prompt_tokens).cost(settings)
        tokens = int(money / Usage(0, 0, settings.choices).cost(settings))
        return self._worst(reserve.prompt_tokens, max(1, min(tokens, reserve.max_tokens)))

    def _hold(self, reserve: Reserve) -> Reserve:
        self._journal.add(Spending(unproven=1, reserved=reserve.cost))
        self._in_flight += 1
        return reserve
