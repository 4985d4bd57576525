"""The audit of a workspace: what `data/anonymize` may still hold, and how much was caught."""

import msgspec
from msgspec import Struct

from turnmill.audit.calls import drawn
from turnmill.audit.claims import Bound
from turnmill.audit.estimate import Recall, Tally, mix, recall, tally
from turnmill.audit.holding import Held, held_back
from turnmill.audit.planting import caught, caught_by, in_new_wordings, in_own_wordings, try_out
from turnmill.audit.sample import bound
from turnmill.audit.shares import Share
from turnmill.audit.suspects import Reason, Searcher
from turnmill.corpus.shards import Shard
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError, withholding
from turnmill.personal.kinds import KINDS
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.privacy.find import name_model
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.runner.fingerprint import Fingerprints
from turnmill.runner.job import Files, Job
from turnmill.storage import draft_in
from turnmill.workspace import Workspace

FORMAT = 1
# Values planted of each kind, and in the mix of kinds that the calls have.
OF_EACH_KIND, IN_THE_MIX = 36, 400
# The most calls that are copied, and the most text in which surrogates are looked for again.
CALLS, CHARACTERS = 5000, 300_000


class Miss(Struct, frozen=True):
    """A likely miss. It has a place in the dialogue of `data/anonymize`, and no text."""

    id: str
    turn: int
    start: int
    end: int
    kind: str
    reason: Reason
    chance: float
    file: str
    row: int
    source_id: str


class Searched(Struct):
    misses: list[Miss] = []
    counts: Tally = {}


class Plantings(Struct, frozen=True):
    overall: Share
    """Of the kinds in equal numbers, in new wordings. So are the next three."""
    by_kind: dict[str, Share]
    by_context: dict[str, Share]
    by_manner: dict[str, Share]
    in_your_mix: Share
    """In new wordings, with each kind as common as it is in the calls."""
    in_your_wordings: Share
    """The surrogates, where they stand."""


class Audit(Struct, frozen=True):
    dialogues: int
    recall: Recall | None
    skipped: tuple[str, ...]
    planted: Plantings
    sample: Bound
    held_back: list[Held]
    likely_misses: list[Miss]
    format: int = FORMAT


def detector_of(workspace: Workspace, named: str = "") -> str:
    """The second detector, if one is named, as any worker can load it."""
    name = named or workspace.params.audit.detector or ""
    if name and (workspace.root / name).is_dir():
        name = str((workspace.root / name).resolve())
    try:
        if name:
            name_model.load(name)
    except TurnmillError as error:
        raise TurnmillError(str(error).replace("anonymize.name_model", "audit.detector")) from None
    return name


@withholding()
def search_shard(
    shard: Shard, settings: AnonymizeSettings, key: bytes, pack: Pack, detector: str
) -> Files:
    dialogues, result = shard.dialogues(), Searched()
    searches = Searcher(settings, key, pack, detector).search(dialogues)
    for dialogue, search in zip(dialogues, searches, strict=True):
        tally(search.sightings, result.counts)
        origin = msgspec.structs.astuple(dialogue.origin)
        result.misses += [
            Miss(dialogue.id, *msgspec.structs.astuple(each), *origin) for each in search.suspects
        ]
    return {"searched": msgspec.json.encode(result)}


def search(workspace: Workspace, detector: str = "", workers: int | None = None) -> Searched:
    """Every dialogue, with the likeliest misses first. Only a shard that changed is read again."""
    # A new mark bears on no shard until the next build has applied it.
    settings = anonymizer_of(workspace).settings.model_copy(update={"marks": ()})
    common = settings, workspace.key, workspace.pack, detector
    calls, whole = [(each, *common) for each in workspace.shards("anonymize")], Searched()
    with Fingerprints(workspace.private / "audit-fingerprints.json") as fingerprints:
        code = fingerprints.of([__name__])
    with draft_in(workspace.private) as draft:
        for entry in Job("audit", workspace, code, draft).compute(
            search_shard, calls, most=workers
        ):
            part = msgspec.json.decode(entry.read("searched"), type=Searched)
            whole.misses += part.misses
            for kind, (replaced, missed) in part.counts.items():
                tally([(kind, replaced, False), (kind, missed, True)], whole.counts)
    whole.misses.sort(key=lambda each: (each.reason == "skipped", -each.chance))
    return whole


@withholding()
def audit(workspace: Workspace, detector: str = "") -> Audit:
    manifest, private = workspace.manifest("anonymize"), anonymizer_of(workspace)
    _require_current(workspace)
    settings, detector = private.settings, detector_of(workspace, detector)
    searched = search(workspace, detector)
    searcher = Searcher(settings, workspace.key, workspace.pack, detector)
    calls = drawn(workspace.shards("anonymize"), CALLS)
    even = try_out(in_new_wordings(calls, [*KINDS] * OF_EACH_KIND), private, None)
    new = try_out(in_new_wordings(calls, mix(searched.counts, IN_THE_MIX)), private, searcher)
    own = in_own_wordings(calls if settings.style == "surrogate" else [], CHARACTERS)
    again = try_out(own, private, searcher)
    planted = Plantings(
        overall=caught(even),
        by_kind=caught_by(even, lambda each: each.value.kind),
        by_context=caught_by(even, lambda each: each.value.context),
        by_manner=caught_by(even, lambda each: each.value.manner),
        in_your_mix=caught(new),
        in_your_wordings=caught(again),
    )
    return Audit(
        dialogues=manifest.counts.kept,
        recall=recall(searched.counts, again, new),
        skipped=settings.skip,
        planted=planted,
        sample=bound(workspace),
        held_back=held_back(workspace),
        likely_misses=searched.misses,
    )


def _require_current(workspace: Workspace) -> None:
    """Figures from one anonymizer's output and another's plantings would be true of neither."""
    built = workspace.manifest("anonymize").settings.get("anonymize", {})
    now = workspace.params.anonymize.model_dump(mode="json")
    if changed := [name for name in built.keys() & now.keys() if built[name] != now[name]]:
        raise TurnmillError(
            f"anonymize.{min(changed)} has changed since the last build. "
            "Run `turnmill build --until anonymize` first."
        )
