import pytest

from turnmill.corpus.arrow import to_parquet, to_table
from turnmill.corpus.kept_columns import column_names, column_types, kept_columns
from turnmill.corpus.records import Dialogue, Note
from turnmill.corpus.shards import Shard


def shard(path, *rows):
    dialogues = [Dialogue("d", (), notes=tuple(Note("x", each) for each in row)) for row in rows]
    path.write_bytes(to_parquet(to_table(dialogues)))
    return Shard(path.name, str(path), "")


@pytest.mark.parametrize(
    ("other", "values"),
    [
        ("-10", [5, None, None, 3]),
        ("", [5, None, None, 3]),
        ("4.5", [5.0, None, None, 3.0]),
        *((text, ["5", None, None, "3"]) for text in ("N/A", "007", "13912345678", "５", "1\n")),
    ],
)
def test_a_columns_type_holds_its_values_in_every_shard(tmp_path, other, values):
    shards = shard(tmp_path / "a", ["5"], [], [""], ["3", "4"]), shard(tmp_path / "b", [other])
    types = column_types(shards)
    assert repr(kept_columns(shards[0].table(), types, ())["x"].to_pylist()) == repr(values)
    assert len(kept_columns(shards[1].table(), types, ())["x"]) == 1


def test_no_two_columns_get_one_name():
    names = column_names(["CSAT", "ID", "csat", "note_id"], ["id"])
    assert list(names.values()) == ["CSAT", "note_ID", "note_csat", "note_note_id"]
