"""Labels set in a browser reach the release, and teach the annotator."""

from itertools import product

from devtools.backbones import quick_settings
from devtools.commands import rows
from tests.quality.builds import write_source
from tests.review.reviewers import Server
from tests.workspaces import make_workspace
from turnmill.corpus.records import layer
from turnmill.tasks.runner import run_stage
from turnmill.tasks.table import stages_until

REPLIES = {"default": "随便你来定", "irrelevant": "今晚球赛真精彩"}
READ, UNREAD = ("北京", "成都"), ("昆明",)


def test_labels_set_in_the_browser_are_released_and_learnt(tmp_path, visit):
    calls = {
        f"{name}-{number}": [f"去{city}想坐哪一班", REPLIES[name]]
        for name, (number, city) in product(REPLIES, enumerate(READ + UNREAD))
    }
    write_source(tmp_path / "calls/calls.jsonl", calls)
    params = {
        "sources": ["calls"],
        "clean": {"validation_share": 0, "test_share": 0},
        "train": quick_settings(tmp_path, batch_characters=60),
        "run": {"workers": 1},
    }
    workspace = make_workspace(tmp_path, params)
    for stage in stages_until("screen"):
        run_stage(workspace, stage.name)
    with Server(workspace) as server:
        tab = visit(server, "#view=all")
        for name, number in product(REPLIES, range(len(READ))):
            tab.field("Search").fill(f"{name}-{number}")
            tab.keys.press("Enter")
            tab.turn(1).get_by_text(READ[number]).wait_for()
            tab.turn(2).get_by_text(REPLIES[name]).wait_for()
            tab.tool(2, "Labels")
            tab.field("anomaly").select_option(name)
            tab.saves("")

    stages = [stage.name for stage in stages_until(None)]
    for stage in stages[stages.index("screen") :]:
        run_stage(workspace, stage)
    released = {
        each.origin.id: [(x.name, x.origin) for x in layer(each.turns[1], "anomaly")]
        for each in rows(workspace.folder("release"))
    }
    origins = ["reviewed"] * len(READ) + ["model"] * len(UNREAD)
    assert released == {
        f"{name}-{number}": [(name, origin)]
        for name, (number, origin) in product(REPLIES, enumerate(origins))
    }
