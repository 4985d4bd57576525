"""Cuts sources into shards' worth of raw bytes, and turns each into anonymized records."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa
from msgspec.structs import replace

from turnmill.cleaning.duplicates.signatures import to_file
from turnmill.cleaning.relatives import keyed_signatures
from turnmill.console import say
from turnmill.corpus.arrow import to_parquet
from turnmill.corpus.ledger import Edit, Outcome, Verdict
from turnmill.corpus.records import Dialogue, Origin
from turnmill.corpus.shards import Counts, pack_outcomes
from turnmill.domains.pack import Pack
from turnmill.errors import PassingError, TurnmillError
from turnmill.formats.chunks import SKIPPED_FILE, BadRecord
from turnmill.formats.limits import check_size
from turnmill.formats.read import (
    Parsed,
    Piece,
    Unreadable,
    is_recording,
    nothing_kept,
    parse,
    parse_with_removals,
    pieces,
)
from turnmill.formats.recordings import advice
from turnmill.formats.settings import Source
from turnmill.formats.sources import SourceFile
from turnmill.identity.erased import ERASED, Barrier
from turnmill.identity.marks import (
    ID_DIGITS,
    Join,
    Mark,
    Marker,
    Numbering,
    numbering,
    tag,
    to_table,
)
from turnmill.identity.roll import Ticket
from turnmill.identity.tickets import joined
from turnmill.identity.upgrade import FILE_DIGITS, former_id
from turnmill.privacy.anonymizer import Anonymizer, anonymizer
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.runner.sources import Listing

# Small files share a shard. One ends at this size, or at a file whose tag ends in 00, so that a
# file added in the middle of a folder leaves the later shards, and their cache entries, alone.
SHARD_BYTES = 1_000_000
BOUNDARY = "00"
# A file this large ends its last shard, so that next week's file does not reopen it.
OWN_SHARD_BYTES = 100_000
# What a build knows of a record beside its mark: its id in its shard, the id that release 0.1.0
# would have given it, and where it stands.
PLACE = {"first_id": pa.string(), "former": pa.string(), "file_key": pa.string(), "row": pa.int64()}

Place = tuple[str, str, str, int]

# A piece, the name that sets its file apart from a namesake in an earlier source, and the
# source's `join`.
Bundle = list[tuple[Piece, str, Join]]
# The erased records of a bundle: the number of the piece, that of the record in it, and its id.
Barred = list[tuple[int, int, str]]
# The rows of the build's marks that are to be read again, by file, and then by row and key.
Wanted = dict[str, dict[tuple[int, int], int]]


class Part(NamedTuple):
    """A raw dialogue, what the reader removed from it, and the prefix of its file."""

    dialogue: Dialogue
    removals: tuple[Edit, ...]
    prefix: str


def _file_tag(key: bytes, prefix: str, piece: Piece) -> str:
    return tag(key, prefix + piece.file, FILE_DIGITS)


def _file_key(key: bytes, prefix: str, piece: Piece) -> str:
    """Long enough to tell a million files apart, which a shard's name need not."""
    return tag(key, prefix + piece.file, ID_DIGITS)


def prefixed(sources: Listing) -> Iterator[tuple[Source, list[SourceFile], list[str]]]:
    """Each source's files, with what sets each apart from a namesake in an earlier source."""
    earlier: set[str] = set()
    for number, (source, files) in enumerate(sources, 1):
        yield source, files, [f"source-{number}/" * (file.name in earlier) for file in files]
        earlier.update(file.name for file in files)


def place_of(key: bytes, prefix: str, piece: Piece, record: Dialogue, id: str) -> Place:
    former = former_id(key, prefix + piece.file, record.id)
    return id, former, _file_key(key, prefix, piece), record.origin.row


class Intake:
    def __init__(
        self, sources: Listing, settings: AnonymizeSettings, key: bytes, pack: Pack
    ) -> None:
        self.files = sum(len(files) for _, files in sources)
        self.key, self.names = key, anonymizer(settings, key, pack)
        self.shard_names: list[str] = []
        self._sources = sources
        self._shard_sources: list[int] = []
        self._homes: dict[str, tuple[SourceFile, Source, str]] = {}

    def _pieces(self, file: SourceFile, source: Source) -> Iterator[Piece]:
        try:
            yield from pieces(file, source)
        except TurnmillError as error:
            raise TurnmillError(f"{self.names.name(file.name)}: {error}") from None

    def bundles(self) -> Iterator[Bundle]:
        counts = Counter[str]()
        for number, (source, files, prefixes) in enumerate(prefixed(self._sources), 1):
            for bundle in self._bundles_of(source, files, prefixes):
                piece, prefix, _ = bundle[0]
                name = _file_tag(self.key, prefix, piece)
                self.shard_names.append(f"{name}-{counts[name]:05}")
                self._shard_sources.append(number)
                counts[name] += 1
                yield bundle

    def check_kept(self, shards: Sequence[Counts]) -> None:
        """A source of which nothing was kept is misread, or its settings are wrong."""
        totals = {number: Counts() for number, _ in enumerate(self._sources, 1)}
        for number, counts in zip(self._shard_sources, shards, strict=True):
            totals[number].add(counts)
        for number, total in totals.items():
            if not total.kept and ERASED not in total.reasons.get("rejected", {}):
                lost = total.reasons.get("rejected", {}) | total.reasons.get("skipped", {})
                raise TurnmillError(f"Source {number} in params.yaml {nothing_kept(lost)}")

    def _bundles_of(
        self, source: Source, files: list[SourceFile], prefixes: list[str]
    ) -> Iterator[Bundle]:
        bundle: Bundle = []
        size = recordings = 0
        for file, prefix in zip(files, prefixes, strict=True):
            file_size = 0
            for piece in self._pieces(file, source):
                self._homes[_file_key(self.key, prefix, piece)] = file, source, prefix
                bundle.append((piece, prefix, Join[source.join.upper()]))
                recordings += is_recording(piece)
                size += len(piece.payload)
                file_size += len(piece.payload)
                if size >= SHARD_BYTES or _file_tag(self.key, prefix, piece).endswith(BOUNDARY):
                    yield bundle
                    bundle, size = [], 0
            if bundle and file_size >= OWN_SHARD_BYTES:
                yield bundle
                bundle, size = [], 0
        if bundle:
            yield bundle
        if recordings and not source.transcripts:
            say(f"In the source {source.path}, {advice(recordings)}")

    def _read_again(self, wanted: Wanted) -> Iterator[tuple[int, Part]]:
        """Each record that is found leaves `wanted`."""
        marker = Marker(self.key)
        homes = {id(home[0]): home for name, home in self._homes.items() if name in wanted}
        for file, source, prefix in homes.values():
            join = Join[source.join.upper()]
            for piece in self._pieces(file, source):
                own = wanted.get(_file_key(self.key, prefix, piece), {})
                rows = {row for row, _ in own}
                for record, removals in parse_with_removals(piece) if own else ():
                    if isinstance(record, Dialogue) and record.origin.row in rows:
                        place = record.origin.row, marker.mark(record, Numbering.LASTING, join).key
                        if place in own:
                            yield own.pop(place), Part(record, removals, prefix)

    def tickets(self, tickets: Sequence[Ticket], marks: pa.Table) -> Iterator[tuple[str, Part]]:
        """Whole tickets with their ids, from a second look at their files.

        They are joined before they are anonymized, as one part can ask for what the next one says.
        """
        owners = {place.part: each for each in tickets for place in each.places}
        wanted: Wanted = defaultdict(dict)
        found = marks.select(["file_key", "row", "key"]).take(pa.array(list(owners), pa.int64()))
        for number, each in zip(owners, found.to_pylist(), strict=True):
            wanted[each["file_key"]][each["row"], each["key"]] = number
        waiting: dict[int, Part] = {}
        for number, part in self._read_again(wanted):
            waiting[number], ticket = part, owners[number]
            numbers = list(dict.fromkeys(place.part for place in ticket.places))
            if all(each in waiting for each in numbers):
                parts = {each: waiting.pop(each) for each in numbers}
                whole = joined({at: each.dialogue for at, each in parts.items()}, ticket.places)
                removals = tuple(edit for each in parts.values() for edit in each.removals)
                yield ticket.id, Part(whole, removals, parts[numbers[0]].prefix)
        if any(wanted.values()):
            raise PassingError("A source changed while it was read: build again.")


def _anonymized(parsed: Sequence[Parsed], private: Anonymizer) -> Iterator[Outcome]:
    done = iter(private.anonymize([each for each, _ in parsed if isinstance(each, Dialogue)]))
    for record, removals in parsed:
        if isinstance(record, Dialogue):
            outcome = next(done)
            yield replace(outcome, edits=removals + outcome.edits) if removals else outcome
        else:
            unread = Dialogue("", (), origin=Origin(row=record.row))
            verdict: Verdict = "skipped" if record.reason == SKIPPED_FILE else "rejected"
            yield Outcome(unread, verdict, record.reason, record.detail)


def _named(outcome: Outcome, id: str, file: str) -> Outcome:
    origin = replace(outcome.dialogue.origin, file=file)
    return replace(outcome, dialogue=replace(outcome.dialogue, id=id, origin=origin))


def kept_out(bundle: Bundle, barrier: Barrier, key: bytes) -> Barred:
    marker, barred = Marker(key), []
    for number, (piece, _, join) in enumerate(bundle):
        records = list(parse(piece))
        numbered = numbering([each.id for each in records if isinstance(each, Dialogue)])
        for at, each in enumerate(records):
            if isinstance(each, Dialogue) and barrier.keeps_out(
                each, mark := marker.mark(each, numbered, join)
            ):
                barred.append((number, at, mark.id))
    return barred


def take_in(
    bundle: Bundle, barred: Barred, settings: AnonymizeSettings, key: bytes, pack: Pack
) -> dict[str, bytes]:
    """Runs on a worker. Nothing that it returns holds raw text.

    A dialogue's first id is that of its mark, which the register may overrule.
    """
    private, marker = anonymizer(settings, key, pack), Marker(key)
    outcomes, marks, places, raw = [], [], [], []
    seen = Counter[str]()
    erased = {(number, at): id for number, at, id in barred}
    for number, (piece, prefix, join) in enumerate(bundle):
        file, file_key = prefix + private.name(piece.file), _file_key(key, prefix, piece)
        parsed = list(parse_with_removals(piece))
        numbered = numbering([each.id for each, _ in parsed if isinstance(each, Dialogue)])
        for at, (record, _) in enumerate(parsed):
            if isinstance(record, Dialogue) and (number, at) in erased:
                parsed[at] = Unreadable(piece.file, record.origin.row, ERASED, ""), ()
        for at, ((record, _), outcome) in enumerate(
            zip(parsed, _anonymized(parsed, private), strict=True)
        ):
            if isinstance(record, Dialogue):
                raw.append(record)
                marks.append(mark := marker.mark(record, numbered, join))
                id = f"{mark.id}-copy{seen[mark.id]}" if seen[mark.id] else mark.id
                seen[mark.id] += 1
                places.append(place_of(key, prefix, piece, record, id))
            else:
                id = erased.get((number, at)) or tag(key, f"{file_key} {record.row}", ID_DIGITS)
            outcomes.append(_named(outcome, id, file))
    received = sum(each.verdict != "skipped" for each in outcomes)
    return pack_outcomes(outcomes, received) | {
        "marks": to_parquet(placed_marks(marks, places)),
        "signatures": to_file(keyed_signatures(raw, marker.token)),
    }


def placed_marks(marks: Sequence[Mark], places: Sequence[Place]) -> pa.Table:
    table = to_table(marks)
    for index, (name, kind) in enumerate(PLACE.items()):
        table = table.append_column(name, pa.array([each[index] for each in places], kind))
    return table


def _within_limits(dialogue: Dialogue) -> Dialogue | Unreadable:
    try:
        check_size(dialogue.turns)
    except BadRecord as fault:
        return Unreadable(dialogue.origin.file, dialogue.origin.row, fault.reason, fault.detail)
    return dialogue


def take_in_tickets(
    tickets: Sequence[tuple[str, Part]], settings: AnonymizeSettings, key: bytes, pack: Pack
) -> dict[str, bytes]:
    private = anonymizer(settings, key, pack)
    parsed = [(_within_limits(each.dialogue), each.removals) for _, each in tickets]
    return pack_outcomes(
        [
            _named(outcome, id, whole.prefix + private.name(whole.dialogue.origin.file))
            for outcome, (id, whole) in zip(_anonymized(parsed, private), tickets, strict=True)
        ]
    )
