import json

import pytest
import yaml
from typer.testing import CliRunner

from tests.annotator.labels import dialogue, given, system, user
from tests.workspaces import make_workspace, plant
from turnmill.annotator.training.examples import unlabelled
from turnmill.cli import training
from turnmill.cli.app import app
from turnmill.formats.corpora.plain import to_line
from turnmill.review.decisions import Decision, save_decision
from turnmill.tasks.runner import run_stage

PHONE = "13912345678"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def write(path, dialogues):
    path.write_bytes(b"\n".join(to_line(each).rstrip() for each in dialogues))
    return path


@pytest.fixture
def params(tmp_path, quick):
    (tmp_path / "quick.yaml").write_text(yaml.safe_dump({"train": quick}))
    return tmp_path / "quick.yaml"


def test_train_derives_a_pack_and_the_model_sees_no_personal_data(
    tmp_path, bookings, params, monkeypatch
):
    seen, train = [], training.turn_parts
    monkeypatch.setattr(training, "turn_parts", lambda *each: seen.append(each[:2]) or train(*each))
    told = user(f"我的电话是{PHONE}", given("act", "inform", PHONE), contact=PHONE)
    calls = [dialogue(system(f"第{n}位，请留电话"), told, id=f"p{n}") for n in range(9)]
    source = write(tmp_path / "a.jsonl", [*map(bookings, range(40)), *calls])
    result = run("train", source, "--out", tmp_path / "m", "--params", params, "--hold-out", 0.3)
    assert result.exit_code == 0, result.exception
    assert "Absent, for lack of labels: intent, personal." in result.stderr
    assert "anomaly" in result.stdout
    assert "destination" in yaml.safe_load((tmp_path / "m/domain.yaml").read_text())["slots"]
    assert PHONE not in repr(seen)
    assert not any(PHONE.encode() in file.read_bytes() for file in (tmp_path / "m").iterdir())


def test_train_refuses_unlabelled_files_and_a_folder_in_use(tmp_path, bookings):
    source = write(tmp_path / "a.jsonl", [unlabelled(bookings(1))])
    assert "has labels" in str(run("train", source, "--out", tmp_path / "m").exception)
    assert "holds no model" in str(run("train", source, "--out", tmp_path).exception)
    assert list(tmp_path.iterdir()) == [source]


def test_a_model_and_its_printed_predictions_score_alike(tmp_path, bookings, model):
    calls = list(map(bookings, (600, 601, 602)))
    gold, bare = (
        write(tmp_path / "gold.jsonl", calls),
        write(tmp_path / "bare.jsonl", map(unlabelled, calls)),
    )
    (tmp_path / "out.jsonl").write_text(run("apply", "annotate", bare, "--model", model).stdout)
    direct = json.loads(run("score", gold, "--model", model, "--json").stdout)
    printed = json.loads(run("score", gold, "--predicted", tmp_path / "out.jsonl", "--json").stdout)
    assert direct["revision"].pop("seconds_per_dialogue") > 0
    # Printed labels have no guess at what was withheld.
    best = {name: each.pop("best_guess") for name, each in direct.items() if "exact" in each}
    assert best and all(guess >= direct[name]["exact"] for name, guess in best.items())
    assert direct == printed


def test_a_workspace_is_scored_by_its_reviews(tmp_path, monkeypatch):
    workspace = make_workspace(tmp_path)
    plant(workspace, "screen", [dialogue(user("好"), split="train")])
    run_stage(workspace, "train")
    for id, revised, seconds in (("a", 3, 20), ("b", 0, 10)):
        decision = Decision(
            id=id, digest="", verdict="accept", time="1", fields=9, revised=revised, seconds=seconds
        )
        save_decision(tmp_path / "reviews", decision)
    monkeypatch.chdir(tmp_path)
    result = run("score", "--json")
    reviews = {
        "dialogues": 2,
        "revision_rate": 0.5,
        "fields_revised": 1.5,
        "seconds_per_dialogue": 15,
    }
    assert json.loads(result.stdout) == {"reviews": reviews}
    assert "Accuracy is unknown" in result.stderr
