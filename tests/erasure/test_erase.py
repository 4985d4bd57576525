"""Erasing a caller from three pushed releases, with real DVC and git."""

import hashlib
import json
import shutil
import signal
import sys
from collections import Counter
from types import SimpleNamespace

import pytest
import yaml
from dvc.repo import Repo

from devtools.commands import configure, run
from tests.erasure.releases import (
    CALLS,
    PHONE,
    PHRASES,
    TICKETS,
    build,
    dialogue,
    holding,
    in_process,
    is_callers,
    opened,
    rows,
    three_releases,
    turnmill,
)
from tests.identity.calls import write_calls
from tests.llm.server import Server
from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.records import layer
from turnmill.errors import TurnmillError
from turnmill.flows import erase
from turnmill.flows.history import History
from turnmill.flows.objects import Shelf, encode_listing
from turnmill.llm.spending import total
from turnmill.runner.cache import digest_file
from turnmill.tasks.table import NAMES
from turnmill.workspace import Workspace


def git(folder, *arguments):
    return run(folder, "git", *arguments).stdout.strip()


def put(store, content, suffix=""):
    hash = hashlib.md5(content).hexdigest() + suffix
    file = store / "files/md5" / hash[:2] / hash[2:]
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(content)
    return file


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    home = tmp_path_factory.mktemp("releases")
    with in_process(home):
        released = three_releases(home)
        stored = rows(home / "corpus/data/anonymize", "dialogues/*").values()
        calls = list(filter(is_callers, stored))
        traces = rows_of(home / "corpus/data/generate/trace")
        made = {x["id"] for x in traces if {each.id for each in calls} & set(x["exemplars"])}
        written = [released["v2"][id].turns[1].text for id in made & released["v2"].keys()]
        surrogate = layer(calls[0].turns[3], "surrogate")[0].value
        assert len(calls) == 4 and written
        secrets, ids = [*PHRASES, surrogate, *written], made | {each.id for each in calls}
        places = {each.split("/")[1] for each in holding(home, secrets) - {"git"}}
        assert places >= {".dvc", ".turnmill", "data", "exports", "reports", "reviews", "files"}
        yield SimpleNamespace(home=home, released=released, secrets=secrets, ids=ids)


def rows_of(folder):
    return [
        row for file in sorted(folder.glob("*.parquet")) for row in read_parquet(file).to_pylist()
    ]


def copy_of(before, folder):
    shutil.copytree(before.home, folder / "home", ignore=shutil.ignore_patterns("site"))
    return folder / "home"


@pytest.fixture(scope="module")
def after(before, tmp_path_factory):
    home = copy_of(before, tmp_path_factory.mktemp("erased"))
    # Another project keeps the raw calls on the same remote.
    raw = put(home / "store", (home / "raw/week0.jsonl").read_bytes())
    listing = encode_listing({"week0.jsonl": raw.parent.name + raw.name})
    foreign = {each: each.read_bytes() for each in (raw, put(home / "store", listing, ".dir"))}
    printed = turnmill(home / "corpus", "erase", "+86 138-2261-4759", "--yes").output
    assert all(file.read_bytes() == content for file, content in foreign.items())
    for file in foreign:
        file.unlink()
    return SimpleNamespace(home=home, root=home / "corpus", printed=printed)


def check_counts(root):
    workspace = Workspace(root)
    for stage in NAMES:
        manifest = workspace.manifest(stage)
        counts, ledger = manifest.counts, rows_of(workspace.folder(stage) / "ledger")
        assert counts.received == counts.kept + counts.rejected + counts.pending
        listed = {(e, r): n for e, reasons in counts.reasons.items() for r, n in reasons.items()}
        assert listed == Counter((each["event"], each["reason"]) for each in ledger)
        assert json.loads((root / f"metrics/{stage}.json").read_text())["kept"] == counts.kept
        for shard in workspace.shards(stage):
            assert shard.rows == len(shard.table())
            assert shard.digest == digest_file(root / shard.location)
        for name, digest in manifest.inputs.items():
            assert digest == digest_file(workspace.folder(name) / "manifest.json")
    assert workspace.manifest("train").counts.kept == workspace.manifest("screen").counts.kept


def check_release(root, expected):
    release = root / "data/release"
    assert rows(release) == expected
    card = (release / "README.md").read_text()
    assert f"\n{len(expected)} customer-service dialogues" in card
    assert f"They have {sum(len(each.turns) for each in expected.values())} turns" in card
    sizes = Counter(each.split for each in expected.values())
    assert all(f"| {split} | {size} |" in card for split, size in sizes.items())
    [config] = yaml.safe_load(card.split("---\n")[1])["configs"]
    assert {each["split"] for each in config["data_files"]} == sizes.keys()
    assert Workspace(root).manifest("publish").metrics.items() >= sizes.items()
    for entry in json.loads((release / "croissant.json").read_text())["distribution"][1:]:
        content = (release / entry["contentUrl"]).read_bytes()
        assert entry["sha256"] == hashlib.sha256(content).hexdigest()


def check_erased(before, home):
    assert not holding(home, before.secrets)
    git(home, "clone", "origin.git", "clone")
    clone = home / "clone"
    for tag, released in before.released.items():
        git(clone, "checkout", "-q", tag)
        assert git(clone, "rev-parse", tag) == git(home / "corpus", "rev-parse", tag)
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(clone)
            with Repo(str(clone)) as repo:
                repo.pull(force=True)
        check_release(clone, {id: each for id, each in released.items() if id not in before.ids})
        check_counts(clone)
        assert list(clone.glob("erasures/*.list.json"))
    assert not holding(home, before.secrets, ["clone"])
    [change] = git(home / "corpus", "status", "--short").splitlines()
    assert change.endswith(".receipt.json")


def test_no_file_holds_a_phrase_and_every_tag_has_all_other_rows(before, after):
    check_erased(before, after.home)
    check_counts(after.root)
    assert git(after.root, "cat-file", "-t", "v1") == "tag"


def test_the_receipt_and_the_list_hold_nothing_personal(before, after):
    [receipt] = (json.loads(x.read_text()) for x in after.root.glob("erasures/*.receipt.json"))
    assert sum(receipt["dialogues"].values()) == len(before.ids)
    assert (receipt["tags"].keys(), receipt["still_held"]) == (before.released.keys(), [])
    assert all(word in str(receipt["not_reached"]) for word in ("sources", "clones", "Models"))
    assert not holding(after.home, [PHONE, *TICKETS, *before.ids], ["corpus/erasures"]) - {"git"}
    assert not any(each in after.printed for each in [PHONE, *before.secrets])


def test_others_keep_their_reviews_exports_and_spending(before, after):
    old, kept = before.home / "corpus", before.released["v2"].keys() - before.ids
    assert len(list(after.root.glob("reviews/*.json"))) == 1
    assert total(after.root) == total(old) and total(old).requests
    for name in ("plain", "messages"):
        then, now = (
            {x for f in r.glob(f"exports/{name}/*l") for x in f.open()} for r in (old, after.root)
        )
        assert now < then and len(now) == len(kept)
    sheet = opened((after.root / "exports/xlsx/dialogues.xlsx").read_bytes())
    assert all(id in sheet for id in kept)
    model = "data/train/model"
    assert all(
        x.read_bytes() == (old / x.relative_to(after.root)).read_bytes()
        for x in after.root.glob(f"{model}/*.*")
    )


def test_diff_and_trace_still_answer(before, after):
    changes = json.loads(turnmill(after.root, "diff", "v0", "v2", "--json").stdout)
    added = before.released["v2"].keys() - before.released["v0"].keys() - before.ids
    assert ({each["id"] for each in changes["added"]}, changes["removed"]) == (added, [])
    assert "rejected in anonymize: erased" in turnmill(after.root, "trace", "week0.jsonl").stdout


def test_asking_again_changes_nothing(after):
    head = git(after.root, "rev-parse", "HEAD")
    assert (
        "erased already" in turnmill(after.root, "erase", "幺三八二二六幺四七五九", "--yes").stdout
    )
    assert git(after.root, "rev-parse", "HEAD") == head


def test_the_next_build_leaves_the_caller_out(before, after):
    fresh = dialogue("我要订一张去大连的票", "请问您的电话", "138 2261", "嗯", "4759", "好的")
    stranger = dialogue("我要订一张去青岛的票", "请问您的电话", "13822614758", "好的")
    later = [("user", "那琴盒要另外收费吗"), ("system", "不用的")]
    calls = [("9", CALLS[1]), (TICKETS[0], later), ("81234", fresh), (TICKETS[2], stranger)]
    write_calls(after.home / "raw/week3.csv", calls)
    with Server() as server:
        configure(after.root, llm=server.settings)
        assert "publish" in build(after.root)
    assert Workspace(after.root).manifest("anonymize").counts.reasons["rejected"] == {"erased": 7}
    released = {x: y for x, y in rows(after.root / "data/release").items() if y.kind == "real"}
    [new] = released.keys() - before.released["v2"].keys()
    assert released[new].turns[1].text == stranger[1][1]
    assert released.keys() - {new} == before.released["v2"].keys() - before.ids
    assert not holding(after.home, [*before.secrets, "琴盒", "去大连的票"])


KILLED = """
import os, signal, sys
from turnmill.cli.app import main
from turnmill.erasure import journal

write, written = journal.replace_file, []

def replace_file(path, *rest):
    written.extend(["data"] * ("/data/" in str(path)))
    if len(written) == 9:
        os.kill(os.getpid(), signal.SIGKILL)
    write(path, *rest)

journal.replace_file = replace_file
main()
"""


class Killed(BaseException):
    pass


def test_an_erasure_that_is_killed_again_and_again_ends_the_same(before, tmp_path):
    home = copy_of(before, tmp_path)
    root = home / "corpus"
    killed = run(root, sys.executable, "-c", KILLED, "erase", PHONE, "--yes", check=False)
    assert killed.returncode == -signal.SIGKILL
    with pytest.raises(TurnmillError, match="An erasure was interrupted"):
        build(root)

    def die(*_):
        raise Killed

    for owner, step in ((History, "push"), (Shelf, "delete"), (erase, "forget")):
        with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
            patch.setattr(owner, step, die)
            turnmill(root, "erase")
    assert not turnmill(root, "erase", PHONE, "--yes").exit_code
    check_erased(before, home)
    check_counts(root)
    build(root, "anonymize")
    assert Workspace(root).manifest("anonymize").counts.reasons["rejected"] == {"erased": 4}


def test_a_clone_with_no_data_and_no_sources_finds_them_by_their_surrogates(before, tmp_path):
    home = copy_of(before, tmp_path)
    for folder in ("corpus", "raw"):
        shutil.rmtree(home / folder)
    git(home, "clone", "origin.git", "corpus")
    shutil.copytree(
        before.home / "corpus/.turnmill",
        home / "corpus/.turnmill",
        ignore=lambda _, x: set(x) - {"key"},
    )
    assert "has its surrogate" in turnmill(home / "corpus", "erase", PHONE, "--yes").stdout
    check_erased(before, home)


def test_nothing_changes_unless_it_can_be_done_and_is_wanted(before, tmp_path):
    home = copy_of(before, tmp_path)
    root = home / "corpus"
    declined = run(root, "sh", "-c", f"echo n | turnmill erase --id {TICKETS[0]}", check=False)
    assert declined.returncode and PHRASES[0] in declined.stdout
    assert "week1.jsonl:5  has the same text" in declined.stdout
    with pytest.raises(TurnmillError, match="No dialogue was found"):
        turnmill(root, "erase", "13822614758", "--yes")
    (home / "origin.git").rename(home / "moved.git")
    with pytest.raises(TurnmillError, match="--leave origin"):
        turnmill(root, "erase", PHONE, "--yes")
    (root / "domain.yaml").write_text((root / "domain.yaml").read_text() + "# An idea.\n")
    git(root, "stash")
    with pytest.raises(TurnmillError, match="git stash list"):
        turnmill(root, "erase", PHONE, "--yes")
    assert holding(home, before.secrets) == holding(before.home, before.secrets)
    assert not git(root, "status", "--short") and not (root / ".turnmill/erasing").exists()
