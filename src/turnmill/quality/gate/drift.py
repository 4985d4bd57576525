"""The profile that a release carries, and how a new corpus compares with it."""

from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnmill.errors import TurnmillError
from turnmill.quality.gate.distributions import Comparison, compare
from turnmill.quality.profile import REAL, Measures, Profile, of_kinds, size
from turnmill.quality.settings import GateSettings

PROFILE_FILE = "profile.json"
FORMAT = 1
# Simulated dialogues change only when their settings do.
COLLECTED = (*REAL, "llm")
OF_LENGTH = ("turns", "length", "characters")


class Snapshot(Struct, frozen=True):
    """A corpus's profile, with the release that it was compared with.

    A rebuild of a released corpus finds itself as the last release. It then compares with that
    release's `previous`, as the first build did, and so writes the same bytes.
    """

    version: str
    annotator: str
    profile: Profile
    previous: "Snapshot | None" = None
    accepted: bool = False
    """Whether its differences from `previous` were declared deliberate."""
    format: int = FORMAT


def decode_snapshot(data: bytes) -> Snapshot:
    try:
        if msgspec.json.decode(data, type=dict).get("format", FORMAT) > FORMAT:
            raise TurnmillError("A newer Turnmill wrote this release: upgrade Turnmill.")
        return msgspec.json.decode(data, type=Snapshot)
    except msgspec.DecodeError:
        raise TurnmillError(
            f"data/release/{PROFILE_FILE} is damaged. Restore it with `dvc checkout`, "
            "or delete it to build without comparing with the last release."
        ) from None


def read_snapshot(release: Path) -> Snapshot | None:
    path = release / PROFILE_FILE
    return decode_snapshot(path.read_bytes()) if path.is_file() else None


def follow(new: Snapshot, released: Snapshot | None, settings: GateSettings) -> Snapshot:
    """Tie a new corpus to the release that it must resemble."""
    if released is None:
        return new
    accepted = settings.accept_drift == new.version
    if released.version == new.version:
        return replace(new, previous=released.previous, accepted=accepted or released.accepted)
    return replace(new, previous=replace(released, previous=None), accepted=accepted)


def _size(now: Measures, then: Measures, settings: GateSettings) -> Comparison:
    """A corpus may grow as it likes, but one that shrinks has probably lost a source."""
    new, old = size(now), size(then)
    sizes = Comparison(
        "build", "release", "size", "Dialogues", "too_little", (new, old), (new, old)
    )
    if old < settings.min_dialogues:
        return sizes
    lost, allowed = round(max(0.0, 1 - new / old), 4), settings.drift_tolerance
    status = "passed" if lost <= allowed else "differs"
    return replace(sizes, status=status, distance=lost, allowed=allowed)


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


def drift(snapshot: Snapshot, settings: GateSettings) -> list[Comparison]:
    if snapshot.previous is None:
        return []
    now, then = (of_kinds(each.profile, COLLECTED) for each in (snapshot, snapshot.previous))
    same_annotator = snapshot.annotator == snapshot.previous.annotator
    measured = compare(("build", "release"), now, then, settings, same_annotator)
    rows = [_size(now, then, settings), *(_allow_for_growth(each, settings) for each in measured)]
    if snapshot.accepted:
        return [replace(x, status="accepted") if x.status == "differs" else x for x in rows]
    return rows
