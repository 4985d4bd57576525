"""Each recipe trains, beats its untrained self, and chats."""

import json

import pytest
from msgspec.structs import replace

from tests.baselines.corpora import CITIES, QUESTIONS, SMALL, baseline, inquiry, write_release
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import simulate


def scores(folder, data, *options):
    table = json.loads(baseline("eval", folder, "--data", data, "--json", *options).stdout)
    return {name: next(iter(columns.values()))["value"] for name, columns in table.items()}


def train(recipe, data, epochs, domain="airline", window=512):
    options = ["--data", data, "--domain", domain, "--out", f"after-{epochs}", "--epochs", epochs]
    baseline("train", recipe, *options, *SMALL, "--window", window)
    return f"after-{epochs}"


def test_crsa_learns_replies_states_and_flow(agent, bookings):
    before, after = scores(train("crsa", bookings, 0), bookings), scores(agent, bookings)
    for name in ["bleu", "rouge_l", "state_accuracy", "joint_goal_accuracy", "act_accuracy"]:
        assert before[name] < 0.2 < 0.8 < after[name], name
    for name in ["act_f1", "sta", "tcr", "pae"]:
        assert before[name] < 0.2 < 0.8 < after[name], name
    assert after["edr"] == after["scr"] == 1
    assert after["adfc"] > before["adfc"]


@pytest.mark.parametrize("style", QUESTIONS)
def test_a_control_token_changes_the_reply(agent, style):
    chat = baseline("chat", agent, "--control", f"style={style}", typed="嗯那个啊去成都\n")
    assert chat.stdout.splitlines()[-1] in QUESTIONS[style]
    assert "state: destination=成都" in chat.stderr


def test_the_user_simulator_learns_to_answer(bookings):
    before = scores(train("user", bookings, 0), bookings, "--embedder", "none")
    after = scores(folder := train("user", bookings, 5), bookings, "--embedder", "none")
    assert before["rouge_l"] < 0.2 < 0.5 < after["rouge_l"]
    assert before["self_bleu"] < after["self_bleu"] < 1
    [answer] = baseline("chat", folder, typed="您去哪儿？\n").stdout.splitlines()
    assert answer[-2:] in CITIES


def test_mobilecs_learns_to_answer_from_the_knowledge_base(tmp_path):
    data = write_release(tmp_path / "release", list(map(inquiry, range(240))))
    before = scores(train("mobilecs", data, 0, "telecom"), data)
    after = scores(folder := train("mobilecs", data, 4, "telecom"), data)
    for name in ["user_intent_f1", "system_intent_f1", "success", "bleu"]:
        assert before[name] < 0.2 < 0.7 < after[name], name
    lines = [turn.text for turn in inquiry(8).turns]
    chat = baseline("chat", folder, "--data", data, "--dialogue", "d8", typed="\n".join(lines[::2]))
    assert chat.stdout.splitlines() == lines[1::2]


@pytest.mark.parametrize(("recipe", "epochs"), [("simpletod", 1), ("ubar", 2), ("ubar+", 2)])
def test_sub_slot_recipes_learn_to_collect_a_name(recipe, epochs, tmp_path):
    dialogues = [simulate("name", seed, SubslotSettings()) for seed in range(320)]
    dialogues[:20] = [replace(each, split="test") for each in dialogues[:20]]
    data = write_release(tmp_path / "release", dialogues)
    # An untrained model never ends a field or a game, and a small window cuts that short.
    before = scores(train(recipe, data, 0, window=32), data, "--simulated", 1)
    folder = train(recipe, data, epochs)
    result = baseline("eval", folder, "--data", data, "--simulated", 2, "--json")
    table = json.loads(result.stdout)
    for name in ["name.slot_accuracy", "name.action_accuracy", "name.bleu"]:
        assert table[name][recipe]["value"] > before[name] + 0.03, name
    assert table["name.online_success"].keys() == {recipe, "rule tracker"}
    assert table["name.joint_accuracy"]["rule tracker"]["value"] > 0.7
    assert "from the test set" in result.stderr

    chat = baseline("chat", folder, typed="姓张，弓长张\n")
    assert len(chat.stdout.splitlines()) == 2
    assert "state: " in chat.stderr
