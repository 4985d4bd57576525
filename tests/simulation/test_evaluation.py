import json

import pytest
import yaml
from typer.testing import CliRunner

from turnmill.cli.app import app
from turnmill.corpus.records import Dialogue, Label, Turn, notes
from turnmill.personal.values import KINDS
from turnmill.simulation.dictation.evaluation import score_offline, score_online, tracked_states
from turnmill.simulation.dictation.policy import rule_system
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import simulate
from turnmill.simulation.dictation.user import SystemAction

DEFAULTS = SubslotSettings()


def test_the_offline_measures():
    def state(value, **extra):
        return (Label("collected", "given", "phone", value, notes=notes(**extra)),)

    turns = (Turn("user", "", state("139")), Turn("user", "", state("1392760")))
    dialogue = Dialogue("1", turns, labels=state("1392760", cuts="3 7"))
    assert score_offline([dialogue], lambda _: ["139", "1392750"]) == {
        "joint_accuracy": 1 / 2,
        "slot_accuracy": 2 / 3,
        "dialogue_success": 0,
    }


@pytest.mark.parametrize("kind", KINDS)
def test_the_tracker_follows_simulated_dialogues(kind):
    dialogues = (simulate(kind, seed, DEFAULTS) for seed in range(100))
    assert min(score_offline(dialogues, tracked_states).values()) >= 0.93


@pytest.mark.parametrize("kind", KINDS)
def test_the_rule_system_collects_from_the_simulated_user(kind):
    assert score_online(kind, rule_system, range(25), DEFAULTS)["dialogue_success"] >= 0.88


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("action", ["bye", "explicit_confirm", "compare", "ask_char", "nonsense"])
@pytest.mark.parametrize("state", ["", "1", "一二三四五六七八"])
def test_a_system_that_understands_nothing_fails(kind, action, state):
    scores = score_online(kind, lambda *_: SystemAction(action, state), range(5), DEFAULTS)
    assert scores == {"dialogue_success": 0, "average_turns": 0}


def run(*arguments):
    result = CliRunner().invoke(app, ["subslot", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_simulated_dialogues_can_be_scored_and_estimated_from(tmp_path):
    file = tmp_path / "calls.jsonl"
    file.write_text(run("simulate", "--kind", "plate", "--count", 20), "utf-8")
    scores = json.loads(run("evaluate", file, "--json"))
    assert list(scores) == ["plate"]
    assert scores["plate"]["dialogues"] == 20
    run("estimate", file, "--out", tmp_path / "tables.yaml")
    assert set(yaml.safe_load((tmp_path / "tables.yaml").read_text())) == {"format", "plate"}
    options = ["--kind", "plate", "--count", 3, "--transitions", tmp_path / "tables.yaml"]
    assert "online_average_turns" in run("evaluate", *options)
