"""Digits and letters as people say them, folded to ASCII with the span that each came from.

The words are in each language's `data/numbers.yaml` and `data/spoken.yaml`.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from turnmill.language.grammar import NEVER, Grammar
from turnmill.language.lexicon import any_of, meanings, word_lists
from turnmill.language.text import Span


class Run(NamedTuple):
    """Symbols said in a row. Those said at once, as in 4个3 or "double five", share a span."""

    text: str
    spans: tuple[Span, ...]

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


_NUMBERS, _SPOKEN = word_lists("numbers"), word_lists("spoken")
_DIGITS, _VALUES = meanings(_NUMBERS, "digits"), meanings(_NUMBERS, "values")
# A unit adds its zeros. Nobody dictates with one over a thousand.
_ZEROS = {word: size[1:] for word, size in meanings(_NUMBERS, "units").items() if int(size) <= 1000}
_MULTIPLES = meanings(_SPOKEN, "multiples")
_NUMERALS = {word: digit for word, digit in _DIGITS.items() if len(word) == 1}
_WORDS = {word: value for word, value in (_DIGITS | _VALUES | _ZEROS).items() if len(word) > 1}
_CHARACTERS = (
    _NUMERALS
    | meanings(_SPOKEN, "between_digits")
    | meanings(_SPOKEN, "counts")
    | {word: zeros for word, zeros in _ZEROS.items() if len(word) == 1}
    | {chr(ord("０") + n): str(n) for n in range(10)}
)
_FOLD = str.maketrans(_CHARACTERS)

DIGIT = f"[0-9０-９{''.join(_NUMERALS)}]"
_LATIN = "A-Za-zＡ-Ｚａ-ｚ"
_IN_CHARACTERS = r"""
    (?P<count>{count}){measure}?\ ?(?P<counted>{digit}|{letter})
  | (?P<round>{round})
  | (?P<tens>{tens})
  | (?P<ascii>[0-9]+)(?!{measure}\ ?{digit})
  | (?!{not_digits})(?P<digit>{digit})
  | (?<={digit})(?P<between>{between_digits}{1,2})(?={digit})
  | (?P<opening>{opening})(?={digit}{2})
  | (?:(?<={digit})|(?<={digit}[ ,，]))(?P<check>[XxＸｘ×](?!{latin})|{check_letter})
"""
_IN_WORDS = r"""
  | (?<![A-Za-z])(?i:
        (?P<times>{multiples})[ -](?P<repeated>{word}|[0-9a-z])
      | (?P<many>{ones})\ (?P<plural>{zero}|{ones}|[0-9])(?-x:{plural})
      | (?P<score>{scores})[ -](?P<ones>{ones})
      | (?P<word>{word})
    )(?![A-Za-z'’])
"""
_IN_LETTERS = r"""
  | (?<![A-Za-z])(?:
        (?P<initial>[A-Za-z]),?\ (?i-x:{as_in})\ [A-Za-z]+
      | (?P<code>(?i:{alphabet}))
    )(?![A-Za-z])
  | (?<!{latin}|['’])(?P<letters>[A-ZＡ-Ｚ]+|[a-zａ-ｚ]|(?<![A-Za-z]\ )[a-z]{2,5}(?=[0-9]))
    (?!{latin}|['’])
"""
_SPELLED = {"repeated", "plural", "ones", "word", "initial", "code"}
PAUSE = r"[\s,，、.\-－—–()（）]"
_PAUSE = re.compile(f"{PAUSE}{{0,3}}")
# The digits of a word such as "thousand".
_MOST_AT_ONCE = 3
_PROSE = Grammar(_SPOKEN)["prose"]


def _words_for(values: range) -> str:
    return any_of(word for word in _WORDS if int(_VALUES.get(word, -1)) in values)


def _grammar(letters: bool) -> Grammar:
    return Grammar(
        _SPOKEN,
        digit=DIGIT,
        latin=f"[{_LATIN}]",
        letter="[A-Za-z](?![a-z])" if letters else NEVER,
        word=any_of(_WORDS),
        zero=_words_for(range(1)),
        ones=_words_for(range(1, 10)),
        scores=_words_for(range(20, 100, 10)),
    )


@cache
def _symbol(letters: bool) -> re.Pattern[str]:
    """One digit or letter, or several that are said at once. `lastgroup` is the way it is said."""
    # Testing the first character first makes a search several times as fast.
    first = "".join(each[0] for each in (*_CHARACTERS, *_WORDS, *_SPOKEN["check_letter"]))
    ways = _IN_CHARACTERS + _IN_WORDS + (_IN_LETTERS if letters else "")
    return _grammar(letters).compile(f"(?=[0-9×{_LATIN}{first}])(?:{ways})", re.VERBOSE)


_NO_FIGURE = any_of(["[xＸｘ×]", *_WORDS, *_CHARACTERS, *_SPOKEN["check_letter"]])
_SEVERAL = any_of([*_ZEROS, *(word for word, digits in _WORDS.items() if digits[1:])])
PART_OF_RUN = f"(?:[0-9]|{_NO_FIGURE})"
"""A pattern for lower-case text: a figure, a character or a word that can stand for digits."""
REPEATING = _grammar(False).fill(
    "(?:{count}{measure} ?{digit}|{counts}{measure}? ?{digit}"
    "|{multiples}[ -]|{ones} (?:{zero}|{ones}|[0-9]){plural})"
)
"""A pattern for lower-case text, which is found where a digit is said to come several times."""


def spoken_run(pause: str) -> str:
    """A pattern for lower-case text, found wherever several joined digits are not all figures."""
    pairs = f"{_NO_FIGURE}{pause}*{PART_OF_RUN}|[0-9]{pause}*{_NO_FIGURE}"
    return f"{pairs}|{REPEATING}|{_SEVERAL}"


def run_of(digits: int, pause: str) -> str:
    """A pattern for lower-case text, which is found wherever joined runs have so many digits."""
    fewest = -(-digits // _MOST_AT_ONCE)
    # In a run of fewer parts than digits, some part stands for several.
    rows = [[PART_OF_RUN] * digits]
    rows += [
        [_SEVERAL if at == own else PART_OF_RUN for at in range(fewest)] for own in range(fewest)
    ]
    return "|".join([REPEATING, *(f"{pause}*".join(row) for row in rows)])


def _spelled(word: str) -> str:
    return _WORDS.get(word.lower(), word.upper())


def _tens(said: str) -> str:
    """二十八, 二十, 十八 or 十. Folded, the ten is a 0."""
    tens, _, ones = said.translate(_FOLD).partition("0")
    return (tens or "1") + (ones or "0")


def _read(match: re.Match[str]) -> str:
    """The symbols that one match stands for."""
    said = match[match.lastgroup or 0]
    match match.lastgroup:
        case "counted":
            return said.translate(_FOLD).upper() * int(match["count"].translate(_FOLD))
        case "tens":
            return _tens(said)
        case "check":
            return "X"
        case "repeated":
            return _spelled(said) * int(_MULTIPLES[match["times"].lower()])
        case "plural":
            return _spelled(said) * int(_spelled(match["many"]))
        case "ones":
            return _spelled(match["score"])[0] + _spelled(said)
        case "word":
            return _spelled(said)
        case "initial" | "code":
            return said[0].upper()
        case "letters":
            return normalize("NFKC", said).upper()
    return said.translate(_FOLD)


def _groups(text: str, letters: bool) -> Iterator[list[re.Match[str]]]:
    group: list[re.Match[str]] = []
    was_spelled = False
    for match in _symbol(letters).finditer(text):
        spelled = match.lastgroup in _SPELLED or (match.lastgroup == "letters" and not match[0][1:])
        if group:
            gap = text[group[-1].end() : match.start()]
            if gap and not (gap in " -" and spelled and was_spelled):
                yield group
                group = []
        group.append(match)
        was_spelled = spelled
    if group:
        yield group


def find_runs(text: str, letters: bool = False) -> list[Run]:
    """Every run of digits, and of letters if asked. A lone numeral in a word (张三) is one too."""
    runs = []
    for group in _groups(text, letters):
        if len(group) == 1 and _PROSE.match(text, group[0].start()):
            continue
        symbols = ""
        spans: list[Span] = []
        for match in group:
            read = _read(match)
            symbols += read
            if match.lastgroup in ("ascii", "between", "letters") and len(read) == len(match[0]):
                spans += pairwise(range(match.start(), match.end() + 1))
            else:
                spans += [match.span()] * len(read)
        runs.append(Run(symbols, tuple(spans)))
    return runs


def concatenate(runs: Iterable[Run]) -> Run:
    runs = list(runs)
    return Run("".join(r.text for r in runs), tuple(span for r in runs for span in r.spans))


def join_runs(text: str, runs: Iterable[Run]) -> list[Run]:
    """Merge the runs that only a pause separates, as in 138-0013 8000."""
    groups: list[list[Run]] = []
    for run in runs:
        if groups and _PAUSE.fullmatch(text, groups[-1][-1].end, run.start):
            groups[-1].append(run)
        else:
            groups.append([run])
    return [concatenate(group) for group in groups]


def fold(text: str, letters: bool = False) -> str:
    """All the symbols of a text, without their places."""
    return "".join(run.text for run in find_runs(text, letters))
