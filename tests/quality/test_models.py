"""From real training and real requests to what the report and the data card say of them."""

import json

from msgspec.structs import replace

from devtools.backbones import quick_settings
from tests.llm.server import Server
from tests.quality.builds import plant_after
from tests.quality.corpora import calls, card, visible
from tests.workspaces import make_workspace, plant
from turnmill.annotator.training.examples import unlabelled
from turnmill.corpus.shards import stream
from turnmill.quality.wording import money
from turnmill.tasks.runner import run_stage


def run(workspace, *stages):
    for stage in stages:
        run_stage(workspace, stage)


def test_held_out_training_reaches_the_accuracy_card(tmp_path):
    params = {"train": quick_settings(tmp_path), "run": {"workers": 1}}
    workspace = make_workspace(tmp_path, params)
    taught, bare = calls(8, "llm"), list(map(unlabelled, calls(2, seed=2)))
    plant(workspace, "screen", [*taught, *(replace(x, split="test") for x in calls(4)), *bare])
    run(workspace, "train", "annotate", "validate", "publish")

    scores = json.loads((workspace.folder("train") / "scores.json").read_bytes())["scores"]
    page, stage = visible(workspace), f"{scores['stage']['exact']:.2f}"
    assert f"stage exactly right {stage}" in page
    assert f"| stage | exactly right | {stage} |" in card(workspace)
    assert "It learnt from 0 real and " in page
    assert "It was scored on 4 held-out dialogues." in page
    for text in (page, card(workspace)):
        assert "The annotator learnt from no real dialogue." in text
    [row] = [x for x in card(workspace).splitlines() if x.startswith("| stage | turns | 14 |")]
    assert row.endswith("| yes |")


def test_generation_reaches_the_cost_table(tmp_path):
    def build(model):
        """The workspace, and how many requests the server got."""
        with Server() as server:
            llm = server.settings | {"model": model, "input_price": 2, "output_price": 8}
            params = {"llm": llm, "generate": {"dialogues": 3}, "run": {"workers": 1}}
            workspace = make_workspace(tmp_path, params)
            for stage in ("prune", "simulate"):
                plant(workspace, stage, [])
            run(workspace, "standardize", "generate", "screen")
        return workspace, len(server.requests)

    _, earlier = build("old")
    workspace, requests = build("new")
    plant_after(workspace, "annotate", list(stream(workspace.shards("screen"))), "screen")
    run(workspace, "validate", "publish")

    def row(count):
        cost = money(count * (100 * 2 + 50 * 8) / 1e6)
        return f"{count} requests · {100 * count:,} tokens in · {50 * count:,} out {cost}"

    page = visible(workspace)
    assert requests > 3
    assert f"generate, with new {row(requests)} This build {row(requests)}" in page
    assert f"All builds {row(earlier + requests)}" in page
    assert "The model that generated dialogues was new." in card(workspace)
