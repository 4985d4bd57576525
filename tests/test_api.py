import json

import pytest

from devtools.commands import run
from tests.workspaces import KEY, talk
from turnmill import api
from turnmill.errors import withholding

DICTATED = ["请问您的手机号", "138", "嗯", "2261", "嗯", "4759", "13822614759对吗", "对"]


@pytest.fixture
def calls(tmp_path):
    turns = [{"speaker": ("system", "user")[i % 2], "text": t} for i, t in enumerate(DICTATED)]
    lines = [json.dumps({"id": id, "turns": turns, "other": 1}) for id in ("a", "resent")]
    (tmp_path / "calls.jsonl").write_text("\n".join([lines[0], "{broken", lines[1]]))
    return tmp_path / "calls.jsonl"


def test_steps_chain_and_each_drop_is_reported(calls):
    dropped = []
    [kept] = api.apply("anonymize,clean,prune,track", calls, key=KEY, on_reject=dropped.append)
    assert [each.dialogue.origin.row for each in dropped] == [2, 3]
    [phone] = api.layer(kept, "collected")
    assert phone.value != "13822614759" and kept.turns[6].text == f"{phone.value}对吗"


def test_the_key_decides_the_surrogates():
    def text(key):
        [dialogue] = api.apply(["anonymize"], [talk(*DICTATED)], key=key)
        return dialogue.turns[6].text

    assert text(KEY) == text(KEY) != text(None)


def test_the_command_prints_only_dialogues_on_standard_output(calls):
    output = run(calls.parent, "sh", "-c", "turnmill apply track calls.jsonl 2>errors").stdout
    lines = [json.loads(line) for line in output.splitlines()]
    assert [line["id"] for line in lines] == ["a", "resent"]
    assert lines[0]["collected"] == [{"kind": "phone", "value": "13822614759"}]
    assert "row 2" in (calls.parent / "errors").read_text()


@pytest.mark.parametrize(("steps", "cause"), [("anonymise", "No step"), ("annotate", "--model")])
def test_a_wrong_request_fails_before_any_reading(steps, cause):
    with pytest.raises(api.TurnmillError, match=cause):
        api.apply(steps, "nowhere.jsonl")


def test_an_unforeseen_error_does_not_quote_the_source():
    with pytest.raises(api.TurnmillError) as caught, withholding():
        int("电话13822614759")
    assert "ValueError" in str(caught.value) and "138" not in str(caught.value)


def test_several_workers_give_what_one_does(monkeypatch):
    monkeypatch.setattr("turnmill.runner.batches.ALONE", 0)
    monkeypatch.setattr("turnmill.runner.batches.BATCH_DIALOGUES", 3)
    said = ["我的电话是138001380{:02}", "我想查{}月的话费", "嗯 {}", "{}" + "长" * 100_000]
    calls = [
        api.Dialogue(str(n), (api.Turn("user", said[n % 4].format(n)), api.Turn("system", "好的")))
        for n in range(20)
    ]

    def run(workers):
        dropped = []
        options = {"key": b"k" * 32, "on_reject": dropped.append, "workers": workers}
        return list(api.apply("anonymize,prune,track", calls, **options)), dropped

    kept, dropped = run(2)
    assert (kept, dropped) == run(1)
    assert len(kept) == 15
    assert "13800138012" not in str(kept)
