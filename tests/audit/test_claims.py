"""The gate, the report and the data card claim only what was shown."""

import json
import shutil

import pytest

from tests.audit.calls import bookings, built
from tests.quality.builds import CALLS, run, write_source
from tests.quality.corpora import calls, checked, released, results, with_turn
from tests.workspaces import make_workspace
from turnmill.audit.claims import Bound, Evidence
from turnmill.audit.sample import random_sample, record
from turnmill.audit.shares import upper_bound
from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.tasks.runner import run_stage


def pages(workspace):
    files = "reports/index.html", "data/release/README.md"
    return [" ".join((workspace.root / each).read_text().split()) for each in files]


def test_the_report_says_what_was_skipped_planted_and_read(tmp_path, monkeypatch):
    workspace = built(tmp_path, bookings(12), None, anonymize={"skip": ["phone"]})
    for page in pages(workspace):
        assert "phone are left in on purpose, in at least 12 dialogues" in page
        assert "does not show that it missed nothing" in page
        assert "Of 28 invented values" in page and "Nobody has read a random sample" in page
    assert "phone are left in on purpose" in run(workspace, monkeypatch, "report")

    # A workspace of the first release, in a clone that has no sources.
    suite = tmp_path / "expectations/dialogues.json"
    checks = json.loads(suite.read_text())
    checks["expectations"][0]["description"] = "No personal data is left"
    suite.write_text(json.dumps(checks))
    shutil.rmtree(tmp_path / "calls")
    kept = {each.id: each for each in stream(workspace.shards("screen"))}
    for number, id in enumerate(random_sample(workspace)[:10]):
        record(workspace, kept[id], leaked=number == 0)
    with pytest.raises(TurnmillError, match="reviews/sample"):
        run(workspace, monkeypatch, "report", "--out", "copy")
    for stage in ("validate", "publish"):
        run_stage(workspace, stage)
    for page in pages(workspace):
        assert "read 10 of the 12 dialogues" in page and "at most 39.5%" in page
        assert "No personal data is left" not in page


@pytest.mark.parametrize(("read", "leaked", "is_said"), [(7, 0, 1), (300, 1, 1), (300, 0, 0)])
def test_only_a_whole_sample_with_no_leak_lifts_the_caveat(read, leaked, is_said):
    sample = Bound(1000, 300, read, leaked, 0, upper_bound(leaked, read))
    assert len(Evidence(False, True, False, 0, 0, {}, (), 0, None, sample).caveats) == is_said


def test_a_value_counts_once_however_it_is_said(tmp_path):
    dictated = [
        *("请问您贵姓", "姓吴，口天吴", "吴女士，您的手机号是多少", "幺三八", "幺三八", "零零幺三"),
        *("零零幺三", "八零零零", "13800138000对吗，吴女士", "对，尾号8000"),
    ]
    manifest = built(tmp_path, {"one": dictated}).manifest("anonymize")
    assert sum(manifest.counts.reasons["edited"].values()) > 10
    assert manifest.metrics["replacements"] == {"name": 1, "phone": 1}


def test_a_leftover_is_held_back_and_blocks_nothing(tmp_path):
    leaky, *good = calls(8)
    workspace = checked(tmp_path, [with_turn(leaky, 1, text="我的电话是13822614759"), *good])
    [row] = read_parquet(workspace.ledgers("validate")[0]).to_pylist()
    assert (row["id"], row["reason"]) == (leaky.id, "personal_data") and "phone" in row["detail"]
    assert list(stream(workspace.shards("validate"))) == good and results(workspace).passed
    assert "held back 1 dialogue" in (tmp_path / "reports/index.html").read_text()


def test_denying_a_word_that_the_simulator_says_fails_no_check(tmp_path):
    write_source(tmp_path / "calls/week.jsonl", CALLS)
    params = {"sources": ["calls"], "simulate": {"dialogues": 40}, "run": {"workers": 1}}
    workspace = make_workspace(tmp_path, params)
    for stage in ("anonymize", "clean", "simulate"):
        run_stage(workspace, stage)
    word, corpus = "航班", [*calls(40), *stream(workspace.shards("simulate"))]
    released(tmp_path, corpus)
    workspace = checked(tmp_path, corpus, anonymize={"deny": [word]})
    assert results(workspace).passed
    assert workspace.manifest("validate").counts.reasons["rejected"]["personal_data"] > 10
    assert not any(word in t.text for x in stream(workspace.shards("validate")) for t in x.turns)
