"""The figures that describe a corpus: those of CRSA's Table 2 and section 3.4, and diversity."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, get_args

import pyarrow as pa
from msgspec import Struct
from msgspec.structs import asdict

from turnmill.corpus.records import SPLITS, Kind, LabelOrigin
from turnmill.corpus.shards import Manifest
from turnmill.metrics.text import distinct, self_bleu
from turnmill.quality.checks import Results
from turnmill.quality.manifests import llm_use
from turnmill.quality.profile import EXCERPT, Measures, Tally, total
from turnmill.quality.survey import SampledDialogue, Survey

KINDS: tuple[str, ...] = get_args(Kind)
SUMMARY_FILE = "summary.json"
SAMPLE_TURNS = 300
HEADLINES = {
    "exact": "exactly right",
    "has_anomaly": "detected",
    "type": "type right",
    "f1": "F1",
    "triple_f1": "triple F1",
}


class Statistics(Struct, frozen=True, kw_only=True):
    """A figure is None where no dialogue has the labels for it."""

    dialogues: int
    turns: int
    turns_per_dialogue: float | None
    characters_per_turn: float | None
    slots_per_dialogue: float | None
    system_acts: int
    anomaly_rate: float | None
    recovery_rate: float | None
    regression_rate: float | None
    subtask_rate: float | None


class Diversity(Struct, frozen=True):
    kind: str
    speaker: str
    turns: int
    distinct_1: float
    distinct_2: float
    self_bleu: float


class Summary(Struct, frozen=True, kw_only=True):
    """`data/validate/summary.json`: what the report and the data card say of the corpus."""

    statistics: dict[str, Statistics]
    """For `all`, and for each kind."""
    splits: dict[str, dict[str, int]]
    """Dialogues by split and kind."""
    slot_values: int
    origins: dict[str, dict[str, int]]
    diversity: list[Diversity]
    replacements: dict[str, int]
    rewritten_turns: int
    models: dict[str, str]
    """The model that each stage used."""
    accuracy: list[tuple[str, str, float]]
    """The layer, measure and score of the annotator's headline figures."""

    @property
    def label_origins(self) -> list[str]:
        used = {origin for counts in self.origins.values() for origin in counts}
        return [origin for origin in get_args(LabelOrigin) if origin in used]


def statistics(measures: Measures) -> Statistics:
    def tally(name: str) -> Tally:
        return measures.get(name) or measures.get(name + EXCERPT) or Tally()

    def rate(name: str) -> float | None:
        found = tally(name)
        return round(found.rate(), 4) if found.base else None

    return Statistics(
        dialogues=tally("dialogues").dialogues,
        turns=tally("characters").base,
        turns_per_dialogue=rate("turns"),
        characters_per_turn=rate("characters"),
        slots_per_dialogue=rate("slots"),
        system_acts=len(tally("acts").parts),
        anomaly_rate=rate("anomalies"),
        recovery_rate=rate("recoveries"),
        regression_rate=rate("regressions"),
        subtask_rate=rate("subtasks") or None,
    )


def _diversity(kind: str, speaker: str, sampled: Sequence[SampledDialogue]) -> Diversity:
    texts = list(chain.from_iterable(getattr(each, speaker) for each in sampled))[:SAMPLE_TURNS]
    return Diversity(
        kind=kind,
        speaker=speaker,
        turns=len(texts),
        distinct_1=round(distinct(texts, 1), 4),
        distinct_2=round(distinct(texts, 2), 4),
        self_bleu=round(self_bleu(texts), 4),
    )


def _accuracy(trained: dict[str, Any]) -> list[tuple[str, str, float]]:
    return [
        (layer, title, scores[measure])
        for layer, scores in trained.get("scores", {}).items()
        for measure, title in HEADLINES.items()
        if measure in scores and (measure != "exact" or "f1" not in scores or layer == "state")
    ]


def summarize(
    survey: Survey, dialogues: pa.Table, manifests: Sequence[Manifest], trained: dict[str, Any]
) -> Summary:
    replaced: dict[str, int] = next(
        (x.metrics["replacements"] for x in manifests if "replacements" in x.metrics), {}
    )
    models = {stage: use["model"] for stage, use in llm_use(manifests).items()}
    kinds = [kind for kind in KINDS if kind in survey.profile]
    groups = {"all": total(survey.profile.values())} | {k: survey.profile[k] for k in kinds}
    pairs = Counter(zip(dialogues["split"].to_pylist(), dialogues["kind"].to_pylist(), strict=True))
    return Summary(
        statistics={name: statistics(measures) for name, measures in groups.items()},
        splits={split: {kind: pairs[split, kind] for kind in kinds} for split in SPLITS},
        slot_values=len(survey.values),
        origins={name: dict(sorted(each.items())) for name, each in sorted(survey.origins.items())},
        diversity=[_diversity(k, s, survey.sampled[k]) for s in ("user", "system") for k in kinds],
        replacements=dict(Counter(replaced).most_common()),
        rewritten_turns=sum(each.metrics.get("rewritten_turns", 0) for each in manifests),
        models=models | ({"annotate": trained["backbone"]} if trained else {}),
        accuracy=_accuracy(trained),
    )


def key_figures(results: Results, summary: Summary) -> dict[str, Any]:
    """For `dvc metrics`."""
    checks = {f"checks_{s}": len(results.having(s)) for s in ("passed", "warned", "failed")}
    figures = {k: v for k, v in asdict(summary.statistics["all"]).items() if v is not None}
    kinds = {kind: each.dialogues for kind, each in summary.statistics.items() if kind != "all"}
    verdict = {"passed": results.passed, "version": results.version}
    return verdict | checks | figures | {"slot_values": summary.slot_values} | kinds
