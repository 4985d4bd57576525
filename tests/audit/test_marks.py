"""Marking a value, and what a build does about marks and the dialogues that it holds back."""

import os
from functools import partial

import pytest
import yaml
from dvc.repo import Repo
from msgspec.structs import replace

from devtools.commands import rows
from tests.audit.calls import bookings, built
from tests.workspaces import KEY, make_workspace, talk
from turnmill.audit import marks, queue
from turnmill.audit.holding import held_back
from turnmill.audit.purging import purge
from turnmill.audit.remains import Place
from turnmill.audit.sample import verdicts
from turnmill.corpus.records import Label
from turnmill.corpus.shards import stream
from turnmill.erasure.contents import file_holds
from turnmill.errors import TurnmillError
from turnmill.flows.passes import run_in_passes
from turnmill.flows.prepare import prepare
from turnmill.flows.versions import init_repository, purge_dvc_cache
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.privacy.find.marked import Marked, mark_of
from turnmill.quality.checks import read_results
from turnmill.quality.staleness import changed_since
from turnmill.tasks.runner import run_stage
from turnmill.tasks.table import stages_until
from turnmill.workspace import Workspace


@pytest.mark.parametrize(
    ("value", "text", "found"),
    [
        ("Blue Heron", "the BLUE-heron's nest, ｂｌｕｅ heron", ["BLUE-heron", "ｂｌｕｅ heron"]),
        ("Ann", "Annual fee for Ann", ["Ann"]),
        ("张伟", "我是張偉啊", ["張偉"]),
        (
            "4815",
            "四八幺五, four eight one five, 48 15",
            ["四八幺五", "four eight one five", "48 15"],
        ),
        ("4815", "948150 or 481", []),
        ("Blue Heron", "blue", []),
    ],
)
def test_a_mark_is_found_in_any_spelling_and_only_with_its_key(value, text, found):
    mark = mark_of(value, KEY)
    assert [text[slice(*each)] for each in Marked([mark], KEY).spans(text)] == found
    assert not list(Marked([mark], b"another key").spans(text))


def test_a_mark_leaves_out_surrogates_and_refuses_what_is_everywhere():
    call = talk("Hi", "I am Joan Senate, 42 A")
    surrogate = Label("surrogate", "rule", "name", "Joan", 5, 9)
    call = replace(call, turns=(call.turns[0], replace(call.turns[1], labels=(surrogate,))))
    assert marks.values_at(call, Place(1, 5, 16)) == ["Senate"]
    for place in (
        Place(1, 5, 9),
        Place(1, 18, 20),
        Place(1, 21, 22),
        Place(1, 5, 99),
        Place(2, 0, 1),
    ):
        with pytest.raises(TurnmillError, match="Nothing was marked"):
            marks.values_at(call, place)


def test_a_mark_can_be_taken_back_and_dvc_watches_for_the_first(tmp_path):
    workspace, call = make_workspace(tmp_path), talk("Hi", "Cancel the late delivery")
    prepare(workspace)
    stages = yaml.safe_load((tmp_path / "dvc.yaml").read_text())["stages"]
    assert "reviews/marked" in stages["anonymize"]["deps"]
    assert {"reviews/marked", "reviews/sample"} <= set(stages["validate"]["deps"])
    names = marks.mark(workspace, ["late delivery"])
    assert marks.mark(workspace, ["Late Delivery"]) == []
    assert "delivery" not in anonymizer_of(workspace).anonymize([call])[0].dialogue.turns[1].text
    marks.unmark(workspace, names)
    assert anonymizer_of(workspace).anonymize([call])[0].dialogue == call


def build(root):
    """As the flow does, with the stages in this process and DVC storing each."""

    def run(stage):
        run_stage(workspace, stage.name)
        with Repo(str(root)) as repo:
            repo.add(f"data/{stage.name}")

    workspace = Workspace(root)
    run_in_passes(workspace, stages_until(None), run)
    return workspace


def holders(root, word):
    files = (x for x in root.rglob("*") if x.is_file() and x.parent.name != "calls")
    found = (x for x in files if file_holds(x.read_bytes(), lambda text: word.encode() in text))
    return {each.relative_to(root).parts[0] for each in found}


def test_a_build_rids_the_workspace_of_what_is_held_back_and_of_what_is_marked(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(os, "environ", {**os.environ})
    monkeypatch.chdir(tmp_path)
    # The denied words come together only when the turn between them has been pruned.
    split = ["How can I help?", "Cancel project blue", "uh-huh", "heron and the kumquat order"]
    calls = bookings(8) | {"split": [*split, "It is cancelled.", "That is all I needed"]}
    built(tmp_path, calls, anonymize={"deny": ["blue heron"], "statistical_names": False})
    init_repository(tmp_path)

    workspace = build(tmp_path)
    [held] = held_back(workspace)
    assert (held.row, held.detail) == (9, "the gate found: denied")
    assert len(rows(workspace.folder("release"))) == 8
    assert holders(tmp_path, "kumquat") == set()

    kept = {each.id: each for each in stream(workspace.shards("screen"))}
    call = next(kept[x.id] for x in queue.likely_misses(workspace) if "Odalys" in str(kept[x.id]))
    [suspect] = (each for each in queue.suspects_in(workspace, call) if each.chance > 0.5)
    assert holders(tmp_path, "Odalys") >= {".turnmill", ".dvc", "data"}
    queue.mark_span(workspace, call, Place(suspect.turn, suspect.start, suspect.end))
    assert suspect not in queue.suspects_in(workspace, call)
    assert verdicts(workspace) == {call.id: True}

    assert "reviews/marked" in changed_since(workspace, read_results(workspace.folder("validate")))

    (export := tmp_path / "exports/plain/train.jsonl").parent.mkdir(parents=True)
    export.write_text('{"text": "It is under ODALYS BRIGHTWATER"}')
    workspace = build(tmp_path)
    assert "still in exports/plain/train.jsonl" in capsys.readouterr().err
    export.unlink()
    purge(workspace, partial(purge_dvc_cache, tmp_path), has_read=False)
    assert "still in" not in capsys.readouterr().err
    assert not changed_since(workspace, read_results(workspace.folder("validate")))
    assert len(rows(workspace.folder("release"))) == 8
    assert holders(tmp_path, "Odalys") == holders(tmp_path, "kumquat") == set()
    assert "data" in holders(tmp_path, "Tamsin")
