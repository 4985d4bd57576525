"""What a dialogue is known by in any file: its id, and the phrases that no other dialogue has."""

import re
from collections.abc import Iterable, Iterator

from ahocorasick_rs import BytesAhoCorasick

from turnmill.language.text import HAN, is_han

GONE = "[erased]"
# A phrase weighs this much at least: five characters or four words. A longer text is also known by
# each stretch of twice that, since a quotation may be cut anywhere.
TELLING, CHARACTER, WORD = 20, 4, 5

_UNIT = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
_CLAUSE = re.compile(r"\w+(?: \w+)*")
# sim-airline-7 is not in sim-airline-70. Release 0.1.0 put -2 after the id of a namesake.
_LONGER_ID = re.compile(rb"[0-9A-Za-z]|-[0-9]")
_LINE = re.compile(r"[^\r\n]+")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _weight(unit: str) -> int:
    return CHARACTER if is_han(unit) else WORD


def _stretches(line: str) -> Iterator[str]:
    units, first, weight = list(_UNIT.finditer(line)), 0, 0
    for last in units:
        weight += _weight(last[0])
        while weight >= 2 * TELLING:
            yield line[units[first].start() : last.end()]
            weight -= _weight(units[first][0])
            first += 1


def phrases_of(text: str) -> Iterator[str]:
    """The parts of a text that are too long to be said by chance."""
    for line in map(str.strip, _LINE.findall(text)):
        parts = line, *_CLAUSE.findall(line)
        yield from (x for x in parts if sum(map(_weight, _UNIT.findall(x))) >= TELLING)
        yield from _stretches(line)


class Traces:
    """`outlines` has what the user says in each dialogue that has no phrase of its own."""

    def __init__(
        self,
        ids: Iterable[str] = (),
        phrases: Iterable[str] = (),
        outlines: Iterable[list[str]] = (),
    ) -> None:
        self.ids, self.phrases = frozenset(filter(None, ids)), frozenset(filter(None, phrases))
        self.outlines = list(outlines)
        self._ids = BytesAhoCorasick(map(encoded, self.ids))
        self._phrases = BytesAhoCorasick(map(encoded, self.phrases))

    def names(self, text: bytes) -> bool:
        """Whether one of the ids is in the text."""
        found = self._ids.find_matches_as_indexes(text, overlapping=True)
        return any(not _LONGER_ID.match(text, end) for *_, end in found)

    def found_in(self, text: bytes) -> bool:
        return self.names(text) or bool(self._phrases.find_matches_as_indexes(text))

    def is_record(self, text: str) -> bool:
        """Whether a record of an export, which may have no id, is one of the dialogues."""
        return self.found_in(encoded(text)) or any(
            all(turn in text for turn in turns) for turns in self.outlines
        )

    def redacted(self, text: str) -> str:
        """A whole line goes, because the words beside a phrase are the same person's."""
        if not self.found_in(encoded(text)):
            return text
        return _LINE.sub(lambda line: GONE if self.found_in(encoded(line[0])) else line[0], text)
