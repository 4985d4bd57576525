"""The answers of `trace`, `diff` and `report`, as lines for a terminal."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

import msgspec
from rich.console import Console
from rich.text import Text

from turnmill.corpus.ledger import Edit
from turnmill.corpus.records import Dialogue, Label
from turnmill.language.text import hanging
from turnmill.quality.checks import Results, describe
from turnmill.quality.textdiff import runs

if TYPE_CHECKING:
    from turnmill.lineage.changes import Change, Changes
    from turnmill.lineage.trace import Fate, Step, Story

Line = str | Text
LISTED = 10
COLOURS = {"kept": "green", "rejected": "red", "pending": "yellow", "skipped": "dim"}
MARKS = {"same": ("{}", ""), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}
# A terminal would obey these, if a dialogue held them.
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def show(lines: Iterable[Line]) -> None:
    console = Console(highlight=False, soft_wrap=True)
    for line in lines:
        text = Text(line) if isinstance(line, str) else line
        text.plain = CONTROL.sub(" ", text.plain)
        console.print(text)


def show_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def _heading(title: str, rest: str = "") -> Text:
    return Text.assemble("\n", (title, "bold"), f"  {rest}" if rest else "")


def _marked(before: str, after: str) -> Text:
    parts = ((MARKS[kind][0].format(text), MARKS[kind][1]) for kind, text in runs(before, after))
    return Text.assemble(*parts)


def _some(lines: Sequence[Line]) -> Iterator[Line]:
    yield from lines[:LISTED]
    if len(lines) > LISTED:
        yield f"  and {len(lines) - LISTED:,} more (--json lists all)"


def _edits(edits: Sequence[Edit]) -> Iterator[Text]:
    """A change that has several reasons is shown once."""
    for (turn, before, after), same in groupby(edits, lambda x: (x.turn, x.before, x.after)):
        reasons = [
            f"{each.reason} ({each.detail})" if each.detail else each.reason for each in same
        ]
        place = [] if turn is None else [f"turn {turn + 1}"]
        lead = ", ".join(dict.fromkeys(place + reasons)) + (": " if before or after else "")
        yield Text.assemble((f"      {lead}", "dim"), _marked(before, after))


def _step(step: "Step") -> Iterator[Line]:
    notes = [": ".join(filter(None, [step.reason, step.detail]))]
    notes += [f"skipped: {step.skipped}"] * bool(step.skipped) + ["out of date"] * step.stale
    remark = "; ".join(filter(None, notes))
    verdict = step.verdict, COLOURS[step.verdict]
    yield Text.assemble(f"  {step.stage:12}", verdict, f"  ({remark})" if remark else "")
    yield from _edits(step.edits)


def _label(label: Label) -> str:
    confidence = "" if label.confidence is None else f" {label.confidence:.2f}"
    content = "=".join(filter(None, [label.name, label.value])) or "none"
    return f"{'':14}{label.layer}: {content} ({label.origin}{confidence})"


def _transcript(dialogue: Dialogue, labels: bool) -> Iterator[Line]:
    yield _heading("Dialogue", ", ".join(filter(None, [dialogue.kind, dialogue.split])))
    for number, turn in enumerate(dialogue.turns, 1):
        head = f"  {number:>2} {turn.speaker:7}"
        yield Text.assemble((head, "dim"), hanging(turn.text, len(head)))
        yield from (Text(_label(each), "dim") for each in turn.labels if labels)


def _generation(trace: dict[str, Any]) -> Iterator[Line]:
    yield _heading("Written by", trace["model"])
    for name in ("exemplars", "plan", "verdict", "reviewer", "scores"):
        if value := trace[name]:
            yield f"  {name:12}{', '.join(value) if isinstance(value, list) else value}"
    yield _heading("Prompt")
    yield from (Text(f"  {line}", "dim") for line in trace["prompt"].splitlines())


def story_lines(story: "Story", labels: bool) -> Iterator[Line]:
    origin, release = story.origin, story.release
    yield Text(story.id, "bold")
    if story.steps[0].stage == "anonymize":
        known = f", id {origin.id}" if origin.id else ""
        yield f"  source      {origin.file}, row {origin.row}{known}"
    yield "  release     " + ("{version}, {split}".format(**release) if release else "not in it")
    if story.annotator:
        yield "  annotator   {version} ({backbone})".format(**story.annotator)
    yield _heading("Stages")
    for step in story.steps:
        yield from _step(step)
    lists = {
        "Duplicates": ["{id}  {file}, row {row}: {reason}".format(**x) for x in story.duplicates],
        "Reviews": ["{time}  {verdict}  {reviewer}".format(**each) for each in story.reviews],
        "Checks not met": story.checks,
    }
    for title, lines in lists.items():
        if lines:
            yield _heading(title)
            yield from _some([f"  {line}" for line in lines])
    if story.generation:
        yield from _generation(story.generation)
    if story.dialogue:
        yield from _transcript(story.dialogue, labels)


def _counted(counts: Counter[str]) -> Iterator[Line]:
    return _some([f"  {count:>7,}  {what}" for what, count in counts.most_common()])


def fate_lines(fate: "Fate") -> Iterator[Line]:
    yield Text.assemble((fate.file, "bold"), f"  {fate.records:,} records")
    ends = Counter("{event} in {stage}: {reason}".format(**row) for row in fate.lost)
    ends.update({f"released in {split}": count for split, count in fate.released.items()})
    ends["kept so far, but not released"] = fate.unreleased
    yield from (f"  {count:>7,}  {what}" for what, count in (+ends).most_common())
    if fate.lost:
        yield _heading("Not kept")
        rows = ("  row {row}  {id}  {reason}  {detail}".format(**row).rstrip() for row in fate.lost)
        yield from _some(list(rows))


def _group(title: str, changes: Sequence["Change"], by_file: bool) -> Iterator[Line]:
    if changes:
        ids = ", ".join(each.id for each in changes[:2]) + (", …" if len(changes) > 2 else "")
        yield _heading(f"{title} {len(changes):,}", ids)
        keys = ([(each.file or each.kind) * by_file, each.why] for each in changes)
        yield from _counted(Counter(", ".join(filter(None, key)) for key in keys))


def changes_lines(found: "Changes") -> Iterator[Line]:
    sides = (
        "{revision} ({version}, {dialogues:,} dialogues)".format(**x)
        for x in (found.old, found.new)
    )
    yield Text(" → ".join(sides), "bold")
    counts = [len(found.added), len(found.removed), len(found.changed), found.unchanged]
    yield "{:,} added, {:,} removed, {:,} changed, {:,} unchanged".format(*counts)
    yield from _group("Added", found.added, by_file=True)
    yield from _group("Removed", found.removed, by_file=True)
    yield from _group("Changed", found.changed, by_file=False)
    for example in found.examples:
        yield Text(f"  {example.id}", "dim")
        yield from (Text.assemble("    ", _marked(*pair)) for pair in example.turns[:LISTED])
    if found.layers:
        yield _heading("Labels", f"in {found.compared:,} dialogues with the same text")
        yield from (f"  {each.dialogues:>7,}  {each.layer}: {each.why}" for each in found.layers)
    if found.sources:
        yield _heading("Sources", "dialogues released")
        yield from _some([f"  {file}: {a:,} → {b:,}" for file, (a, b) in found.sources.items()])
    if found.settings:
        yield _heading("Settings")
        for name, values in found.settings.items():
            yield f"  {name}: " + " → ".join(msgspec.json.encode(each).decode() for each in values)
    for path, lines in found.files.items():
        yield _heading(path)
        yield from _some([Text(f"  {x}", "green" if x[0] == "+" else "red") for x in lines])
    if found.reviews:
        yield _heading("Reviews", f"{found.reviews:,} new")
    if found.code:
        yield _heading("Code", f"changed for {', '.join(found.code)}")
    if found.key_changed:
        yield _heading("Key", "changed, and with it every id and surrogate")


def results_lines(results: Results) -> Iterator[Line]:
    statuses = {"failed": "failed", "warned": "gave a warning", "passed": "passed"}
    statuses["skipped"] = "had nothing to judge"
    counts = [
        f"{len(results.having(s))} {word}" for s, word in statuses.items() if results.having(s)
    ]
    verdict = ("Passed", "bold green") if results.passed else ("Failed", "bold red")
    yield Text.assemble(verdict, f" {results.version}. Checks: {', '.join(counts)}.")
    yield from map(describe, results.having("failed"))
    yield from (Text(describe(each), "yellow") for each in results.having("warned"))
