"""Two small calls, and helpers that write a file and read it."""

import io
import json
from pathlib import Path

import xlsxwriter

from turnmill.corpus.records import Dialogue
from turnmill.formats.read import Unreadable, read_source
from turnmill.formats.settings import Source

EXPORTS = Path(__file__).parent / "exports"
FIRST = [
    ("system", "您好，很高兴为您服务。"),
    ("user", "我叫刘䶮，帮我查一下话费。"),
    ("system", "好的，请稍等。"),
]
SECOND = [("system", "您好，请问有什么可以帮您？"), ("user", "我想退宽带。")]
CALLS = [("a", FIRST), ("b", SECOND)]
LABELS = {"system": "客服", "user": "客户"}
HEADER = ["会话ID", "角色", "内容"]
ROWS = [[id, LABELS[speaker], text] for id, turns in CALLS for speaker, text in turns]
PLAIN = [
    {"id": id, "turns": [{"speaker": speaker, "text": text} for speaker, text in turns]}
    for id, turns in CALLS
]


def dump(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


def jsonl(records):
    return "".join(dump(each) + "\n" for each in records)


def table(rows=ROWS, header=HEADER, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [header, *rows])


def log(turns, form="{label}：{text}\n"):
    return "".join(form.format(label=LABELS[speaker], text=text) for speaker, text in turns)


def workbook(**sheets):
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def read(folder, content, name="calls.txt", **settings):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_source(Source(path=str(path), **settings)))


def said(dialogue):
    return [(turn.speaker, turn.text) for turn in dialogue.turns]


def calls(records):
    return [(each.id, said(each)) for each in records if isinstance(each, Dialogue)]


def faults(records):
    return [(each.row, each.reason) for each in records if isinstance(each, Unreadable)]
