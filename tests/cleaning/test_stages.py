import random
import shutil

import msgspec
import pyarrow.parquet as pq
import pytest
from msgspec.structs import replace

from tests.cleaning.calls import BILL, clean, distinct_calls, texts
from tests.workspaces import make_workspace, plant, talk
from turnmill.cleaning.duplicates import search
from turnmill.corpus.ledger import Outcome, entries
from turnmill.corpus.records import Origin
from turnmill.corpus.shards import Manifest, stream
from turnmill.runner.job import Job
from turnmill.tasks.runner import run_stage

WEEK_1 = [
    *distinct_calls(random.Random(0), 40),
    talk(*BILL, id="bill"),
    talk("您好", "[noise]查ＶＩＰ", id="bill"),
    talk("您好", id="silent"),
]
WEEK_2 = [
    *distinct_calls(random.Random(1), 40, "week2"),
    replace(WEEK_1[0], id="resent", origin=Origin("week2", 41)),
    talk(*(each.replace("话费", "花费") for each in BILL), id="misheard"),
]


def anonymized(root, *shards, workers=1):
    workspace = make_workspace(root, {"run": {"workers": workers}})
    shutil.rmtree(workspace.folder("anonymize"), ignore_errors=True)
    job = Job("anonymize", workspace, "planted", workspace.root)
    for number, shard in enumerate(shards):
        job.write(f"part-{number}", [Outcome(each) for each in shard])
    manifest = Manifest("anonymize", "planted", "0", {}, {}, job.counts, job.written)
    (job.folder / "manifest.json").write_bytes(msgspec.json.encode(manifest))
    return workspace


def ledger(workspace, stage):
    tables = map(pq.read_table, workspace.ledgers(stage))
    return [tuple(row.values()) for table in tables for row in table.to_pylist()]


@pytest.mark.parametrize("workers", [1, 2])
def test_the_stage_gives_what_apply_gives(tmp_path, workers):
    workspace = anonymized(tmp_path, WEEK_1, WEEK_2, workers=workers)
    counts = run_stage(workspace, "clean").counts
    outcomes = clean(*WEEK_1, *WEEK_2)
    kept = [each.dialogue for each in outcomes if each.verdict == "kept"]
    assert list(stream(workspace.shards("clean"))) == kept
    assert ledger(workspace, "clean") == [row for each in outcomes for row in entries(each)]
    assert counts.reasons["rejected"] == {"duplicate": 1, "near_duplicate": 1, "one_sided": 1}


def test_a_new_week_leaves_old_shards_alone_and_names_what_it_resends(tmp_path):
    workspace = anonymized(tmp_path, WEEK_1)
    (old,) = run_stage(workspace, "clean").shards
    workspace = anonymized(tmp_path, WEEK_1, WEEK_2)
    assert run_stage(workspace, "clean").shards[0] == old
    cache = workspace.private / "cache"
    assert len(list(cache.glob("*/signatures"))) == 2
    assert len(list(cache.glob("*/ledger"))) == 2
    assert ("resent", "week2", 41, "rejected", "duplicate", "week1-0") in [
        row[:6] for row in ledger(workspace, "clean")
    ]


def test_more_searches_find_the_same(tmp_path, monkeypatch):
    few = run_stage(anonymized(tmp_path / "few", WEEK_1, WEEK_2), "clean")
    monkeypatch.setattr(search, "DIALOGUES_PER_SEARCH", 1)
    assert run_stage(anonymized(tmp_path / "many", WEEK_1, WEEK_2), "clean") == few


@pytest.mark.parametrize("shards", [[], [[talk("您好")]]])
def test_a_corpus_with_nothing_usable_passes_through(tmp_path, shards):
    workspace = anonymized(tmp_path, *shards)
    assert run_stage(workspace, "clean").counts.kept == 0
    assert run_stage(workspace, "prune").counts.received == 0


def test_prune_edits_some_dialogues_and_keeps_all(tmp_path):
    workspace = make_workspace(tmp_path)
    split = talk("您好", "查套餐", "流量五个G", "嗯", "通话两百分钟", "好", id="split")
    plant(workspace, "clean", [talk(*BILL), split, talk("您好", "查话费", id="short")])
    manifest = run_stage(workspace, "prune")
    assert [texts(each) for each in stream(workspace.shards("prune"))] == [
        list(BILL),
        ["您好", "查套餐", "流量五个G，通话两百分钟", "好"],
        ["您好", "查话费"],
    ]
    assert manifest.counts.reasons == {"edited": {"interjection": 1}}
    assert manifest.metrics == {"turns_in": 14, "turns_removed": 2}
