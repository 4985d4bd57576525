"""The dialogues that the `simulate` settings ask for, as seeds to be made in any order."""

from random import Random

from turnmill.corpus.records import Dialogue
from turnmill.domains.pack import Pack
from turnmill.simulation import scripted
from turnmill.simulation.dictation import simulator as dictation
from turnmill.simulation.settings import SimulateSettings

SEEDS_APART = 10**9
SCRIPTED = ""
DICTATION_LANGUAGE = "zh"

Seed = tuple[str, int]
"""`SCRIPTED` or the kind of value to dictate, and a number."""


def seeds(kind: str, count: int, settings: SimulateSettings) -> list[Seed]:
    first = settings.seed * SEEDS_APART
    return [(kind, number) for number in range(first, first + count)]


def script_fault(pack: Pack, language: str) -> str:
    """Why the pack's script cannot serve a corpus in this language, if it cannot."""
    if not pack.script:
        return "the domain pack has no script"
    if pack.language != language:
        return f"the pack's script is in '{pack.language}', and the corpus in '{language}'"
    return ""


def asked_for(pack: Pack, settings: SimulateSettings, language: str) -> tuple[list[Seed], str]:
    """The seeds for a corpus in this language, and why any that were asked for are left out."""
    if settings.dialogues == 0:
        return [], "simulate.dialogues is 0"
    counts: dict[str, int] = {SCRIPTED: settings.dialogues or 0}
    counts.update(settings.subslot.dialogues.items())
    foreign = f"dictations are in '{DICTATION_LANGUAGE}', and the corpus in '{language}'"
    faults = dict.fromkeys(counts, "" if language == DICTATION_LANGUAGE else foreign)
    faults[SCRIPTED] = script_fault(pack, language)
    wanted = [kind for kind, count in counts.items() if count]
    made = [s for kind in wanted if not faults[kind] for s in seeds(kind, counts[kind], settings)]
    reasons = dict.fromkeys(faults[kind] for kind in wanted if faults[kind])
    return made, "; ".join(reasons) if wanted else "no dialogues asked for"


def make(seed: Seed, pack: Pack, settings: SimulateSettings) -> Dialogue:
    kind, number = seed
    if kind != SCRIPTED:
        return dictation.simulate(kind, number, settings.subslot)
    dictates = Random(number).random() < settings.dictation
    return scripted.simulate(pack, number, settings.subslot if dictates else None)
