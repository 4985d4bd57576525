import pytest

from tests.llm.server import Server
from tests.workspaces import make_workspace, plant, talk
from turnmill import api
from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.records import Label, layer
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.tasks.pipeline import render_pipeline
from turnmill.tasks.runner import run_stage

PHONE = "13822614759"
HEAD = "from turnmill.api import Label, Note, Turn, replace\n\ndef step(d):\n    "
CALL = talk("请问您的手机号", "我的手机号是13907315528，到成都", "好的")


def stepped(folder, body, dialogue=CALL):
    (folder / "mine.py").write_text(HEAD + body, "utf-8")
    params, rejected = {"steps": [f"{folder}/mine.py:step"]}, []
    [before] = api.apply("anonymize", [dialogue], key=b"k")
    kept = list(api.apply("steps", [before], key=b"k", params=params, on_reject=rejected.append))
    return before, kept[0] if kept else rejected[0]


@pytest.mark.parametrize("result", ["d", "True"])
def test_keeping(tmp_path, result):
    before, after = stepped(tmp_path, f"return {result}")
    assert after == before


@pytest.mark.parametrize("result", ["None", "False", f"'call {PHONE}'", "replace(d, turns=())"])
def test_rejecting(tmp_path, result):
    _, outcome = stepped(tmp_path, f"return {result}")
    assert (outcome.verdict, outcome.reason) == ("rejected", "step") and PHONE not in outcome.detail


@pytest.mark.parametrize(
    "change",
    [
        f"turns=[*d.turns, Turn('user', '再打{PHONE}')]",
        f"turns=[d.turns[0], replace(d.turns[1], text='我的手机号是{PHONE}，到成都')]",
        f"notes=(Note('电话', '{PHONE}'),)",
        f"labels=(Label('contact', 'rule', 'phone', '{PHONE}'),)",
        f"id='{PHONE}'",
    ],
)
def test_what_a_step_writes_is_anonymized(tmp_path, change):
    before, after = stepped(tmp_path, f"return replace(d, {change})")
    assert PHONE not in str(after) and after.id == before.id


def test_spans_and_surrogates_move_with_an_edit(tmp_path):
    slot = Label("slot", "given", "city", "成都", 19, 21)
    turns = (CALL.turns[0], api.replace(CALL.turns[1], labels=(slot,)))
    body = "return replace(d, turns=[replace(t, text='嗯，' + t.text) for t in d.turns])"
    before, after = stepped(tmp_path, body, api.replace(CALL, turns=turns))
    assert after.turns[1].text == "嗯，" + before.turns[1].text
    assert layer(after.turns[1], "slot") == [api.replace(slot, start=21, end=23)]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f"int('{PHONE} x')", r"mine.py:4, on the dialogue d. ValueError"),
        ("return 7", "returns a dialogue"),
        ("return replace(d, turns=['x'])", "Expected `object`"),
        ("return (", "mine.py:4. SyntaxError"),
        ("pass\ndel step", "no function step"),
    ],
)
def test_a_fault_names_its_place(tmp_path, body, cause):
    with pytest.raises(TurnmillError, match=cause) as error:
        stepped(tmp_path, body)
    assert PHONE not in str(error.value)


def test_in_a_build_it_has_ledger_rows_and_follows_its_file(tmp_path):
    workspace = make_workspace(tmp_path, {"steps": ["mine.py:step"]})
    plant(workspace, "prune", [talk("您好", "退票", id="a"), talk("您好", "改签", id="b")])

    def built(body):
        (tmp_path / "mine.py").write_text(HEAD + body, "utf-8")
        run_stage(workspace, "standardize")
        ledger = read_parquet(
            workspace.ledgers("standardize")[0], ["id", "event", "reason", "after"]
        )
        kept = [each.id for each in stream(workspace.shards("standardize"))]
        return kept, [tuple(row.values()) for row in ledger.to_pylist()]

    assert built("return d.id == 'a'") == (["a"], [("b", "rejected", "step", "")])
    edit = "return d.id == 'a' or replace(d, turns=(d.turns[0], Turn('user', '换')))"
    assert built(edit) == (["a", "b"], [("b", "edited", "step", "换")])
    assert "- mine.py" in render_pipeline(workspace)
    with pytest.raises(TurnmillError, match="every dialogue"):
        built("pass")


def test_it_shares_its_stage_with_the_model(tmp_path):
    (tmp_path / "mine.py").write_text(HEAD + "return d.id == 'a'")
    with Server() as server:
        params = {"steps": ["mine.py:step"], "llm": server.settings}
        workspace = make_workspace(tmp_path, params | {"label": {"dialogues": 2}})
        plant(workspace, "prune", [talk("您好", "退票", id=id, split="train") for id in "ab"])
        counts = run_stage(workspace, "standardize").counts
    assert (counts.received, counts.kept, counts.reasons["rejected"]) == (2, 1, {"step": 1})
    assert len(server.requests) >= 1
