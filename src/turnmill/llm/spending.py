"""The ledger of what a workspace has spent: one file for each run that sent a request.

A file is a heading and then changes, which add up. Its name is unique, so clones merge. Git keeps
`spending/`; the copy under `.turnmill` outlasts the checkout of an older version.
"""

import os
import secrets
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct, json

from turnmill.errors import TurnmillError
from turnmill.llm.records import FREE, Usage
from turnmill.llm.store import earlier_spending
from turnmill.storage import decode_versioned, replace_file

FORMAT_VERSION = 1
FOLDER, COPY = "spending", ".turnmill/spending"
EARLIER = "earlier"
"""The stage given to what release 0.1.0 recorded, which it did not divide."""
SURPLUS_TIMES = 2
DECIMALS = 10


class Spending(Struct, frozen=True, omit_defaults=True):
    usage: Usage = FREE
    """What replies have shown to be used."""
    proven_cost: float = 0
    unproven: int = 0
    """Requests that were sent, and of which no reply has shown the usage."""
    reserved: float = 0
    """Their worst case, if the endpoint keeps to the limits of a request."""
    surplus: float = 0
    """The most that one reply cost outside those limits, as reasoning can."""

    def __add__(self, other: "Spending") -> "Spending":
        return Spending(
            self.usage + other.usage,
            round(self.proven_cost + other.proven_cost, DECIMALS),
            self.unproven + other.unproven,
            round(self.reserved + other.reserved, DECIMALS),
            max(self.surplus, other.surplus),
        )

    @property
    def requests(self) -> int:
        return self.usage.requests + self.unproven

    @property
    def margin(self) -> float:
        """What is added to each worst case, for an endpoint that was seen to pass the limits."""
        return SURPLUS_TIMES * self.surplus

    @property
    def unproven_cost(self) -> float:
        return self.reserved + self.unproven * self.margin

    @property
    def cost(self) -> float:
        """The most that can have been billed, at the prices that were set at the time."""
        return self.proven_cost + self.unproven_cost

    def __str__(self) -> str:
        text = f"{self.requests:,} request{'s' * (self.requests != 1)}"
        text += f", {self.usage.tokens:,} tokens" + f", cost {self.cost:,.4f}" * bool(self.cost)
        if self.unproven and self.cost:
            text += f" ({self.unproven_cost:,.4f} is the worst case of {self.unproven:,} unproven)"
        return text


NOTHING = Spending()


class Heading(Struct, frozen=True):
    stage: str
    model: str = ""
    started: datetime | None = None
    format: int = FORMAT_VERSION


class Journal:
    """One run's file. It is made at the first change, and shrinks to its sum when closed."""

    def __init__(self, root: Path, stage: str, model: str) -> None:
        self._root, self._heading = root, Heading(stage, model, datetime.now(UTC))
        self._name = f"{self._heading.started:%Y%m%d-%H%M%S}-{secrets.token_hex(6)}.jsonl"
        self._file: int | None = None
        self.sum = NOTHING

    def add(self, change: Spending) -> None:
        """Once this returns, the change survives the death of the process."""
        line = json.encode(change) + b"\n"
        try:
            if self._file is None:
                path = _write(self._root / FOLDER / self._name, _lines(self._heading))
                self._file = os.open(path, os.O_WRONLY | os.O_APPEND)
                _sync_folder(path.parent)
            if os.write(self._file, line) < len(line):
                raise OSError(0, "the disk is full")
        except OSError as error:
            raise TurnmillError(f"Cannot record spending in {FOLDER}/: {error.strerror}.") from None
        self.sum += change

    def sync(self) -> None:
        """Once this returns, the changes survive a power cut too."""
        if self._file is not None:
            os.fsync(self._file)

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None
            for path in (self._root / folder / self._name for folder in (FOLDER, COPY)):
                if self.sum.requests:
                    _write(path, _lines(self._heading, self.sum))
                else:
                    path.unlink(missing_ok=True)


def total(root: Path) -> Spending:
    return sum(spent_by_stage(root).values(), NOTHING)


def spent_by_stage(root: Path, since: datetime | None = None) -> dict[str, Spending]:
    """What each stage or command has paid for, in all runs or in those begun since a time."""
    runs = _runs(root)
    surplus = max((spent.surplus for _, spent in runs), default=0)
    stages: dict[str, Spending] = {}
    for heading, spent in runs:
        if not since or (heading.started and heading.started >= since):
            stages[heading.stage] = stages.get(heading.stage, Spending(surplus=surplus)) + spent
    return dict(sorted(stages.items()))


def secure(root: Path) -> None:
    """Put in the ledger what only the reply cache recorded, and copy what only the ledger has."""
    name = f"{EARLIER}.jsonl"
    if not (root / FOLDER / name).exists() and (earlier := _earlier(root)).requests:
        _write(root / FOLDER / name, _lines(Heading(EARLIER), earlier))
    for path in (root / FOLDER).glob("*.jsonl"):
        copy, content = root / COPY / path.name, path.read_bytes()
        if not copy.exists() or copy.read_bytes() != content:
            _write(copy, content)


def _earlier(root: Path) -> Spending:
    return Spending(*earlier_spending(root))


def _runs(root: Path) -> list[tuple[Heading, Spending]]:
    paths = {path.name: path for each in (COPY, FOLDER) for path in (root / each).glob("*.jsonl")}
    runs = [_read(paths[name]) for name in sorted(paths)]
    if f"{EARLIER}.jsonl" not in paths and (earlier := _earlier(root)).requests:
        runs.append((Heading(EARLIER), earlier))
    return runs


def _read(path: Path) -> tuple[Heading, Spending]:
    heading, _, rest = path.read_bytes().partition(b"\n")
    # What follows the last line break was being written when the run died.
    changes = rest.split(b"\n")[:-1]
    try:
        return (
            decode_versioned(heading, Heading, FORMAT_VERSION, path),
            sum((json.decode(each, type=Spending) for each in changes), NOTHING),
        )
    except msgspec.DecodeError:
        raise TurnmillError(
            f"{path} is damaged, so what was spent is not known. Restore it from git or from "
            f"{COPY}, or delete it to leave that run out."
        ) from None


def _lines(*records: Struct) -> bytes:
    return b"".join(json.encode(each) + b"\n" for each in records)


def _write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, content)
    return path


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
