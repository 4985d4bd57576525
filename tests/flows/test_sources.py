"""One workspace whose sources change, built by a bare `dvc repro`. The tests run in order."""

import shutil

import pytest

from devtools.commands import rows, run

PHONE = "13822614759"
# Has the next file delivered at the moment when the reader opens the first.
COURIER = """
import sys
from pathlib import Path

def deliver(event, arguments):
    if event == "open" and str(arguments[0]).endswith(".txt") and "anonymize" in sys.argv:
        if "/raw/" in str(arguments[0]) and (parcel := Path("../parcel.txt")).exists():
            parcel.rename("../raw/delivered.txt")

sys.addaudithook(deliver)
"""


def write_call(file, topic):
    file.write_text(f"客服：您好，请讲\n客户：帮我查一下{topic}\n客服：好的，请稍等\n")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("sources")
    for folder in ("raw", "elsewhere", "courier"):
        (home / folder).mkdir()
    write_call(home / f"raw/{PHONE}.txt", "话费")
    (home / "raw/linked").symlink_to(home / "elsewhere")
    (home / "courier/sitecustomize.py").write_text(COURIER)
    run(home, "turnmill", "init", "w", "--source", "raw", DVC_SITE_CACHE_DIR=str(home / "site"))
    return home


def calls_after_repro(home, **variables):
    run(home / "w", "dvc", "repro", "anonymize", DVC_SITE_CACHE_DIR=str(home / "site"), **variables)
    return len(rows(home / "w/data/anonymize/dialogues", "*.parquet"))


def test_a_file_that_comes_during_a_build_is_read_by_the_next(home):
    write_call(home / "parcel.txt", "流量")
    assert calls_after_repro(home, PYTHONPATH=str(home / "courier")) == 1
    assert (home / "raw/delivered.txt").exists()
    assert calls_after_repro(home) == 2


def test_a_linked_folder_is_watched(home):
    write_call(home / "elsewhere/more.txt", "积分")
    assert calls_after_repro(home) == 3
    (home / "elsewhere/more.txt").unlink()
    assert calls_after_repro(home) == 2


def test_no_name_is_listed_but_where_the_source_is(home):
    (home / f"raw/link-{PHONE}.txt").symlink_to("nowhere")
    site = str(home / "site")
    failed = run(home / "w", "turnmill", "build", check=False, DVC_SITE_CACHE_DIR=site)
    (home / f"raw/link-{PHONE}.txt").unlink()
    assert failed.returncode == 1 and "link-" in failed.stdout and PHONE not in failed.stdout
    files = [each for part in ("w", "site") for each in (home / part).rglob("*") if each.is_file()]
    assert {"prefect.db", "cache.db"} <= {each.name for each in files}
    assert [each for each in files if PHONE.encode() in each.read_bytes()] == []


def test_a_copy_without_the_sources_loses_nothing(home):
    root = shutil.copytree(home / "w", home / "away/w")
    shutil.rmtree(root / ".turnmill")
    before = rows(root / "data/anonymize/dialogues", "*.parquet")
    assert "../raw" in run(root, "dvc", "repro", check=False).stdout
    assert run(root, "dvc", "repro", "--single-item", "anonymize", check=False).returncode
    assert before and rows(root / "data/anonymize/dialogues", "*.parquet") == before


def test_dvc_watches_a_single_file_itself(tmp_path):
    write_call(tmp_path / "call.txt", "话费")
    run(tmp_path, "turnmill", "init", "w", "--source", "call.txt")
    status = ["dvc", "status", "--quiet", "--with-deps", "anonymize"]
    run(tmp_path / "w", "dvc", "repro", "anonymize")
    run(tmp_path / "w", *status)
    write_call(tmp_path / "call.txt", "流量")
    assert run(tmp_path / "w", *status, check=False).returncode
