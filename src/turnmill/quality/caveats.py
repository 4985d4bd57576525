"""What to know of a corpus though no check fails, as the report and the data card say it."""

from collections.abc import Iterator

from turnmill.corpus.records import SYNTHETIC
from turnmill.quality.summary import Summary
from turnmill.quality.wording import counted

EASILY_TOLD, LOW_COVERAGE = 0.9, 0.5


def _of_the_mix(summary: Summary) -> Iterator[str]:
    held = {split: kinds for split, kinds in summary.splits.items() if split != "train"}
    made = sum(kinds.get(kind, 0) for kinds in held.values() for kind in SYNTHETIC)
    if summary.synthetic == summary.size:
        yield "Every dialogue is synthetic: none shows how real customers behave."
    if made:
        yield (
            f"The validation and test splits hold {counted(made, 'synthetic dialogue')}, which "
            "came with the sources. A score on those says little about real customers."
        )
    if empty := [split for split, size in summary.sizes.items() if not size]:
        yield f"There is no dialogue in {' or '.join(empty)}."
    if (told := summary.told_from_real.get("dialogues", 0)) >= EASILY_TOLD:
        yield f"Generated dialogues read unlike real ones: a classifier tells {told:.0%} apart."


def _of_the_labels(summary: Summary) -> Iterator[str]:
    learning = summary.learning
    if learning and not learning.real:
        yield "The annotator learnt from no real dialogue."
    elif learning and learning.synthetic_only:
        layers = ", ".join(learning.synthetic_only)
        yield f"The annotator learnt these layers from no labelled real dialogue: {layers}."
    if unchecked := [name for name, is_checked in summary.checked.items() if not is_checked]:
        yield (
            "A model's labels in these layers were never checked on real dialogues, so their "
            f"accuracy is unknown: {', '.join(unchecked)}."
        )
    if sparse := [name for name, each in summary.coverage.items() if each.share < LOW_COVERAGE]:
        yield f"The annotator withheld most labels, being unsure, in: {', '.join(sparse)}."
    if learning:
        yield from filter(None, [learning.kept_earlier, learning.scored_worse])


def caveats(summary: Summary) -> list[str]:
    privacy = summary.privacy.caveats if summary.privacy else []
    return [*privacy, *_of_the_mix(summary), *_of_the_labels(summary)] if summary.size else []
