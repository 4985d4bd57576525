"""`data/plans/`: what each writer was told, kept so that new data changes no request."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.records import Dialogue
from turnmill.corpus.sampling import stable_hash
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.storage import decode_versioned, write_json
from turnmill.synthesis.generate.plans import DialoguePlan, Planner
from turnmill.synthesis.generate.style import Style, style_of
from turnmill.synthesis.settings import GenerateSettings

PLANS_FORMAT = 1
FOLDER, FILE = "data/plans", "plans.json"
COHORT = 25
"""So many plans in a row share their exemplars, which a provider can then cache."""


class Cohort(Struct, frozen=True):
    exemplars: tuple[str, ...]
    style: Style


class Plans(Struct, kw_only=True):
    format: int = PLANS_FORMAT
    basis: str = ""
    """A digest of the settings, and of the parts of the pack, that they were drawn under."""
    cohorts: dict[int, Cohort] = {}
    plans: dict[int, DialoguePlan] = {}

    def shown(self) -> set[str]:
        """The ids of the real dialogues that the prompts show."""
        themes = {each.theme for each in self.plans.values() if each.theme}
        return themes.union(*(each.exemplars for each in self.cohorts.values()))


class Brief(NamedTuple):
    """All that one writer is told, beyond the pack."""

    plan: DialoguePlan
    style: Style
    exemplars: list[Dialogue]
    theme: Dialogue | None

    def shown(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.id for each in (*self.exemplars, self.theme) if each))


def read_plans(root: Path) -> Plans:
    file = root / FOLDER / FILE
    if not file.is_file():
        return Plans()
    try:
        return decode_versioned(file.read_bytes(), Plans, PLANS_FORMAT, f"{FOLDER}/{FILE}")
    except msgspec.DecodeError:
        advice = "`dvc checkout` restores it. Without it, dialogues are planned and paid for anew."
        raise TurnmillError(f"{FOLDER}/{FILE} is damaged: {advice}") from None


def write_plans(folder: Path, plans: Plans) -> None:
    write_json(folder / FILE, plans)


def _basis(pack: Pack, settings: GenerateSettings) -> str:
    slots = [(n, e.stage, e.required, e.personal, e.values) for n, e in pack.slots.items()]
    parts = pack.language, [*pack.stages], slots, [*pack.anomalies], pack.controls, pack.subtasks
    return f"{stable_hash(*parts, settings.seed, settings.exemplars, settings.aim):016x}"


class Briefs:
    """Gives an earlier build's brief again, unless a dialogue that it shows has left the corpus."""

    def __init__(
        self,
        earlier: Plans,
        real: Sequence[Dialogue],
        find: Callable[[Collection[str]], Mapping[str, Dialogue]],
        pack: Pack,
        settings: GenerateSettings,
    ) -> None:
        self._real, self._settings = real, settings
        self._planner = Planner(real, pack, settings.seed, settings.aim)
        basis = _basis(pack, settings)
        self.kept = earlier if earlier.basis == basis else Plans(basis=basis)
        self._known = {**find(self.kept.shown()), **{each.id: each for each in real}}

    def brief(self, number: int) -> Brief:
        """The brief for one attempt. It is fixed only once `keep` is called for it."""
        cohort = self.kept.cohorts.get(number // COHORT)
        if not (cohort and all(each in self._known for each in cohort.exemplars)):
            drawn = self._planner.exemplars(number // COHORT, self._settings.exemplars)
            cohort = Cohort(tuple(each.id for each in drawn), self._style)
        plan = self.kept.plans.get(number)
        if not plan or (plan.theme and plan.theme not in self._known):
            plan = self._planner.plan(number)
            plan = plan if self._settings.exemplars else replace(plan, theme="")
        exemplars = [self._known[each] for each in cohort.exemplars]
        return Brief(plan, cohort.style, exemplars, self._known.get(plan.theme))

    def keep(self, number: int, brief: Brief) -> None:
        self.kept.plans[number] = brief.plan
        exemplars = tuple(each.id for each in brief.exemplars)
        self.kept.cohorts[number // COHORT] = Cohort(exemplars, brief.style)

    @cached_property
    def _style(self) -> Style:
        style = style_of(self._real)
        return style if self._settings.exemplars else replace(style, stock=())
