"""Which stored dialogues are the person's, in any version, and what they are known by."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from ahocorasick_rs import BytesAhoCorasick
from msgspec.structs import replace

import turnmill
from turnmill import expectations, prompts
from turnmill.corpus.arrow import SCHEMA, from_table
from turnmill.corpus.edits import Replacement, splice
from turnmill.corpus.records import Dialogue, Origin, Turn, layer
from turnmill.erasure.blobs import Blob
from turnmill.erasure.contents import PARQUET, strings_in
from turnmill.erasure.sought import Heard, Sought
from turnmill.erasure.traces import Traces, encoded, phrases_of
from turnmill.identity import marks
from turnmill.identity.erased import ERASED, ErasedRecord, erased_record, said
from turnmill.identity.marks import Marker
from turnmill.language.text import is_han

COPIES = ("duplicate", "near_duplicate", "joined")
"""The ledger's reasons whose detail is the id of the same call."""
KEYED_ID = re.compile(r"[0-9a-f]{20}|[0-9a-f]{8}-[0-9a-f]{12}")
"""The start of the id of a dialogue from a source. Without the key, no one makes the same."""
_PART = r"-(?:copy|part)\d+$"
SHIPPED = (".yaml", ".json", ".md", ".html", ".j2", ".txt")

Found = dict[str, str]
"""Why each id is the person's."""


class Tables:
    """The Parquet files of all versions, told apart by their columns."""

    def __init__(self, files: Sequence[tuple[str, Blob]]) -> None:
        self._tables: list[tuple[Blob, set[str]]] = []
        self._first = {blob.key for path, blob in files if path.startswith("data/anonymize/")}
        for path, blob in sorted(files, key=lambda each: each[1].key not in self._first):
            if path.endswith(".parquet") and (content := blob.read()).startswith(PARQUET):
                try:
                    names = pq.read_schema(pa.BufferReader(content)).names
                except pa.ArrowException:
                    continue
                self._tables.append((blob, set(names)))

    def having(self, *columns: str, besides: Sequence[str] = ()) -> Iterator[pa.Table]:
        """The `columns` of each table that has them, and those `besides`."""
        for file in self._files(*columns, *besides):
            yield file.read(columns, use_threads=False)

    def _files(self, *columns: str) -> Iterator[pq.ParquetFile]:
        names = {each.partition(".")[0] for each in columns}
        return (
            pq.ParquetFile(pa.BufferReader(x.read())) for x, has in self._tables if has >= names
        )

    def rows(self, ids: Collection[str], columns: Sequence[str]) -> Iterator[pa.Table]:
        wanted = pa.array(ids, pa.string())
        for file in self._files(*columns):
            if pc.any(chosen := pc.is_in(file.read(["id"])["id"], wanted)).as_py():
                yield file.read(columns, use_threads=False).filter(chosen)

    def ids(self) -> set[str]:
        """Of all stored dialogues."""
        tables = self.having("id", besides=SCHEMA.names)
        return {id for table in tables for id in table["id"].to_pylist()}

    def holds_any(self, ids: Collection[str]) -> bool:
        return any(True for _ in self.rows(ids, ["id", "turns"]))

    def dialogues(self, ids: Collection[str]) -> Iterator[Dialogue]:
        """Every stored form of them."""
        return (each for table in self.rows(ids, SCHEMA.names) for each in from_table(table))

    def wordings(self) -> Iterator[pa.Table]:
        """All dialogues with no labels, which are most of their size."""
        for file in self._files(*SCHEMA.names):
            leaves = (file.schema.column(n).path for n in range(len(file.schema)))
            columns = [x for x in leaves if "labels" not in x and x.split(".")[0] in SCHEMA.names]
            yield file.read(columns, use_threads=False)

    def unread(self, covered: Collection[str]) -> Iterator[Dialogue]:
        """The dialogues that the sources do not hold, in each form that `anonymize` gave them.

        No later stage adds personal data, so of the others the first form is enough.
        """
        seen, done = set[int](), set(covered)
        for blob, names in self._tables:
            if not names.issuperset(SCHEMA.names):
                continue
            file, is_first = pq.ParquetFile(pa.BufferReader(blob.read())), blob.key in self._first
            ids, skipped = file.read(["id"])["id"].to_pylist(), covered if is_first else done
            if rows := [row for row, id in enumerate(ids) if id not in skipped]:
                table = file.read(SCHEMA.names, use_threads=False).take(rows)
                forms = map(
                    hash, zip(table["id"].to_pylist(), _said(table).to_pylist(), strict=True)
                )
                new = {form: row for row, form in enumerate(forms) if form not in seen}
                seen.update(new)
                done.update(ids)
                yield from from_table(table.take(pa.array(new.values(), pa.int64())))


def _said(table: pa.Table) -> pa.Array:
    """Each dialogue's turns as one text."""
    turns = table["turns"].combine_chunks()
    texts = pa.ListArray.from_arrays(turns.offsets, turns.values.field("text"))
    return pc.binary_join(texts, "\n")


def _without_surrogates(turn: Turn) -> Turn:
    spans = sorted(
        {(x.start, x.end) for x in layer(turn, "surrogate") if x.start is not None and x.end}
    )
    return Turn(turn.speaker, splice(turn.text, [Replacement(*each, " x ") for each in spans])[0])


def _as_spoken(dialogue: Dialogue) -> Dialogue:
    """A surrogate may be anybody's name by chance."""
    return Dialogue(dialogue.id, tuple(map(_without_surrogates, dialogue.turns)))


def _only_surrogates(dialogue: Dialogue) -> Dialogue:
    turns = (Turn(x.speaker, y.value) for x in dialogue.turns for y in layer(x, "surrogate"))
    return replace(dialogue, turns=tuple(turns), origin=Origin())


def _is_simulated(dialogue: Dialogue) -> bool:
    return dialogue.kind == "simulated" and not KEYED_ID.match(dialogue.id)


def find_values(
    tables: Tables, values: Mapping[Sought, Sequence[Sought]], covered: Collection[str]
) -> Found:
    """Search what the sources cannot answer for. `values` has each one's surrogates."""
    found = {}
    for dialogue in tables.unread(covered) if values else ():
        if not _is_simulated(dialogue):
            spoken, made = Heard(_as_spoken(dialogue)), Heard(_only_surrogates(dialogue))
            for value, surrogates in values.items():
                if value.verdict(spoken) == "found":
                    found[dialogue.id] = "has the value"
                elif any(each.verdict(made) == "found" for each in surrogates):
                    found[dialogue.id] = "has its surrogate"
    return found


def find_ids(tables: Tables, names: Collection[str], marker: Marker) -> Found:
    """`names` are Turnmill's ids or a source's, as given or as the anonymizer leaves them."""
    wanted, found = pa.array({each.lower() for each in names}, pa.string()), set[str]()
    for table in tables.having("id", "kind", "origin.id"):
        ids = table["id"], pc.struct_field(table["origin"], "id")
        rows = table.filter(pc.or_(*(pc.is_in(pc.utf8_lower(each), wanted) for each in ids)))
        stored = (Dialogue(x["id"], (), x["kind"]) for x in rows.to_pylist())
        found.update(each.id for each in stored if not _is_simulated(each))
    hashes = pa.array(map(marker.name, names), pa.uint64())
    for table in tables.having("id", "name", besides=marks.SCHEMA.names):
        is_named = pc.or_(pc.is_in(table["name"], hashes), pc.is_in(table["id"], wanted))
        found.update(table["id"].filter(is_named).to_pylist())
    return dict.fromkeys(sorted(found), "has the id")


def find_twins(tables: Tables, ids: Collection[str], covered: Collection[str]) -> Found:
    """The same calls under the ids that another key, or release 0.1.0, gave them."""
    own = [each for each in tables.dialogues(ids) if KEYED_ID.match(each.id)]
    names = pa.array({each.origin.id for each in own}, pa.string())
    texts = pa.array({"\n".join(x.text for x in each.turns) for each in own}, pa.string())
    same, namesakes = set[str](), set[str]()
    for table in tables.wordings() if own else ():
        same.update(table["id"].filter(pc.is_in(_said(table), texts)).to_pylist())
        is_named = pc.is_in(pc.struct_field(table["origin"], "id"), names)
        namesakes.update(table["id"].filter(is_named).to_pylist())
    spoken = {(each.origin.id, _as_spoken(each).turns) for each in own}
    for each in tables.dialogues(namesakes.difference(ids, covered)):
        if (each.origin.id, _as_spoken(each).turns) in spoken:
            same.add(each.id)
    return {
        id: "has the same text"
        for id in sorted(same.difference(ids, covered))
        if KEYED_ID.match(id)
    }


def _copy_links(tables: Tables) -> Iterator[tuple[str, str]]:
    for table in tables.having("id", "reason", "detail", besides=["event"]):
        rows = table.filter(pc.field("reason").isin(COPIES))
        yield from zip(rows["id"].to_pylist(), rows["detail"].to_pylist(), strict=True)
        parts = table.filter(pc.field("reason") != ERASED)["id"]
        for id in parts.filter(pc.match_substring_regex(parts, _PART)).to_pylist():
            yield id, re.sub(_PART, "", id)
    for table in tables.having("id", "copy_of"):
        rows = table.filter(pc.is_valid(table["copy_of"]))
        yield from zip(rows["id"].to_pylist(), rows["copy_of"].to_pylist(), strict=True)
    for table in tables.having("id", besides=["turns"]):
        for id in table["id"].filter(pc.match_substring_regex(table["id"], _PART)).to_pylist():
            yield id, re.sub(_PART, "", id)


def with_relatives(tables: Tables, found: Found) -> Found:
    """Add their copies, whichever of two was kept, and what a model wrote after seeing them."""
    links: dict[str, dict[str, str]] = defaultdict(dict)
    for one, other in set(_copy_links(tables)):
        if KEYED_ID.match(one) and KEYED_ID.match(other):
            links[one][other] = links[other][one] = "is a copy or part of"
    for table in tables.having("id", "exemplars"):
        for row in table.to_pylist():
            for exemplar in row["exemplars"] or ():
                links[exemplar][row["id"]] = "was generated from"
    found, waiting = dict(found), list(found)
    for id in waiting:
        for other, how in sorted(links[id].items()):
            if other not in found:
                found[other] = f"{how} {id}"
                waiting.append(other)
    return found


def records_of(tables: Tables, ids: Collection[str], marker: Marker) -> set[ErasedRecord]:
    """From the registers. Release 0.1.0 had none, so there the turns with no surrogate stand in."""
    known = [x for table in tables.rows(ids, marks.SCHEMA.names) for x in marks.from_table(table)]
    records = set(map(erased_record, known))
    first: dict[str, Dialogue] = {}
    for each in tables.dialogues(set(ids) - {each.id for each in known}):
        first.setdefault(each.id, each)
    for each in (each for id, each in first.items() if KEYED_ID.match(id)):
        turns = (marker.turn(turn) for turn in each.turns if not layer(turn, "surrogate"))
        records.add(ErasedRecord(marker.name(each.origin.id), 0, False, said(turns)))
    return records


def _is_rare(value: str) -> bool:
    """Whether a name or a number would not stand in another file by chance."""
    return len(value) >= 3 if is_han(value) else len(value) >= 7 and not value.isalpha()


def _phrases(tables: Tables, dialogues: list[Dialogue], given: Sequence[str]) -> set[str]:
    turns = {turn for each in dialogues for turn in each.turns}
    texts = {turn.text for turn in turns} | {x.value for each in dialogues for x in each.notes}
    for table in tables.rows({each.id for each in dialogues}, ["id", "before", "after"]):
        texts.update(filter(None, table["before"].to_pylist() + table["after"].to_pylist()))
    values = {each.value for turn in turns for each in layer(turn, "surrogate")}
    values.update(each for each in given if any(each in text for text in texts))
    return {each for text in texts for each in phrases_of(text)} | set(filter(_is_rare, values))


def _shipped_texts() -> Iterator[bytes]:
    """A pack's script and a report's headings are nobody's words."""
    for package in (turnmill, prompts, expectations):
        for file in Path(str(package.__file__)).parent.rglob("*"):
            if file.suffix in SHIPPED and "sample" not in file.parts[-3:]:
                yield file.read_bytes()


class _Unheard:
    """The phrases that no text so far has had."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.left = sorted(phrases)
        self._search = BytesAhoCorasick(map(encoded, self.left))

    def hear(self, text: bytes) -> None:
        if found := {n for n, *_ in self._search.find_matches_as_indexes(text, overlapping=True)}:
            self.left = [each for n, each in enumerate(self.left) if n not in found]
            self._search = BytesAhoCorasick(map(encoded, self.left))


def traces_of(tables: Tables, ids: Collection[str], given: Sequence[str]) -> Traces:
    """`given` are the values as they were typed, which count if the anonymizer missed them."""
    dialogues = list(tables.dialogues(ids))
    unheard, own = _Unheard(_phrases(tables, dialogues, given)), pa.array(ids, pa.string())

    def others() -> Iterator[pa.Table]:
        return (x.filter(pc.invert(pc.is_in(x["id"], own))) for x in tables.wordings())

    for text in _shipped_texts() if dialogues else ():
        unheard.hear(text)
    for table in others() if dialogues else ():
        for text in (*strings_in(table["turns"]), *strings_in(table["notes"])):
            unheard.hear(text)
    phrased = Traces(phrases=unheard.left)
    outlines = {
        tuple(turn.text for turn in each.turns if turn.speaker == "user")
        for each in dialogues
        if not any(phrased.found_in(encoded(x.text)) for x in each.turns if x.speaker == "user")
    } - {()}
    for table in others() if outlines else ():
        outlines = {each for each in outlines if not _is_said(_said(table), each)}
    return Traces(ids, unheard.left, map(list, sorted(outlines)))


def _is_said(dialogues: pa.Array, turns: Sequence[str]) -> bool:
    for turn in sorted(turns, key=len, reverse=True):
        dialogues = dialogues.filter(pc.match_substring(dialogues, turn))
    return len(dialogues) > 0


class Place(NamedTuple):
    file: str
    row: int
    opening: str
    """The user's first words of any length, as they are stored."""


def places_of(tables: Tables, ids: Collection[str]) -> dict[str, Place]:
    places: dict[str, Place] = {}
    for table in tables.rows(ids, ["id", "file", "row", "event"]):
        places |= {x["id"]: Place(x["file"], x["row"], "") for x in table.to_pylist()}
    for each in tables.dialogues(ids):
        texts = [turn.text for turn in each.turns if turn.speaker == "user"]
        opening = next((text for text in texts if any(phrases_of(text))), "".join(texts[:1]))
        places[each.id] = Place(each.origin.file, each.origin.row, opening)
    return places
