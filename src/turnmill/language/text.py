"""What a character, a token, a clause and a sentence are, and which language a text is in.

To count or compare words, use `tokens`. To cut a turn up, use `sentences` or `clauses`, or their
`_spans` where offsets matter. For numbers, see `numbers.py`.
"""

import re
from collections.abc import Iterator
from functools import cache

from turnmill.language.lexicon import LANGUAGES, any_of, word_lists

Span = tuple[int, int]

# The insides of character classes, which both Python and RE2 accept.
HAN = "㐀-䶿一-鿿\U00020000-\U0003134f"
INVISIBLE = "\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
QUESTION_MARKS = "？?"
STOPS = "。！？.!?"
"""The marks that end a sentence."""
PAUSES = "，；,;"
"""The marks that end a clause only."""

LETTER = "[A-Za-zÀ-ÖØ-öø-ɏΑ-ωЁ-џ]"
"""A letter of a script that parts its words with spaces."""
FIGURE = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
"""A number in figures: 12, 4.5, 1,200."""
TOKEN = re.compile(rf"{FIGURE}|{LETTER}+|[^\W_]")
"""A number in figures, a word of letters, or one character of a script such as Chinese."""
_TOKEN_OR_MARK = re.compile(rf"{TOKEN.pattern}|\S")
_TOKEN_OR_ANY = re.compile(rf"{TOKEN.pattern}|.", re.DOTALL)


def is_han(text: str) -> bool:
    """Whether a text begins with a Chinese character."""
    return "㐀" <= text[:1] <= "鿿" or text >= "\U00020000"


def mask(text: str, start: int, end: int, mark: str = "█") -> str:
    """The text with a span blanked, so that offsets hold."""
    return text[:start] + mark * (end - start) + text[end:]


def hanging(text: str, indent: int = 2) -> str:
    """The text with its further lines indented, so that none passes for a `speaker: text` line."""
    return text.replace("\n", "\n" + " " * indent)


def tokens(text: str, marks: bool = False, spaces: bool = False) -> list[str]:
    """The tokens, with the punctuation if asked. With the spaces too, they add up to the text."""
    return (_TOKEN_OR_ANY if spaces else _TOKEN_OR_MARK if marks else TOKEN).findall(text)


@cache
def _ending(marks: str) -> re.Pattern[str]:
    """A run of these marks, with the quotes that it closes, or the end of a line or the text."""
    short = "".join(rf"(?<!\b{each}\.)" for each in word_lists("text")["abbreviations"])
    # Not the marks of 4.5, example.com, Mr. Li and 1,200.
    special = {".": rf"\.(?![a-z0-9]){short}", ",": r",(?:(?<!\d,)|(?!\d))"}
    mark = "|".join(special.get(each) or re.escape(each) for each in marks)
    return re.compile(rf"(?:{mark})[{marks}”’」』)）]*|\n|\Z", re.IGNORECASE | re.ASCII)


def _cut(text: str, marks: str) -> Iterator[Span]:
    start = 0
    for ending in _ending(marks).finditer(text):
        part = text[start : ending.end()]
        if length := len(part.strip()):
            first = ending.end() - len(part.lstrip())
            yield first, first + length
        start = ending.end()


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence stands, with its closing marks and without the spaces around it."""
    return list(_cut(text, STOPS))


def clause_spans(text: str) -> list[Span]:
    """As `sentence_spans`, but a comma or a semicolon ends a clause too."""
    return list(_cut(text, STOPS + PAUSES))


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in _cut(text, STOPS)]


def clauses(text: str) -> list[str]:
    return [text[start:end] for start, end in _cut(text, STOPS + PAUSES)]


@cache
def _signs(language: str) -> tuple[re.Pattern[str], ...]:
    lists = word_lists("text", language)
    return re.compile(any_of(lists["script"])), re.compile(any_of(lists["common"]), re.IGNORECASE)


def scripts_in(text: str) -> tuple[str, ...]:
    """The languages of whose script the text has anything: those that it may be partly in."""
    return tuple([language for language in LANGUAGES if _signs(language)[0].search(text)])


@cache
def has_spaces(language: str) -> bool:
    """Whether a language parts its words with spaces."""
    return "space" in word_lists("text", language)


def language_of(text: str, default: str = "en") -> str:
    """The code of the language that has most of the text's tokens. Give it a whole dialogue."""

    def evidence(language: str) -> tuple[int, ...]:
        return *(len(sign.findall(text)) for sign in _signs(language)), language == default

    # Counting is slow, and most texts have one script.
    candidates = scripts_in(text) or LANGUAGES
    return max(candidates, key=evidence) if candidates[1:] else candidates[0]
