import re
from functools import cache
from random import Random
from statistics import fmean

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from turnmill.corpus.records import layer, note
from turnmill.errors import TurnmillError
from turnmill.personal.values import KINDS, is_valid
from turnmill.simulation.dictation.automata import automata, estimate
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import collect, simulate

DEFAULTS = SubslotSettings()


@cache
def sample(kind):
    return [simulate(kind, seed, DEFAULTS) for seed in range(1000)]


@given(st.sampled_from(KINDS), st.integers(0), st.sampled_from([0, 0.2, 0.6]))
def test_every_turn_is_labelled_and_every_value_is_marked_as_invented(kind, seed, error_rate):
    settings = SubslotSettings(error_rate=error_rate)
    dialogue = simulate(kind, seed, settings)
    assert dialogue == simulate(kind, seed, settings)
    assert [turn.speaker for turn in dialogue.turns[:2]] == ["system", "user"]
    for turn in dialogue.turns:
        assert len(layer(turn, "action")) == len(layer(turn, "collected")) == 1
        spans = [(each.start, each.end) for each in layer(turn, "surrogate")]
        assert [turn.text[a:b] for a, b in spans] == [each.value for each in layer(turn, "piece")]
        for digits in re.finditer(r"\d{3,}", turn.text):
            assert any(start <= digits.start() and digits.end() <= end for start, end in spans)


@pytest.mark.parametrize(
    ("kind", "turns", "pieces"),
    [("phone", 13.01, 2.90), ("id", 16.86, 4.15), ("name", 9.86, 2.84), ("plate", 13.90, 2.03)],
)
def test_dialogues_are_like_the_papers(kind, turns, pieces):
    finals = [each.labels[0] for each in sample(kind)]
    assert fmean(len(each.turns) for each in sample(kind)) == pytest.approx(turns, rel=0.2)
    assert fmean(len(note(each, "cuts").split()) for each in finals) == pytest.approx(
        pieces, rel=0.2
    )
    assert fmean(is_valid(kind, each.value) for each in finals) > 0.99


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("phone", r"[两三4]个\d"),
        ("phone", r"^\d+，呃，不对，是\d+"),
        ("phone", r"^(\d+) \1$"),
        ("phone", r"^(\d)，\1\d+$"),
        ("phone", r"最后4位是"),
        ("phone", r"去掉第\d个\d"),
        ("phone", r"\d后面少了个\d"),
        ("phone", r"^\d+才对$"),
        ("phone", r"从头来"),
        ("plate", r"[A-Z]{3}里面的[A-Z]"),
        ("plate", r"字母[A-Z].*还是"),
        ("name", r"一个.+一个.+的."),
        ("name", r"两个.都是"),
        ("name", r"^(?:我叫)?.(..)，.*的..$"),
    ],
)
def test_the_phenomena_occur(kind, said):
    assert any(re.search(said, turn.text) for each in sample(kind) for turn in each.turns)


@pytest.mark.parametrize(("kind", "value"), [("phone", "13927604418"), ("name", "欧阳静")])
def test_a_given_value_is_collected_for_embedding(kind, value):
    turns, collected = collect(kind, Random(3), DEFAULTS, value)
    assert (collected, turns[0].labels[0].name, turns[-1].speaker) == (value, "request", "user")


def test_estimated_tables_drive_the_simulator(tmp_path):
    tables = estimate(sample("phone"))
    assert tables["phone"]["user"]["request"]["inform"] == pytest.approx(0.89, abs=0.04)
    tables["phone"]["user"]["request"] = {"wait": 1}
    file = tmp_path / "tables.yaml"
    file.write_text(yaml.safe_dump(tables))
    dialogue = simulate("phone", 1, SubslotSettings(transitions=str(file)))
    assert dialogue.turns[1].labels[0].name == "wait"
    assert automata("id", str(file)) == automata("id", None)


def test_own_templates_replace_the_bundled_ones(tmp_path):
    (tmp_path / "own.yaml").write_text("all: {system.bye: [回见]}")
    settings = SubslotSettings(templates=str(tmp_path / "own.yaml"))
    assert simulate("id", 1, settings).turns[-1].text == "回见"


@pytest.mark.parametrize(
    ("setting", "content", "message"),
    [
        ("transitions", "all: {}", "format 1"),
        ("transitions", "{format: 1, all: {user: {request: {shout: 1}}}}", "action: shout"),
        ("transitions", "{format: 1, all: {user: {request: {inform: much}}}}", "Expected `float`"),
        ("templates", "[a]", "must map"),
        ("templates", "all: {user.shout: [a]}", "user.shout"),
        ("templates", "all: {user.ack: a}", "list of texts"),
        ("templates", "all: {user.ack: ['{piece}']}", "no field"),
    ],
)
def test_wrong_files_are_refused(tmp_path, setting, content, message):
    (tmp_path / "own.yaml").write_text(content)
    with pytest.raises(TurnmillError, match=message):
        simulate("phone", 1, SubslotSettings(**{setting: str(tmp_path / "own.yaml")}))
