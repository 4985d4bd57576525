"""The audit, worded for a terminal."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from turnmill.audit.claims import sample_sentence
from turnmill.audit.measure import Audit, Miss, Plantings
from turnmill.audit.originals import Replaced
from turnmill.audit.shares import Share, percent
from turnmill.corpus.records import Dialogue, layer

Lines = Iterator[str | Text]

AROUND = 24
REASONS = {
    "found_again": "found on a second reading",
    "second_detector": "found by the second detector",
    "near_threshold": "under the threshold",
    "beside_name": "beside a name",
    "unanswered": "asked for, and nothing replaced",
    "skipped": "of a kind that you skip",
}
WAYS = {
    "asked": "in answer to a question",
    "cued": "beside a word for it",
    "uncued": "with no word for it",
    "written": "as typed",
    "spoken": "as a recognizer writes",
}
TERMINAL_ONLY = (
    "The text of likely misses, and the values replaced most often, go to a terminal only."
)


def _heading(title: str) -> Text:
    return Text.assemble("\n", (title, "bold"))


def _row(name: str, found: Share, note: str = "") -> str:
    interval = f"{percent(found.low)} to {percent(found.high)}"
    counts = f"{found.caught:,} of {found.planted:,}"
    return f"  {name:<28}{percent(found.share or 0):>7}  {counts:>14}  ({interval}){note}"


def _recall(result: Audit) -> Lines:
    yield Text(f"Recall on your {result.dialogues:,} dialogues", "bold")
    if found := result.recall:
        yield (
            f"  About {percent(found.estimate)} ({percent(found.low)} to {percent(found.high)}) "
            f"of some {found.values:,} personal values were replaced."
        )
        yield "  It is an estimate by the anonymizer's own finders. Only reading can confirm it."
    else:
        yield "  They hold too few personal values for an estimate."
    if result.skipped:
        yield f"  Left in on purpose, and counted as missed: {', '.join(result.skipped)}."


def _planted(planted: Plantings, skipped: Sequence[str]) -> Lines:
    yield _heading("Planted values caught, with 95% intervals")
    rows = {
        "your wordings": planted.in_your_wordings,
        "new wordings, your kinds": planted.in_your_mix,
        "new wordings, every kind": planted.overall,
    }
    yield from (_row(name, each) for name, each in rows.items() if each.planted)
    ways = planted.by_context | planted.by_manner
    yield from (_row(f"  {WAYS[way]}", ways[way]) for way in WAYS if way in ways)
    kinds = sorted(planted.by_kind.items(), key=lambda each: each[1].caught)
    for kind, each in (each for each in kinds if each[1].caught < each[1].planted):
        yield _row(f"  {kind}", each, "  skipped" * (kind in skipped))
    if whole := [kind for kind, each in kinds if each.caught == each.planted]:
        found = planted.by_kind[whole[0]]
        interval = f"{percent(found.low)} to 100%"
        yield f"    All {found.planted} ({interval}) of each of: {', '.join(whole)}."


def _in_context(miss: Miss, dialogue: Dialogue) -> Text:
    text = dialogue.turns[miss.turn].text.replace("\n", " ")
    before, after = text[: miss.start][-AROUND:], text[miss.end :][:AROUND]
    return Text.assemble(" " * 8, before, (f"[{text[miss.start : miss.end]}]", "bold red"), after)


def _distinct(misses: Sequence[Miss], texts: Mapping[str, Dialogue]) -> list[Miss]:
    """One of each word, or a stock phrase would fill the list."""
    first: dict[object, Miss] = {}
    for each in misses:
        dialogue = texts.get(each.id)
        said = dialogue.turns[each.turn].text[each.start : each.end] if dialogue else each
        first.setdefault(said, each)
    return list(first.values())


def _misses(misses: Sequence[Miss], shown: Sequence[Miss], texts: Mapping[str, Dialogue]) -> Lines:
    yield _heading(f"Likely misses: {len(misses):,}")
    if not misses:
        return
    reasons = Counter(each.reason for each in misses).most_common()
    yield "  " + "; ".join(f"{count:,} {REASONS[reason]}" for reason, count in reasons) + "."
    for each in shown:
        place = f"{each.id}, turn {each.turn}"
        yield f"  {each.chance:4.0%}  {place}: {each.kind}, {REASONS[each.reason]}"
        if each.id in texts:
            yield _in_context(each, texts[each.id])
    yield "  Read them, and mark what is personal, in `turnmill review`. --json lists all."


def audit_lines(result: Audit, top: int, texts: Mapping[str, Dialogue]) -> Lines:
    """Each list has `top` rows. A miss is quoted if its dialogue is in `texts`."""
    yield from _recall(result)
    yield from _planted(result.planted, result.skipped)
    yield from _misses(result.likely_misses, _distinct(result.likely_misses, texts)[:top], texts)
    if result.held_back:
        yield _heading(f"Held back by the gate: {len(result.held_back):,}")
        yield from (f"  {each.id}: {each.detail}" for each in result.held_back[:top])
    yield _heading("The random sample")
    yield f"  {sample_sentence(result.sample)}"
    if result.sample.read < result.sample.drawn:
        yield f"  {result.sample.drawn:,} are drawn. Read them in order in `turnmill review`."
    if result.sample.waiting:
        yield f"  {result.sample.waiting:,} more were read, and count once those before them are."


def replaced_lines(values: Sequence[Replaced], calls: int) -> Lines:
    yield _heading(f"Replaced most often, in {calls:,} calls of the sources")
    yield from (f"  {each.dialogues:6,}  {each.kind:<14} {each.value}" for each in values)
    yield (
        "  List any that is nobody's, such as your hotline or a product, in anonymize.allow."
        if values
        else "  No value was replaced in more than one."
    )
    yield "  `turnmill audit --show ID` shows a dialogue before and after."


def comparison_lines(before: Dialogue, after: Dialogue) -> Lines:
    for old, new in zip(before.turns, after.turns, strict=True):
        speaker = "agent" if old.speaker == "system" else "user"
        if old.text == new.text:
            yield f"{speaker:<5}    {old.text}"
            continue
        text = Text(new.text)
        for each in layer(new, "surrogate"):
            text.stylize("bold green", each.start or 0, each.end)
        yield f"{speaker:<5}  - {old.text}"
        yield Text.assemble(" " * 7, "+ ", text)
