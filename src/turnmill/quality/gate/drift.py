"""The profile that a release carries, and how a new corpus compares with it."""

from collections.abc import Collection, Iterator
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.arrow import from_table
from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import Dialogue
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.quality.gate.distributions import Comparison, compare, judged
from turnmill.quality.profile import (
    REAL,
    Measures,
    Profile,
    Tally,
    of_kinds,
    profile_of,
    size,
    total,
)
from turnmill.quality.settings import GateSettings
from turnmill.quality.turnover import Turnover
from turnmill.storage import decode_versioned

PROFILE_FILE = "profile.json"
FORMAT = 1
# Simulated dialogues change only when their settings do.
COLLECTED = (*REAL, "llm")
# Judged apart, so that labels on generated dialogues cannot stand in for those on real ones.
GROUPS = {"Dialogues": REAL, "Model-written dialogues": ("llm",)}
SPARSE = layers_with(sparse=True)
BATCH_DIALOGUES = 2000
OF_LENGTH = ("turns", "length", "characters")


class ReleaseSnapshot(Struct, frozen=True):
    """A corpus's profile, with the release that it was compared with.

    A rebuild of a released corpus finds itself as the last release. It then compares with that
    release's `previous`, as the first build did, and so writes the same bytes.
    """

    version: str
    annotator: str
    profile: Profile
    previous: "ReleaseSnapshot | None" = None
    accepted: bool = False
    """Whether its differences from `previous` were declared deliberate."""
    shares: dict[str, dict[str, float]] = {}
    """For each layer that says what dialogues are about, the share that has each common label."""
    turnover: Turnover | None = None
    """Since `previous`."""
    format: int = FORMAT


def decode_snapshot(data: bytes) -> ReleaseSnapshot:
    try:
        return decode_versioned(data, ReleaseSnapshot, FORMAT, "This release")
    except msgspec.DecodeError:
        raise TurnmillError(
            f"data/release/{PROFILE_FILE} is damaged. Restore it with `dvc checkout`, "
            "or delete it to build without comparing with the last release."
        ) from None


def _released(release: Path) -> Iterator[Dialogue]:
    for path in sorted(release.glob("*/*.parquet")):
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(BATCH_DIALOGUES):
                yield from from_table(pa.Table.from_batches([batch]))


def read_snapshot(release: Path, pack: Pack) -> ReleaseSnapshot | None:
    """The last release's. Where it does not count its layers, they are counted in its files."""
    if not (release / PROFILE_FILE).is_file():
        return None
    snapshot = decode_snapshot((release / PROFILE_FILE).read_bytes())
    if "layers" not in total(snapshot.profile.values()):
        for kind, measures in profile_of(_released(release), pack).items():
            snapshot.profile.setdefault(kind, {})["layers"] = measures["layers"]
    return snapshot


def follow(
    new: ReleaseSnapshot, released: ReleaseSnapshot | None, settings: GateSettings
) -> ReleaseSnapshot:
    """Tie a new corpus to the release that it must resemble."""
    if released is None:
        return new
    accepted = settings.accept_drift == new.version
    if released.version == new.version:
        accepted |= released.accepted
        return replace(
            new, previous=released.previous, turnover=released.turnover, accepted=accepted
        )
    # A name that has gone may have been personal.
    shares = {
        layer: {name: share for name, share in own.items() if name in new.shares.get(layer, ())}
        for layer, own in released.shares.items()
    }
    previous = replace(released, previous=None, turnover=None, shares=shares)
    return replace(new, previous=previous, accepted=accepted)


def _count(measure: str, title: str, new: int, old: int) -> Comparison:
    """A number of dialogues in this build and in the last release, not yet judged."""
    return Comparison(
        subject="build",
        reference="release",
        measure=measure,
        title=title,
        status="too_little",
        dialogues=(new, old),
        values=(new, old),
    )


def _size(now: Measures, then: Measures, settings: GateSettings) -> Comparison:
    """A corpus may grow as it likes, but one that shrinks has probably lost a source."""
    new, old = size(now), size(then)
    row = _count("size", "Dialogues", new, old)
    if old < settings.min_dialogues:
        return row
    return judged(row, max(0.0, 1 - new / old), settings.drift_tolerance)


def _labelled(profile: Profile, kinds: Collection[str]) -> dict[str, int]:
    """How many dialogues of these kinds are labelled in each layer."""
    parts = of_kinds(profile, kinds).get("layers", Tally()).parts
    return {layer: sums[0] for layer, sums in sorted(parts.items())}


def _lost_layers(
    now: Profile, then: Profile, settings: GateSettings, same_annotator: bool
) -> Iterator[Comparison]:
    """Layers that far fewer dialogues have, beyond what a smaller corpus explains."""
    for title, kinds in GROUPS.items():
        left = min(1, size(of_kinds(now, kinds)) / (size(of_kinds(then, kinds)) or 1))
        labelled = _labelled(now, kinds)
        for layer, old in _labelled(then, kinds).items() if left else ():
            new, is_sparse = labelled.get(layer, 0), layer in SPARSE
            # Of a few dialogues, only the loss of all tells, and of a sparse layer not even that.
            if old < settings.min_dialogues and (new or is_sparse):
                continue
            leeway = 0 if same_annotator and not is_sparse else settings.relabelled_tolerance
            row = _count(f"layer:{layer}", f"{title} with {layer} labels", new, old)
            row = judged(row, 1 - new / (old * left), max(settings.drift_tolerance, leeway))
            if row.status == "differs":
                yield row


def _layers(
    now: Profile, then: Profile, settings: GateSettings, same_annotator: bool
) -> list[Comparison]:
    """A layer that is gone with the dialogues that had it, such as simulated ones, only warns."""
    lost = list(_lost_layers(now, then, settings, same_annotator))
    named, remaining = {each.measure for each in lost}, _labelled(now, now)
    gone = [
        replace(_count(f"layer:{layer}", f"Dialogues with {layer} labels", 0, old), status="gone")
        for layer, old in _labelled(then, then).items()
        if layer not in remaining and f"layer:{layer}" not in named
    ]
    return lost + gone


def _allow_for_growth(row: Comparison, settings: GateSettings) -> Comparison:
    """The more of a corpus is new, the less the last release says of how it should look.

    The limit moves towards 1 by the new share, and a shift within it only warns. Measures of
    length get half of that, since they are where a broken export shows.
    """
    new_share = max(0.0, 1 - row.dialogues[1] / (row.dialogues[0] or 1))
    room = new_share / 2 if row.measure.startswith(OF_LENGTH) else new_share
    limit = round(settings.drift_tolerance + (1 - settings.drift_tolerance) * room, 4)
    if row.status == "differs" and row.distance is not None and row.distance <= limit:
        return replace(row, status="shifted", allowed=limit)
    return row


def drift(snapshot: ReleaseSnapshot, settings: GateSettings) -> list[Comparison]:
    if snapshot.previous is None:
        return []
    now, then = (of_kinds(each.profile, COLLECTED) for each in (snapshot, snapshot.previous))
    same_annotator = snapshot.annotator == snapshot.previous.annotator
    measured = compare(("build", "release"), now, then, settings, same_annotator)
    rows = [
        *_layers(snapshot.profile, snapshot.previous.profile, settings, same_annotator),
        _size(now, then, settings),
        *(_allow_for_growth(each, settings) for each in measured),
    ]
    accepted = ("differs", "gone") if snapshot.accepted else ()
    return [replace(each, status="accepted") if each.status in accepted else each for each in rows]
