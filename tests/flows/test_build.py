"""One workspace, built with real Prefect, DVC and Great Expectations. The tests run in order."""

import json
import shutil
import socket
import subprocess
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml

from devtools.backbones import quick_settings
from devtools.commands import configure, rows, run
from tests.llm.server import Server
from turnmill.corpus.arrow import read_parquet
from turnmill.tasks.table import NAMES
from turnmill.workspace import Workspace

PLANTED = {
    "text": "13822614759",
    "name": "郗婉彤",
    "id": "15907733861",
    "file": "18655490127",
    "label": "17744028356",
    "malformed": "19933516482",
    "column": "13166920548",
    "speaker": "逄立诚",
    "email": "wt.xi_1987",
}


def call(id, *texts):
    turns = [{"speaker": ("system", "user")[i % 2], "text": t} for i, t in enumerate(texts)]
    return {"id": id, "turns": turns}


def write_sources(folder):
    spoken = call(
        PLANTED["id"],
        "您好，请问想订去哪里的机票",
        f"去大连，我叫{PLANTED['name']}，电话{PLANTED['text']}，邮箱{PLANTED['email']}@example.org",
        "好的，请问哪天出发",
        "下周五",
        "下周五的航班比较多",
        "嗯",
        "而且早上和晚上都还有票",
        "要早上的",
    )
    labelled = call(
        "labelled", "您好，请问从哪里出发", "从太原走，到了再联系", "好的，哪天", "明天"
    )
    personal = {"layer": "personal", "origin": "given", "name": "phone_number"}
    labelled["turns"][1]["labels"] = [personal | {"value": PLANTED["label"]}]
    lines = [json.dumps(each, ensure_ascii=False) for each in (spoken, labelled | {"turnmill": 1})]
    lines.append(f'{{"id": "broken", "turns": [{{"text": "电话{PLANTED["malformed"]}')
    folder.mkdir()
    (folder / f"calls-{PLANTED['file']}.jsonl").write_text("\n".join(lines) + "\n")
    (folder / "week.csv").write_text(
        "会话ID,角色,内容,来电号码\n"
        f"1,客服-{PLANTED['speaker']},您好，我是{PLANTED['speaker']}，请讲,{PLANTED['column']}\n"
        f"1,客户,帮我查一下周日飞昆明的航班,{PLANTED['column']}\n"
        f"1,客服-{PLANTED['speaker']},好的，请问从哪里出发,{PLANTED['column']}\n"
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("build")
    write_sources(home / "raw")
    (home / "tmp").mkdir()
    root = home / "w"
    output = run(home, "turnmill", "init", "w", "--domain", "airline", "--source", home / "raw")
    with Server() as server, socket.create_server(("127.0.0.1", 0)) as proxy:
        configure(
            root,
            llm=server.settings,
            train=quick_settings(home),
            simulate={"dialogues": 12},
            generate={"dialogues": 3},
        )
        run(root, "dvc", "remote", "add", "-d", "store", home / "remote")
        # A kind of proxy that Prefect's client cannot use. Nothing here needs it.
        socks = f"socks5://127.0.0.1:{proxy.getsockname()[1]}"
        variables = {"TMPDIR": str(home / "tmp"), "all_proxy": socks}
        build = run(root, "turnmill", "build", "--tag", "--push", **variables)
        yield SimpleNamespace(home=home, root=root, server=server, log=output.stdout + build.stdout)


def reruns(output):
    return [name for name in NAMES if f"Running stage '{name}'" in output]


def test_the_release_opens_and_the_counts_add_up(built):
    workspace = Workspace(built.root)
    for name in NAMES:
        counts = workspace.manifest(name).counts
        assert counts.received == counts.kept + counts.rejected + counts.pending
    frames = [
        pd.read_parquet(workspace.folder("release") / s) for s in ("train", "validation", "test")
    ]
    assert sum(map(len, frames)) == workspace.manifest("publish").counts.kept
    assert {kind for frame in frames for kind in frame["kind"]} == {"real", "llm", "simulated"}
    assert workspace.manifest("anonymize").counts.rejected == 1
    assert "Corpus: data/release" in built.log and "Warning" not in built.log


def test_no_planted_value_is_stored_shown_or_sent(built):
    texts = {"output": built.log.encode(), "requests": str(built.server.requests).encode()}
    for folder in ("w", "remote", "tmp"):
        for file in filter(lambda each: each.is_file(), (built.home / folder).rglob("*")):
            texts[file] = file.read_bytes() + str(file).encode()
            if texts[file].startswith(b"PAR1"):
                texts[file] += str(read_parquet(file).to_pylist()).encode()
    history = ["git", "cat-file", "--batch-all-objects", "--batch"]
    texts["git"] = subprocess.check_output(history, cwd=built.root)
    assert built.server.requests and built.root / ".turnmill/prefect/prefect.db" in texts
    key = (built.root / ".turnmill/key").read_bytes().strip()
    assert [place for place, text in texts.items() if key in text] == [built.root / ".turnmill/key"]
    leaks = [
        (kind, place)
        for kind, value in PLANTED.items()
        for place, text in texts.items()
        if value.encode() in text or json.dumps(value)[1:-1].encode() in text
    ]
    assert not leaks


def test_dvc_agrees_and_a_second_build_reruns_nothing(built):
    status = json.loads(run(built.root, "dvc", "status", "--json").stdout)
    assert status == {"check-sources": ["always changed"]}
    assert run(built.root, "git", "status", "--porcelain").stdout == ""
    assert str(built.home / "raw") not in (built.root / "dvc.lock").read_text()
    assert "publish" in run(built.root, "dvc", "dag", "--dot").stdout
    assert "metrics/prune.json" in run(built.root, "dvc", "metrics", "show").stdout
    assert run(built.root, "turnmill", "build").stdout.count("up to date") == len(NAMES)


def clone(built, name):
    run(built.home, "git", "clone", "-q", "w", name)
    return built.home / name


def test_a_tagged_release_can_be_pulled(built):
    other = clone(built, "pulled")
    run(other, "dvc", "pull")
    assert rows(other / "data/release") == rows(built.root / "data/release")


def test_dvc_repro_from_the_same_sources_key_and_replies_gives_the_same_lock(built):
    fresh = clone(built, "fresh")
    (fresh / "dvc.lock").unlink()
    shutil.copytree(
        built.root / ".turnmill", fresh / ".turnmill", ignore=shutil.ignore_patterns("cache")
    )
    asked = len(built.server.requests)
    assert reruns(run(fresh, "dvc", "repro").stdout) == NAMES
    assert len(built.server.requests) == asked
    locks = [yaml.safe_load((each / "dvc.lock").read_text()) for each in (fresh, built.root)]
    assert locks[0] == locks[1]


def test_a_prune_setting_reruns_prune_and_what_follows_and_the_old_release_comes_back(built):
    root, first = built.root, rows(built.root / "data/release")
    [tag] = run(root, "git", "tag").stdout.split()
    configure(root, prune={"interjections": False})
    later = [name for name in NAMES[NAMES.index("prune") :] if name != "simulate"]
    assert reruns(run(root, "dvc", "repro").stdout) == later
    remote = (built.home / "remote").rename(built.home / "unplugged")
    (built.home / "remote").touch()
    assert run(root, "turnmill", "build", "--tag", "--push", check=False).returncode == 75
    assert run(root, "git", "tag").stdout.split() == [tag]
    (built.home / "remote").unlink()
    remote.rename(built.home / "remote")

    run(root, "turnmill", "build", "--tag")
    assert rows(root / "data/release") != first
    assert "prune.interjections" in run(root, "turnmill", "diff", tag).stdout
    unpushed = run(root, "git", "tag").stdout.split()[-1]
    failed = run(clone(built, "behind"), "turnmill", "diff", tag, unpushed, check=False)
    assert failed.returncode == 1 and unpushed in failed.stdout and "dvc push" in failed.stdout

    run(root, "git", "checkout", "-q", tag)
    run(root, "dvc", "checkout")
    assert rows(root / "data/release") == first


def test_a_failed_check_stops_the_build_and_keeps_the_last_release(built):
    before = rows(built.root / "data/release")
    file = built.root / "expectations/dialogues.json"
    suite = json.loads(file.read_text())
    many = {"type": "expect_table_row_count_to_be_between", "kwargs": {"min_value": 10**6}}
    file.write_text(json.dumps(suite | {"expectations": [*suite["expectations"], many]}))
    failed = run(built.root, "turnmill", "build", check=False)
    assert failed.returncode == 1 and "row" in failed.stdout.partition("Error")[2]
    assert rows(built.root / "data/release") == before


def test_changed_code_makes_its_stage_stale(built):
    code = built.root / "code.yaml"
    lock = built.root / "dvc.lock"
    mark = yaml.safe_load(code.read_text())["prune"]
    for file in (code, lock):
        file.write_text(file.read_text().replace(mark, "older"))
    output = run(built.root, "turnmill", "build", "--until", "prune").stdout
    assert output.count("up to date") == 2
