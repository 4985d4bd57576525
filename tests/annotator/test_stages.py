import json

from tests.annotator.labels import dialogue, system, user
from tests.workspaces import make_workspace, plant
from turnmill.annotator.training import fitting
from turnmill.annotator.training.examples import unlabelled
from turnmill.corpus.records import layer
from turnmill.corpus.shards import stream
from turnmill.runner.cache import digest_files
from turnmill.tasks.runner import run_stage

DICTATED = dialogue(
    system("请报一下手机号"),
    user("138"),
    system("嗯"),
    user("0013"),
    system("嗯"),
    user("8000"),
    split="train",
)


def test_with_no_labels_there_is_no_model_and_the_tracker_still_runs(tmp_path):
    workspace = make_workspace(tmp_path)
    plant(workspace, "screen", [DICTATED])
    trained, annotated = run_stage(workspace, "train"), run_stage(workspace, "annotate")
    assert "labels" in trained.skipped
    assert "no model" in annotated.skipped
    assert trained.counts.received == trained.counts.kept == annotated.counts.kept == 1
    [done] = stream(workspace.shards("annotate"))
    assert [each.value for each in layer(done, "collected")] == ["13800138000"]


def test_unlabelled_dialogues_are_annotated_and_never_cause_training(
    tmp_path, bookings, quick, monkeypatch
):
    workspace = make_workspace(tmp_path, {"train": quick})
    known = [bookings(n, split="train" if n > 2 else "test") for n in range(20)]
    plant(workspace, "screen", known)
    trained = run_stage(workspace, "train")
    assert trained.metrics["dialogues"]["held_out"] == 3
    assert json.loads((workspace.folder("train") / "scores.json").read_text())["scores"]["state"]
    model = digest_files(workspace.folder("train") / "model")

    monkeypatch.delattr(fitting, "fit")
    plant(workspace, "screen", [unlabelled(bookings(99, split="train")), *reversed(known)])
    assert run_stage(workspace, "train").counts.kept == 21
    assert digest_files(workspace.folder("train") / "model") == model

    run_stage(workspace, "annotate")
    new, old, *_ = stream(workspace.shards("annotate"))
    assert [each.origin for each in layer(new.turns[1], "stage")] == ["model"]
    assert {each.origin for each in layer(old.turns[1], "state")} == {"given"}
