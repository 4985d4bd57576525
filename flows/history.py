"""Git's history, rewritten. Authors, dates and messages stay, as does every untouched commit."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pygit2
from pygit2.enums import FileMode, ObjectType, SortMode

from turnmill.erasure.blobs import Blob, Changes, Files
from turnmill.errors import PassingError, TurnmillError
from turnmill.flows.versions import git

Refs = dict[str, str]
"""The object that each reference names."""

_SIGNED_COMMIT = re.compile(rb"^gpgsig.*\n(?: .*\n)*", re.MULTILINE)
_SIGNED_TAG = re.compile(rb"^-----BEGIN [A-Z]+ SIGNATURE-----\n.*", re.MULTILINE | re.DOTALL)
_LINKS = re.compile(rb"^(tree|parent|object) (\w+)$", re.MULTILINE)


def _refs(lines: str) -> Refs:
    rows = (line.split() for line in lines.splitlines())
    return {row[1]: row[0] for row in rows if len(row) == 2}


def require_plain_repository(root: Path) -> None:
    """Refuse what would be lost with the old commits, or would keep them."""
    folder = Path(git(root, "rev-parse", "--absolute-git-dir"))
    under_way = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
    faults = {
        "Apply or drop what `git stash list` shows": git(root, "stash", "list"),
        "Remove the other folders of `git worktree list`": "\n" in git(root, "worktree", "list"),
        "Get the whole history with `git fetch --unshallow`": (folder / "shallow").exists(),
        "Finish git's merge or rebase": any((folder / each).exists() for each in under_way),
        "Make the workspace a git repository of its own": git(root, "rev-parse", "--show-prefix"),
    }
    for advice in (advice for advice, is_so in faults.items() if is_so):
        raise TurnmillError(f"An erasure rewrites git's history. {advice}, then run it again.")


class History:
    """All commits of the repository and of its remotes, and what is staged."""

    def __init__(self, root: Path, leave: set[str]) -> None:
        self.root, self._repo = root, pygit2.Repository(str(root))
        self.local = _refs(git(root, "for-each-ref", "--format=%(objectname) %(refname) %(symref)"))
        if self._repo.head_is_detached:
            self.local["HEAD"] = str(self._repo.head.target)
        self.remote_names = git(root, "remote").split()
        self.remotes = {name: self._fetch(name) for name in self.remote_names if name not in leave}
        self._staged = git(root, "write-tree")
        self._new: dict[str, str] = {}

    def _fetch(self, remote: str) -> Refs:
        """No reference moves, so a colleague's release is seen without being merged."""
        try:
            refs = _refs(git(self.root, "ls-remote", "--refs", "--heads", "--tags", remote))
            if lacking := [name for name, id in refs.items() if id not in self._repo]:
                git(self.root, "fetch", "--no-tags", "--no-auto-gc", "--refmap=", remote, *lacking)
        except TurnmillError as error:
            raise PassingError(f"{error}\nTo erase without it, add `--leave {remote}`.") from None
        return refs

    def _commits(self) -> Iterator[Any]:
        """Parents first."""
        walker = self._repo.walk(None, SortMode.TOPOLOGICAL | SortMode.REVERSE)
        for id in {id for refs in (self.local, *self.remotes.values()) for id in refs.values()}:
            target: Any = self._repo[id]
            while target.type == ObjectType.TAG:
                target = self._repo[target.target]
            if target.type == ObjectType.COMMIT:
                walker.push(target.id)
        return iter(walker)

    def _read(self, id: Any) -> bytes:
        return bytes(self._repo[id].read_raw())

    def _files(self, tree: Any, folder: str = "") -> Files:
        files: Files = {}
        for entry in tree:
            if entry.filemode == FileMode.TREE:
                files |= self._files(entry, f"{folder}{entry.name}/")
            elif entry.filemode in (FileMode.BLOB, FileMode.BLOB_EXECUTABLE):
                files[folder + entry.name] = Blob(str(entry.id), partial(self._read, entry.id))
        return files

    def versions(self) -> Iterator[Files]:
        yield from (self._files(each.tree) for each in self._commits())
        yield self._files(self._repo[self._staged])

    def _tree(self, tree: Any, changes: Changes) -> str:
        index = pygit2.Index()
        index.read_tree(tree)
        for path, blob in changes.items():
            if blob is None:
                index.remove(path)
            else:
                mode = index[path].mode if path in index else FileMode.BLOB
                index.add(pygit2.IndexEntry(path, self._repo.create_blob(blob.read()), mode))
        return str(index.write_tree(self._repo))

    def _copy(self, old: Any, redact: Callable[[str], str], tree: str = "") -> str:
        """A commit or a tag that points at the new objects. Its signature cannot hold."""
        head, _, message = (raw := old.read_raw()).partition(b"\n\n")

        def relinked(link: re.Match[bytes]) -> bytes:
            id = link[2].decode()
            return link[1] + b" " + (tree if link[1] == b"tree" else self._new.get(id, id)).encode()

        head = _LINKS.sub(relinked, head + b"\n")
        message = redact(message.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        if head + b"\n" + message == raw:
            return str(old.id)
        unsigned = _SIGNED_COMMIT.sub(b"", head) + b"\n" + _SIGNED_TAG.sub(b"", message)
        return str(self._repo.odb.write(old.type, unsigned))

    def rewrite(
        self, changes_of: Callable[[Files], Changes], added: Files, redact: Callable[[str], str]
    ) -> int:
        """Write new commits, which nothing names yet, and count them. Each also gets `added`."""

        def new_tree(tree: Any, parents: list[Any]) -> str:
            changes = changes_of(self._files(tree))
            if changes or any(str(each) in self._new for each in parents):
                return self._tree(tree, changes | added)
            return str(tree.id)

        for commit in self._commits():
            new = self._copy(commit, redact, new_tree(commit.tree, commit.parent_ids))
            self._new |= {str(commit.id): new} if new != str(commit.id) else {}
        count, head = len(self._new), [] if self._repo.head_is_unborn else [self._repo.head.target]
        self._staged = new_tree(self._repo[self._staged], head)
        for id in {id for refs in (self.local, *self.remotes.values()) for id in refs.values()}:
            self._retag(self._repo[id], redact)
        return count

    def _retag(self, tag: Any, redact: Callable[[str], str]) -> None:
        if tag.type == ObjectType.TAG:
            self._retag(self._repo[tag.target], redact)
            if (new := self._copy(tag, redact)) != str(tag.id):
                self._new[str(tag.id)] = new

    def moved(self, refs: Refs) -> Refs:
        return {name: self._new[id] for name, id in refs.items() if id in self._new}

    def move_references(self) -> None:
        # The index first: after a kill, a new HEAD would not show that it lacks `added`.
        git(self.root, "read-tree", self._staged)
        moves = (f"update {x} {new} {self.local[x]}\n" for x, new in self.moved(self.local).items())
        git(self.root, "update-ref", "--no-deref", "--stdin", given="".join(moves))

    def push(self, remote: str) -> bool:
        """Each reference there gets its own rewritten self, so nothing new is published."""
        refs = self.remotes[remote]
        if not (moved := self.moved(refs)):
            return False
        leases = (f"--force-with-lease={name}:{refs[name]}" for name in moved)
        updates = (f"{new}:{name}" for name, new in moved.items())
        try:
            git(self.root, "push", "--no-follow-tags", *leases, remote, *updates)
        except TurnmillError as error:
            raise TurnmillError(
                f"{error}\nThe erasure is unfinished. Allow a forced push to {remote} and run "
                f"`turnmill erase`, or finish without it: `turnmill erase --leave {remote}`."
            ) from None
        return True

    def drop_old_objects(self) -> None:
        git(self.root, "reflog", "expire", "--expire=now", "--expire-unreachable=now", "--all")
        git(self.root, "gc", "--quiet", "--prune=now")
        for name in ("ORIG_HEAD", "FETCH_HEAD", "COMMIT_EDITMSG"):
            Path(self._repo.path, name).unlink(missing_ok=True)

    def unnamed(self) -> Iterator[tuple[str, Blob]]:
        """The files in git's database that no commit has."""
        named = {blob.key for files in self.versions() for blob in files.values()}
        for id in self._repo.odb:
            if str(id) not in named and self._repo[id].type == ObjectType.BLOB:
                yield f".git/objects/{id}", Blob(str(id), partial(self._read, id))
