"""What is counted as spent, where it is kept, and that the bill stays within the budget."""

import shutil
import subprocess
import threading
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from benchmarks.budget import trial
from tests.llm.conftest import record
from tests.llm.server import Response, completion, error
from turnmill.errors import PassingError, TurnmillError
from turnmill.llm.records import Prompt, Request, Usage
from turnmill.llm.spending import FOLDER, spent_by_stage, total

PRICES = {"input_price": 1000, "output_price": 2000}


def billing(**usage):
    return lambda body: Response(200, completion({"ok": True}).body | {"usage": usage})


def test_the_budget_holds_across_runs(server, ask, tmp_path):
    replies = ask(30, budget=1.05, **PRICES)
    assert [each.fault for each in replies] == [""] * 5 + ["over_budget"] * 25
    assert ask(30, budget=1.05, **PRICES) == replies
    assert sum(not each.fault for each in ask(30, budget=2.05, **PRICES)) == 10
    assert total(tmp_path).cost == pytest.approx(2)
    assert len(server.requests) == 10
    assert all(a["max_tokens"] > b["max_tokens"] for a, b in pairwise(server.requests[:5]))


@pytest.mark.parametrize("fault", ["cut", "late", "500"])
def test_a_request_that_may_have_been_served_counts(server, ask, tmp_path, fault):
    release = threading.Event()
    server.script = {
        "cut": lambda body: Response(200, b'{"choi', (("content-length", "900"),)),
        "late": lambda body: release.wait() and None,
        "500": lambda body: error(500, "Oops"),
    }[fault]
    with pytest.raises(TurnmillError, match=r"gave no reply.*llm\.budget"):
        ask(50, budget=3, max_tokens=300, timeout=0.3 if fault == "late" else 60, **PRICES)
    release.set()
    assert total(tmp_path).unproven == 4
    assert sum(0.1 + 0.002 * each["max_tokens"] for each in server.requests) <= 3


@pytest.mark.parametrize("refusal", [error(400, "No"), error(503, "Busy", retry_after=99), None])
def test_one_that_surely_was_not_is_free(server, ask, tmp_path, refusal):
    server.script = lambda body: refusal
    if not refusal:
        server.__exit__()
    with pytest.raises(TurnmillError):
        ask(3, budget=50, **PRICES)
    assert (total(tmp_path).requests, total(tmp_path).cost) == (0, 0)
    assert not list(tmp_path.glob(f"{FOLDER}/*"))


def test_the_reserve_is_on_disk_before_the_request_is_sent(server, ask, tmp_path):
    seen = []
    server.script = lambda body: seen.append(total(tmp_path)) or {"ok": True}
    ask(1, budget=50, **PRICES)
    assert seen[0].unproven == 1
    assert seen[0].cost > 4096 * 2000 / 1e6
    assert total(tmp_path).cost == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"total_tokens": 150}, 0.2),
        ({"total_tokens": 650}, 1.2),
        ({"total_tokens": 150, "completion_tokens_details": {"reasoning_tokens": 30}}, 0.2),
        ({"completion_tokens_details": {"reasoning_tokens": 500}}, 1.2),
        ({"prompt_tokens_details": {"cached_tokens": 80}}, 0.128),
        ({"prompt_cache_hit_tokens": 80}, 0.128),
        ({"prompt_tokens_details": None, "completion_tokens_details": None}, 0.2),
    ],
)
def test_reasoning_and_cached_tokens_are_priced(server, client, tmp_path, usage, cost):
    server.script, metrics = billing(prompt_tokens=100, completion_tokens=50, **usage), {}
    with client(cached_input_price=100, **PRICES) as each:
        each.ask([Request(Prompt("", "hello"), str)])
        each.report(metrics)
    assert total(tmp_path).cost == metrics["llm"]["cost"] == pytest.approx(cost)


def test_a_reply_without_counts_proves_nothing(server, ask, tmp_path):
    server.script = billing()
    assert ask(1, **PRICES)[0].value
    assert total(tmp_path).cost > 4096 * 2000 / 1e6


def test_reasoning_that_no_limit_covers_is_reserved_too(server, ask):
    server.script = billing(prompt_tokens=100, completion_tokens=50, total_tokens=2150)
    ask(40, budget=20, max_tokens=60, **PRICES)
    assert len(server.requests) * 4.2 <= 20


def test_a_limit_in_extra_body_is_the_one_that_is_reserved(server, ask):
    ask(1, budget=1, extra_body={"max_completion_tokens": 9000, "n": 2}, **PRICES)
    assert server.requests[0]["max_completion_tokens"] == server.requests[0]["max_tokens"] < 250


@pytest.mark.parametrize("gone", [".turnmill/replies", ".turnmill", FOLDER])
def test_spending_outlasts_a_cleared_cache_and_an_older_checkout(server, ask, tmp_path, gone):
    ask(5, budget=1.05, **PRICES)
    shutil.rmtree(tmp_path / gone)
    ask(9, budget=1.05, **PRICES)
    assert len(server.requests) == 5


def test_the_spending_of_clones_adds_up(ask, tmp_path, tmp_path_factory):
    def git(folder, *arguments):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
        subprocess.run(["git", *who, *map(str, arguments)], cwd=folder, check=True)

    clone = tmp_path_factory.mktemp("clone")
    git(tmp_path, "init", "-q")
    for number in (2, 5):
        ask(number, **PRICES)
        git(tmp_path, "add", FOLDER)
        git(tmp_path, "commit", "-qm", "Build")
    git(clone, "clone", "-q", tmp_path, ".")
    assert total(clone).cost == total(tmp_path).cost == pytest.approx(1)


def test_spending_by_stage_and_since_a_time(ask, tmp_path):
    ask(2, **PRICES)
    start = datetime.now(UTC)
    ask(5, **PRICES)
    assert spent_by_stage(tmp_path)["model"].requests == 5
    assert spent_by_stage(tmp_path, start)["model"].usage == Usage(3, 300, 150)


def test_two_commands_do_not_share_what_is_left(server, ask, client, monkeypatch):
    monkeypatch.setattr("turnmill.llm.budget.LOCK_SECONDS", 0)
    with client(budget=50, **PRICES) as first:
        first.ask([Request(Prompt("", "hello"), str)])
        with pytest.raises(PassingError, match="Another command"):
            ask(1, budget=50, **PRICES)
    assert list(map(record, server.requests)) == [-1]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text + '{"unproven":-1,"res', ""),
        (lambda text: text + "nonsense\n", "damaged"),
        (lambda text: text.replace('"format":1', '"format":2'), "upgrade"),
    ],
)
def test_a_torn_line_is_passed_over_and_other_damage_is_refused(ask, tmp_path, edit, cause):
    ask(1, **PRICES)
    [file] = (tmp_path / FOLDER).iterdir()
    file.write_text(edit(file.read_text()))
    if cause:
        with pytest.raises(TurnmillError, match=cause):
            ask(2)
    else:
        assert total(tmp_path).cost == pytest.approx(0.2)


@pytest.mark.parametrize("seed", range(2))
def test_the_bill_of_an_erratic_endpoint_stays_within_one_request_of_the_budget(seed):
    result = trial(seed)
    assert result.bill <= result.budget + result.dearest
    assert result.bill > result.budget / 10
