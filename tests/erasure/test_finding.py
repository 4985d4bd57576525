"""Which dialogues are found, in workspaces with no DVC; and one of release 0.1.0."""

import tarfile
from pathlib import Path

import pytest

from devtools.commands import configure
from tests.erasure.releases import PHONE, dialogue, opened, rows, turnmill
from tests.identity.calls import write_calls
from tests.workspaces import make_workspace
from turnmill.audit.sample import bound, record
from turnmill.errors import TurnmillError
from turnmill.flows.erase import erasing, open_stores, plan
from turnmill.tasks.runner import run_stage
from turnmill.workspace import Workspace

NAMED = dialogue("我的行李箱轮子掉了一个", "请问您的姓名", "我叫郗婉彤", "好的")
HOUSED = dialogue("把发票寄到家里来吧", "请问您的地址", "朝阳区幸福路88号3单元", "好的")
ENGLISH = [("system", "What is your name?"), ("user", "Dana Whitlock"), ("system", "Thanks")]
OTHER = dialogue("我要改签到下周三上午", "请问您的姓名", "我叫李明华", "好的")


def anonymized(root):
    run_stage(Workspace(root), "anonymize")
    return left(root)


def left(root):
    return {each.origin.id for each in rows(root / "data/anonymize", "dialogues/*").values()}


@pytest.fixture
def root(tmp_path):
    write_calls(tmp_path / "raw/a.jsonl", [("T71", NAMED), ("T72", HOUSED), ("T73", ENGLISH)])
    write_calls(tmp_path / "raw/b.jsonl", [("T74", OTHER)])
    make_workspace(tmp_path / "w", {"sources": [{"path": "../raw"}], "run": {"workers": 1}})
    anonymized(tmp_path / "w")
    return tmp_path / "w"


@pytest.mark.parametrize("is_gone", [False, True])
@pytest.mark.parametrize(
    ("asked", "ticket"),
    [
        (["郗 婉彤"], "T71"),
        (["北京市朝阳区幸福路88号3单元"], "T72"),
        (["DANA WHITLOCK"], "T73"),
        (["t72"], "T72"),
        (["--id", "Ｔ７３"], "T73"),
    ],
)
def test_one_dialogue_goes_and_stays_out(root, asked, ticket, is_gone):
    file, aside = root / "../raw/a.jsonl", root / "../a.jsonl"
    if is_gone:
        file.rename(aside)
    printed = turnmill(root, "erase", *asked, "--yes").stdout
    assert ("no longer hold 3" in printed) == (is_gone and "--id" not in asked)
    assert left(root) == {"T71", "T72", "T73", "T74"} - {ticket}
    (aside if is_gone else file).rename(root / "../raw/again.jsonl")
    assert anonymized(root) == {"T71", "T72", "T73", "T74"} - {ticket}


def test_a_leak_that_the_sample_showed_counts_after_its_dialogue_is_erased(root):
    workspace = Workspace(root)
    for each in rows(root / "data/anonymize", "dialogues/*").values():
        record(workspace, each, leaked=each.origin.id == "T71")
    assert not turnmill(root, "erase", "--id", "T71", "--yes").exit_code
    assert (len(left(root)), bound(workspace).leaked) == (3, 1)


def test_a_transcript_is_searched_and_named_to_a_terminal_alone(root):
    write_calls(root / "../heard/Dana Whitlock.wav.json", [("T75", dialogue("你好", "请讲"))])
    (root / "../recordings").mkdir()
    configure(root, sources=[{"path": "../recordings", "transcripts": "../heard"}, "../raw"])
    anonymized(root)
    with erasing(Workspace(root)), open_stores(Workspace(root), set()) as stores:
        places = plan(stores, ["dana whitlock"], [], []).raw_places
    assert places == ["Dana Whitlock.wav.json:1, id T75", "a.jsonl:3, id T73"]
    printed = turnmill(root, "erase", "dana whitlock", "--yes").stdout
    assert "Whitlock" not in printed and "transcripts" in printed
    assert anonymized(root) == {"T71", "T72", "T74"}


def test_a_longer_name_is_left(root):
    with pytest.raises(TurnmillError, match="No dialogue was found"):
        turnmill(root, "erase", "李明", "--yes")
    assert len(left(root)) == 4


def test_a_number_is_found_where_the_corpus_never_had_it(root):
    raw = root / "../raw"
    (raw / "c.csv").write_text(
        "会话ID,角色,内容,来电号码\n"
        f"81,客服,请讲,{PHONE}\n81,客户,查一下周日飞昆明的航班,{PHONE}\n"
        "82,客服,请讲,13900001111\n82,客户,查一下周一飞太原的航班,13900001111\n"
    )
    turns = '[{"speaker": "system", "text": "请讲"}, {"speaker": "user", "text": "退掉这张票"}]'
    (raw / "d.jsonl").write_text(f'{{"id": "83", "from": {{"tel": {PHONE}}}, "turns": {turns}}}\n')
    (raw / f"{PHONE}_0501.txt").write_text("客服：请讲\n客户：我要买保险\n")
    before = anonymized(root)
    assert "Dialogues found: 3" in turnmill(root, "erase", PHONE, "--yes").stdout
    assert anonymized(root) == {"T71", "T72", "T73", "T74", "82"} < before
    assert PHONE in (raw / "c.csv").read_text()


def test_a_source_inside_the_workspace_is_never_changed(root):
    (root / "../raw").rename(root / "raw")
    make_workspace(root, {"sources": [{"path": "raw/*.jsonl"}]})
    (root / "notes.md").write_text(f"Odd: {NAMED[1][1]}\n")
    (root / "notes.db").write_bytes(b"\0" + NAMED[1][1].encode())
    (outside := root / "../elsewhere").mkdir()
    (outside / "train.jsonl").write_text(f'{{"text": "{NAMED[1][1]}"}}\n{{}}\n')
    with pytest.raises(TurnmillError, match="could not be rewritten"):
        turnmill(root, "erase", "郗婉彤", "--yes", "--also", outside)
    assert "郗婉彤" in (root / "raw/a.jsonl").read_text()
    assert [x.read_text() for x in (root / "notes.md", outside / "train.jsonl")] == [
        "[erased]\n",
        "{}\n",
    ]
    assert "notes.db" in next(root.glob("erasures/*.receipt.json")).read_text()


def test_a_list_of_another_key_stops_the_build(root):
    turnmill(root, "erase", "--id", "T71", "--yes")
    (root / "data").rename(root / "../data")
    (root / ".turnmill/key").write_text("another key, " * 4)
    with pytest.raises(TurnmillError, match="cannot keep the erased dialogues out"):
        anonymized(root)


@pytest.mark.parametrize("is_gone", [False, True])
def test_a_workspace_of_the_first_release(tmp_path, is_gone):
    with tarfile.open(Path(__file__).parents[1] / "stored/0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    root, id = tmp_path / "workspace", "6fdf2f2b-75de20fb9bc5"
    before, source = rows(root / "data/release"), root / "sources/sample/written.csv"
    phrase = max((x.text for x in before[id].turns if x.speaker == "user"), key=len)
    if is_gone:
        source.rename(tmp_path / "written.csv")
    turnmill(root, "erase", before[id].origin.id, "--yes")
    after = rows(root / "data/release")
    assert id not in after and after.items() < before.items()
    assert all(before[each].kind == "llm" for each in before.keys() - after.keys() - {id})
    assert f"\n{len(after)} customer-service" in (root / "data/release/README.md").read_text()
    files = (each for each in root.rglob("*") if each.is_file() and each != source)
    assert not [each for each in files if phrase in opened(each.read_bytes())]
    assert len(list(root.glob("reviews/*.json"))) == 1
    if is_gone:
        (tmp_path / "written.csv").rename(source)
    assert before[id].origin.id not in anonymized(root)
    assert run_stage(Workspace(root), "clean").counts.kept == 7
