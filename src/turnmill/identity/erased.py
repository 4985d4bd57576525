"""The keyed list of what was erased, which keeps it out when a source sends it again.

It is in git, with a file for each erasure. It holds only hashes made with the workspace's key.
"""

import hmac
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from turnmill.corpus.records import Dialogue
from turnmill.errors import TurnmillError
from turnmill.identity.marks import FLAG_BITS, Mark, Numbering, is_telling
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
EMAIL = re.compile(r"(?<![a-z0-9._%+-])[a-z0-9._%+-]{1,64}@(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}")


class ErasedRecord(Struct, frozen=True, order=True):
    """What is kept of a record's mark."""

    name: int
    words: int
    is_lasting: bool
    """Whether its id in the source is one that no other call has."""
    said: tuple[int, ...]
    """The user's telling turns."""


class Erased(Struct, frozen=True):
    key: str
    records: list[ErasedRecord] = []
    values: list[str] = []
    """The tags of all that was asked for."""
    digits: list[int] = []
    """The lengths of the numbers among those."""
    format: int = FORMAT_VERSION


def value_tag(key: bytes, value: str) -> str:
    return hmac.digest(key, f"erased {value}".encode(errors="surrogatepass"), "sha256").hex()[:32]


def said(turns: Iterable[int]) -> tuple[int, ...]:
    return tuple(each >> FLAG_BITS for each in turns if is_telling(each))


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

    return Erased(key_check(key), joined("records"), joined("values"), joined("digits"))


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


class Barrier:
    """Tells whether a raw record is on the list."""

    def __init__(self, erased: Erased, key: bytes) -> None:
        self._key, self._values, self._digits = key, set(erased.values), erased.digits
        self._words = {each.words for each in erased.records}
        self._named: dict[int, list[ErasedRecord]] = {}
        self._saying: dict[int, list[ErasedRecord]] = {}
        for each in erased.records:
            self._named.setdefault(each.name, []).append(each)
            if len(set(each.said)) >= OWN_TURNS:
                self._saying.setdefault(each.said[-1], []).append(each)

    def keeps_out(self, record: Dialogue, mark: Mark) -> bool:
        return (
            mark.words in self._words
            or self._is_ticket(record, mark)
            or any(value_tag(self._key, each) in self._values for each in self._values_in(record))
        )

    def _is_ticket(self, record: Dialogue, mark: Mark) -> bool:
        """An erased one that has grown, or goes on. A row's number is no id."""
        is_lasting = mark.numbering == Numbering.LASTING and record.id != str(record.origin.row)
        named, turns = self._named.get(mark.name, []), set(said(mark.turns))
        alike = [*named, *(each for turn in turns for each in self._saying.get(turn, ()))]
        return any(is_lasting and each.is_lasting for each in named) or any(
            each.said and turns.issuperset(each.said) for each in alike
        )

    def _values_in(self, record: Dialogue) -> Iterator[str]:
        for text in (*(each.text for each in record.turns), *other_texts(record)):
            yield from EMAIL.findall(text.lower()) if "@" in text else ()
        for chain in digit_chains(record) if self._digits else ():
            yield from _numbers_in(chain, self._digits)


def _numbers_in(chain: Sequence[str], lengths: Sequence[int]) -> Iterator[str]:
    """A country's code may come before a number, and so only its end is that of a run."""
    digits = "".join(chain)
    for end in accumulate(map(len, chain)):
        yield from (digits[end - length : end] for length in lengths if length <= end)
