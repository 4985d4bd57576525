"""`scores.json`: what a model has learnt, and how well."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from turnmill.annotator.evaluation import Scores
from turnmill.annotator.layers import LEARNT

SCORES = "scores.json"
UNKNOWN = "Accuracy is unknown: no real labelled dialogue was held out of training."
FEWEST_CHECKED = 10
"""A layer that was scored on fewer turns or dialogues has not been checked."""
SCORED_WITH = {"statement": "question"}
"""The one is right where the other is."""


class Report(Struct, frozen=True, omit_defaults=True):
    """Of one part of a model."""

    backbone: str = ""
    sentence_encoder: str = ""
    dialogues: dict[str, int] = {}
    layers: list[str] = []
    dialogue_layers: list[str] = []
    synthetic_only: list[str] = []
    scores: Scores = {}
    """On real dialogues that people labelled."""
    held_out_learnt_after_scoring: bool = False


def summary(reports: Sequence[Report]) -> dict[str, Any]:
    """The content of `scores.json`."""
    scores = {name: each for report in reports for name, each in report.scores.items()}
    layers = sorted({name for report in reports for name in report.layers})
    whole = sorted({name for report in reports for name in report.dialogue_layers})
    sizes = {n: scores.get(f"{n} (dialogue)", {}).get("dialogues", 0) for n in whole}
    sizes |= {n: scores.get(SCORED_WITH.get(n, n), {}).get("turns", 0) for n in layers}
    encoder = next((each.sentence_encoder for each in reports if each.sentence_encoder), "")
    counts = {
        kind: max(each.dialogues.get(kind, 0) for each in reports)
        for kind in ("real", "synthetic", "held_out")
    }
    optional = {
        "sentence_encoder": encoder,
        "dialogue_layers": whole,
        "accuracy": "" if scores else UNKNOWN,
    }
    return {
        "backbone": next((each.backbone for each in reports if each.backbone), encoder),
        "dialogues": counts,
        "layers": layers,
        "synthetic_only": sorted({name for each in reports for name in each.synthetic_only}),
        "absent": [name for name in LEARNT if name not in layers] if layers else [],
        "checked": {name: size >= FEWEST_CHECKED for name, size in sizes.items()},
        "scores": scores,
        "held_out_learnt_after_scoring": any(e.held_out_learnt_after_scoring for e in reports),
    } | {key: value for key, value in optional.items() if value}
