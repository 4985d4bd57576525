"""Following one name in Latin letters, which is said and then spelled."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from turnmill.language.grammar import Grammar
from turnmill.language.lexicon import meanings, word_lists
from turnmill.subslot.cues import CueToken, find_cues, only, scan, symbols_of
from turnmill.subslot.mentions import Mention, Tracked
from turnmill.subslot.numbers.dictation import Dictation

MOST_WORDS_AT_ONCE = 4
# Any more belong to someone else. Without a limit, time would grow with the square of a call.
MOST_WORDS = 8
# Two versions of a word are compared over at least this many letters, and share at least this much.
LEAST_COMPARED, LEAST_LIKENESS = 3, 0.5

_WORDS = Grammar(word_lists("subslot_spelling"), re.I)
_NOT_NAMES = frozenset(_WORDS.lists["not_names"])
_RANKS = meanings(_WORDS.lists, "parts")
_INTRODUCTION = _WORDS.compile(r"\b{introductions}\b[ :,]*")
_CONJUNCTION, _BOTH_PARTS = _WORDS.compile("{conjunction} "), _WORDS.compile(" {both_parts}")
_WORD = re.compile(r"[^\W\d_]{2,}(?:['’-][^\W\d_]+)*(?![\w@])")
_PART = _WORDS["parts"]


@dataclass
class _Word:
    rank: int
    """Its place in the name: 0 for a first name, 2 for a last name, 1 where nobody said."""
    written: str = ""
    said: list[tuple[int, re.Match[str]]] = field(default_factory=list)
    spelled: Dictation = field(default_factory=lambda: Dictation("name"))

    @property
    def text(self) -> str:
        # A spelling that has only begun, or that agrees, leaves the word as it was written.
        letters = self.spelled.value
        return self.written if self.written.upper().startswith(letters) else letters.capitalize()


def _words_from(text: str, at: int) -> tuple[list[re.Match[str]], int]:
    """The words from here on that may be a name's, and where they end."""
    words: list[re.Match[str]] = []
    while (word := _WORD.match(text, at)) and len(words) < MOST_WORDS_AT_ONCE:
        is_cue = any(cue[0] == word[0] for cue in find_cues(word[0], "words"))
        if is_cue or word[0].isupper() or word[0].lower() in _NOT_NAMES:
            break
        words.append(word)
        at = word.end() + text.startswith(" ", word.end())
    return words, at


def _stated_words(text: str, expected: bool) -> list[re.Match[str]]:
    """The words of a name that is introduced or, where one is expected, said on its own."""
    found: list[re.Match[str]] = []
    starts = [match.end() for match in _INTRODUCTION.finditer(text)]
    for start in [0, *starts] if expected else starts:
        words, end = _words_from(text, start)
        ends_clause = not re.match(r"[a-z]{2}", text[end:]) or _CONJUNCTION.match(text, end)
        capitals = [word for word in words if word[0][0].isupper()]
        if capitals and (start or ends_clause):
            found += capitals
        elif ends_clause and text.islower():
            found += words
    return found


def _letters(text: str) -> list[CueToken]:
    """The tokens of an utterance, without digits and without letters that are part of a handle."""
    tokens = scan(re.sub(r"\S*[\d@]\S*", lambda handle: " " * len(handle[0]), text), "name")
    return [each for each in tokens if each.kind != "run" or each.run.text.isalpha()]


def _rank(text: str) -> int:
    parts = {int(_RANKS.get(part.lower(), 1)) for part in _PART.findall(text)}
    return parts.pop() if len(parts) == 1 and not _BOTH_PARTS.search(text) else 1


class Spelling:
    kind = "name"
    expects_correction = False

    def __init__(self) -> None:
        self._words: list[_Word] = []
        self._current: _Word | None = None
        self._asked_rank = 1
        self._states: dict[int, str] = {}

    @property
    def value(self) -> str:
        return " ".join(word.text for word in self._ordered())

    @property
    def is_full(self) -> bool:
        return len(self._words) >= MOST_WORDS

    def _ordered(self) -> list[_Word]:
        return sorted((word for word in self._words if word.text), key=lambda word: word.rank)

    def is_another(self, text: str, asked: bool) -> bool:
        """Whether an utterance gives a whole name that is not this one."""
        words = [word[0] for word in _stated_words(text, asked)]
        return min(len(words), len(self._words)) > 1 and self._similar(words[0]) is None

    def tracked(self) -> Tracked:
        mentions, start = [], 0
        for word in self._ordered():
            for turn, said in word.said:
                spans = tuple(pairwise(range(said.start(), said.end() + 1)))
                places = tuple(start + n if n < len(word.text) else None for n in range(len(spans)))
                mentions.append(Mention(turn, "piece", said[0], spans, places))
            for each in word.spelled.tracked().mentions:
                places = tuple(None if n is None else start + n for n in each.positions)
                mentions.append(each._replace(positions=places))
            start += len(word.text) + 1
        mentions.sort(key=lambda each: (each.turn, each.spans))
        return Tracked("name", self.value, tuple(mentions), self._states)

    def _similar(self, said: str) -> _Word | None:
        """The word of the name that this is a version of, or the start of."""

        def likeness(word: _Word) -> float:
            start = word.text.upper()[: max(len(said), LEAST_COMPARED)]
            return Levenshtein.normalized_similarity(said.upper(), start)

        best = max(self._words, key=likeness, default=None)
        return best if best and likeness(best) >= LEAST_LIKENESS else None

    def hear_agent(self, turn: int, text: str) -> bool:
        tokens = _letters(text)
        if _PART.search(text) and not symbols_of(tokens):
            self._current, self._asked_rank = None, _rank(text)
        if self._current and self._current.spelled.hear_agent(turn, tokens):
            self._states[turn] = self.value
        return turn in self._states or bool(_WORDS["asks_to_spell"].search(text))

    def hear_user(self, turn: int, text: str, expected: bool) -> bool:
        # Each "first name" or "last name" starts another word.
        cuts = [0, *(cue.start() for cue in _PART.finditer(text)), len(text)]
        for number, (start, end) in enumerate(pairwise(cuts)):
            section = only(text, start, end)
            rank = _rank(section) if number else self._asked_rank
            self._current = None if number else self._current
            for said in _stated_words(section, expected and self._current is None):
                word = self._similar(said[0]) or self._added(rank)
                word.written = word.written if word.spelled.value else said[0]
                word.said.append((turn, said))
                self._states[turn] = self.value
            self._spell(turn, section, rank)
        return turn in self._states

    def _added(self, rank: int) -> _Word:
        self._words.append(_Word(rank))
        return self._words[-1]

    def _spell(self, turn: int, text: str, rank: int) -> None:
        tokens = _letters(text)
        letters = symbols_of(tokens)
        if self._current is None and len(letters) < 2:
            return
        similar = self._similar(letters) if len(letters) >= LEAST_COMPARED else None
        if similar and (self._current is None or not similar.spelled.value):
            self._current = similar
        self._current = self._current or self._added(rank)
        if self._current.spelled.hear_user(turn, text, tokens):
            self._states[turn] = self.value
