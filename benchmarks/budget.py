"""The budget against an endpoint that misbehaves at random, with the client killed now and then.

python -m benchmarks.budget [--runs 100]

The endpoint keeps its own bill, and charges for every request that reaches it.
"""

import argparse
import json
import multiprocessing
import os
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from tests.llm.server import Response, Server, completion, error, prompt
from turnmill.errors import TurnmillError
from turnmill.llm import session
from turnmill.llm.client import Client
from turnmill.llm.records import Prompt, Request
from turnmill.llm.settings import LlmSettings
from turnmill.llm.spending import total

INPUT_PRICE, OUTPUT_PRICE = 200, 800
TIMEOUT, MOST_STARTS, REQUESTS = 0.25, 20, 400
EVENTS = {"whole": 68, "cut": 10, "late": 4, "500": 10, "aborted": 4, "killed": 4}


class Result(NamedTuple):
    budget: float
    bill: float
    dearest: float
    """The cost of the dearest single request."""
    counted: float
    events: Counter[str]


class Biller:
    """Every other seed's reasoning is outside `max_tokens`, and can be as long again.

    Every third seed bills the most that it can for each request.
    """

    def __init__(self, seed: int) -> None:
        self._rng, self.lock, self._is_capped = Random(seed), threading.Lock(), seed % 2
        self._is_greedy = seed % 3 == 0
        self.bills: list[float] = []
        self.events: Counter[str] = Counter()
        self.process: Any = None

    def __call__(self, body: dict[str, Any]) -> Response:
        with self.lock:
            rng, limit = self._rng, body["max_tokens"]
            read, written = len(prompt(body).encode()) // rng.choice((1, 3)), rng.randint(1, limit)
            reasoning = rng.randint(0, limit - written if self._is_capped else limit)
            if self._is_greedy:
                read = len(prompt(body).encode())
                reasoning = limit - written if self._is_capped else limit
                written = written if self._is_capped else limit
            self.bills.append((read * INPUT_PRICE + (written + reasoning) * OUTPUT_PRICE) / 1e6)
            [event] = rng.choices(list(EVENTS), list(EVENTS.values()))
            self.events[event] += 1
        answer = completion("ok", "aborted" if event == "aborted" else "stop", (read, written))
        answer.body["usage"]["total_tokens"] = read + written + reasoning
        if event == "killed":
            self.process.kill()
        elif event == "late":
            time.sleep(3 * TIMEOUT)
        elif event == "cut":
            data = json.dumps(answer.body).encode()
            return Response(200, data[:40], (("content-length", str(len(data))),))
        return error(500, "Internal error") if event == "500" else answer


def spend(settings: LlmSettings, root: Path) -> None:
    """In a process of its own, which the endpoint may kill."""
    session.FIRST_DELAY = 0.01
    sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    requests = [Request(Prompt("", "请回答。" * (n % 40) + str(n)), str) for n in range(REQUESTS)]
    with suppress(TurnmillError), Client(settings, root) as client:
        client.ask(requests)


def trial(seed: int) -> Result:
    """Restart the client, at times with its caches cleared, until it sends nothing."""
    rng, biller = Random(f"settings {seed}"), Biller(seed)
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["turnmill.llm.session", "turnmill.llm.client"])
    with Server(biller) as server, tempfile.TemporaryDirectory() as folder:
        root, budget = Path(folder), rng.uniform(10, 60)
        settings = LlmSettings(
            **server.settings,
            input_price=INPUT_PRICE,
            output_price=OUTPUT_PRICE,
            budget=budget,
            max_tokens=rng.choice((400, 1000)),
            concurrency=rng.choice((1, 4, 16, 64)),
            timeout=TIMEOUT,
        )
        for _ in range(MOST_STARTS):
            sent = len(biller.bills)
            biller.process = processes.Process(target=spend, args=(settings, root))
            with biller.lock:
                biller.process.start()
            biller.process.join()
            if biller.process.exitcode > 0:
                raise RuntimeError("The client crashed.")
            if len(biller.bills) == sent:
                break
            if rng.random() < 1 / 3:
                shutil.rmtree(root / ".turnmill")
        return Result(budget, sum(biller.bills), max(biller.bills), total(root).cost, biller.events)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=100)
    results = list(map(trial, range(parser.parse_args().runs)))
    shares = sorted(each.bill / each.budget for each in results)
    over = [(each.bill - each.budget) / each.dearest for each in results]
    print(f"{len(results)} runs: {dict(sum((each.events for each in results), Counter()))}")
    print(
        f"Share of the budget billed: median {shares[len(shares) // 2]:.2f}, most {shares[-1]:.2f}"
    )
    print(f"Billed more than was counted: {sum(each.bill > each.counted for each in results)}")
    print(f"Over the budget: {sum(each > 0 for each in over)}")
    print(f"Over by more than one request: {sum(each > 1 for each in over)}")


if __name__ == "__main__":
    main()
