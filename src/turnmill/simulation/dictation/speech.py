"""From an action to a labelled turn: templates, spoken forms and recognition errors."""

import re
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from turnmill.corpus.records import Label, Note, Speaker, Turn, notes
from turnmill.errors import TurnmillError
from turnmill.language.lexicon import group, table, word_lists
from turnmill.language.numbers import say
from turnmill.language.zh.characters import homophones
from turnmill.language.zh.describing import by_word, describe, says_nothing
from turnmill.language.zh.descriptions import Style
from turnmill.personal.values import PLATE_LETTERS
from turnmill.section import read_yaml
from turnmill.simulation.dictation.settings import SubslotSettings

_FIELD = re.compile(r"\{(\w*)\}")
_STRETCH = re.compile(r"(\d)\1{1,3}")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
_CONFUSIONS = table("simulation/dictation/speech")["confusions"]
_PLACES = group(word_lists("plates", "zh"), "provinces")
_FORMS = table("language/zh/subslot_speech")
_ROLES = {"old": "mistake", "wrong": "mistake", "anchor": "anchor", "description": "description"}

# How a piece is written, as rising bounds on one draw. Above the last, its end is in full width.
IN_FIGURES, IN_NUMERALS, HALF_IN_NUMERALS = 0.72, 0.9, 0.98
# How a piece is garbled, likewise. Above the last, a symbol is doubled.
CONFUSED, DROPPED = 0.6, 0.82
COUNTED_RATE_A_DIGIT = 0.15
UNGLOSSED_RATE, GLOSSED_BY_CLASS_RATE, SERIES_LENGTH = 0.4, 0.4, 3
BY_WORD_RATE = 0.65
LIKELY_HOMOPHONES = 6


class SpokenDescription(NamedTuple):
    """A description, and the characters that it is of."""

    text: str
    characters: str


Phrase = tuple[str, dict[str, str | int | SpokenDescription]]
"""A key of the templates, and what to put in its fields."""


def _checked(file: str) -> dict[str, dict[str, list[str]]]:
    given, bundled = read_yaml(Path(file)), table("language/zh/subslot_templates")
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
    sources = [table("language/zh/subslot_templates"), _checked(file) if file else {}]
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

    def _marks(self, said: str | SpokenDescription, role: str, start: int) -> tuple[Label, Label]:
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
        if stretch and self.rng.random() < COUNTED_RATE_A_DIGIT * len(stretch[0]):
            counted = _FORMS["counted"][len(stretch[0])].format(digit=stretch[1])
            parts = [piece[: stretch.start()], counted, piece[stretch.end() :]]
            return str(_FORMS["pause"].join(filter(None, parts)))
        if chance < IN_FIGURES:
            return piece
        if chance < IN_NUMERALS:
            return say(piece, "zh")
        start, end = piece[: len(piece) // 2], piece[len(piece) // 2 :]
        return start + (say(end, "zh") if chance < HALF_IN_NUMERALS else end.translate(_FULL_WIDTH))

    def glossed(self, symbol: str) -> str:
        """A symbol of a plate with what tells it from others: 广东的粤, RST里面的R."""
        series = next((each for each in (PLATE_LETTERS, "0123456789") if symbol in each), "")
        if self.kind != "plate" or len(symbol) > 1 or self.rng.random() < UNGLOSSED_RATE:
            return symbol
        if not series:
            return by_word(_PLACES[symbol][0], symbol) if symbol in _PLACES else symbol
        if self.rng.random() < GLOSSED_BY_CLASS_RATE:
            return str(_FORMS["digit" if symbol.isdigit() else "letter"].format(symbol=symbol))
        start = max(0, series.index(symbol) - self.rng.randrange(SERIES_LENGTH))
        around = series[: start + SERIES_LENGTH][-SERIES_LENGTH:]
        return str(self.rng.choice(_FORMS["in_series"]).format(series=around, symbol=symbol))

    def described(self, char: str, heard: str) -> SpokenDescription:
        """A description of a character, which the recognizer may write with `heard` throughout."""
        style: Style = "word" if self.rng.random() < BY_WORD_RATE else "shape"
        text = describe(char, style, self.rng, self.settings.knowledge)
        is_misheard = self.rng.random() < self.settings.error_rate and text != says_nothing(char)
        return SpokenDescription(text.replace(char, heard) if is_misheard else text, char)

    def confused(self, symbol: str) -> str:
        """A symbol that sounds like this one, or the same one if nothing does."""
        is_plate = self.kind == "plate"
        if symbol.isascii():
            alike = [c for c in _CONFUSIONS[symbol] if c.isdigit() or (is_plate and c != "O")]
        elif is_plate:
            alike = [each for each in homophones(symbol) if each in _PLACES]
        else:
            alike = [*homophones(symbol)[:LIKELY_HOMOPHONES]]
        return self.rng.choice(alike) if alike else symbol

    def garbled(self, piece: str) -> str:
        """A piece with one symbol confused, dropped or doubled."""
        at, chance = self.rng.randrange(len(piece)), self.rng.random()
        if chance < CONFUSED or len(piece) <= 2 or not piece[at].isdigit():
            return piece[:at] + self.confused(piece[at]) + piece[at + 1 :]
        return piece[:at] + (piece[at] * 2 if chance > DROPPED else "") + piece[at + 1 :]

    def heard(self, piece: str) -> str:
        """What the recognizer makes of a piece. A name's characters go wrong one by one."""
        rate = self.settings.error_rate
        if self.kind == "name":
            return "".join(self.confused(c) if self.rng.random() < rate else c for c in piece)
        return self.garbled(piece) if self.rng.random() < rate else piece
