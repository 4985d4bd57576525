"""Dialogues as models are shown them, and as models write them back."""

import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args

from msgspec import Struct

from turnmill.corpus.records import Dialogue, Speaker, Turn
from turnmill.language.lexicon import any_of, word_lists
from turnmill.language.text import INVISIBLE
from turnmill.llm.records import Unusable
from turnmill.llm.structured import json_values
from turnmill.synthesis.labels.notation import read_labels
from turnmill.synthesis.labels.scheme import Scheme

# The words by which sources name their speakers serve for a model's too.
SPEAKERS: dict[str, Speaker] = {
    word: speaker for speaker in get_args(Speaker) for word in word_lists("speakers")[speaker]
}
ROLE = any_of(map(re.escape, SPEAKERS))
# "客服：您好", "2. **User**: Hello", "user_2: 对"
LINE = re.compile(rf"[\W\d_]{{0,8}}({ROLE})(?:[ _]?\d+)?[*_\]】 ]{{0,4}}[:：][*_ ]*(.*)", re.I)
UNPRINTABLE = re.compile(f"[{INVISIBLE}\ufffd]")
FEWEST_TURNS, MOST_TURNS = 2, 200
DEEPEST = 4
"""How far into nested JSON a dialogue is looked for."""


class WrittenTurn(Struct):
    speaker: Literal["system", "user"]
    text: str
    labels: str


class WrittenDialogue(Struct):
    """The form that `generate` asks for. It reads others too."""

    turns: list[WrittenTurn]


class LabelledDialogue(WrittenDialogue):
    """The same, where there are layers of the whole dialogue."""

    labels: str


class Said(NamedTuple):
    """A turn, and the labels that were written for it, if any."""

    turn: Turn
    labels: str | None = None


def numbered(dialogue: Dialogue) -> list[dict[str, Any]]:
    return [
        {"turn": number, "speaker": turn.speaker, "text": turn.text}
        for number, turn in enumerate(dialogue.turns, 1)
    ]


def tidy(text: str) -> str:
    return " ".join(UNPRINTABLE.sub(" ", text).split())


def read_dialogue(text: str, scheme: Scheme) -> Dialogue:
    """The dialogue in a reply, with its labels as written."""
    values = list(json_values(text))
    # Loose records are JSON Lines, unless they are what is left of a list that does not parse.
    loose = [] if re.search(r"\[\s*\{", text) else [values]
    found = (turns for value in (*values, *loose) for turns in _dialogues(value))
    said = next(found, None) or _from_lines(text)
    turns = [each.turn for each in said]
    if len(turns) < FEWEST_TURNS:
        raise Unusable("it holds no dialogue")
    if len(turns) > MOST_TURNS:
        raise Unusable(f"it has more than {MOST_TURNS} turns")
    if not all(turn.text for turn in turns):
        raise Unusable("a turn has no text")
    whole = next((_labels(each) for each in values if "turns" in each), None)
    return read_labels(turns, [each.labels for each in said], whole, scheme)


def _labels(record: Any) -> str | None:
    found = record.get("labels") if isinstance(record, dict) else None
    if isinstance(found, list) and all(isinstance(each, str) for each in found):
        found = "; ".join(found)
    return tidy(found) if isinstance(found, str) else None


def _first(record: dict[str, Any], *keys: str) -> str:
    return next((record[key] for key in keys if isinstance(record.get(key), str)), "")


def _speaker(record: Any) -> str:
    return _first(record, "speaker", "role", "from") if isinstance(record, dict) else ""


def _is_keyed_by_speaker(value: Any) -> bool:
    """Such as `{"system_1": ..., "user_2": ...}`."""
    return isinstance(value, dict) and len(value) > 1 and all(LINE.match(f"{k}:") for k in value)


def _dialogues(value: Any, depth: int = 0) -> Iterator[list[Said]]:
    """Lists of turn records, objects keyed by speaker and transcripts, at any place in JSON."""
    if isinstance(value, list) and value and _speaker(value[0]):
        yield [_from_record(each) for each in value]
    elif _is_keyed_by_speaker(value):
        yield _from_lines("\n".join(f"{key}: {tidy(str(each))}" for key, each in value.items()))
    elif isinstance(value, str) and len(turns := _from_lines(value)) >= FEWEST_TURNS:
        yield turns
    elif isinstance(value, list | dict) and depth < DEEPEST and not _speaker(value):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _dialogues(each, depth + 1)


def _from_record(record: Any) -> Said:
    speaker = SPEAKERS.get(_speaker(record).strip().lower())
    if speaker is None:
        raise Unusable("a turn's speaker is neither system nor user")
    text = tidy(_first(record, "text", "content", "utterance", "value"))
    return Said(Turn(speaker, text), _labels(record))


def _from_lines(text: str) -> list[Said]:
    """A line without a speaker goes on the turn above it; after a gap, only a list item does."""
    turns: list[tuple[Speaker, list[str]]] = []
    gap = False
    for line in map(str.strip, text.splitlines()):
        if match := LINE.match(line):
            turns.append((SPEAKERS.get(match[1].lower(), "user"), [match[2]]))
            gap = False
        elif not line.strip("`-*= ") or line.startswith("#"):
            gap = True
        elif turns and (not gap or not turns[-1][1][-1] or re.match(r"[-•*] |\d[.、)]", line)):
            turns[-1][1].append(line)
    return [Said(Turn(speaker, tidy(" ".join(lines)))) for speaker, lines in turns]
