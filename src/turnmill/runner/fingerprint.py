"""A digest of the code and the data files that a stage uses. Comments do not count."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import filter as matching
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Self

import msgspec
import xxhash
import yaml

from turnmill.runner.cache import digest_file
from turnmill.runner.references import References, references

# In a checkout these lie at the top level, apart from the rest.
OUTER_PACKAGES = ("flows", "tasks", "prompts", "expectations")
# Each of these knows every stage, so following it would tie each stage to all the others. A
# stage's settings, files and inputs are DVC's to watch.
DIRECTORIES = {"turnmill.settings", "turnmill.tasks.table"}
# A workspace has its own copy of the pack.
COPIED = "domains/packs/"
# What was parsed by other code than this is parsed again.
PARSERS = ("runner/fingerprint.py", "runner/references.py")

# Summaries of files by the digest of their bytes, since parsing them all takes a second or two.
Known = dict[str, References]
_known: Known = {}


@cache
def package_files() -> dict[str, Path]:
    """Every file of the installed package, by its path in it."""
    files: dict[str, Path] = {}
    for part in ("", *OUTER_PACKAGES):
        spec = find_spec(f"turnmill.{part}".rstrip("."))
        assert spec and spec.origin
        root = Path(spec.origin).parent
        for parent, folders, names in os.walk(root):
            folders[:] = [each for each in folders if each != "__pycache__"]
            inside = Path(part, os.path.relpath(parent, root))
            files |= {(inside / n).as_posix(): Path(parent, n) for n in names if n[0] != "."}
    return files


def _module(path: str) -> str:
    return f"turnmill/{path}".removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class Fingerprints:
    """Used in a `with`, it keeps in `store` what it has parsed, for the next process."""

    def __init__(self, store: Path, files: Mapping[str, Path] | None = None) -> None:
        self.store, self.files = store, files or package_files()
        self.modules = {_module(path): path for path in self.files if path.endswith(".py")}
        self.data = [p for p in self.files if not p.endswith(".py") and not p.startswith(COPIED)]
        self.folders = {path.rpartition("/")[0] for path in self.modules.values()}
        self.reader = "".join(digest_file(package_files()[each]) for each in PARSERS)
        self.stored: Known = {}
        self.read: dict[str, tuple[str, References]] = {}

    def __enter__(self) -> Self:
        with suppress(OSError, msgspec.DecodeError):
            self.stored = msgspec.json.decode(self.store.read_bytes(), type=Known)
        return self

    def __exit__(self, *_: object) -> None:
        used = dict(self.read.values())
        if not used.keys() <= self.stored.keys():
            with suppress(OSError):
                self.store.write_bytes(msgspec.json.encode(used))

    def of(self, modules: Iterable[str]) -> str:
        state = xxhash.xxh3_64()
        for path in sorted(self.used_by(modules)):
            state.update(f"{path}\0{self._summary(path).digest}\0".encode())
        return state.hexdigest()

    def used_by(self, modules: Iterable[str]) -> set[str]:
        """The files of these modules, of all that they import, and of the data that those name."""
        found, waiting = set(), [*modules]
        while waiting:
            name = waiting.pop()
            if "*" in name:
                waiting += matching(self.modules, name)
            elif (path := self.modules.get(name)) and path not in found and name not in DIRECTORIES:
                summary = self._summary(path)
                found.add(path)
                found.update(*map(self._named, summary.data))
                found.update(*map(self._beside, summary.beside))
                waiting += summary.modules
                # Importing a module runs its packages. The top one holds the version.
                waiting += [package] if "." in (package := name.rpartition(".")[0]) else []
        return found

    def _named(self, pattern: str) -> list[str]:
        """The data files of this name, or in a folder of this name."""
        return matching(self.data, pattern) + matching(self.data, f"{pattern}/*")

    def _beside(self, module: str) -> list[str]:
        """The data files in a module's folder and below it, less those of other packages."""
        if module not in self.modules:
            return []
        home = self.modules[module].rpartition("/")[0]
        return [path for path in self.data if self._package_of(path) == home]

    def _package_of(self, path: str) -> str:
        while path and path not in self.folders:
            path = path.rpartition("/")[0]
        return path

    def _summary(self, path: str) -> References:
        if path not in self.read:
            content = digest_file(self.files[path])
            key = xxhash.xxh3_128_hexdigest(f"{self.reader}{path}{content}".encode())
            if key not in _known:
                _known[key] = self.stored.get(key) or self._parse(path, content)
            self.read[path] = key, _known[key]
        return self.read[path][1]

    def _parse(self, path: str, content: str) -> References:
        if path.endswith(".py"):
            return references(_module(path), self.files[path].read_bytes())
        if path.endswith(".yaml"):
            meaning = ascii(yaml.load(self.files[path].read_bytes(), yaml.CSafeLoader))
            content = xxhash.xxh3_64_hexdigest(meaning.encode())
        return References(content, [], [], [])
