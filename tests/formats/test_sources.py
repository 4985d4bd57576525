import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from tests.formats.samples import (
    CALLS,
    HEADER,
    PLAIN,
    ROWS,
    calls,
    dump,
    faults,
    jsonl,
    read,
    table,
    workbook,
)
from turnmill.errors import TurnmillError
from turnmill.formats import detect, limits
from turnmill.formats.containers import archives
from turnmill.formats.read import parse, pieces, read_source
from turnmill.formats.settings import Source
from turnmill.formats.sources import source_files

CSV = table().encode()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def folder(tmp_path):
    names = ["day10.csv", "day2.csv", "old/day1.csv", "README.md", "a.wav", ".git/x", "~$day.xlsx"]
    for name in names:
        (tmp_path / "raw" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "raw" / name).write_bytes(CSV)
    return tmp_path


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ({"path": "raw"}, ["day2.csv", "day10.csv", "old/day1.csv"]),
        ({"path": "raw/*.csv"}, ["day2.csv", "day10.csv"]),
        ({"path": "raw/**/day1*"}, ["day10.csv", "old/day1.csv"]),
        ({"path": "raw", "exclude": ["old/*", "day2.csv"]}, ["day10.csv"]),
        ({"path": "raw/README.md"}, ["README.md"]),
    ],
)
def test_files_of_a_source(folder, source, names):
    assert [f.name for f in source_files(Source(**source), folder) if not f.skipped] == names


def test_unrelated_files_are_reported(folder):
    records = list(read_source(folder / "raw"))
    assert calls(records) == CALLS * 3
    assert faults(records) == [(0, "skipped_file")] * 4


@pytest.mark.parametrize("path", ["nothing.csv", "raw/*.json"])
def test_a_source_with_no_files(folder, path):
    with pytest.raises(TurnmillError, match="matches no file"):
        source_files(Source(path=path), folder)


ARCHIVES = {
    "gzip": (gzip.compress(CSV), "in"),
    "bzip2": (bz2.compress(jsonl(PLAIN).encode()), "in"),
    "xz": (lzma.compress(CSV), "in"),
    "zip": (zipped({"五月/a.csv": CSV}), "in/五月/a.csv"),
    "GBK zip": (zipped({"xxxx.csv": CSV}).replace(b"xxxx", "五月".encode("gbk")), "in/五月.csv"),
    "tar": (tarred({"./a.json": dump(PLAIN).encode()}), "in/a.json"),
    "nested": (
        tarred({"a.zip": zipped({"b.xlsx": workbook(s=[HEADER, *ROWS])})}),
        "in/a.zip/b.xlsx",
    ),
}


@pytest.mark.parametrize("in_memory", [0, 10**6])
@pytest.mark.parametrize("kind", ARCHIVES)
def test_archives_are_read_in_place(tmp_path, monkeypatch, kind, in_memory):
    monkeypatch.setattr(archives, "IN_MEMORY_BYTES", in_memory)
    content, name = ARCHIVES[kind]
    records = read(tmp_path, content, "in")
    assert (calls(records), records[0].origin.file) == (CALLS, name)
    assert [each.name for each in tmp_path.iterdir()] == ["in"]


def test_unrelated_and_empty_members_are_reported(tmp_path):
    files = {"__MACOSX/._a.csv": b"\0", "a.csv": CSV, "b.csv": b"", "LICENSE": b"x"}
    records = read(tmp_path, zipped(files))
    assert (calls(records), faults(records)) == (CALLS, [(0, "skipped_file")] * 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.csv": b"0" * 10**6}), "expands"),
        (gzip.compress(b"0" * 10**6), "expands"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(CSV)))), "nested"),
        (gzip.compress(CSV)[:-20], "damaged"),
        (zipped({"a.csv": CSV, "b.txt": b"notes"}), "File 2 in the archive"),
        (zipped({"a.csv": CSV}).replace(b"a.csv", b"\0.csv"), "damaged"),
    ],
    ids=range(6),
)
def test_bad_archives(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", 10**5)
    with pytest.raises(TurnmillError, match=cause):
        read(tmp_path, content)


def test_settings_override_recognition(tmp_path):
    content = "會話ID,角色,內容\n1,客服,請講\n1,客戶,查詢費用\n".encode("big5")
    (dialogue,) = read(tmp_path, content, encoding="big5", format="csv")
    assert dialogue.turns[1].text == "查詢費用"
    assert faults(read(tmp_path, jsonl(PLAIN), format="sgd")) == [
        (1, "malformed"),
        (2, "malformed"),
    ]


@pytest.mark.parametrize(
    "write",
    [
        lambda ids: jsonl(PLAIN[0] | {"id": id} for id in ids),
        lambda ids: dump([PLAIN[0] | {"id": id} for id in ids]),
        lambda ids: table([[id, *row[1:]] for id in ids for row in ROWS[:3]]),
    ],
    ids=["lines", "array", "table"],
)
def test_appending_changes_only_the_last_piece(tmp_path, monkeypatch, write):
    monkeypatch.setattr(detect, "PIECE_DIALOGUES", 10)
    source = Source(path="calls")

    def cut(count):
        (tmp_path / "calls").write_text(write([f"c{n}" for n in range(count)]), encoding="utf-8")
        return list(pieces(source_files(source, tmp_path)[0], source))

    before, after = cut(25), cut(45)
    assert (len(before), len(after), before[:2]) == (3, 5, after[:2])
    assert [each.id for piece in after for each in parse(piece)] == [f"c{n}" for n in range(45)]
