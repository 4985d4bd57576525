"""Cuts sources into shards' worth of raw bytes, and turns each into anonymized records."""

import hmac
from collections.abc import Iterator

from msgspec.structs import replace

from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue, Origin
from turnmill.corpus.shards import pack_outcomes
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.formats.read import Piece, parse, pieces
from turnmill.privacy.anonymizer import anonymizer
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.runner.sources import Listing

# Small files share a shard. One ends at this size, or at a file whose tag ends in 00, so that a
# file added in the middle of a folder leaves the later shards, and their cache entries, alone.
SHARD_BYTES = 1_000_000
BOUNDARY = "00"
# A file this large ends its last shard, so that next week's file does not reopen it.
OWN_SHARD_BYTES = 100_000

# A piece, and the name that sets its file apart from a namesake in an earlier source.
Bundle = list[tuple[Piece, str]]


def _tag(key: bytes, text: str, length: int) -> str:
    """Keyed, because a plain hash of a phone number can be reversed by trying them all."""
    return hmac.digest(key, text.encode(errors="surrogatepass"), "sha256").hex()[:length]


class Intake:
    def __init__(
        self,
        sources: Listing,
        settings: AnonymizeSettings,
        key: bytes,
        pack: Pack,
    ) -> None:
        self.sources = sources
        self.files = sum(len(files) for _, files in self.sources)
        self.key, self.names = key, anonymizer(settings, key, pack)
        self.shard_names: list[str] = []

    def bundles(self) -> Iterator[Bundle]:
        earlier: set[str] = set()
        counts: dict[str, int] = {}
        for number, (source, files) in enumerate(self.sources, 1):
            bundle: Bundle = []
            size = 0
            for file in files:
                prefix = f"source-{number}/" if file.name in earlier else ""
                earlier.add(file.name)
                file_size = 0
                try:
                    for piece in pieces(file, source):
                        tag = _tag(self.key, prefix + piece.file, 8)
                        if not bundle:
                            counts[tag] = counts.get(tag, -1) + 1
                            self.shard_names.append(f"{tag}-{counts[tag]:05}")
                        bundle.append((piece, prefix))
                        size += len(piece.payload)
                        file_size += len(piece.payload)
                        if size >= SHARD_BYTES or tag.endswith(BOUNDARY):
                            yield bundle
                            bundle, size = [], 0
                except TurnmillError as error:
                    raise TurnmillError(f"{self.names.name(file.name)}: {error}") from None
                if bundle and file_size >= OWN_SHARD_BYTES:
                    yield bundle
                    bundle, size = [], 0
            if bundle:
                yield bundle


def take_in(
    bundle: Bundle, settings: AnonymizeSettings, key: bytes, pack: Pack
) -> dict[str, bytes]:
    """Runs on a worker. Nothing that it returns holds raw text."""
    private = anonymizer(settings, key, pack)
    outcomes = []
    for piece, prefix in bundle:
        tag = _tag(key, prefix + piece.file, 8)
        file = prefix + private.name(piece.file)
        records = list(parse(piece))
        anonymized = iter(private.anonymize([r for r in records if isinstance(r, Dialogue)]))
        for record in records:
            if isinstance(record, Dialogue):
                identity, outcome = record.id, next(anonymized)
            else:
                unread = Dialogue("", (), origin=Origin(row=record.row))
                identity = f"\0row {record.row}"
                outcome = Outcome(unread, "rejected", record.reason, record.detail)
            dialogue = replace(
                outcome.dialogue,
                id=f"{tag}-{_tag(key, tag + identity, 12)}",
                origin=replace(outcome.dialogue.origin, file=file),
            )
            outcomes.append(replace(outcome, dialogue=dialogue))
    return pack_outcomes(outcomes)
