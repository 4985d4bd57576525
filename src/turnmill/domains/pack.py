"""The shape of a domain pack. `docs/domains.md` explains how to write one."""

import re
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from turnmill.corpus.layers import LAYERS, Layer
from turnmill.domains.normalization_rules import Normalization
from turnmill.domains.script import BUILT_IN, Script
from turnmill.errors import TurnmillError
from turnmill.language.lexicon import LANGUAGES, word_lists
from turnmill.section import Section, read_yaml, validate

PACKS = Path(__file__).parent / "packs"
OWN_LAYER_FIELDS = {
    "description",
    "level",
    "speaker",
    "form",
    "many",
    "names",
    "learnt",
    "examples",
}
GENERIC = "generic"
MARKED_VALUE = re.compile(r"\[([^\[\]]+)\]")


class DialogueStage(Section):
    description: str = ""
    cues: tuple[str, ...] = ()
    """Patterns that mark a system turn as part of this stage, for the rule checks."""


class Slot(Section):
    title: str = ""
    """What speakers call it."""
    stage: str = ""
    required: bool = False
    personal: Literal["phone", "id", "plate", "name"] | None = None
    """The kind of personal data that it holds. Such slots are the `personal` layer, not `state`."""
    values: tuple[str, ...] = ()
    """Typical values, not a closed list."""
    option_field: str = ""
    """Its name in an offered option, where that differs."""
    examples: tuple[str, ...] = ()
    """Customers' turns, with the value in square brackets."""

    @field_validator("examples")
    @classmethod
    def _values_are_marked(cls, examples: tuple[str, ...]) -> tuple[str, ...]:
        for number, text in enumerate(examples, 1):
            if not MARKED_VALUE.search(text):
                raise ValueError(f"example {number} needs its value in [square brackets]")
        return examples


class Act(Section):
    """An act triplet: the dialogue act, the query operation or slot, and the keys involved."""

    act: str
    target: str = ""
    keys: tuple[str, ...] = ()
    stage: str = ""
    recovers: str = ""
    """The anomaly type that it answers."""
    description: str = ""
    examples: tuple[str, ...] = ()


class Intent(Section):
    description: str = ""
    examples: tuple[str, ...] = ()


class OwnLayer(Layer):
    examples: dict[str, tuple[str, ...]] = {}
    """Texts for each name, from which the layer is learnt."""


class Anomaly(Section):
    description: str = ""
    recovery: str = ""
    """What the agent does next."""


class EntityType(Section):
    parent: str = ""
    attributes: tuple[str, ...] = ()
    """Its own, beside those that it inherits."""


class Pack(Section):
    name: str
    language: str = "zh"
    """The code of one of the folders under `language/`."""
    description: str = ""
    stages: dict[str, DialogueStage] = {}
    """In the order in which a dialogue passes them."""
    slots: dict[str, Slot] = {}
    no_slots: tuple[str, ...] = ()
    """Customers' turns that hold no value, to learn from beside the slots' examples."""
    acts: dict[str, Act] = {}
    anomalies: dict[str, Anomaly] = {}
    controls: dict[str, tuple[str, ...]] = {}
    """Each control dimension and its values."""
    subtasks: tuple[str, ...] = ()
    """Side questions that users put in the middle of the task."""
    intents: dict[Literal["user", "system"], dict[str, Intent]] = {}
    """Each speaker's. A list of names will do."""
    entities: dict[str, EntityType] = {}
    user_attributes: tuple[str, ...] = ()
    """Attributes of triples that describe the user rather than an entity."""
    layers: dict[str, OwnLayer] = {}
    """Label layers of the user's own, such as a contact reason or a turn's sentiment."""
    normalization: Normalization = Normalization()
    knowledge: tuple[str, ...] = ()
    """Business rules and facts, for prompts and role-play material."""
    script: Script | None = None
    """Templates for the `simulate` stage."""

    def about_language(self, fact: str) -> str:
        """An entry of the language's `about.yaml`, such as its `name`."""
        return word_lists("about", self.language)[fact][0]

    def vocabulary(self) -> dict[str, tuple[str, ...]]:
        """The names that each layer may use. A layer that is absent may use any."""
        personal = [name for name, slot in self.slots.items() if slot.personal]
        task = [name for name in self.slots if name not in personal]
        attributes = [name for each in self.entities.values() for name in each.attributes]
        listed: dict[str, Iterable[str]] = {
            "stage": self.stages,
            "act": self.acts,
            "anomaly": self.anomalies,
            "control": self.controls,
            # A pack with personal slots alone says nothing of the task's.
            "slot": self.slots if task else (),
            "state": task,
            "personal": personal,
            "intent": [name for names in self.intents.values() for name in names],
            "entity": self.entities,
            "triple": [*attributes, *self.user_attributes],
        }
        layers = {**LAYERS, **self.layers}
        names = {name: layer.names or listed.get(name, ()) for name, layer in layers.items()}
        return {name: tuple(dict.fromkeys(each)) for name, each in names.items() if each}

    def turn_layers(self, form: str) -> dict[str, OwnLayer]:
        """Its own layers of this form that the annotator learns on turns."""
        own = self.layers.items()
        return {n: e for n, e in own if e.level == "turn" and e.form == form and e.learnt}

    def in_language(self, code: str) -> "Pack":
        """The pack for dialogues in that language. Only an unedited `generic` is translated."""
        if self.name == GENERIC and self == load_pack(GENERIC, self.language):
            return load_pack(GENERIC, code)
        return self.model_copy(update={"language": code})

    @field_validator("intents", mode="before")
    @classmethod
    def _names_alone(cls, intents: Any) -> Any:
        if not isinstance(intents, dict):
            return intents
        return {
            speaker: dict.fromkeys(map(str, own)) if isinstance(own, list | tuple) else own
            for speaker, own in intents.items()
        }

    @field_validator("layers")
    @classmethod
    def _layers_are_own(cls, layers: dict[str, OwnLayer]) -> dict[str, OwnLayer]:
        for name, layer in layers.items():
            if name in LAYERS:
                raise ValueError(f"'{name}' is one of Turnmill's own layers: choose another name")
            if layer.level == "both" or layer.form == "value":
                raise ValueError(f"'{name}' must be a category or a span, of a turn or a dialogue")
            texts = (text for each in layer.examples.values() for text in each)
            if layer.form == "span" and not all(map(MARKED_VALUE.search, texts)):
                raise ValueError(f"each example of '{name}' needs its span in [square brackets]")
            if unused := layer.model_fields_set - OWN_LAYER_FIELDS:
                raise ValueError(f"'{name}' cannot set {', '.join(sorted(unused))}")
        return layers

    @field_validator("language")
    @classmethod
    def _language_exists(cls, code: str) -> str:
        if code not in LANGUAGES:
            raise ValueError(f"no language '{code}': give {' or '.join(LANGUAGES)}")
        return code

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        references: list[tuple[str, str, Container[str]]] = [
            *((f"slots.{n}.stage", each.stage, self.stages) for n, each in self.slots.items()),
            *((f"acts.{n}.stage", each.stage, self.stages) for n, each in self.acts.items()),
            *((f"acts.{n}.recovers", a.recovers, self.anomalies) for n, a in self.acts.items()),
            *((f"entities.{n}.parent", e.parent, self.entities) for n, e in self.entities.items()),
        ]
        for name, layer in self.layers.items():
            if layer.names:
                references += [(f"layers.{name}.examples", n, layer.names) for n in layer.examples]
        if script := self.script:
            slots = {*self.slots, *BUILT_IN}
            for each in script.placeholders():
                references += [(f"script: {each[0]}", each["slot"], slots)]
                references += [(f"script: {each[0]}", each["pool"], script.pools)]
            references += [("script.ask", slot, self.slots) for slot in script.ask]
            references += [("script", move.act, self.acts) for move in script.moves()]
            references += [("script", each.anomaly, self.anomalies) for each in script.detours()]
            references += [("script.styles", "style", self.controls)] if script.styles else []
        for place, name, known in references:
            if name and name not in known:
                raise ValueError(f"{place} names '{name}', which the pack does not define")
        return self

    @model_validator(mode="after")
    def _script_can_run(self) -> Self:
        for each in self.script.placeholders() if self.script else ():
            slot = self.slots.get(each["slot"])
            if slot and not (slot.values or slot.personal or each["pool"] or each["text"]):
                raise ValueError(f"script: {each[0]} needs slots.{each['slot']}.values")
        return self


def pack_file(name: str | Path, language: str = "") -> Path:
    """The file of a shipped pack, by name, in that language if it has it; or the user's own."""
    files = [*sorted(PACKS.glob("*.yaml")), *(PACKS / language).glob("*.yaml")]
    shipped = {file.stem: file for file in files}
    file = shipped.get(str(name).lower(), Path(name))
    if not file.is_file():
        raise TurnmillError(
            f"No domain '{name}': give {', '.join(shipped)}, or a pack's YAML file."
        )
    return file


def load_pack(name: str | Path, language: str = "") -> Pack:
    file = pack_file(name, language)
    return validate(Pack, read_yaml(file), file.name)
