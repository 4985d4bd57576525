import csv
import json

import pytest

from devtools.pages import layout_faults
from tests.quality.builds import run
from tests.quality.corpora import calls, checked
from turnmill.errors import TurnmillError


def test_the_report_and_data_docs_fetch_nothing_and_show_markup_as_text(built, tab):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto((built.root / "reports/index.html").as_uri())
    assert tab.inner_text("h1") == "Passed: ready to release"
    assert "经济舱就行" in tab.inner_text("#edits")
    assert "<script>alert(1)</script>" in tab.inner_text("#edits")
    assert tab.locator("script").count() == 0
    assert layout_faults(tab) == []
    tab.click("#checks a:text('turns')")
    assert "must belong to this set" in tab.inner_text("main")
    assert [url.rpartition("/reports/")[2] for url in requests] == [
        "index.html",
        "data_docs/turns.html",
    ]


def test_the_report_gives_the_funnel_and_the_sources(built):
    page = (built.root / "reports/index.html").read_text("utf-8")
    assert "duplicate <b>1</b>" in page
    assert (
        'week2.jsonl</td><td data-title="Records">3</td><td data-title="Rejected"><span>3<' in page
    )
    assert "12345678" not in page
    assert str(built.root) not in page


def test_figures_for_dvc(tmp_path):
    real, generated = calls(4), calls(2, "llm", anomalies=0)
    workspace = checked(tmp_path, real + generated)
    metrics = json.loads((tmp_path / "metrics/validate.json").read_bytes())
    turns = [turn for each in real + generated for turn in each.turns]
    anomalous = sum(x.layer == "anomaly" and x.name != "" for turn in turns for x in turn.labels)
    assert (metrics["passed"], metrics["real"], metrics["llm"]) == (True, 4, 2)
    assert (metrics["turns"], metrics["slots_per_dialogue"]) == (len(turns), 1)
    assert metrics["anomaly_rate"] == round(anomalous / (len(turns) / 2), 4)
    with (workspace.folder("validate") / "plots/length.csv").open(encoding="utf-8") as file:
        assert sum(float(x["share"]) for x in csv.DictReader(file) if "real" in x["value"]) == 1


def test_the_report_command(built, monkeypatch, tmp_path):
    assert run(built, monkeypatch, "report", "--out", str(tmp_path)).startswith("Passed c-")
    assert (tmp_path / "data_docs/labels.html").is_file()
    assert json.loads(run(built, monkeypatch, "report", "--json"))["passed"]
    with pytest.raises(TurnmillError, match="new or empty folder"):
        run(built, monkeypatch, "report", "--out", str(tmp_path))
