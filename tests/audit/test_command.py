"""`turnmill audit`, on calls whose secrets are known."""

import json
import shutil

import pytest
from typer.testing import _NamedTextIOWrapper

from devtools.commands import configure
from tests.audit.calls import PEOPLE, bookings, built
from tests.privacy.test_settings import save_tagger
from tests.quality.builds import run
from tests.workspaces import KEY, talk
from turnmill.audit import measure
from turnmill.audit.suspects import Searcher
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.privacy.settings import AnonymizeSettings

HOTLINE = "13912345678"
CALLS = {id: [*texts, f"Our desk is on {HOTLINE}."] for id, texts in bookings(20).items()}


@pytest.fixture(autouse=True)
def few_plantings(monkeypatch):
    monkeypatch.setattr(measure, "OF_EACH_KIND", 1)
    monkeypatch.setattr(measure, "IN_THE_MIX", 20)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda _: True)


@pytest.fixture(scope="module")
def weak(tmp_path_factory):
    return built(tmp_path_factory.mktemp("weak"), CALLS, anonymize={"statistical_names": False})


def test_the_estimate_follows_the_anonymizer(tmp_path, weak):
    """Of each call's two numbers and two words of a name, patterns catch the numbers."""
    skipping = built(tmp_path / "skip", CALLS, anonymize={"skip": ["phone"]})
    masking = built(tmp_path / "mask", CALLS, anonymize={"style": "placeholder"})
    for workspace, true in ((built(tmp_path, CALLS), 1), (weak, 0.5), (skipping, 0.5)):
        found = measure.audit(workspace).recall
        assert found.estimate == pytest.approx(true, abs=0.03)
        assert found.low <= found.estimate <= found.high
    assert measure.audit(masking).recall.estimate > 0.85


def test_json_places_the_misses_quotes_nothing_and_repeats(weak, monkeypatch, terminal):
    output = run(weak, monkeypatch, "audit", "--json")
    assert output == run(weak, monkeypatch, "audit", "--json")
    texts = {each.id: each.turns for each in stream(weak.shards("anonymize"))}
    misses = json.loads(output)["likely_misses"]
    named = {
        x["source_id"]: texts[x["id"]][x["turn"]].text[x["start"] : x["end"]]
        for x in misses
        if x["chance"] > 0.5
    }
    assert named == {f"call-{n}": PEOPLE[n // 5] for n in range(20)}
    assert not any(word in output for word in (HOTLINE, *" ".join(PEOPLE).split()))


def test_raw_text_goes_to_no_pipe(weak, monkeypatch):
    output = run(weak, monkeypatch, "audit")
    assert "Likely misses" in output and "Nobody has read" in output
    assert not any(word in output for word in (HOTLINE, *PEOPLE))
    with pytest.raises(TurnmillError, match="terminal only"):
        run(weak, monkeypatch, "audit", "--show", next(stream(weak.shards("anonymize"))).id)


def test_a_terminal_shows_what_is_replaced_most_and_a_dialogue_before_and_after(
    weak, monkeypatch, terminal
):
    output = run(weak, monkeypatch, "audit")
    assert f"20  phone          {HOTLINE}" in output and f"[{PEOPLE[0]}]" in output
    first = next(stream(weak.shards("anonymize")))
    shown = run(weak, monkeypatch, "audit", "--show", first.id)
    assert CALLS["call-0"][3] in shown and first.turns[3].text in shown
    with pytest.raises(TurnmillError, match="No dialogue"):
        run(weak, monkeypatch, "audit", "--show", "unknown")


def test_it_needs_no_source_but_needs_the_settings_that_were_built(
    weak, tmp_path, monkeypatch, terminal
):
    clone = type(weak)(shutil.copytree(weak.root, tmp_path / "clone"))
    shutil.rmtree(clone.root / "calls")
    output = run(clone, monkeypatch, "audit")
    assert "Recall on your 20 dialogues" in output and "only from the sources" in output
    configure(clone.root, anonymize={"skip": ["order"]})
    with pytest.raises(TurnmillError, match=r"anonymize\.skip has changed"):
        run(clone, monkeypatch, "audit")


def test_calls_with_no_personal_data_get_no_estimate(tmp_path):
    workspace = built(tmp_path, {"a": ["How can I help?", "When do you open?"]})
    result = measure.audit(workspace)
    assert result.recall is None and not result.likely_misses and result.planted.overall.caught


def test_why_a_stretch_is_listed(tmp_path):
    save_tagger(tmp_path, ["O", "I-PER"])
    settings = AnonymizeSettings(skip=("email",), allow=("Tamsin Okafor",))
    calls = [
        talk("How can I help?", "Write to dana@example.org"),
        talk("有什么可以帮您", "我买的石榴坏了"),
        talk("What is your account number?", "the usual one for the business please"),
        talk("What is your account number?", "Sorry, I don't know"),
        talk("How can I help?", "I read a novel by Tamsin Okafor"),
    ]
    found = Searcher(settings, KEY, None, str(tmp_path)).search(calls)
    reasons = [[each.reason for each in search.suspects] for search in found]
    assert reasons == [["skipped"], ["second_detector"], ["unanswered"], [], []]
