"""What the flows ask of DVC and git."""

import logging
import os
import re
import subprocess
import sysconfig
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import psutil
from dvc.exceptions import DvcException
from dvc.fs import RemoteMissingDepsError
from dvc.lock import LockError
from dvc.repo import Repo
from dvc.stage.exceptions import StageCmdFailedError

from turnmill.erasure.contents import Holds, file_holds
from turnmill.errors import PASSING_FAULT, PassingError, TurnmillError
from turnmill.flows.objects import DIR, cache_of, hashes_in
from turnmill.flows.proxies import users_proxies
from turnmill.runner.orphans import PARENT_VARIABLE

VERSIONED = (
    *("params.yaml", "domain.yaml", "code.yaml", "dvc.yaml", "dvc.lock"),
    *("prompts", "expectations", "reviews", "erasures", "metrics", "spending"),
    *(".dvc", ".dvcignore", ".gitignore"),
)
# How far the start of a process and the time of a file may be out.
CLOCK_SECONDS = 2


@contextmanager
def open_dvc(root: Path) -> Iterator[Repo]:
    logging.getLogger("dvc").setLevel(logging.CRITICAL)
    try:
        with Repo(str(root)) as repo:
            yield repo
    except DvcException as error:
        cause: BaseException = error
        while isinstance(cause.__cause__, DvcException | OSError):
            cause = cause.__cause__
        if isinstance(cause, StageCmdFailedError):
            command, status = re.findall(r"run: (.*), exited with (-?\d+)", str(cause))[0]
            fault = PassingError if int(status) == PASSING_FAULT else TurnmillError
            raise fault(f"`{command}` failed, for the reason above.") from None
        if isinstance(cause, LockError):
            raise PassingError("A DVC command is running here. Wait for it to end.") from None
        raise TurnmillError(f"DVC: {cause}") from None


def init_repository(root: Path) -> None:
    from scmrepo.git import Git

    logging.getLogger("dvc").setLevel(logging.CRITICAL)
    if not (root / ".git").exists():
        Git.init(str(root)).close()
    if not (root / ".dvc").exists():
        Repo.init(str(root)).close()
    with open_dvc(root) as repo, repo.config.edit() as config:
        config["core"].update(analytics=False, check_update=False)
        # With links, DVC would swap each file of a release while someone reads it.
        config["cache"].setdefault("type", "copy")


def reproduce(root: Path, stage: str, force: bool = False) -> bool:
    """Have DVC run the stage if it is stale, and say whether it was."""
    scripts = sysconfig.get_path("scripts")
    if not os.environ.get("PATH", "").startswith(scripts + os.pathsep):
        os.environ["PATH"] = os.pathsep.join([scripts, os.environ.get("PATH", "")])
    os.environ[PARENT_VARIABLE] = str(os.getpid())
    _forget_dead_holders(root / ".dvc" / "tmp" / "rwlock")
    with open_dvc(root) as repo:
        ran = repo.reproduce(f"{root / 'dvc.yaml'}:{stage}", single_item=True, force=force)
        # DVC only logs a file that it cannot store, and records it in dvc.lock all the same.
        for out in (out for each in ran for out in each.outs):
            if out.use_cache and out.changed_cache():
                raise TurnmillError(
                    f"DVC could not store {out.def_path} in its cache, {repo.cache.local.path}. "
                    "Is that disk full? Free some space and build again."
                )
    return bool(ran)


def _forget_dead_holders(locks: Path) -> None:
    """DVC takes a killed command to be running while any process has its id, as after a reboot."""

    def is_holder(pid: str) -> bool:
        with suppress(psutil.NoSuchProcess):
            return bool(psutil.Process(int(pid)).create_time() < written + CLOCK_SECONDS)
        return False

    with suppress(FileNotFoundError):
        written, pids = (
            locks.stat().st_mtime,
            re.findall(r'"pid": (\d+)', locks.read_text("latin-1")),
        )
        if time.time() > written + CLOCK_SECONDS and not any(map(is_holder, pids)):
            locks.unlink()


def git(root: Path, *arguments: str, given: str | None = None) -> str:
    command = ["git", *arguments]
    done = subprocess.run(command, cwd=root, input=given, capture_output=True, text=True)
    if done.returncode:
        raise TurnmillError(f"git {arguments[0]} failed: {done.stderr.strip()}")
    return done.stdout.strip()


def commit_release(root: Path, tag: bool) -> str:
    """Commit the files that define the release, and no others. Return its tag, if one is wanted."""
    files = [name for name in VERSIONED if (root / name).exists()]
    git(root, "add", "--", *files)
    name = f"release-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    if git(root, "diff", "--cached", "--name-only", "--", *files):
        git(root, "commit", "--message", f"Build {name}", "--", *files)
    if not tag:
        return ""
    if existing := git(root, "tag", "--points-at", "HEAD", "--list", "release-*"):
        return existing.split()[-1]
    git(root, "tag", name)
    return name


def require_committer(root: Path) -> None:
    try:
        for who in ("AUTHOR", "COMMITTER"):
            git(root, "var", f"GIT_{who}_IDENT")
    except (TurnmillError, FileNotFoundError):
        raise TurnmillError(
            "To commit, git must be installed and know who you are: "
            "set user.name and user.email with `git config`."
        ) from None


def require_remote(root: Path) -> None:
    with open_dvc(root) as repo:
        if not repo.config["core"].get("remote"):
            raise TurnmillError("There is no DVC remote to push to: `dvc remote add -d NAME URL`.")
        try:
            repo.cloud.get_remote()
        except (ImportError, RemoteMissingDepsError) as error:
            raise TurnmillError(f"The DVC remote needs another package: {error}.") from None


def push_release(root: Path) -> None:
    """DVC passes over what its cache lacks, so every stage must just have been reproduced."""
    try:
        with users_proxies(), open_dvc(root) as repo:
            repo.push()
    except (TurnmillError, OSError) as error:
        raise PassingError(f"The push failed. {error}") from None


def purge_dvc_cache(root: Path, holds: Holds) -> tuple[int, int]:
    """Delete the cache's files that hold something and that no version needs.

    Return how many went, and how many stay because `dvc.lock` names them, now or in any commit.
    """
    with open_dvc(root) as repo, repo.lock:
        cache = cache_of(repo)
        # Another project may keep its objects in a cache that lies elsewhere.
        if not cache.is_own:
            return 0, 0
        listings = {x: hashes_in(cache.read(x)) for x in cache.held if x.endswith(DIR)}
        holding = {x for x in cache.held - listings.keys() if file_holds(cache.read(x), holds)}
        if not holding:
            return 0, 0
        locks = git(root, "log", "--all", "--patch", "-m", "--format=", "--", "*dvc.lock", "*.dvc")
        present = git(root, "ls-files", "-coz", "--exclude-standard", "*dvc.lock", "*.dvc")
        files = (root / name for name in present.split("\0"))
        named = hashes_in(
            b"\n".join([locks.encode(), *(x.read_bytes() for x in files if x.is_file())])
        )
        needed = named.union(*(listings.get(each, ()) for each in named))
        doomed = holding - needed
        cache.delete(doomed | {hash for hash, files in listings.items() if files & doomed})
    return len(doomed), len(holding & needed)
