"""The keyed list of what was erased, which keeps it out when a source sends it again.

It is in git, with a file for each erasure. It holds only hashes made with the workspace's key.
"""

import hmac
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any
from unicodedata import normalize

import msgspec
from msgspec import Struct

from turnmill.corpus.records import Dialogue
from turnmill.errors import TurnmillError
from turnmill.identity.marks import BY_USER, Mark, Numbering, Start, is_telling
from turnmill.key import key_check
from turnmill.language.spoken import find_runs
from turnmill.storage import decode_versioned

ERASED = "erased"
"""The ledger's reason."""
FOLDER, LISTS = "erasures", "*.list.json"
FORMAT_VERSION = 1
# A number of this many digits is one person's, wherever it is said.
OWN_DIGITS = 9
# So many telling turns of the user's are one call, whatever its id.
OWN_TURNS = 3
COUNTRY = r"[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|35\d|85[23]|886|97\d"
DIALLING = re.compile(rf"0|(?:00)?(?:{COUNTRY})0?")
EMAIL = re.compile(r"(?<![a-z0-9._%+-])[a-z0-9._%+-]{1,64}@(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}")


class ErasedRecord(Struct, frozen=True, order=True):
    """What is kept of a record's mark."""

    name: int
    words: int
    is_lasting: bool
    """Whether its id in the source is one that no other call has."""
    said: tuple[int, ...]
    """The marks of the user's turns."""


class Erased(Struct, frozen=True):
    key: str
    records: list[ErasedRecord] = []
    values: list[str] = []
    """The tags of all that was asked for."""
    digits: list[int] = []
    """The lengths of the numbers among those."""
    letters: list[int] = []
    """And those of the others."""
    format: int = FORMAT_VERSION


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def value_tag(key: bytes, value: str) -> str:
    return hmac.digest(key, f"erased {value}".encode(errors="surrogatepass"), "sha256").hex()[:32]


def id_tag(key: bytes, id: str) -> str:
    return value_tag(key, f"id {squeezed(normalize('NFKC', id).casefold())}")


def said(turns: Iterable[int]) -> tuple[int, ...]:
    return tuple(each for each in turns if each & BY_USER)


def erased_record(mark: Mark) -> ErasedRecord:
    return ErasedRecord(
        mark.name, mark.words, mark.numbering == Numbering.LASTING, said(mark.turns)
    )


def read_erased(root: Path, key: bytes) -> Erased:
    """The lists of all erasures, as one."""
    lists = []
    for file in sorted((root / FOLDER).glob(LISTS)):
        name = f"{FOLDER}/{file.name}"
        try:
            lists.append(decode_versioned(file.read_bytes(), Erased, FORMAT_VERSION, name))
        except msgspec.DecodeError:
            raise TurnmillError(f"{name} is damaged: restore it from git.") from None
        if lists[-1].key != key_check(key):
            raise TurnmillError(
                f"{name} was made with another key, so it cannot keep the erased dialogues out. "
                "Take them out of the sources and delete it, or delete it and erase them again."
            )

    def joined(field: str) -> list[Any]:
        return sorted({item for each in lists for item in getattr(each, field)})

    records, values, digits, letters = map(joined, ("records", "values", "digits", "letters"))
    return Erased(key_check(key), records, values, digits, letters)


def other_texts(dialogue: Dialogue) -> list[str]:
    """Where a value can be, besides the turns."""
    labels = (*dialogue.labels, *(each for turn in dialogue.turns for each in turn.labels))
    values = (each.value for each in labels if each.start is None)
    return list(filter(None, [dialogue.origin.id, *(x.value for x in dialogue.notes), *values]))


def digit_chains(dialogue: Dialogue) -> Iterator[list[str]]:
    """The runs of digits in each text, as said by both speakers together and by each alone."""
    turns = [(x.speaker, [run.text for run in find_runs(x.text)]) for x in dialogue.turns]
    chains = [
        [run for speaker, runs in turns if speaker in who for run in runs]
        for who in (("user",), ("system",), ("user", "system"))
    ]
    # The 一 of 再说一遍 may fall between two pieces.
    chains += [[run for run in chain if len(run) > 1] for chain in chains]
    chains += [[run.text for run in find_runs(text)] for text in other_texts(dialogue)]
    return map(list, dict.fromkeys(map(tuple, filter(None, chains))))


def numbers_in(chain: Sequence[str], lengths: Sequence[int]) -> Iterator[str]:
    """What some runs in a row come to. A long number may follow a dialling code in its run."""
    digits, bounds = "".join(chain), [0, *accumulate(map(len, chain))]
    for end in bounds:
        for start in (end - length for length in lengths if length <= end):
            before = digits[bounds[bisect_right(bounds, start) - 1] : start]
            if not before or (end - start >= OWN_DIGITS and DIALLING.fullmatch(before)):
                yield digits[start:end]


class Barrier:
    """Tells whether a raw record is on the list."""

    def __init__(self, erased: Erased, key: bytes) -> None:
        self._key, self._values, self._digits = key, set(erased.values), erased.digits
        self._letters = erased.letters
        self._words = {each.words for each in erased.records}
        self._named: dict[int, list[ErasedRecord]] = {}
        self._saying: dict[int, list[ErasedRecord]] = {}
        for each in erased.records:
            self._named.setdefault(each.name, []).append(each)
            telling = list(filter(is_telling, each.said))
            if each.words and len(set(telling)) >= OWN_TURNS:
                self._saying.setdefault(telling[-1], []).append(each)

    def keeps_out(self, record: Dialogue, mark: Mark) -> bool:
        return (
            self.holds_call(mark)
            or self._goes_on(record, mark)
            or self._lists(self._values_in(record))
        )

    def _lists(self, values: Iterable[str]) -> bool:
        return any(value_tag(self._key, each) in self._values for each in values)

    def holds_call(self, mark: Mark) -> bool:
        """Whether the record is an erased one, or has grown from one."""
        turns = set(mark.turns)
        alike = [x for turn in turns for x in self._saying.get(turn, ())]
        alike += self._named.get(mark.name, ())
        return mark.words in self._words or any(
            any(map(is_telling, each.said)) and turns.issuperset(each.said) for each in alike
        )

    def _goes_on(self, record: Dialogue, mark: Mark) -> bool:
        """Whether it is more of an erased ticket, rather than a stranger's call with its id."""
        named = [each for each in self._named.get(mark.name, ()) if each.is_lasting]
        if not named or mark.numbering != Numbering.LASTING or record.id == str(record.origin.row):
            return False
        text = squeezed(normalize("NFKC", " ".join(x.text for x in record.turns)).casefold())
        stretches = (text[at : at + size] for size in self._letters for at in range(len(text)))
        return (
            mark.start != Start.OPENING
            or any(is_telling(x) and x in mark.turns for each in named for x in each.said)
            or id_tag(self._key, record.id) in self._values
            or self._lists(stretches)
        )

    def _values_in(self, record: Dialogue) -> Iterator[str]:
        for text in (*(each.text for each in record.turns), *other_texts(record)):
            yield from EMAIL.findall(text.lower()) if "@" in text else ()
        for chain in digit_chains(record) if self._digits else ():
            yield from numbers_in(chain, self._digits)
