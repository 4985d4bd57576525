import shutil
from itertools import product

import pytest
import yaml
from msgspec.structs import replace

from tests.annotator.labels import dialogue, given, user
from tests.workspaces import make_workspace, plant
from turnmill.annotator.training import parts
from turnmill.runner.cache import digest_files
from turnmill.tasks.runner import run_stage

MOODS = {"angry": "{}太差劲了气死我", "happy": "{}真不错非常满意"}
OPPOSITE = {"angry": "happy", "happy": "angry"}


def calls(things, split, names=None):
    return [
        dialogue(
            user(text.format(thing), given("mood", names[name] if names else name)),
            id=thing + name,
            split=split,
        )
        for thing, (name, text) in product(things, MOODS.items())
    ]


KNOWN = calls("甲乙丙丁", "train") + calls("子丑寅卯辰", "test")
MISLABELLED = calls("东南西北春夏秋冬金木水火", "train", OPPOSITE)


@pytest.fixture
def build(tmp_path, quick):
    def run(dialogues, **settings):
        workspace = make_workspace(tmp_path, {"train": quick | settings})
        pack = {"name": "shop", "layers": {"mood": {"speaker": "user"}}}
        (tmp_path / "domain.yaml").write_text(yaml.safe_dump(pack))
        plant(workspace, "screen", dialogues)
        metrics = run_stage(workspace, "train").metrics
        return digest_files(workspace.folder("train") / "model"), metrics

    return run


def test_a_new_week_leaves_the_model_as_it_is_even_with_no_cache(build, tmp_path, monkeypatch):
    first = build(KNOWN)
    shutil.rmtree(tmp_path / ".turnmill/cache")
    with monkeypatch.context() as patch:
        patch.delattr(parts, "train_turns")
        assert build([dialogue(user("你好"), id="new", split="train"), *KNOWN]) == first
    (tmp_path / "data/train/model/turns.json").write_text("damaged")
    assert build(KNOWN) == first


def test_good_new_labels_give_a_new_model(build):
    first, _ = build(KNOWN)
    second, metrics = build(KNOWN + calls("戊己", "train"))
    assert second != first
    assert not {"kept_earlier", "scored_worse"} & metrics.keys()


def test_a_worse_model_is_passed_over_until_it_is_asked_for(build, capsys):
    first, _ = build(KNOWN)
    for _ in range(2):
        model, metrics = build(KNOWN + MISLABELLED)
        assert model == first
        assert "0 of 10 held-out labels right, and the earlier one 10" in metrics["kept_earlier"]
        assert metrics["kept_earlier"] in capsys.readouterr().err
    model, metrics = build(KNOWN + MISLABELLED, keep_better=False)
    assert model != first
    assert "It replaces the earlier one" in metrics["scored_worse"]


@pytest.mark.parametrize("gone", [[], [replace(KNOWN[0], split="test")]])
def test_a_model_that_knows_a_dialogue_that_has_gone_is_never_kept(build, gone):
    first, _ = build(KNOWN)
    model, metrics = build(gone + KNOWN[1:] + MISLABELLED)
    assert model != first
    assert "scored_worse" in metrics
