"""The budget against an endpoint that misbehaves at random, with the client killed now and then.

python -m benchmarks.budget [--runs 100] [--builds]

The endpoint keeps its own bill, and charges for every request that reaches it. With `--builds`, the
client is `turnmill build`, which takes far longer to start.
"""

import argparse
import json
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from devtools.commands import configure, run, wait_for
from devtools.kills import kill_build, survivors
from tests.llm.server import Response, Server, completion, error, prompt, sensible
from turnmill.errors import TurnmillError
from turnmill.llm import session
from turnmill.llm.client import Client
from turnmill.llm.records import Prompt, Request
from turnmill.llm.settings import LlmSettings
from turnmill.llm.spending import COPY, total

INPUT_PRICE, OUTPUT_PRICE = 200, 800
TIMEOUT, MOST_STARTS, REQUESTS = 0.25, 20, 400
EVENTS = {"whole": 68, "cut": 10, "late": 4, "500": 10, "aborted": 4, "killed": 4}
PRELOADED = ["turnmill.llm.session", "turnmill.llm.client", "devtools.kills", "openai"]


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
        self.kill: Callable[[], object] = int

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
        end = "aborted" if event == "aborted" else "stop"
        answer = completion(sensible(body), end, (read, written))
        answer.body["usage"]["total_tokens"] = read + written + reasoning
        if event == "killed":
            self.kill()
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


def run_client(settings: LlmSettings, root: Path, biller: Biller) -> None:
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(PRELOADED)
    process = processes.Process(target=spend, args=(settings, root))
    with biller.lock:
        process.start()
        biller.kill = process.kill
    process.join()
    if process.exitcode not in (0, -signal.SIGKILL):
        raise RuntimeError("The client crashed.")


def run_build(settings: LlmSettings, root: Path, biller: Biller) -> None:
    """Every other kill is of all the build's processes, and the rest of its first alone."""
    if not root.exists():
        run(root.parent, "turnmill", "init", root)
        small = {"sources": ["sources/sample/written.csv"], "simulate": {"dialogues": 10}}
        configure(root, **small, generate={"dialogues": REQUESTS}, run={"workers": 1})
        configure(root, llm=settings.model_dump())
    due = threading.Event()
    biller.kill = due.set
    whole = bool(biller.events["killed"] % 2)
    children = kill_build(root, ["--until", "screen"], due.is_set, whole)
    wait_for(lambda: not survivors(children))
    if "Traceback" in (log := (root.parent / "killed.log").read_text()):
        raise RuntimeError(log)


def trial(seed: int, builds: bool = False) -> Result:
    """Restart the client, at times with its caches cleared, until it sends nothing."""
    rng, biller = Random(f"settings {seed}"), Biller(seed)
    with Server(biller) as server, tempfile.TemporaryDirectory() as folder:
        root, budget = Path(folder, "workspace"), rng.uniform(10, 60) * (1 + 2 * builds)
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
            (run_build if builds else run_client)(settings, root, biller)
            if len(biller.bills) == sent:
                break
            if rng.random() < 1 / 3:
                for cache in (COPY, ".turnmill/replies"):
                    shutil.rmtree(root / cache, ignore_errors=True)
        return Result(budget, sum(biller.bills), max(biller.bills), total(root).cost, biller.events)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--builds", action="store_true")
    options = parser.parse_args()
    results = [trial(seed, options.builds) for seed in range(options.runs)]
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
