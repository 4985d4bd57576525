"""What a release can claim about personal data, and the sentences that say no more than that."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct

from turnmill.audit.shares import Share, percent
from turnmill.personal.kinds import KINDS


class Bound(Struct, frozen=True):
    dialogues: int
    """Those that the sample is drawn from."""
    drawn: int
    read: int
    """From the start of the sample up to the first that is unread. Only these are random."""
    leaked: int
    waiting: int
    """Read, but behind one that is not."""
    at_most: float | None
    """The share of dialogues that leak, with 95% confidence. It is exact if all were read."""


def sample_sentence(found: Bound) -> str:
    """What the terminal, the report and the data card all say."""
    if found.at_most is None:
        return "Nobody has read a random sample, so it is not known how much personal data is left."
    leaks = f"found personal data in {f'{found.leaked:,}' if found.leaked else 'none'}"
    if found.read == found.dialogues:
        return f"A person read all {found.read:,} dialogues from the sources, and {leaks}."
    # A bound is rounded up.
    most = percent(ceil(found.at_most * 1000) / 1000)
    return (
        f"A person read {found.read:,} of the {found.dialogues:,} dialogues from the sources, "
        f"drawn at random, and {leaks}. With 95% confidence, at most {most} of them leak."
    )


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
        finders = ["patterns", "rules for dictated values"]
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
            found = f", in at least {_some(count, 'dialogue')}" if count else ""
            lines.append(f"Values of the kind {_listed([kind])} are left in on purpose{found}.")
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

    @property
    def caveats(self) -> list[str]:
        """What must stand beside the gate's verdict."""
        is_clean = self.sample.read == self.sample.drawn and not self.sample.leaked
        needs_reading = self.sample.dialogues and not is_clean
        return self.left_in + ([self.reading] if needs_reading else [])
