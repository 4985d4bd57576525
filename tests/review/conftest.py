import threading

import pytest

from tests.workspaces import make_workspace, plant, talk
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue, Label, Turn, notes
from turnmill.review.server import listen
from turnmill.review.session import ReviewSession
from turnmill.tasks.runner import run_stage

MARKUP = "😀我要去上海<script>window.hacked=1</script>"


def guess(layer, name, value="", confidence=0.99, **span):
    return Label(layer, "model", name, value, confidence=confidence, **span)


def unlabelled(dialogue):
    return Dialogue(dialogue.id, tuple(Turn(turn.speaker, turn.text) for turn in dialogue.turns))


@pytest.fixture
def workspace(tmp_path):
    """A workspace with one call whose roles are unclear, and one with a doubtful label."""
    wrong = guess("state", "departure", "上海", 0.3)
    doubtful = Dialogue(
        "doubtful",
        (
            Turn("system", "您好，请讲"),
            Turn("user", MARKUP, (wrong, guess("slot", "departure", "上海", start=4, end=6))),
            Turn("system", "哪天出发"),
            Turn("user", "明天", (wrong, guess("state", "departure_time", "明天"))),
        ),
        labels=(Label("reason", "given", "booking"),),
    )
    unclear = talk("我想订票", "好的，去哪里", id="unclear", notes=notes(unclear_roles="yes"))
    workspace = make_workspace(tmp_path, {"review": {"audit": 0}})
    plant(workspace, "standardize", [Outcome(unclear), unlabelled(doubtful)])
    plant(workspace, "generate", [])
    plant(workspace, "simulate", [])
    run_stage(workspace, "screen")
    plant(workspace, "annotate", [doubtful])
    return workspace


@pytest.fixture
def url(workspace):
    with listen(ReviewSession(workspace, "tester"), 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
