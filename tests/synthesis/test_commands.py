import re

import pytest
from typer.testing import CliRunner

from tests.llm.server import Server, review, reviewed
from tests.workspaces import make_workspace
from turnmill.cli.app import app
from turnmill.cli.reviewer import score_reviewer
from turnmill.corpus.records import Dialogue, Turn
from turnmill.domains.pack import load_pack
from turnmill.errors import TurnmillError
from turnmill.llm.templates import Templates
from turnmill.synthesis.screen.rules import check


@pytest.mark.parametrize("domain", ["airline", "generic", "docs/examples/hotel.yaml"])
def test_roleplay_material_comes_from_the_pack(tmp_path, domain):
    command = ["roleplay", "--domain", domain, "--out", str(tmp_path), "--cards", "7"]
    assert CliRunner().invoke(app, command).exit_code == 0
    agent, customer, cards = (
        (tmp_path / f"{name}.md").read_text() for name in ("agent", "customer", "cards")
    )
    pack = load_pack(domain)
    assert all(text in agent for text in (*pack.stages, *pack.acts, *pack.knowledge))
    assert all(each.recovery in agent for each in pack.anomalies.values())
    assert all(each.description in customer for each in pack.anomalies.values())
    assert cards.count("\n## ") == 7

    (tmp_path / "agent.md").write_text("Our own notes.")
    assert "--force" in str(CliRunner().invoke(app, command).exception)
    assert (tmp_path / "agent.md").read_text() == "Our own notes."


def strict(body):
    turns = tuple(Turn(speaker, text) for speaker, text, _ in reviewed(body))
    return review(body, coherence=1 if check(Dialogue("d", turns), AIRLINE) else 5)


AIRLINE = load_pack("airline")


@pytest.mark.parametrize(
    ("script", "summary"),
    [
        (review, r"caught 0 of \d\d planted faults, and accepted 20 of 20"),
        (strict, r"caught [678]\d of \d\d planted faults, and accepted 20 of 20"),
    ],
)
def test_a_reviewer_is_measured_on_planted_faults(tmp_path, monkeypatch, capsys, script, summary):
    monkeypatch.chdir(tmp_path)
    with Server(script) as server:
        make_workspace(tmp_path, {"llm": server.settings})
        score_reviewer()
    assert re.search(summary, capsys.readouterr().out)


def test_a_workspace_can_change_a_prompt_and_is_told_of_a_slip(tmp_path):
    (tmp_path / "reviewer.user.jinja").write_text("Judge {{ turns | data }}")
    prompt = Templates(AIRLINE, tmp_path).prompt("reviewer", scheme={}, turns=["{{ 1 + 1 }}"])
    assert (prompt.system[:13], prompt.user) == ("# Task\nReview", 'Judge ["{{ 1 + 1 }}"]')
    with pytest.raises(TurnmillError, match=r"prompts/reviewer\.user\.jinja"):
        Templates(AIRLINE, tmp_path).prompt("reviewer", scheme={})
