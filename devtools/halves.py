"""Halves of a corpus, honest and faulty, for the gate's distribution checks."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue
from turnmill.domains.pack import load_pack
from turnmill.quality.gate.distributions import against_real
from turnmill.quality.profile import is_finished, profile_of
from turnmill.quality.settings import GateSettings
from turnmill.quality.survey import Survey

PACK = load_pack("airline")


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
    return all(each.status != "differs" for each in against_real(survey, GateSettings()))
