"""What is remembered of a record: keyed hashes of its id and its text, and nothing of its file.

Without the key, none of them confirms a guess at a phone number or a sentence.
"""

import hmac
import re
from collections.abc import Sequence
from enum import IntEnum
from hashlib import blake2b

import pyarrow as pa
from msgspec import Struct, msgpack
from msgspec.structs import astuple

from turnmill.corpus.records import Dialogue, Turn, note
from turnmill.language.lexicon import any_of, word_lists

ID_DIGITS = 20
# A turn of this many bytes, such as five characters or three words, is seldom said by chance.
TELLING_BYTES = 15
# The low bits of a turn's mark. The others hash its text.
TELLING, BY_USER, FLAG_BITS = 1, 2, 2
EDGE_TURNS = 2

_OPENING, _GREETING, _FAREWELL = (
    re.compile(any_of(word_lists("tickets")[name]), re.IGNORECASE)
    for name in ("openings", "greetings", "farewells")
)
_COUNTER = re.compile(r"(?<!\d)\d{1,9}$")


class Numbering(IntEnum):
    """What the ids of a file look like, from those that say most about a dialogue."""

    LASTING = 0
    """48213, or a UUID."""
    COUNTED = 1
    """call-1, call-2, call-3."""
    BARE = 2
    """1, 2, 3, which is also how a file with no ids is read."""
    ALONE = 3
    """The 1 of a file that is one call."""


class Join(IntEnum):
    AUTO = 0
    ALWAYS = 1
    NEVER = 2


class Start(IntEnum):
    MIDWAY = 0
    GREETING = 1
    OPENING = 2
    """The agent's words for the start of a call."""


class Mark(Struct, gc=False):
    id: str
    """Of the dialogue that the record belongs to. At first, a hash of the record's text."""
    key: int
    """Records with one key are the same in all that bears on their identity."""
    name: int
    """Its id in the source."""
    words: int
    opening: int
    """Its turns up to the user's first telling one, or 0."""
    turns: list[int]
    terms: int
    """Its kind and its split, which the parts of one dialogue share."""
    date: str | None
    numbering: int
    join: int
    start: int
    is_closed: bool


SCHEMA = pa.schema(
    {
        "id": pa.string(),
        **dict.fromkeys(["key", "name", "words", "opening"], pa.uint64()),
        "turns": pa.list_(pa.field("element", pa.uint32())),
        "terms": pa.uint64(),
        "date": pa.string(),
        **dict.fromkeys(["numbering", "join", "start"], pa.uint8()),
        "is_closed": pa.bool_(),
    }
)


def to_table(marks: Sequence[Mark]) -> pa.Table:
    columns = list(zip(*map(astuple, marks), strict=True)) or [()] * len(SCHEMA)
    return pa.table(
        [pa.array(each, f.type) for each, f in zip(columns, SCHEMA, strict=True)], SCHEMA
    )


def from_table(table: pa.Table) -> list[Mark]:
    return list(map(Mark, *(table[name].to_pylist() for name in SCHEMA.names)))


def tag(key: bytes, text: str, length: int) -> str:
    """Keyed, because a plain hash of a phone number can be reversed by trying them all."""
    return hmac.digest(key, text.encode(errors="surrogatepass"), "sha256").hex()[:length]


def numbering(ids: Sequence[str]) -> Numbering:
    """Of the ids at the start of a file."""
    numbers = {id: int(found[0]) for id in ids if (found := _COUNTER.search(id))}
    first = [id for id, number in numbers.items() if number <= 1]
    if any(map(str.isdecimal, first)):
        return Numbering.ALONE if len(ids) == 1 else Numbering.BARE
    is_counted = first and len(numbers) == len(set(ids)) and max(numbers.values()) <= len(ids)
    return Numbering.COUNTED if is_counted else Numbering.LASTING


def is_telling(turn: int) -> bool:
    """Whether the user says something there that sets a dialogue apart."""
    return turn & (TELLING | BY_USER) == TELLING | BY_USER


def _start(turns: Sequence[Turn]) -> Start:
    if any(_OPENING.search(each.text) for each in turns[:EDGE_TURNS] if each.speaker == "system"):
        return Start.OPENING
    return Start.GREETING if turns and _GREETING.match(turns[0].text.lstrip()) else Start.MIDWAY


def _bytes(turn: Turn) -> bytes:
    return " ".join(turn.text.split()).encode(errors="surrogatepass")


class Marker:
    """Ids rest on these hashes: never change them."""

    def __init__(self, key: bytes) -> None:
        self._keyed = blake2b(key=hmac.digest(key, b"identity", "sha256"), digest_size=16)

    def _digest(self, content: bytes) -> bytes:
        state = self._keyed.copy()
        state.update(content)
        return state.digest()

    def _number(self, *parts: object) -> int:
        return int.from_bytes(self._digest(msgpack.encode(parts))[:8])

    def name(self, id: str) -> int:
        return self._number(id)

    def token(self, value: int) -> int:
        return self._number("token", value) >> 32

    def turn(self, turn: Turn) -> int:
        text = _bytes(turn)
        flags = TELLING * (len(text) >= TELLING_BYTES) | BY_USER * (turn.speaker == "user")
        return int.from_bytes(self._digest(text)[:4]) >> FLAG_BITS << FLAG_BITS | flags

    def mark(self, dialogue: Dialogue, numbered: Numbering, join: Join) -> Mark:
        """Speakers are left out of the hashes, since `roles` can change them."""
        turns = list(map(self.turn, dialogue.turns))
        words = self._digest(b"\n" + b"\n".join(map(_bytes, dialogue.turns)))
        told = next((count for count, each in enumerate(turns, 1) if is_telling(each)), 0)
        labels = [each.labels for each in dialogue.turns if each.labels]
        # The records of an annotated corpus are whole, whatever their ids.
        join = Join.NEVER if labels or note(dialogue, "excerpt") else join
        return Mark(
            id=words.hex()[:ID_DIGITS],
            key=self._number(dialogue.id, words, dialogue.labels, labels, join),
            name=self.name(dialogue.id),
            words=int.from_bytes(words[:8]),
            opening=told and self._number([each >> FLAG_BITS for each in turns[:told]]),
            turns=turns,
            terms=self._number(dialogue.kind, dialogue.split),
            date=dialogue.date,
            numbering=numbered,
            join=join,
            start=_start(dialogue.turns),
            is_closed=any(_FAREWELL.search(each.text) for each in dialogue.turns[-EDGE_TURNS:]),
        )
