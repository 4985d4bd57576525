import csv
import io
from datetime import datetime
from itertools import count

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.samples import (
    CALLS,
    FIRST,
    HEADER,
    PLAIN,
    ROWS,
    SECOND,
    calls,
    dump,
    faults,
    jsonl,
    log,
    read,
    said,
    table,
    workbook,
)
from turnmill.corpus.records import Note
from turnmill.errors import TurnmillError
from turnmill.formats.readers import tables

OBJECTS = [dict(zip(["call_id", "role", "text"], row, strict=True)) for row in ROWS]


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), buffer := io.BytesIO())
    return buffer.getvalue()


def quoted(rows):
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


SAME = {
    **{e: table().encode(e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030")},
    **{f"separator {s!r}": table(separator=s) for s in ("\t", ";", "|", ", ")},
    "crlf": table().replace("\n", "\r\n"),
    "cr": table().replace("\n", "\r"),
    "quoted": quoted([HEADER, *ROWS]),
    "titles": "五月通话记录\n导出时间,2024-05-01\n\n" + table(),
    "separator hint": "sep=;\n" + table(separator=";"),
    "empty rows": table().replace("\n", "\n,,\n\n"),
    "two exports joined": table(ROWS[:3]) + "\ufeff" + table(ROWS[3:]),
    "english": table(header=["Call_ID", " SPEAKER ", "Message Text"]).replace("客户", "CUSTOMER"),
    "reordered": table([row[::-1] for row in ROWS], HEADER[::-1]),
    "interleaved": table([ROWS[i] for i in (0, 3, 1, 4, 2)]),
    "message ids": table([[n, *row] for n, row in enumerate(ROWS)], ["id", *HEADER]),
    "merged id cells": table([[r[0] * (n in (0, 3)), *r[1:]] for n, r in enumerate(ROWS)]),
    "call in a cell": quoted([["会话ID", "对话内容"], *([id, log(t)] for id, t in CALLS)]),
    "call on a line": table([[id, log(t, "{label}：{text}")] for id, t in CALLS], ["id", "内容"]),
    "call in brackets": table([[id, log(t, "[{label}]{text}")] for id, t in CALLS], ["id", "内容"]),
    "JSON in a cell": quoted([["id", "messages"], *([p["id"], dump(p["turns"])] for p in PLAIN)]),
    "exchanges": table(
        [
            ["a", FIRST[0][1], FIRST[1][1]],
            ["a", FIRST[2][1], ""],
            ["b", SECOND[0][1], SECOND[1][1]],
        ],
        ["会话ID", "客服", "客户"],
    ),
    "xlsx": workbook(calls=[["五月通话记录"], [], HEADER, *ROWS]),
    "xlsx sheets": workbook(may=[HEADER, *ROWS[:3]], empty=[], june=[HEADER, *ROWS[3:]]),
    "json lines": jsonl(OBJECTS),
    "json array": dump(OBJECTS, indent=1),
    "json call in a field": jsonl({"id": id, "transcript": log(turns)} for id, turns in CALLS),
    "parquet": parquet(OBJECTS),
}


@pytest.mark.parametrize("name", ["calls.csv", "export"])
@pytest.mark.parametrize("variant", SAME)
def test_variants_give_the_same_dialogues(tmp_path, variant, name):
    records = read(tmp_path, SAME[variant], name)
    assert (calls(records), faults(records)) == (CALLS, [])


@pytest.mark.parametrize(
    ("header", "stamps", "day"),
    [
        ("轮次", ["2", "9", "10"], None),
        (
            "时间",
            ["2024-05-01 09:59:58", "2024-05-01 10:00:01", "2024-05-01 10:00:30"],
            "2024-05-01",
        ),
        ("时间", ["2024/5/1 9:59", "2024/5/1 10:00", "2024/5/2 0:01"], "2024-05-01"),
        (
            "时间",
            ["2024年5月1日 上午11:59", "2024年5月1日 下午12:01", "2024年5月1日 下午1:00"],
            "2024-05-01",
        ),
        ("time", ["5/13/2024 11:59 AM", "5/13/2024 12:00 PM", "5/13/2024 1:00 PM"], "2024-05-13"),
        ("time", ["01/02/2024 23:59", "02/02/2024 00:00", "02/02/2024 00:01"], None),
        ("time", ["23:59:50", "23:59:59", "00:00:04"], None),
        ("start", ["0.5", "9.25", "11"], None),
    ],
)
def test_rows_are_put_in_order(tmp_path, header, stamps, day):
    rows = [[*ROWS[n], stamps[n]] for n in (1, 2, 0)]
    (dialogue,) = read(tmp_path, table(rows, [*HEADER, header]))
    assert (said(dialogue), dialogue.date) == (FIRST, day)


def test_newest_first_with_equal_times(tmp_path):
    rows = [[*row, time] for row, time in zip(ROWS, ["10:00", "10:00", "10:01"], strict=False)]
    assert calls(read(tmp_path, table(rows[::-1], [*HEADER, "时间"]))) == CALLS[:1]


def test_cells_are_text(tmp_path):
    ids = ["202405011230000017", "202405011230000018", "007", "7", "2.02405E+17"]
    rows = [[id, role, text] for id in ids for role, text in [("客服", "NA"), ("客户", "0013")]]
    records = read(tmp_path, table(rows))
    assert calls(records) == [(id, [("system", "NA"), ("user", "0013")]) for id in ids[:4]]
    assert faults(records) == [(10, "rounded_id"), (11, "rounded_id")]


def test_workbook_numbers(tmp_path):
    rows = [
        [7, "客服", "您的电话？"],
        [7, "客户", 13800138000],
        [202405011230000017, "客服", "您好"],
    ]
    records = read(tmp_path, workbook(calls=[HEADER, *rows], legend=[["说明"]]))
    assert calls(records) == [("7", [("system", "您的电话？"), ("user", "13800138000")])]
    assert faults(records) == [(4, "rounded_id"), (0, "skipped_file")]


def test_parquet_times(tmp_path):
    rows = [row | {"time": datetime(2024, 5, 1, 9, n)} for n, row in enumerate(OBJECTS)]
    records = read(tmp_path, parquet([rows[n] for n in (2, 0, 1, 4, 3)]))
    assert (calls(records), records[0].date) == (CALLS, "2024-05-01")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b"a", "bad_row"),
        ("a,客户,一,二".encode(), "bad_row"),
        ('a,客户,"没有收尾'.encode(), "bad_row"),
        (",客户,没有编号".encode(), "no_id"),
        (b"#N/A,user,no id", "no_id"),
        ("a,,没有角色".encode(), "no_speakers"),
        ("a,客户,坏".encode()[:-1], "bad_encoding"),
        (b"a,user," + b"x" * 100_001, "too_long"),
        (b"a,user," + b"x" * 200_000, "too_long"),
    ],
    ids=count(),
)
def test_one_bad_row_costs_one_row(tmp_path, line, reason):
    lines = table().encode().split(b"\n")
    records = read(tmp_path, b"\n".join([*lines[:2], line, *lines[2:]]))
    assert (calls(records), faults(records)) == (CALLS, [(3, reason)])


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        (table(header=["王芳", "乙", "丙"]), {}, "no header"),
        (table(header=["王芳", "角色", "内容"]), {}, "columns.id"),
        (table(header=["会话ID", "王芳", "内容"]), {}, "columns.speaker"),
        (table([[n, *row[1:]] for n, row in enumerate(ROWS)]), {}, "id of its own"),
        (table([[*row, "王芳"] for row in ROWS], [*HEADER, "内容"]), {}, "Two columns"),
        (table(), {"columns": {"id": "单号"}}, "lacks the column"),
        (table(header=["序号", "角色", "内容"]), {}, "columns.id"),
        ("对话记录\n" + table(header=["王芳", "乙", "丙"]), {}, "no header"),
        (table(), {"keep": ["渠道"]}, "`keep`"),
        (workbook(calls=[HEADER, *ROWS])[:-40], {}, "damaged"),
    ],
    ids=count(),
)
def test_an_ambiguous_table_is_refused_with_its_cause(tmp_path, content, settings, cause):
    with pytest.raises(TurnmillError, match=cause) as error:
        read(tmp_path, content, "王芳.csv", **settings)
    assert "王芳" not in str(error.value)


def test_mapping_and_kept_columns(tmp_path):
    rows = [[id, int(label == "客户"), text, "热线", "13800138000"] for id, label, text in ROWS]
    records = read(
        tmp_path,
        table(rows, ["单号", "方向", "原话", "渠道", "主叫"]),
        columns={"id": "单号", "speaker": "方向", "text": "原话"},
        roles={0: "system", 1: "user"},
        keep=["渠道"],
        kind="crowd",
        split="test",
    )
    assert calls(records) == CALLS
    assert {(d.notes, d.kind, d.split) for d in records} == {
        ((Note("渠道", "热线"),), "crowd", "test")
    }


def test_a_table_with_no_id_is_one_call(tmp_path):
    assert calls(read(tmp_path, table([row[1:] for row in ROWS[:3]], HEADER[1:]))) == [("1", FIRST)]


@given(order=st.permutations(range(24)), budget=st.sampled_from([1, 1500, 10**6]))
def test_any_mixing_of_rows_under_any_memory_budget(tmp_path_factory, order, budget):
    rows = [[f"c{n // 4}", ["客服", "客户"][n % 2], f"第{n}句", n % 4] for n in order]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "OPEN_CHARACTERS", budget)
        records = read(tmp_path_factory.getbasetemp(), table(rows, [*HEADER, "轮次"]), "mixed.csv")
    assert [each.id for each in records] == list(dict.fromkeys(row[0] for row in rows))
    for each in records:
        start = int(each.id[1]) * 4
        assert [turn.text for turn in each.turns] == [f"第{n}句" for n in range(start, start + 4)]
