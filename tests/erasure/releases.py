"""A workspace with three pushed releases, in each of which one customer calls; and a search."""

import io
import os
import random
import subprocess
import zipfile
from contextlib import chdir, contextmanager

import dvc.stage.run
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from dvc.repo import Repo
from typer.testing import CliRunner

from devtools.backbones import quick_settings
from devtools.commands import configure, environment, run
from tests.identity.calls import OPENING, call, with_phone, write_calls
from tests.llm.server import Server
from tests.workspaces import KEY
from turnmill.cli.app import app
from turnmill.corpus.arrow import from_table, read_parquet
from turnmill.flows.prepare import prepare
from turnmill.flows.scaffold import create_workspace
from turnmill.flows.versions import commit_release, push_release
from turnmill.review.decisions import Decision, save_decision, text_digest
from turnmill.workspace import Workspace

PHONE = "13822614759"
PHRASES = ("紫色的大提琴", "外婆留下的木头箱子", "导盲犬要坐在脚边")
TICKETS = ("48213", "59340", "60771")


def dialogue(*texts):
    return [(("system", "user")[at % 2], text) for at, text in enumerate((OPENING, *texts))]


CALLS = (
    dialogue(
        f"我想带一把{PHRASES[0]}上飞机，预算８００元",
        "可以的，请问您的手机号",
        PHONE,
        "好的，已经记下了",
    ),
    dialogue(
        f"我的{PHRASES[1]}摔裂了",
        "非常抱歉，请问您的手机号",
        "幺三八",
        "嗯",
        "二二六幺",
        "嗯",
        "四七五九",
        "好的，已经记下了",
    ),
    dialogue(f"我的{PHRASES[2]}可以吗", "可以，请留一个电话", "１３８ ２２６１ ４７５９", "好的"),
)


def turnmill(folder, *arguments, **options):
    with chdir(folder):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


@contextmanager
def in_process(home):
    """DVC runs each stage in this process, which spares it its imports."""

    def run_stage(_shell, command, cwd, **_):
        assert not turnmill(cwd, *command.split()[1:]).exit_code

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dvc.stage.run, "_run", run_stage)
        patch.setattr(os, "environ", environment(DVC_SITE_CACHE_DIR=str(home / "site")))
        for name, value in os.environ.items():
            os.putenv(name, value) if name.startswith("GIT_") else None
        yield


def build(root, *stages):
    with chdir(root):
        prepare(Workspace(root))
        with Repo(str(root)) as repo:
            return [each.name for each in repo.reproduce(list(stages) or None)]


def rows(folder, pattern="*/*.parquet"):
    tables = map(read_parquet, sorted(folder.glob(pattern)))
    return {each.id: each for table in tables for each in from_table(table)}


def is_callers(dialogue):
    return any(phrase in turn.text for turn in dialogue.turns for phrase in PHRASES)


def write_week(folder, week):
    rng = random.Random(week)
    others = [
        (
            str(70000 + 100 * week + n),
            with_phone(call(rng, 1), f"1{rng.randrange(3, 9)}9{week}{n:07}"),
        )
        for n in range(8)
    ]
    again = [("48999", CALLS[0])] * (week == 1)
    write_calls(
        folder / f"week{week}.jsonl",
        [*others[:3], (TICKETS[week], CALLS[week]), *again, *others[3:]],
    )


def review(root):
    """Accept one of the caller's dialogues and one of another's."""
    stored = [
        each for each in rows(root / "data/screen", "dialogues/*").values() if each.kind == "real"
    ]
    for each in (next(filter(is_callers, stored)), stored[0]):
        digest, time = text_digest(each.turns), "2026-03-02T10:00:00+00:00"
        decision = Decision(
            id=each.id, digest=digest, verdict="accept", time=time, turns=each.turns
        )
        save_decision(root / "reviews", decision)


def three_releases(home):
    """Return each tag's dialogues. The remotes are `home/store` and `home/origin.git`."""
    root, released = home / "corpus", {}
    write_week(home / "raw", 0)
    (root / ".turnmill").mkdir(parents=True)
    (root / ".turnmill/key").write_bytes(KEY)
    create_workspace(root, [str(home / "raw")], "airline")
    run(home, "git", "init", "--bare", "origin.git")
    run(root, "git", "remote", "add", "origin", "../origin.git")
    with chdir(root), Repo() as repo, repo.config.edit() as config:
        config["core"]["remote"] = "store"
        config["remote"]["store"] = {"url": "../store"}
    with Server() as server:
        configure(root, simulate={"teaching": 0}, run={"workers": 1}, train=quick_settings(home))
        for week in range(3):
            write_week(home / "raw", week)
            if week == 1:
                review(root)
            if week == 2:
                configure(root, llm=server.settings, generate={"dialogues": 2, "exemplars": 8})
            build(root)
            push_release(root)
            commit_release(root, tag=False)
            run(root, "git", "tag", *["-a", "-m", "Checked"] * (week == 1), f"v{week}")
            released[f"v{week}"] = rows(root / "data/release")
    run(root, "git", "push", "origin", "HEAD", "--tags")
    for format in ("plain", "messages", "convlab", "xlsx", "crsa"):
        turnmill(root, "export", format)
    return released


def opened(content):
    """A file's text, by other means than the product's."""
    if content.startswith(b"PAR1"):
        return str(pq.read_table(pa.BufferReader(content)).to_pylist())
    if content.startswith(b"ARROW1"):
        return str(pa.ipc.open_file(content).read_all().to_pylist())
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return "".join(opened(archive.read(name)) for name in archive.namelist())
    return content.decode(errors="replace")


def holding(home, texts, folders=("corpus", "store")):
    """The files in which any of the texts is, git's objects included."""
    files = (each for folder in folders for each in (home / folder).rglob("*") if each.is_file())
    contents = {str(each.relative_to(home)): opened(each.read_bytes()) for each in files}
    everything = ["git", "cat-file", "--batch-all-objects", "--batch"]
    contents["git"] = subprocess.check_output(everything, cwd=home / "corpus").decode(
        errors="replace"
    )
    return {name for name, content in contents.items() if any(text in content for text in texts)}
