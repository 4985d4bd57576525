import msgspec
import pytest

from turnmill import storage
from turnmill.errors import TurnmillError


class Card(msgspec.Struct):
    name: str
    format: int = 2


def fill(folder, **files):
    for name, text in files.items():
        path = folder / name.replace("__", "/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder


def content(folder):
    return {name: (folder / name).read_text() for name in storage.files_in(folder)}


def test_json_is_readable_and_comes_back(tmp_path):
    storage.write_json(tmp_path / "card.json", Card("机票"))
    written = (tmp_path / "card.json").read_bytes()
    assert written.decode() == '{\n  "name": "机票",\n  "format": 2\n}\n'
    assert storage.decode_versioned(written, Card, 2, "It") == Card("机票")


def test_a_newer_file_is_not_taken_for_a_damaged_one():
    with pytest.raises(TurnmillError, match="It has format version 3: upgrade Turnmill"):
        storage.decode_versioned(b'{"format": 3, "name": {}}', Card, 2, "It")


@pytest.mark.parametrize("damaged", [b"", b"[]", b'{"format": "3"}', b'{"format": 2}'])
def test_a_damaged_file_raises_one_kind_of_error(damaged):
    with pytest.raises(msgspec.DecodeError):
        storage.decode_versioned(damaged, Card, 2, "It")


def test_a_secret_does_not_take_the_mode_of_an_abandoned_draft(tmp_path):
    (tmp_path / "key.draft").touch(mode=0o644)
    storage.replace_file(tmp_path / "key", b"new", mode=0o600)
    assert content(tmp_path) == {"key": "new"}
    assert (tmp_path / "key").stat().st_mode & 0o777 == 0o600


def test_a_folder_is_replaced_whole(tmp_path):
    old, new = fill(tmp_path / "data", a="old", b="old"), fill(tmp_path / "draft", a="new")
    storage.replace_folder(new, old, tmp_path / "aside")
    assert content(tmp_path) == {"data/a": "new"}


def test_moving_files_spares_the_users_own(tmp_path):
    fill(tmp_path, a="old", b="old", notes="mine")
    with storage.draft_in(tmp_path) as draft:
        storage.move_files(fill(draft, a="new", deep__c="new"), tmp_path, earlier=["a", "b"])
    assert content(tmp_path) == {"a": "new", "deep/c": "new", "notes": "mine"}


def test_a_failed_draft_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), storage.draft_in(fill(tmp_path, a="old")) as draft:
        fill(draft, a="half")
        raise KeyboardInterrupt
    assert [each.name for each in tmp_path.iterdir()] == ["a"]
