"""How often the distribution checks pass honest halves of CRSA, and fail faulty ones."""

from collections.abc import Callable, Sequence
from random import Random

from msgspec.structs import replace

from benchmarks.data import public_data
from turnmill.corpus.records import Dialogue
from turnmill.domains.pack import load_pack
from turnmill.formats.read import read_source
from turnmill.quality.gate.distributions import against_real
from turnmill.quality.profile import is_finished, profile_of
from turnmill.quality.settings import ValidateSettings
from turnmill.quality.survey import Survey

PACK = load_pack("airline")
SEEDS = 20


def without_anomalies(dialogue: Dialogue) -> Dialogue:
    turns = [
        replace(
            turn,
            labels=tuple(
                replace(each, name="", value="") if each.layer == "anomaly" else each
                for each in turn.labels
            ),
        )
        for turn in dialogue.turns
    ]
    return replace(dialogue, turns=tuple(turns))


HALVES: dict[str, Callable[[Dialogue], Dialogue]] = {
    "unchanged": lambda dialogue: dialogue,
    "no anomalies": without_anomalies,
    "twice the length": lambda dialogue: replace(dialogue, turns=dialogue.turns * 2),
}


def passes(real: Sequence[Dialogue], synthetic: Sequence[Dialogue]) -> bool:
    corpus = [*real, *(replace(each, kind="llm") for each in synthetic)]
    finished = [each for each in corpus if is_finished(each, PACK)]
    survey = Survey(profile_of(corpus, PACK), profile_of(finished, PACK))
    return all(each.status != "differs" for each in against_real(survey, ValidateSettings()))


def main() -> None:
    raw, annotated = (
        [each for each in read_source(public_data() / "crsa" / name) if isinstance(each, Dialogue)]
        for name in ("RawDialoguesData.json", "AnnotationTrainData.json")
    )
    print(f"Seeds of {SEEDS} that pass, by what was done to the synthetic half")
    for name, corpus, size in [
        ("both files", raw + annotated, (len(raw) + len(annotated)) // 2),
        ("annotated", annotated, len(annotated) // 2),
        ("annotated", annotated, 100),
        ("annotated", annotated, 30),
        ("raw, which has no labels", raw, len(raw) // 2),
    ]:
        draws = [Random(seed).sample(corpus, 2 * size) for seed in range(SEEDS)]
        counts = {
            fault: sum(passes(each[:size], list(map(change, each[size:]))) for each in draws)
            for fault, change in HALVES.items()
            if corpus is not raw or change is not without_anomalies
        }
        print(f"{name}, {size} a side: {counts}")


if __name__ == "__main__":
    main()
