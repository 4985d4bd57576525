"""Finding the values in customers' turns with no labels: dates, amounts, names and answers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import rjieba

from turnmill.annotator.dialogue.passages import is_preamble
from turnmill.annotator.dialogue.words import word_spans, words
from turnmill.corpus.records import Dialogue
from turnmill.language.grammar import Grammar, whole_words
from turnmill.language.lexicon import group, word_lists
from turnmill.language.text import HAN, STOPS, Span, clause_spans, clauses, is_han, mask, sentences
from turnmill.synthesis.cues import is_question

NAME = "name"
"""The kind of a value that has no telling form."""
RARE = 0.06
"""A word that the agents of more dialogues than this say is the business's, and not a value."""
LONGEST_ANSWER = 4
LONGEST_NAME = 30
PROPER_NOUNS = ("ns", "nt", "nz", "nr")
NOT_NOUNS = ("v", "d", "p", "c", "u", "r", "y", "e", "a", "m", "q", "f", "t")
"""How jieba's tags begin."""


class Value(NamedTuple):
    text: str
    """The whole turn."""
    start: int
    end: int
    kind: str
    question: str
    """The agent's open question that the turn answers, if any."""

    @property
    def said(self) -> str:
        return self.text[self.start : self.end]


@cache
def grammar() -> Grammar:
    return Grammar(word_lists("values"), re.IGNORECASE)


@cache
def _forms() -> list[tuple[str, re.Pattern[str]]]:
    lists = word_lists("values")
    kinds = [(kind, grammar().source(f"kinds.{kind}")) for kind in group(lists, "kinds")]
    counts = [("", grammar().fill(each)) for each in lists["count"]]
    return [(kind, re.compile(whole_words(each), re.I)) for kind, each in kinds + counts]


@cache
def empty_words() -> frozenset[str]:
    return frozenset((*word_lists("requests")["function"], *word_lists("values")["empty"]))


def _by_form(text: str) -> Iterator[tuple[Span, str]]:
    for kind, pattern in _forms():
        for found in pattern.finditer(text):
            unit = "" if kind else found["unit"].lower()
            if unit not in empty_words():
                text = mask(text, *found.span())
                counted = grammar().meaning("units", unit) or unit.removesuffix("s")
                yield found.span(), kind or f"{counted} count"


def _is_open(clause: str) -> bool:
    return grammar()["open"].search(clause) is not None


def open_question(text: str) -> str:
    """The questions of an agent's turn that want a value."""
    return " ".join(c for s in sentences(text) if is_question(s) for c in clauses(s) if _is_open(c))


def _tags(text: str) -> dict[str, str]:
    return {word: tag for run in re.findall(f"[{HAN}]+", text) for word, tag in rjieba.tag(run)}


def _runs(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Words that stand side by side, as one span."""
    start = None
    for (first, end), following in zip(spans, [*spans[1:], None], strict=False):
        start = first if start is None else start
        if not following or text[end : following[0]] not in ("", " ", "-", "'", " & "):
            yield start, end
            start = None


class ValueFinder:
    """It knows which words are the business's own, from what the agents say."""

    def __init__(self, dialogues: Sequence[Dialogue]) -> None:
        counts = Counter(word for each in dialogues for word in self._agents_words(each))
        most = max(2, RARE * len(dialogues))
        self._common = {word for word, count in counts.items() if count > most}

    @staticmethod
    def _agents_words(dialogue: Dialogue) -> set[str]:
        return {w for turn in dialogue.turns if turn.speaker == "system" for w in words(turn.text)}

    def _names(self, text: str, echoed: set[str], question: str) -> Iterator[Span]:
        """Runs of nouns that are proper, or rare and said by the agent too, or a whole answer."""
        tags, asked = _tags(text), set(words(question))
        spans = [(a, b) for a, b in word_spans(text) if text[a:b].lower() not in empty_words()]
        spans = [(a, b) for a, b in spans if text[a].isalpha()]
        spans = [(a, b) for a, b in spans if not tags.get(text[a:b], "").startswith(NOT_NOUNS)]

        def is_proper(start: int, end: int) -> bool:
            if is_han(text[start]):
                return tags.get(text[start:end], "").startswith(PROPER_NOUNS)
            return text[start].isupper() and text[:start].rstrip()[-1:] not in STOPS

        def is_echo(start: int, end: int) -> bool:
            word = text[start:end].lower()
            return word in echoed and word not in self._common and len(word) > 1

        fresh = [(a, b) for a, b in spans if text[a:b].lower() not in asked]
        answers = list(_runs(text, fresh))
        if question and len(answers) == 1 and len(words(text)) <= LONGEST_ANSWER:
            yield from answers
        elif tags:
            for start, end in _runs(text, spans):
                own = [each for each in spans if start <= each[0] < end]
                if any(is_proper(*each) or is_echo(*each) for each in own):
                    yield start, end
        elif not text.islower():
            yield from _runs(text, [each for each in spans if is_proper(*each)])
        else:
            yield from _runs(text, [each for each in spans if is_echo(*each)])

    def find(self, text: str, echoed: set[str], question: str = "") -> list[Value]:
        found, rest = [], text
        for span, kind in _by_form(text):
            found.append(Value(text, *span, kind, question))
            rest = mask(rest, *span)
        for start, end in clause_spans(text):
            rest = mask(rest, start, end, " ") if is_preamble(text[start:end]) else rest
        names = self._names(rest, echoed, "" if found else question)
        found += [Value(text, a, b, NAME, question) for a, b in names if 1 < b - a <= LONGEST_NAME]
        return sorted(found)

    def in_turns(self, dialogue: Dialogue) -> Iterator[list[Value]]:
        """The values of each turn, an agent's too."""
        echoed, question = self._agents_words(dialogue), ""
        for turn in dialogue.turns:
            is_user = turn.speaker == "user"
            yield self.find(turn.text, echoed, question if is_user else "")
            question = "" if is_user else open_question(turn.text)


def without_values(text: str, values: Sequence[Value], start: int, end: int) -> str:
    """A stretch of a turn, less its values: what it does, and not what about."""
    for each in values:
        text = mask(text, each.start, each.end, "\0")
    return " ".join(re.sub(r"[\0\d]+(?:\W{1,2}[\0\d]+)*", "", text[start:end]).split())
