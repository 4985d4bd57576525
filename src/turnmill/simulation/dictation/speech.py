"""From an action to a labelled turn: templates, spoken forms and recognition errors."""

import re
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from turnmill.corpus.records import Label, Note, Speaker, Turn, notes
from turnmill.errors import TurnmillError
from turnmill.language.lexicon import table
from turnmill.language.zh.characters import homophones
from turnmill.language.zh.descriptions import Style
from turnmill.language.zh.knowledge import describe
from turnmill.personal.values import PLATE_LETTERS
from turnmill.section import read_yaml
from turnmill.simulation.dictation.settings import SubslotSettings

_FIELD = re.compile(r"\{(\w*)\}")
_STRETCH = re.compile(r"(\d)\1{1,3}")
_NUMERALS = str.maketrans("0123456789", "零幺二三四五六七八九")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
_SYMBOLS = table("language/symbols")
_ROLES = {"old": "mistake", "wrong": "mistake", "anchor": "anchor", "description": "description"}


class Described(NamedTuple):
    """A description, and the characters that it is of."""

    text: str
    characters: str


Phrase = tuple[str, dict[str, str | int | Described]]
"""A key of the templates, and what to put in its fields."""


def _checked(file: str) -> dict[str, dict[str, list[str]]]:
    given, bundled = read_yaml(Path(file)), table("simulation/dictation/templates")
    if not isinstance(given, dict) or not all(isinstance(each, dict) for each in given.values()):
        raise TurnmillError(f"{file} must map `all` or a kind of value to templates by action.")
    for kind, templates in given.items():
        for key, texts in templates.items():
            known = (bundled["all"] | bundled[kind]).get(key) if kind in bundled else None
            if not known:
                raise TurnmillError(f"{file} has an unknown kind or action: {kind}, {key}.")
            if not isinstance(texts, list) or not texts or {type(text) for text in texts} != {str}:
                raise TurnmillError(f"{file}: {key} must be a list of texts.")
            unknown = set(_FIELD.findall("".join(texts))) - {
                "what",
                *_FIELD.findall("".join(known)),
            }
            if unknown:
                raise TurnmillError(f"{file}: {key} has no field {{{min(unknown)}}}.")
    return given


@cache
def _templates(kind: str, file: str | None) -> dict[str, list[list[str]]]:
    """Each template as text and field names in turn."""
    sources = [table("simulation/dictation/templates"), _checked(file) if file else {}]
    layers = [source.get(key, {}) for key in ("all", kind) for source in sources]
    return {key: [_FIELD.split(t) for t in texts] for each in layers for key, texts in each.items()}


class Voice:
    """Says the turns of one dialogue, as a recognizer would write them down."""

    def __init__(self, kind: str, rng: Random, settings: SubslotSettings) -> None:
        self.kind, self.rng, self.settings = kind, rng, settings
        self._templates = _templates(kind, settings.templates)
        self._kind_note = (Note("kind", kind),)

    def turn(self, speaker: Speaker, action: str, state: str, *phrases: Phrase) -> Turn:
        labels = [
            Label("action", "simulated", action, notes=self._kind_note),
            Label("collected", "simulated", self.kind, state, group="1"),
        ]
        text = ""
        for key, fields in phrases:
            parts = self.rng.choice(self._templates[f"{speaker}.{key}"])
            text += parts[0]
            for name, following in zip(parts[1::2], parts[2::2], strict=True):
                if name == "what":
                    text += self.rng.choice(self._templates["what"])[0]
                elif isinstance(said := fields[name], int):
                    text += str(said)
                else:
                    role = _ROLES.get(name, "piece" if speaker == "user" else "readback")
                    labels += self._marks(said, role, len(text))
                    text += labels[-1].value
                text += following
        return Turn(speaker, text, tuple(labels))

    def _marks(self, said: str | Described, role: str, start: int) -> tuple[Label, Label]:
        """A piece's label, and one that tells the scan for personal data that it is invented."""
        text, characters = (said, "") if isinstance(said, str) else said
        extra = notes(role=role, character=characters)
        piece = Label(
            "piece", "simulated", self.kind, text, start, start + len(text), "1", None, extra
        )
        return piece, Label("surrogate", "simulated", self.kind, text, piece.start, piece.end)

    def spoken(self, piece: str) -> str:
        """A piece in figures, in numerals, in both, or with a count: 4个3."""
        chance = self.rng.random()
        if self.kind == "name":
            return piece
        stretch = _STRETCH.search(piece)
        if stretch and self.rng.random() < 0.15 * len(stretch[0]):
            counted = f"{('两', '三', '4')[len(stretch[0]) - 2]}个{stretch[1]}"
            return "，".join(
                filter(None, [piece[: stretch.start()], counted, piece[stretch.end() :]])
            )
        if chance < 0.72:
            return piece
        if chance < 0.9:
            return piece.translate(_NUMERALS)
        half = len(piece) // 2
        return piece[:half] + piece[half:].translate(_NUMERALS if chance < 0.98 else _FULL_WIDTH)

    def glossed(self, symbol: str) -> str:
        """A symbol of a plate with what tells it from others: 广东的粤, RST里面的R."""
        series = next((each for each in (PLATE_LETTERS, "0123456789") if symbol in each), "")
        if self.kind != "plate" or len(symbol) > 1 or self.rng.random() < 0.4:
            return symbol
        if not series:
            place = _SYMBOLS["provinces"].get(symbol)
            return f"{place}的{symbol}" if place else symbol
        if self.rng.random() < 0.4:
            return ("数字" if symbol.isdigit() else "字母") + symbol
        start = min(max(0, series.index(symbol) - self.rng.randrange(3)), len(series) - 3)
        return f"{series[start : start + 3]}{self.rng.choice(('的', '里面的'))}{symbol}"

    def described(self, char: str, heard: str) -> Described:
        """A description of a character, which the recognizer may write with `heard` throughout."""
        style: Style = "word" if self.rng.random() < 0.65 else "shape"
        text = describe(char, style, self.rng, self.settings.knowledge)
        is_misheard = self.rng.random() < self.settings.error_rate and not text.startswith("那个")
        return Described(text.replace(char, heard) if is_misheard else text, char)

    def confused(self, symbol: str) -> str:
        """A symbol that sounds like this one, or the same one if nothing does."""
        if not symbol.isascii():
            alike = homophones(symbol)[:6]
            if self.kind == "plate":
                alike = tuple(each for each in homophones(symbol) if each in _SYMBOLS["provinces"])
        else:
            alike = tuple(
                c
                for c in _SYMBOLS["confusions"][symbol]
                if (self.kind == "plate" and c != "O") or c.isdigit()
            )
        return self.rng.choice(alike) if alike else symbol

    def garbled(self, piece: str) -> str:
        """A piece with one symbol confused, dropped or doubled."""
        at, chance = self.rng.randrange(len(piece)), self.rng.random()
        if chance < 0.6 or len(piece) < 3 or not piece[at].isdigit():
            return piece[:at] + self.confused(piece[at]) + piece[at + 1 :]
        return piece[:at] + piece[at] * 2 * (chance > 0.82) + piece[at + 1 :]

    def heard(self, piece: str) -> str:
        """What the recognizer makes of a piece. A name's characters go wrong one by one."""
        rate = self.settings.error_rate
        if self.kind == "name":
            return "".join(self.confused(c) if self.rng.random() < rate else c for c in piece)
        return self.garbled(piece) if self.rng.random() < rate else piece
