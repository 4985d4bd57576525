import json
from collections import Counter

import pytest
from openpyxl import load_workbook

from tests.baselines.corpora import baseline, booking
from tests.llm.server import Server, prompt
from tests.workspaces import make_workspace, talk
from turnmill.baselines.recipe import Hypothesis
from turnmill.baselines.sheet import Sheet, SheetRow, read_sheet, sample_rows, write_sheet
from turnmill.errors import TurnmillError

ROWS = [
    SheetRow("a#1", "user: 你好", "您好", "style=kind", {}),
    SheetRow("b#1", "user: 订票", "=1+1", "", {}),
]


def filled(path, *ratings, rater=None, rows=ROWS):
    """A copy of the sheet as a rater saves it."""
    write_sheet(Sheet("", rows), path)
    book = load_workbook(path)
    book["guide"]["B1"] = rater
    for row, values in enumerate(ratings, 2):
        for column, value in enumerate(values, 5):
            book["ratings"].cell(row, column, value)
    book.save(path)
    return path


def test_three_sheets_give_medians_and_agreement(tmp_path):
    sheets = [
        filled(tmp_path / "1.xlsx", [3, 2, 1, 1], [0, 0, 0], rater="王老师"),
        filled(tmp_path / "li.xlsx", [2, 2, 1, 1], ["1", " ０", 0.0]),
        filled(tmp_path / "wu.xlsx", [0, 1, 1, 0], [1, 0, 1]),
    ]
    result = baseline("ratings", *sheets, "--json")
    report = json.loads(result.stdout)
    values = {name: cells["median rating"]["value"] for name, cells in report["scores"].items()}
    # The medians are (2, 2, 1) and (1, 0, 0), and 1 for the style.
    assert values == {
        "cram": (5 + 1) / 12,
        "coherence": 1.5,
        "resolution": 1,
        "proactivity": 0.5,
        "scc": 1,
    }
    assert report["raters"] == ["王老师", "li", "wu"]
    assert report["alpha"]["proactivity"] == pytest.approx(3 / 8)
    assert "agree too little" in result.stderr


def test_an_empty_cell_is_no_zero(tmp_path):
    result = baseline("ratings", filled(tmp_path / "a.xlsx", [3, 2, 1], [3]))
    assert "| cram        | 1.000" in result.stdout
    assert "2 replies have fewer than 3 ratings" in result.stderr


def test_a_reply_stays_text(tmp_path):
    write_sheet(Sheet("", ROWS), tmp_path / "a.xlsx")
    assert load_workbook(tmp_path / "a.xlsx")["ratings"]["C3"].data_type == "s"
    assert read_sheet(tmp_path / "a.xlsx").rows == ROWS


@pytest.mark.parametrize("value", [4, -1, 1.5, "good", True])
def test_a_rating_off_the_scale_is_refused_with_its_place(tmp_path, value):
    with pytest.raises(TurnmillError, match="row 3: coherence must be a whole number from 0 to 3"):
        read_sheet(filled(tmp_path / "a.xlsx", [3], [value]))


def test_sheets_that_do_not_belong_together_are_refused(tmp_path):
    first = filled(tmp_path / "a.xlsx", [3, 2, 1])
    other = filled(tmp_path / "b.xlsx", [3, 2, 1], rows=[ROWS[0]._replace(reply="再见")])
    (tmp_path / "c.xlsx").write_text("item,reply")
    for second, message in [
        (first, "2 sheets have the rater 'a'"),
        (other, "another reply for a#1"),
        (filled(tmp_path / "empty.xlsx"), "has no ratings"),
        (tmp_path / "c.xlsx", "is no rating sheet"),
        (tmp_path / "d.xlsx", "No file"),
    ]:
        with pytest.raises(TurnmillError, match=message):
            baseline("ratings", first, second)


def test_a_sample_has_the_paper_s_mix():
    long = talk(*"一二三四五六七八九")
    anomalous = next(d for d in map(booking, range(20)) if Hypothesis(d, 2, "").answers_anomaly)
    replies = [
        Hypothesis(long, 2, "simple"),
        Hypothesis(long, 8, "composite"),
        Hypothesis(anomalous, 2, "odd"),
    ]
    rows = sample_rows(replies * 50, 20)
    assert Counter(row.reply for row in rows) == {"simple": 6, "composite": 10, "odd": 4}


def test_eval_writes_a_sheet_with_the_controls_and_never_overwrites_one(agent, bookings, tmp_path):
    options = ["--data", bookings, "--control", "style=blunt", "--sheet", "s.xlsx"]
    baseline("eval", agent, *options, "--sheet-rows", 12)
    rows = read_sheet(tmp_path / "s.xlsx").rows
    assert [row.controls for row in rows] == ["style=blunt"] * 12
    with pytest.raises(TurnmillError, match="may hold ratings"):
        baseline("eval", agent, *options)


def test_a_model_that_fills_in_the_sheet_is_named_as_the_rater(tmp_path):
    def rate(body):
        coherence = 2 if "您好" in prompt(body) else 9
        return {"coherence": coherence, "resolution": 1, "proactivity": 0, "style": 1}

    write_sheet(Sheet("", ROWS), tmp_path / "blank.xlsx")
    with Server(rate) as server:
        make_workspace(tmp_path, {"llm": server.settings})
        assert "1 stay empty" in baseline("rate", "blank.xlsx", "--out", "x.xlsx").stdout
    report = baseline("ratings", "x.xlsx").stdout
    assert "1 replies, rated by the model scripted" in report
    assert "| cram        | 0.500" in report
