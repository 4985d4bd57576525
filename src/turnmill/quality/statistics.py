"""The figures that describe a corpus: those of CRSA's Table 2 and section 3.4, and diversity."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, get_args

import pyarrow as pa
from msgspec import convert
from msgspec.structs import asdict

from turnmill.corpus.records import SPLITS, Kind
from turnmill.corpus.shards import Manifest
from turnmill.metrics.text import distinct, self_bleu
from turnmill.quality.checks import Results
from turnmill.quality.manifests import llm_use
from turnmill.quality.profile import EXCERPT, Measures, Tally, total
from turnmill.quality.summary import Content, Diversity, Learning, Statistics, Summary
from turnmill.quality.survey import SampledDialogue, Survey

KINDS: tuple[str, ...] = get_args(Kind)
SAMPLE_TURNS = 300
HEADLINES = {
    "exact": "exactly right",
    "has_anomaly": "noticed or not, rightly",
    "type": "of the right type",
    "f1": "F1",
    "triple_f1": "F1 of whole facts",
}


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


def _checked(survey: Survey, trained: dict[str, Any]) -> dict[str, bool]:
    """Scores that do not say what they were measured on were measured on real dialogues."""
    checked = trained.get("checked", trained.get("scores", {}))
    return {
        layer: bool(checked.get(layer))
        for layer, coverage in sorted(survey.coverage.items())
        if coverage.withheld or "model" in survey.origins[layer]
    }


def _metric(manifests: Sequence[Manifest], name: str) -> dict[str, Any]:
    return next((each.metrics[name] for each in manifests if name in each.metrics), {})


def summarize(
    survey: Survey,
    dialogues: pa.Table,
    content: Content,
    manifests: Sequence[Manifest],
    trained: dict[str, Any],
) -> Summary:
    replaced = _metric(manifests, "replacements")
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
        content=content,
        coverage=dict(sorted(survey.coverage.items())),
        checked=_checked(survey, trained),
        learning=convert(trained | trained["dialogues"], Learning) if trained else None,
        told_from_real=_metric(manifests, "told_from_real"),
    )


def key_figures(results: Results, summary: Summary) -> dict[str, Any]:
    """For `dvc metrics`."""
    checks = {f"checks_{s}": len(results.having(s)) for s in ("passed", "warned", "failed")}
    figures = {k: v for k, v in asdict(summary.statistics["all"]).items() if v is not None}
    verdict = {"passed": results.passed, "version": results.version}
    return verdict | checks | figures | {"slot_values": summary.slot_values} | summary.kinds
