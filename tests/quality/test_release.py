import hashlib
import json

import pandas as pd
import pyarrow.parquet as pq
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.quality.corpora import calls, released, titles, with_turn
from turnmill.corpus.arrow import SCHEMA, from_table, to_table
from turnmill.corpus.records import SPLITS, Dialogue, Label, Turn, notes
from turnmill.formats.read import read_source
from turnmill.formats.settings import Source
from turnmill.lineage.versions import Version
from turnmill.release import files as release

LABELS = st.lists(st.sampled_from([Label("surrogate", "rule"), Label("act", "given")])).map(tuple)
TURNS = st.lists(st.builds(Turn, st.just("user"), st.just("好"), LABELS), max_size=3).map(tuple)
DIALOGUES = st.lists(st.builds(Dialogue, st.just("d"), TURNS, labels=LABELS), min_size=2)


@given(DIALOGUES)
def test_only_surrogate_labels_are_removed(dialogues):
    def bare(record):
        return replace(record, labels=tuple(x for x in record.labels if x.layer != "surrogate"))

    expected = [replace(bare(each), turns=tuple(map(bare, each.turns))) for each in dialogues]
    assert from_table(release.as_released(to_table(dialogues).slice(1))) == expected[1:]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    first, second, *rest = calls(6)
    marks = (Label("surrogate", "rule", "name", "要", 0, 1), Label("anomaly", "model", "vague"))
    corpus = [with_turn(first, 1, labels=marks), replace(second, split="test"), *rest]
    about = {"name": "Calls: 2026", "license": "cc-by-4.0", "creator": "Acme", "date": "2026-05-01"}
    return released(tmp_path_factory.mktemp("w"), corpus + calls(2, "llm"), publish=about)


def test_each_split_opens_with_pandas_even_when_empty(workspace):
    frames = {split: pd.read_parquet(workspace.folder("release") / split) for split in SPLITS}
    assert [len(frame) for frame in frames.values()] == [7, 0, 1]
    assert {"id", "turns"} <= set(frames["validation"].columns)
    assert [x["layer"] for x in frames["train"]["turns"][0][1]["labels"]] == ["anomaly"]
    counts = workspace.manifest("publish").counts
    assert (counts.received, counts.kept) == (8, 8)


def test_the_whole_loads_with_datasets(workspace, tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    corpus = datasets.load_dataset(str(workspace.folder("release")), cache_dir=str(tmp_path))
    assert corpus.num_rows == {"train": 7, "test": 1}


def test_the_card_and_croissant_say_what_came_from_models(workspace):
    folder = workspace.folder("release")
    _, header, card = (folder / "README.md").read_text("utf-8").split("---\n", 2)
    metadata = json.loads((folder / "croissant.json").read_bytes())
    assert yaml.safe_load(header)["pretty_name"] == metadata["name"] == "Calls: 2026"
    for text in (card, metadata["description"]):
        assert "6 real conversations; 2 written by a language model" in text
        assert "1 were predicted by the annotator model" in text
    required = {"@context", "@type", "conformsTo", "license", "url", "creator", "datePublished"}
    assert required <= metadata.keys()
    digests = {x["contentUrl"]: x["sha256"] for x in metadata["distribution"] if "sha256" in x}
    assert digests == {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.rglob("*.parquet")
    }


def test_shards_are_packed_into_few_files(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(release, "ROWS_PER_FILE", 20)
    (folder := tmp_path / "data/release").mkdir(parents=True)
    assert release.write_release(workspace.shards("validate") * 5, {}, folder) == {
        "train": 35,
        "validation": 0,
        "test": 5,
    }
    assert [len(list((folder / split).iterdir())) for split in SPLITS] == [2, 1, 1]
    assert len(list(Version("v", tmp_path).dialogues("train"))) == 35


def test_kept_columns_and_labels_of_an_unknown_layer_reach_the_release(tmp_path):
    first, second, third = calls(3)
    reason = (Label("reason", "given", "refund | <b>late</b>"),)
    corpus = [
        replace(first, labels=reason, notes=notes(CSAT=5, ID="007", excerpt="true")),
        replace(second, labels=reason, notes=notes(CSAT=3, Cost="1.5")),
        replace(third, split="test"),
    ]
    workspace = released(tmp_path, corpus)
    folder = workspace.folder("release")
    assert titles(workspace, "warned") == []
    assert [d for split in SPLITS for d in Version("v", tmp_path).dialogues(split)] == corpus
    read = read_source(Source(path=str(folder / "train/part-00000.parquet")))
    assert [(each.labels, each.notes) for each in read] == [(d.labels, d.notes) for d in corpus[:2]]

    train = pd.read_parquet(folder / "train")
    assert list(train.columns) == [*SCHEMA.names, "CSAT", "Cost", "note_ID"]
    assert train[train.CSAT >= 4].note_ID.tolist() == ["007"]
    assert len({str(pq.read_schema(path)) for path in folder.glob("*/*.parquet")}) == 1
    card = (folder / "README.md").read_text("utf-8")
    assert "| reason | 2 |" in card and "| note_ID | Kept from the source" in card
    assert "<span>reason</span>" in (tmp_path / "reports/index.html").read_text("utf-8")
