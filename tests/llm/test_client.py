import json
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from itertools import count

import pytest

from tests.llm.conftest import SECRET, record
from tests.llm.server import Response, completion, error, prompt
from turnmill.errors import PassingError, TurnmillError
from turnmill.llm.records import Prompt, Request, Usage
from turnmill.llm.settings import LlmSettings
from turnmill.llm.spending import total
from turnmill.llm.store import FILE, forget
from turnmill.section import validate


def test_a_reply_is_paid_for_once(server, ask, tmp_path):
    first = ask(5)
    assert [each.value for each in first] == [True] * 5
    assert ask(6)[:5] == first
    assert len(server.requests) == 6
    assert total(tmp_path).usage == Usage(6, 600, 300)
    assert server.arrivals[0][1] == "/v1/chat/completions"


@pytest.mark.parametrize(
    ("refuses", "message"),
    [
        (lambda body: "response_format" in body, "json_schema is not supported"),
        (lambda body: "response_format" in body, "Bad request"),
        (lambda body: "max_tokens" in body, "Use 'max_completion_tokens' instead"),
        (lambda body: "temperature" in body, "'temperature' does not support 0"),
        (lambda body: len(body["messages"]) > 1, "System role not supported"),
    ],
)
def test_steps_down_once_and_remembers(server, ask, refuses, message):
    server.script = lambda body: error(400, message) if refuses(body) else {"ok": True}
    assert all(each.value for each in ask(8, temperature=0) + ask(12, temperature=0))
    assert len(server.requests) == 13
    last = server.requests[-1]
    assert last.get("max_tokens", last.get("max_completion_tokens")) == 4096
    assert "Answer." in prompt(last)


def test_a_server_that_ignores_the_newer_limit_gets_the_older(server, ask):
    ask(1, max_tokens=99)
    assert server.requests[0]["max_tokens"] == 99
    assert "max_completion_tokens" not in server.requests[0]


@pytest.mark.parametrize(
    ("response", "value", "fault"),
    [
        (completion('Sure!\n```json\n{"ok": true}\n```'), True, ""),
        (completion("It looks fine to me."), None, "unreadable_reply"),
        (completion({"ok": "maybe"}), None, "unreadable_reply"),
        (completion('{"ok": true} or {"ok": false}'), None, "unreadable_reply"),
        (completion('草稿{"ok":true}</think>{"ok":false}'), False, ""),
        (completion('{"ok": false}', reasoning_content='{"ok": true}'), False, ""),
        (completion('<think>{"ok": true}'), None, "truncated_reply"),
        (completion({"ok": True}, finish="length"), None, "truncated_reply"),
        (completion(None, finish="length"), None, "truncated_reply"),
        (completion(None), None, "empty_reply"),
        (completion(None, refusal="No."), None, "refused"),
    ],
)
def test_replies_are_validated_and_all_are_counted(server, ask, response, value, fault):
    server.script = lambda body: response if record(body) == 0 else {"ok": True}
    reply = ask(3)[0]
    assert (reply.value, reply.fault, reply.usage) == (value, fault, Usage(1, 100, 50))


def test_an_empty_reply_is_asked_for_again(server, ask):
    server.script = lambda body: completion(None) if record(body) == 0 else {"ok": True}
    ask(2)
    server.script = lambda body: {"ok": True}
    assert ask(2)[0].value is True


def test_a_cut_reply_is_asked_for_again_only_with_more_room(server, ask):
    server.script = lambda body: completion("{", finish="length")
    ask(1), ask(1)
    assert len(server.requests) == 1
    server.script = lambda body: {"ok": True}
    assert ask(1, max_tokens=8000)[0].value is True


@pytest.mark.parametrize("headers", [{"retry_after": 0.2}, {"retry_after_ms": 200}])
def test_retry_after_is_honoured(server, ask, headers):
    server.script = lambda _: {"ok": True} if server.requests[1:] else error(429, "Slow", **headers)
    assert ask(1)[0].value
    assert server.arrivals[1][0] - server.arrivals[0][0] >= 0.2


def test_a_quota_error_that_clears_is_waited_out(server, ask):
    calls = count()
    quota = error(429, "Quota exceeded", "insufficient_quota")
    server.script = lambda body: quota if next(calls) < 12 else {"ok": True}
    assert all(each.value for each in ask(4))


def test_a_quota_error_that_stays_stops_resumably(server, ask):
    quota = error(429, "Quota exceeded", "insufficient_quota")
    server.script = lambda body: quota if record(body) >= 3 else {"ok": True}
    with pytest.raises(PassingError, match="insufficient_quota"):
        ask(200, patience=0.2, concurrency=4)
    assert len({record(body) for body in server.requests}) < 20
    server.script, server.requests = lambda body: {"ok": True}, []
    ask(5)
    assert sorted(map(record, server.requests)) == [3, 4]
    assert 60 < LlmSettings().patience < 90


@pytest.mark.parametrize("refused", [range(10), range(30, 40), range(0, 40, 4), range(20)])
def test_refused_records_cost_only_themselves(server, ask, refused):
    def script(body):
        if body.get("enable_thinking") is not False:
            return error(400, "enable_thinking must be set to false")
        if record(body) in refused:
            return error(400, "Input may contain inappropriate content", "data_inspection_failed")
        return {"ok": True}

    server.script = script
    with pytest.raises(TurnmillError, match="enable_thinking"):
        ask(40)
    server.requests = []
    for _ in "first", "cached":
        replies = ask(40, extra_body={"enable_thinking": False})
        assert [n for n, each in enumerate(replies) if each.fault == "refused"] == list(refused)
    assert sum(record(body) >= 0 for body in server.requests) == 40 + len(refused)


@pytest.mark.parametrize(
    ("response", "kind", "cause"),
    [
        (error(401, f"Incorrect key {SECRET}"), TurnmillError, "OPENAI_API_KEY"),
        (error(404, "No such model"), TurnmillError, "No such model"),
        (error(400, "Tokenizer missing"), TurnmillError, "Tokenizer missing"),
        (error(500, "CUDA out of memory"), PassingError, "CUDA out of memory"),
        (Response(502, b"<h1>Bad gateway</h1>"), PassingError, "502: Bad gateway"),
        (Response(200, {"error": {"message": "Upstream down"}}), PassingError, "Upstream down"),
        (Response(200, b"<html></html>"), PassingError, "not a chat completion"),
        (Response(307, b"", (("location", "/other"),)), TurnmillError, "307"),
        (completion(None), TurnmillError, "no content"),
    ],
)
def test_an_endpoint_that_fails_every_request_stops_the_run_early(
    server, ask, monkeypatch, response, kind, cause
):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.script = lambda body: response
    with pytest.raises(TurnmillError, match=cause) as raised:
        ask(500, concurrency=4)
    assert raised.type is kind
    assert SECRET not in str(raised.value)
    assert len({record(body) for body in server.requests}) < 40
    assert {path for _, path, _ in server.arrivals} == {"/v1/chat/completions"}


def test_a_server_that_is_down_is_named(server, ask):
    server.__exit__()
    with pytest.raises(PassingError, match=server.url):
        ask(3)


def test_a_failed_handshake_is_named(server, ask):
    server.RequestHandlerClass = lambda connection, *_: connection.sendall(b"not TLS")
    with pytest.raises(PassingError, match=r"(?i)ssl"):
        ask(1, base_url=server.url.replace("http", "https"))


def test_a_server_that_hangs_up_is_named(server, ask):
    server.RequestHandlerClass = lambda connection, *_: connection.recv(1 << 16)
    with pytest.raises(PassingError, match=r"(?i)disconnected|reset"):
        ask(1)


def test_only_silence_times_out(server, ask):
    queue, release = threading.Lock(), threading.Event()

    def one_at_a_time(body):
        with queue:
            time.sleep(0.1)
        return {"ok": True}

    server.script = one_at_a_time
    assert all(each.value for each in ask(12, timeout=0.9))
    assert len(server.requests) == 12
    server.script = lambda body: release.wait() and None
    with pytest.raises(PassingError, match=r"llm\.timeout"):
        ask(13, timeout=0.02)
    release.set()


def test_the_key_is_sent_and_never_stored(server, client, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", SECRET)
    server.script = lambda body: f"Your key is {SECRET}"
    with client(key_variable="MY_KEY") as each:
        each.ask([Request(Prompt("", "hello"), str)])
    assert server.arrivals[0][2]["authorization"] == f"Bearer {SECRET}"
    assert not any(
        SECRET.encode() in file.read_bytes() for file in tmp_path.rglob("*.*l*") if file.is_file()
    )


def test_a_steady_number_is_in_flight(server, ask):
    # Each group of four must be in flight together to get past the barrier.
    barrier, flying, most = threading.Barrier(4, timeout=20), set(), []

    def script(body):
        flying.add(record(body))
        most.append(len(flying))
        if record(body):
            barrier.wait()
        flying.remove(record(body))
        return {"ok": True}

    server.script = script
    assert all(each.value for each in ask(21, concurrency=4))
    assert max(most) == 4


@pytest.mark.parametrize("limit", [{"requests_per_minute": 1200}, {"tokens_per_minute": 180_000}])
def test_rate_limits_space_the_requests(ask, limit):
    start = time.monotonic()
    ask(7, concurrency=1, **limit)
    assert time.monotonic() - start >= 6 * 0.05


def test_the_estimate_leaves_out_what_is_cached(client, capsys):
    requests = [Request(Prompt("", f"{n}" * 298), str, None, 100) for n in range(3)]
    with client(input_price=1000, output_price=1000) as each:
        each.ask(requests[:1])
        each.announce(requests)
    assert "2 requests, 400 tokens, cost 0.4000" in capsys.readouterr().err


KILLED = """
import json, pathlib, sys
from turnmill.llm.client import Client
from turnmill.llm.records import Prompt, Request
from turnmill.llm.settings import LlmSettings
with Client(LlmSettings(**json.loads(sys.argv[1]), concurrency=4), pathlib.Path(sys.argv[2])) as c:
    c.ask([Request(Prompt("Answer.", f"record {n}"), bool) for n in range(60)])
"""


def test_after_kill_9_only_requests_in_flight_are_sent_again(server, ask, tmp_path):
    def script(body):
        if len(server.requests) >= 30:
            process.kill()
        return {"ok": True}

    server.script = script
    arguments = [sys.executable, "-c", KILLED, json.dumps(server.settings), tmp_path]
    process = subprocess.Popen(arguments)
    assert process.wait() == -signal.SIGKILL
    assert all(each.value for each in ask(60))
    assert 60 < len(server.requests) <= 64
    assert len(server.requests) <= total(tmp_path).requests <= 64


@pytest.mark.parametrize("by", [{"dialogues": ["call-1"]}, {"texts": ['周海涛 "1"']}])
def test_replies_can_be_erased_and_stay_paid_for(server, client, tmp_path, by):
    server.script = lambda body: f'I am 周海涛 "{record(body)}".'
    requests = [Request(Prompt("", f"record {n}"), str, about=(f"call-{n}",)) for n in range(3)]
    with client() as each:
        each.ask(requests)
    assert forget(tmp_path, **by) == 1
    stored = b"".join(file.read_bytes() for file in (tmp_path / FILE).parent.iterdir())
    assert (stored.count("周海涛".encode()), stored.count(b"call-1")) == (2, 0)
    assert total(tmp_path).requests == 3


def test_a_newer_or_damaged_cache_is_refused(client, tmp_path):
    (tmp_path / FILE).parent.mkdir(parents=True)
    with sqlite3.connect(tmp_path / FILE) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(TurnmillError, match="upgrade"):
        client()
    (tmp_path / FILE).write_bytes(b"not a database" * 100)
    with pytest.raises(TurnmillError, match="reply cache"):
        client()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"base_url": "127.0.0.1:8000", "model": "m"}, "must be an address"),
        ({"base_url": f"http://me:{SECRET}@127.0.0.1/v1", "model": "m"}, "no password"),
        ({"base_url": "http://127.0.0.1/v1"}, "model must be"),
        ({"key_variable": SECRET}, "key_variable"),
        ({"api_key": SECRET}, "unknown key"),
        ({"budget": 5}, "needs input_price"),
        ({"extra_body": {"max_tokens": -1}}, "whole number"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(TurnmillError, match=cause) as raised:
        validate(LlmSettings, settings, "llm")
    assert SECRET not in str(raised.value)
