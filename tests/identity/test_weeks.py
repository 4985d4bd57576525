"""Twenty weeks of one workspace. After each, the release is what a model of the sources says."""

import gzip
import itertools
import random
import shutil
from dataclasses import dataclass, field

import pytest
from dvc.repo import Repo
from rapidfuzz import fuzz, process

from devtools.commands import configure, rows, start, stop, wait_for
from tests.identity.calls import call, exchange, with_phone, write_calls
from turnmill.corpus.records import Turn
from turnmill.errors import TurnmillError
from turnmill.flows.scaffold import create_workspace
from turnmill.review.decisions import Decision, save_decision, text_digest
from turnmill.tasks import intake, runner
from turnmill.workspace import Workspace

SETTINGS = [
    {"anonymize": {"deny": ["记下了"]}},
    {"clean": {"similarity": 0.9, "test_share": 0.4}},
    {"anonymize": {"style": "placeholder"}},
    {"prune": {"echoes": False}, "clean": {"similarity": 0.8}},
    {"anonymize": {"style": "surrogate"}},
]


class KilledError(TurnmillError):
    pass


@dataclass(eq=False)
class Call:
    turns: list
    place: tuple | None = None
    """Its id and split, from its first release."""
    verdict: str = ""
    judged: tuple = ()


@dataclass
class Record:
    id: str | None
    call: Call
    turns: range


@dataclass(eq=False)
class File:
    name: str
    records: list = field(default_factory=list)


class Business:
    """The sources, and what is true of the calls in them."""

    def __init__(self, home, monkeypatch):
        self.raw, self.root, self.monkeypatch = home / "raw", home / "w", monkeypatch
        self.rng, self.numbers = random.Random(16), itertools.count(48_000)
        self.files, self.judged, self.settings = [], [], iter(SETTINGS)
        (home / "elsewhere").mkdir()
        self.raw.mkdir()
        (self.raw / "linked").symlink_to(home / "elsewhere")

    def _write(self, file):
        path = self.raw / file.name.removesuffix(".gz")
        write_calls(path, [(x.id, [x.call.turns[n] for n in x.turns]) for x in file.records])
        if file.name.endswith(".gz"):
            (self.raw / file.name).write_bytes(gzip.compress(path.read_bytes()))
            path.unlink()

    def _record(self, id):
        turns = call(self.rng, 3)
        if self.rng.random() < 0.5:
            turns = with_phone(turns, f"139{self.rng.randrange(10**8):08}")
        return Record(id, Call(turns), range(len(turns)))

    def _file(self, records, folder="", suffix=".jsonl"):
        # The names are in no order, so that a new file can sort before the old ones.
        name = f"{folder}{self.rng.choice('amz')}{next(self.numbers)}{suffix}"
        self.files.append(File(name, records))
        self._write(self.files[-1])

    def _rename(self, file, name):
        (self.raw / file.name).unlink()
        file.name = name
        self._write(file)

    def present(self):
        """Each call that the sources have, with the numbers of its turns there."""
        calls = {}
        for record in (each for file in self.files for each in file.records):
            calls[record.call] = tuple(sorted({*calls.get(record.call, ()), *record.turns}))
        return calls

    def _tickets(self):
        return [(file, x) for file in self.files for x in file.records if str(x.id)[0] == "T"]

    def add_tickets(self, folder=""):
        records = [self._record(f"T{next(self.numbers)}") for _ in range(3)]
        self._file(records, folder, self.rng.choice([".csv", ".jsonl"]))

    def add_calls(self):
        """Each such file counts its calls from one, or gives them no ids."""
        self._file([self._record(id) for id in self.rng.choice([("1", "2"), (None, None)])])

    def link(self):
        self.add_tickets("linked/")

    def append(self):
        file, record = self.rng.choice(self._tickets())
        file.records.append(self._record(f"T{next(self.numbers)}"))
        if record.turns.stop == len(record.call.turns):
            record.call.turns += exchange(self.rng)
            record.turns = range(record.turns.start, len(record.call.turns))
        self._write(file)

    def go_on(self):
        """A ticket is in this week's export too: with its new turns alone, or from its start."""
        whole = [x for _, x in self._tickets() if x.turns == range(len(x.call.turns))]
        record = self.rng.choice([x for x in whole if x.call.verdict] or whole)
        first = self.rng.choice([0, len(record.call.turns)])
        record.call.turns += exchange(self.rng)
        rest = Record(record.id, record.call, range(first, len(record.call.turns)))
        self._file([rest, self._record(f"T{next(self.numbers)}")])

    def resend(self):
        file = self.rng.choice(self.files)
        self._file([Record(x.id, x.call, x.turns) for x in file.records])

    def move(self):
        file = self.rng.choice(self.files)
        self._rename(
            file, f"{self.rng.choice('0z')}{next(self.numbers)}/{file.name.split('/')[-1]}"
        )

    def compress(self):
        file = self.rng.choice([each for each in self.files if not each.name.endswith(".gz")])
        self._rename(file, f"{file.name}.gz")

    def remove(self):
        self.files.remove(file := self.rng.choice(self.files))
        (self.raw / file.name).unlink()
        self.removed = file

    def restore(self):
        self.files.append(self.removed)
        self._write(self.removed)

    def change_settings(self):
        configure(self.root, **next(self.settings))

    def deliver_mid_build(self, repro):
        def pieces(*arguments, read=intake.pieces):
            patch.undo()
            self.add_tickets()
            return read(*arguments)

        with self.monkeypatch.context() as patch:
            patch.setattr(intake, "pieces", pieces)
            repro(self.root, "anonymize")

    def kill_between_outputs(self, repro, after):
        count = itertools.count(1)

        def replace_folder(*arguments, replace=runner.replace_folder):
            replace(*arguments)
            if next(count) == after:
                raise KilledError("killed")

        with self.monkeypatch.context() as patch, pytest.raises(KilledError):
            patch.setattr(runner, "replace_folder", replace_folder)
            repro(self.root)

    def kill_process(self):
        register = self.root / "data/ids/register.parquet"
        before = register.stat().st_size
        build = start(self.root, "dvc", "repro", log=self.root.parent / "killed.log")
        try:
            wait_for(lambda: not register.exists() or register.stat().st_size != before)
        finally:
            stop(build)

    def review(self, released):
        """Reject one call, and accept another with a correction."""
        open_calls = [each for each in released if not each.verdict]
        screened = {x.id: x for x in rows(self.root / "data/screen/dialogues", "*.parquet")}
        for each, verdict in zip(self.rng.sample(open_calls, 2), ("reject", "accept"), strict=True):
            each.verdict, each.judged = verdict, self.present()[each]
            self.judged.append(each)
            turns = screened[each.place[0]].turns
            corrected = (Turn(turns[0].speaker, f"{turns[0].text}呀"), *turns[1:])
            decision = Decision(
                id=each.place[0],
                digest=text_digest(turns),
                verdict=verdict,
                time="1",
                turns=corrected,
            )
            save_decision(self.root / "reviews", decision)

    def check(self):
        """Compare the release with the sources, and return the calls in it."""
        present = self.present()
        due = [
            each
            for each, turns in present.items()
            if not each.verdict or (each.verdict == "accept" and each.judged == turns)
        ]
        texts = {each: "".join(each.turns[n][1] for n in turns) for each, turns in present.items()}
        found = []
        for dialogue in rows(self.root / "data/release"):
            text = "".join(turn.text for turn in dialogue.turns)
            each = process.extractOne(text, texts, scorer=fuzz.ratio)[2]
            each.place = each.place or (dialogue.id, dialogue.split)
            assert (dialogue.id, dialogue.split) == each.place
            assert len(dialogue.turns) == len(present[each])
            assert dialogue.turns[0].text.endswith("呀") == (each.verdict == "accept")
            found.append(each)
        assert sorted(map(id, found)) == sorted(map(id, due))
        return found


# With a new file of tickets or of calls in each week but those that only move files.
WEEKS = [
    "",
    "review",
    "go_on compress",
    "link review change_settings",
    "move move",
    "append deliver",
    "resend review",
    "remove go_on",
    "change_settings kill_1",
    "restore review compress",
    "go_on change_settings",
    "move compress",
    "kill_process append",
    "remove review",
    "link change_settings kill_3",
    "go_on resend deliver",
    "remove move kill_2",
    "append review change_settings",
    "restore go_on",
    "move remove",
]


def test_twenty_weeks(tmp_path, monkeypatch, repro):
    business = Business(tmp_path, monkeypatch)
    business.add_tickets()
    root = create_workspace(business.root, [str(business.raw)], None).root
    thirds = {"validation_share": 0.3, "test_share": 0.3}
    configure(root, clean=thirds, gate={"min_dialogues": 1000}, run={"workers": 1})
    released = []
    for number, week in enumerate(WEEKS):
        events = week.split()
        if not events or {*events} - {"move", "compress", "remove"}:
            (business.add_tickets if number % 2 else business.add_calls)()
        for event in events:
            if event == "review":
                business.review([each for each in released if each in business.present()])
            elif event == "deliver":
                business.deliver_mid_build(repro)
            elif event[-1].isdigit():
                business.kill_between_outputs(repro, int(event[-1]))
            else:
                getattr(business, event)()
        assert "publish" in repro(root) or "move" in events, f"week {number}"
        released = business.check()
        if not number:
            # With no past to lose, what is missing is simply built again.
            shutil.rmtree(root / "data")
            repro(root)
    assert repro(root) == ["check-sources"]
    assert len({each.place[1] for each in released}) == 3
    absent = {x.place[0] for x in business.judged if x not in business.present()}
    assert Workspace(root).manifest("screen").metrics.get("unmatched_decisions", 0) == len(absent)

    shutil.rmtree(root / "data")
    with pytest.raises(TurnmillError, match="data/ids is not here"):
        repro(root)
    with Repo(str(root)) as repo:
        repo.checkout(force=True)
    repro(root)
    business.check()
