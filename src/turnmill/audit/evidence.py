"""What a release can claim about personal data: what was done, and what was measured."""

from collections import Counter
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from turnmill.audit.calls import drawn
from turnmill.audit.holding import REASON
from turnmill.audit.planting import caught, caught_by, in_new_wordings, try_out
from turnmill.audit.sample import Bound, bound, sample_sentence
from turnmill.audit.shares import Share, percent
from turnmill.corpus.records import Dialogue
from turnmill.corpus.shards import Shard
from turnmill.domains.pack import Pack
from turnmill.errors import withholding
from turnmill.personal.kinds import KINDS
from turnmill.privacy.anonymizer import Anonymizer, anonymizer, anonymizer_of
from turnmill.privacy.settings import AnonymizeSettings, MarkedSettings
from turnmill.runner.job import Files, Job

# Values planted of each kind: one for each ten calls, within these limits, to be quick.
FEWEST, MOST, CALLS_FOR_ONE = 1, 12, 10


class Planting(Struct, frozen=True):
    overall: Share
    weak: list[str]
    """The kinds of which half or more were missed."""


def _listed(words: Sequence[str]) -> str:
    plain = [each.replace("_", " ") for each in words]
    return " and ".join(filter(None, [", ".join(plain[:-1]), *plain[-1:]]))


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Evidence(Struct, frozen=True):
    """It holds counts and kinds alone. Its sentences are those of the report and the data card."""

    placeholders: bool
    tagger: bool
    name_model: bool
    listed: int
    """The user's patterns, denied texts and marks."""
    allowed: int
    skipped: dict[str, int]
    """For each kind, the dialogues in which the gate's search finds one."""
    skipped_for_agent: tuple[str, ...]
    held_back: int
    planted: Planting | None
    sample: Bound

    @property
    def method(self) -> str:
        finders = ["patterns with checksums", "rules for dictated values"]
        finders += ["a statistical tagger"] * self.tagger + ["a model of names"] * self.name_model
        finders += [f"{_some(self.listed, 'item')} of the owner's lists"] * bool(self.listed)
        sought = f"Personal data of {len(KINDS) - len(self.skipped)} kinds was sought"
        new = "placeholders" if self.placeholders else "invented values"
        return f"{sought} with {_listed(finders)}. What was found was replaced by {new}."

    @property
    def left_in(self) -> list[str]:
        lines = []
        if not self.tagger:
            lines.append(
                "The tagger was off, so most addresses, birth dates, secrets and names that "
                "nothing announces are left in."
            )
        for kind, count in self.skipped.items():
            found = f": at least {_some(count, 'dialogue')} with one" if count else ""
            lines.append(f"Every value of the kind {_listed([kind])} is left in on purpose{found}.")
        if self.skipped_for_agent:
            kinds = _listed(self.skipped_for_agent)
            lines.append(f"Where the agent alone says it, {kinds} is left in on purpose.")
        if self.allowed:
            lines.append(
                f"What matches the allow lists ({_some(self.allowed, 'item')}) is left in."
            )
        return lines

    @property
    def search(self) -> str:
        count = _some(self.held_back, "dialogue")
        held = f"That held back {count}" if self.held_back else "Nothing of that sort was found"
        return (
            "The finished corpus was searched again for what is personal on its face, such as "
            "well-formed phone, ID and card numbers and e-mail addresses, and for the owner's lists"
            f"{', leaving out the skipped kinds' * bool(self.skipped)}. {held}. These are the "
            "anonymizer's own patterns, so this does not show that it missed nothing."
        )

    @property
    def planting(self) -> str:
        if not self.planted:
            return "No values were planted, as no dialogue came from a source."
        found, weak = self.planted.overall, self.planted.weak
        return (
            f"Of {found.planted:,} invented values, planted in copies of these calls in wordings "
            f"that the tagger never saw, {found.caught:,} were caught: {percent(found.share or 0)} "
            f"(95% interval {percent(found.low)} to {percent(found.high)}). Every kind was planted "
            "equally often." + (f" Half or more were missed of: {_listed(weak)}." if weak else "")
        )

    @property
    def reading(self) -> str:
        return sample_sentence(self.sample)


@withholding()
def _plant(calls: list[Dialogue], settings: AnonymizeSettings, key: bytes, pack: Pack) -> Files:
    copies = in_new_wordings(calls, [*KINDS] * max(FEWEST, len(calls) // CALLS_FOR_ONE))
    trials = try_out(copies, anonymizer(settings, key, pack), None)
    kinds = caught_by(trials, lambda each: each.value.kind)
    weak = [kind for kind, each in kinds.items() if 2 * each.caught <= each.planted]
    planting = Planting(caught(trials), weak)
    return {"planting": msgspec.json.encode(planting)}


@withholding()
def _count_skipped(shard: Shard, settings: AnonymizeSettings, key: bytes, pack: Pack) -> Files:
    strict = Anonymizer(settings.model_copy(update={"skip": ()}), key, pack)
    kinds = Counter(kind for each in shard.dialogues() for kind in strict.leftovers(each))
    return {"kinds": msgspec.json.encode(kinds, order="sorted")}


def gather_evidence(job: Job, shards: Sequence[Shard]) -> Evidence:
    """Of the shards that the gate keeps. It needs no source."""
    workspace, settings = job.workspace, anonymizer_of(job.workspace).settings
    common, skipped, planted = (settings, workspace.key, job.pack), Counter[str](), None
    for entry in job.compute(_count_skipped, [(x, *common) for x in shards if settings.skip]):
        skipped.update(msgspec.json.decode(entry.read("kinds")))
    if calls := drawn(shards, MOST * CALLS_FOR_ONE):
        [entry] = job.compute(_plant, [(calls, *common)])
        planted = msgspec.json.decode(entry.read("planting"), type=Planting)
    counts = [job.counts]
    counts += [workspace.manifest("anonymize").counts] if workspace.is_built("anonymize") else []
    marks = settings.marks if isinstance(settings, MarkedSettings) else ()
    return Evidence(
        placeholders=settings.style == "placeholder",
        tagger=settings.statistical_names,
        name_model=bool(settings.name_model),
        listed=len(settings.patterns) + len(settings.deny) + len(marks),
        allowed=len(settings.allow) + len(settings.allow_patterns),
        skipped={kind: skipped[kind] for kind in settings.skip},
        skipped_for_agent=settings.skip_agent,
        held_back=sum(each.reasons.get("rejected", {}).get(REASON, 0) for each in counts),
        planted=planted,
        sample=bound(workspace),
    )
