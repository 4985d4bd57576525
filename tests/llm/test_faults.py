"""Endpoints that answer, but not with what was asked for."""

import pytest

from tests.llm.conftest import record
from tests.llm.server import completion, error, prompt
from turnmill.errors import TurnmillError
from turnmill.llm.spending import total

CONTEXT = "This model's maximum context length is 4096 tokens"


def test_nonsense_ends_the_run_early_and_is_not_kept(server, ask):
    server.script = lambda body: "Lorem ipsum."
    with pytest.raises(TurnmillError, match=r"no usable reply.*unreadable_reply.*llm\.model"):
        ask(500, concurrency=4)
    assert len(server.requests) < 30
    server.script = lambda body: {"ok": True}
    assert all(each.value for each in ask(30))


@pytest.mark.parametrize("end", ["insufficient_system_resource", "aborted", "abort", "error"])
def test_a_reply_that_the_server_broke_off_is_paid_for_and_asked_for_again(
    server, ask, tmp_path, end
):
    server.script = lambda body: completion(
        {"ok": record(body) != 0}, "stop" if record(body) else end
    )
    assert ask(2)[0].fault == "endpoint_error"
    assert total(tmp_path).usage.requests == len(server.requests) > 2
    server.script = lambda body: {"ok": True}
    assert ask(2)[0].value is True


def test_a_filtered_reply_is_not_kept(server, ask):
    server.script = lambda body: completion(
        {"ok": True}, "stop" if record(body) else "content_filter"
    )
    assert ask(2)[0].fault == "refused"
    server.script = lambda body: {"ok": True}
    assert ask(2)[0].value is True


@pytest.mark.parametrize(
    "message",
    [
        "Invalid max_tokens value, the valid range of max_tokens is [1, 2000]",
        "max_tokens is too large: 4096. This model supports at most 2000 completion tokens",
        "`max_tokens` must be less than or equal to `2000`",
    ],
)
def test_a_limit_out_of_range_is_lowered_and_never_dropped(server, ask, message):
    server.script = lambda b: error(400, message) if b.get("max_tokens", 0) > 2000 else {"ok": True}
    assert all(each.value for each in ask(5))
    assert [each["max_tokens"] for each in server.requests] == [4096] + [2000] * 5
    assert "response_format" in server.requests[-1]


def test_a_limit_that_is_refused_without_a_range_is_named(server, ask):
    server.script = lambda body: error(400, "max_tokens is out of range")
    with pytest.raises(TurnmillError, match="max_tokens is out of range"):
        ask(2)
    assert all("max_tokens" in each for each in server.requests)


@pytest.mark.parametrize(
    "message",
    [
        f"{CONTEXT}. However, you requested 5000 tokens (904 in the messages, 4096 in the "
        "completion). Please reduce the length of the messages or completion.",
        f"'max_tokens' or 'max_completion_tokens' is too large: 4096. {CONTEXT} and your request "
        "has 904 input tokens (4096 > 4096 - 904).",
    ],
)
def test_a_context_too_short_for_the_limit_names_the_setting(server, ask, message):
    server.script = lambda body: error(400, message)
    with pytest.raises(TurnmillError, match=r"lower llm\.max_tokens below 3192"):
        ask(2)
    assert all("max_tokens" in each for each in server.requests)
    server.script = lambda body: {"ok": True} if record(body) else error(400, message)
    assert [each.fault for each in ask(3)] == ["prompt_too_long", "", ""]


def counting(window):
    return lambda body: completion({"ok": True}, tokens=(min(len(prompt(body)) // 4, window), 5))


@pytest.mark.parametrize(("window", "words"), [(2048, 1700), (2050, 3000), (3000, 6000)])
def test_prompts_that_are_cut_in_silence_are_noticed(server, ask, window, words):
    server.script = counting(window)
    with pytest.raises(TurnmillError, match=f"only {window} tokens.*OLLAMA_CONTEXT_LENGTH"):
        ask(8, filler=lambda n: " word" * (words + n))
    server.script, server.requests = counting(10**6), []
    assert all(each.value for each in ask(8, filler=lambda n: " word" * (words + n)))
    assert len(server.requests) == 8


def test_prompts_that_happen_to_be_as_long_as_a_window_are_not(server, ask):
    server.script = counting(10**6)
    assert all(each.value for each in ask(30, filler=lambda n: " word" * (1620 + n)))
