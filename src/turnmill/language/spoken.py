"""Digits and letters as people say them, folded to ASCII with the span that each came from."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from turnmill.language.lexicon import table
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


def _by_character(name: str) -> dict[str, str]:
    return {
        char: digit for digit, chars in table("language/symbols")[name].items() for char in chars
    }


_SYMBOLS = table("language/symbols")
NUMERALS = _by_character("numerals")
_BETWEEN = _by_character("between_digits")
_ENGLISH: dict[str, str] = _SYMBOLS["english"]
_FOLD = str.maketrans(
    NUMERALS | _BETWEEN | {"俩": "2", "仨": "3"} | {chr(0xFF10 + n): str(n) for n in range(10)}
)

DIGIT = f"[0-9０-９{''.join(NUMERALS)}]"
_LATIN = "A-Za-zＡ-Ｚａ-ｚ"
_UNIT = "[一二三四五六七八九]"
_NOT_A_WORD = f"(?!一(?:{'|'.join(_SYMBOLS['after_one'])}))"
_WORD = "|".join(sorted(_ENGLISH, key=len, reverse=True))
_ONES = "one|two|three|four|five|six|seven|eight|nine"
_CHINESE = rf"""
    (?<!第)(?P<count>[1-9１-９一二两三四五六七八九](?=个)|[俩仨])个?\ ?(?P<counted>{DIGIT}%s)
  | (?P<round>[一二两三四五六七八九][百千])(?!{DIGIT}|十)
  | (?P<tens>[二三四五六七八九]?十(?:{_NOT_A_WORD}{_UNIT})?)
  | (?P<ascii>[0-9]+)(?!个\ ?{DIGIT})
  | {_NOT_A_WORD}(?P<digit>{DIGIT})
  | (?<={DIGIT})(?P<between>[{"".join(_BETWEEN)}]{{1,2}})(?={DIGIT})
  | (?P<opening>[妖腰两])(?={DIGIT}{{2}})
  | (?:(?<={DIGIT})|(?<={DIGIT}[ ,，]))
    (?P<check>[XxＸｘ×](?![{_LATIN}])|{"|".join(_SYMBOLS["check_letter"])})
"""
_WORDS = rf"""
  | (?<![A-Za-z])(?i:
        (?P<times>{"|".join(_SYMBOLS["multiples"])})[ -](?P<repeated>{_WORD}|[0-9a-z])
      | (?P<many>{_ONES})\ (?P<plural>zero|{_ONES}|[0-9])(?:'?s|es)
      | (?P<score>(?:twen|thir|for|fif|six|seven|eigh|nine)ty)[ -](?P<ones>{_ONES})
      | (?P<word>{_WORD})
    )(?![A-Za-z'’])
"""
_LETTERS = rf"""
  | (?<![A-Za-z])(?:
        (?P<initial>[A-Za-z]),?\ (?i:as\ in|for|like(?:\ in)?)\ [A-Za-z]+
      | (?P<code>(?i:{"|".join(_SYMBOLS["alphabet"])}))
    )(?![A-Za-z])
  | (?<![{_LATIN}'’])(?P<letters>[A-ZＡ-Ｚ]+|[a-zａ-ｚ]|(?<![A-Za-z]\ )[a-z]{{2,5}}(?=[0-9]))
    (?![{_LATIN}'’])
"""
_CAN_START = f"(?={DIGIT}|[{''.join(_BETWEEN)}十俩仨叉埃艾爱×{_LATIN}])"
_DIGITS_ONLY = re.compile(f"{_CAN_START}(?:{_CHINESE % ''}{_WORDS})", re.VERBOSE)
_WITH_LETTERS = re.compile(
    f"{_CAN_START}(?:{_CHINESE % '|[A-Za-z](?![a-z])'}{_WORDS}{_LETTERS})", re.VERBOSE
)
_SPELLED = {"repeated", "plural", "ones", "word", "initial", "code"}
_PAUSE = re.compile(r"[\s,，、.\-－—–()（）]{0,3}")
# "oh", "a" and "I" on their own are words, not symbols.
_PROSE = re.compile(r"(?i:oh)|(?:a|I) (?=[a-z]{2})|hundred|thousand")


def _english(word: str) -> str:
    return _ENGLISH.get(word.lower(), word.upper())


def _read(match: re.Match[str]) -> str:
    """The symbols that one match stands for."""
    said = match[match.lastgroup or 0]
    match match.lastgroup:
        case "counted":
            return said.translate(_FOLD).upper() * int(match["count"].translate(_FOLD))
        case "round":
            return said[0].translate(_FOLD) + ("00" if said[1] == "百" else "000")
        case "tens":
            tens, _, ones = said.translate(_FOLD).partition("十")
            return (tens or "1") + (ones or "0")
        case "check":
            return "X"
        case "repeated":
            return _english(said) * _SYMBOLS["multiples"][match["times"].lower()]
        case "plural":
            return _english(said) * int(_english(match["many"]))
        case "ones":
            return _english(match["score"])[0] + _english(said)
        case "word":
            return _english(said)
        case "initial" | "code":
            return said[0].upper()
        case "letters":
            return normalize("NFKC", said).upper()
    return said.translate(_FOLD)


def _groups(text: str, letters: bool) -> Iterator[list[re.Match[str]]]:
    group: list[re.Match[str]] = []
    was_spelled = False
    for match in (_WITH_LETTERS if letters else _DIGITS_ONLY).finditer(text):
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
    return "".join(run.text for run in find_runs(text, letters))
