"""What the gate says is true of the whole corpus, and of the workspace as it stands."""

import json

import great_expectations as gx
import pytest
from great_expectations.expectations.row_conditions import Column
from msgspec.structs import replace
from typer.testing import CliRunner

from tests.quality.builds import CALLS, build, write_source
from tests.quality.corpora import calls, checked, released, results, titles, visible, withheld
from tests.workspaces import make_workspace, plant
from turnmill.cli.app import app
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Label
from turnmill.corpus.shards import Manifest
from turnmill.errors import TurnmillError
from turnmill.quality.staleness import changed_since
from turnmill.runner.job import Job
from turnmill.storage import write_json
from turnmill.tasks.runner import run_stage
from turnmill.workspace import Workspace


def own_suite(root, table, *checks):
    """Each check is its name, its type without `expect_`, and its arguments."""
    expectations = [
        {"description": name, "type": f"expect_{kind}", "kwargs": kwargs}
        for name, kind, kwargs in checks
    ]
    suite = json.dumps({"expectations": expectations})
    (root / f"expectations/own_{table}.json").write_text(suite)


def command(monkeypatch, root, *arguments):
    monkeypatch.chdir(root)
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    """A released corpus that a check of its every turn then fails."""
    root = tmp_path_factory.mktemp("strict")
    write_source(root / "calls/week.jsonl", CALLS)
    workspace = build(root)
    own_suite(
        root,
        "turns",
        ("Turns are <i>short</i>", "column_values_to_be_between", SHORT),
        ("Scripts", "column_values_to_not_match_regex", NEVER_APPLIES),
    )
    run_stage(workspace, "validate")
    return workspace


SHORT = {"column": "characters", "max_value": 2}
LATE = {"type": "comparison", "column": {"name": "turn"}, "operator": ">", "parameter": 99}
NEVER_APPLIES = {"column": "text", "regex": "<script>", "row_condition": LATE}


def test_every_failing_row_is_listed_and_traced(strict, monkeypatch):
    listed = command(monkeypatch, strict.root, "report", "--failing")
    rows = [line.split("\t") for line in listed.stdout.splitlines()]
    ids = [each.id for each in strict.shards("validate")[0].dialogues()]
    assert listed.exit_code == 1
    assert rows == [[id, n, "failed", "Turns are <i>short</i>"] for id in ids for n in "1234"]
    story = json.loads(command(monkeypatch, strict.root, "trace", ids[-1], "--json").stdout)
    assert story["checks"] == [f"Turns are <i>short</i>: {ids[-1]}, turn {n}" for n in "1234"]


def test_a_failed_version_that_is_in_the_release_is_not_called_unreleased(strict):
    assert "Failed, but already released" in visible(strict)
    with pytest.raises(TurnmillError, match="passed it before and is still in data/release"):
        run_stage(strict, "publish")


def test_data_docs_name_each_check_and_count_a_skipped_one_apart(strict):
    page = visible(strict, "data_docs/own_turns.html")
    assert "0 checks passed, 1 had nothing to judge and 1 failed." in page
    assert "failed Turns are <i>short</i> 12 of 12 turns fail characters values must be" in page
    assert "skipped Scripts nothing to judge" in page
    assert "must not match this regular expression: <script>" in page


def test_an_old_verdict_is_not_forwarded_after_a_run_that_stopped(tmp_path, monkeypatch):
    workspace = checked(root := tmp_path / "w", calls(2))
    (root / "expectations/own.json").write_text("{")
    with pytest.raises(TurnmillError, match="not valid JSON"):
        run_stage(workspace, "validate")
    with pytest.raises(TurnmillError, match=r"out of date.*expectations/"):
        command(monkeypatch, root, "report", "--out", str(tmp_path / "copy"))
    shown = command(monkeypatch, root, "report")
    assert (shown.exit_code, shown.stdout, (tmp_path / "copy").exists()) == (1, "", False)

    (root / "expectations/own.json").unlink()
    assert changed_since(workspace, results(workspace)) == []
    make_workspace(root, {"gate": {"tolerance": 0.1}})
    plant(workspace, "annotate", calls(3))
    changed = changed_since(Workspace(root), results(workspace))
    assert changed == ["`gate` in params.yaml", "data/annotate"]


def test_totals_means_and_repeats_are_judged_over_all_shards(tmp_path):
    workspace = make_workspace(tmp_path, {"run": {"workers": 1}})
    short, long = calls(2, words=1), calls(2, seed=1, words=9)
    long[1] = replace(long[1], turns=(*long[1].turns, replace(short[0].turns[0], labels=())))
    job = Job("annotate", workspace, "planted", tmp_path)
    for name, part in {"a": short, "b": long}.items():
        job.write(name, list(map(Outcome, part)))
    manifest = Manifest("annotate", "planted", "0", {}, {}, job.counts, job.written)
    write_json(job.folder / "manifest.json", manifest)
    sizes = [len(turn.text) for each in short + long for turn in each.turns]
    repeated = {"type": "comparison", "column": {"name": "text"}, "operator": "=="}
    repeated["parameter"] = short[0].turns[0].text
    own_suite(
        tmp_path,
        "turns",
        ("rows", "table_row_count_to_equal", {"value": len(sizes)}),
        ("sum", "column_sum_to_be_between", {"column": "characters", "max_value": sum(sizes) - 1}),
        ("mean", "column_mean_to_be_between", {"column": "characters", "min_value": 6}),
        ("once", "column_values_to_be_unique", {"column": "text", "row_condition": repeated}),
    )
    run_stage(workspace, "validate")
    *totals, once = (each for each in results(workspace).checks if each.suite == "own_turns")
    assert [(each.status, each.observed) for each in totals] == [
        ("passed", len(sizes)),
        ("failed", sum(sizes)),
        ("passed", pytest.approx(sum(sizes) / len(sizes))),
    ]
    assert {f"{short[0].id}, turn 1", f"{long[1].id}, turn {len(long[1].turns)}"} <= {
        *once.examples
    }


def test_a_suite_that_great_expectations_saved_runs(tmp_path):
    context = gx.get_context(mode="file", project_root_dir=tmp_path)
    context.suites.add(gx.ExpectationSuite(name="my_turns")).add_expectation(
        gx.expectations.ExpectColumnValuesToNotMatchRegex(
            column="text",
            regex="^要",
            description="No demands",
            severity="warning",
            row_condition=Column("speaker") == "user",
        )
    )
    root = make_workspace(tmp_path / "w").root
    (tmp_path / "gx/expectations/my_turns.json").rename(root / "expectations/my_turns.json")
    assert titles(checked(root, calls(2)), "warned") == ["No demands"]


def test_an_earlier_workspace_does_not_claim_that_no_simulated_dialogue_is_held_out(tmp_path):
    suite = make_workspace(tmp_path, {"run": {"workers": 1}}).root / "expectations/dialogues.json"
    old = "Generated and simulated dialogues are in the train split"
    suite.write_text(
        suite.read_text().replace("Dialogues that Turnmill made are all in the train split", old)
    )
    plant(
        workspace := Workspace(tmp_path),
        "annotate",
        [replace(*calls(1, "simulated"), split="test")],
    )
    run_stage(workspace, "validate")
    assert old not in visible(workspace)
    assert "The validation and test splits hold 1 synthetic dialogue," in visible(workspace)


def test_withheld_labels_fail_nothing(tmp_path):
    def unsure(dialogue):
        """The annotator answers only where nothing is amiss, and for one act."""

        def kept(label):
            is_easy = label.name in ("", "demand_departure", "basic_information")
            return replace(label, origin="model") if is_easy else withheld(label.layer, label.name)

        turns = (replace(turn, labels=tuple(map(kept, turn.labels))) for turn in dialogue.turns)
        return replace(dialogue, turns=tuple(turns), labels=(withheld("reason", "refund"),))

    real = [replace(each, labels=(Label("reason", "model", "refund"),)) for each in calls(60)]
    generated = calls(60, "llm")
    released(tmp_path, real + generated)
    workspace = checked(tmp_path, [*map(unsure, real), *generated])
    assert titles(workspace) == titles(workspace, "warned") == []
    assert "reason on dialogues 60 0% never" in visible(workspace)
    assert "withheld most labels, being unsure, in: reason" in visible(workspace)
