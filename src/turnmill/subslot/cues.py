"""An utterance as tokens: the symbols in it, and the words that say what to do with them."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from turnmill.language.lexicon import table
from turnmill.language.spoken import DIGIT, Run, concatenate, find_runs, fold
from turnmill.language.zh.characters import HAN
from turnmill.subslot.numbers.plates import GLOSS, find_provinces

_CUES = table("subslot/cues")
_NUMBER = "(?:[0-9]{1,2}|十?[一二两三四五六七八九]|十|one|two|three|four|five|six|seven|eight)"
_NTH = f"(?:{'|'.join(_CUES['ordinals'])}|[0-9]{{1,2}}(?:st|nd|rd|th))"
_MASK = "\0"
_LATIN = re.compile("[A-Za-z]{2}|[+]")
_MONTH_OR_DAY = f"((?:{DIGIT}|十){{1,3}})"
_BIRTH_DATE = re.compile(f"((?:{DIGIT}{{2}}){{1,2}})年{_MONTH_OR_DAY}月份?{_MONTH_OR_DAY}")
_LONE_CHECK = re.compile(f"(?<![A-Za-z])(?<!{DIGIT})(?<!{DIGIT}[ ,，])[XxＸ叉](?![A-Za-z大小])")
_REST = re.compile(r"(?P<pause>[,，。;；!！?？、…]+|\.(?!\S))|(?P<other>[A-Za-z']+|\w)")


def pattern(entries: list[str]) -> str:
    """One pattern for some entries of `cues.yaml`."""
    bounded = (re.sub(" $", "(?![a-z])", re.sub("^ (?![?])", "(?<![a-z])", e)) for e in entries)
    filled = "|".join(bounded).replace("{n}", _NUMBER).replace("{nth}", _NTH)
    return f"(?:{filled.replace('{digit}', DIGIT)})"


@cache
def _classes(sections: tuple[str, ...], chinese: bool, english: bool) -> re.Pattern[str]:
    groups = []
    for name, entries in (item for section in sections for item in _CUES[section].items()):
        kept = [each for each in entries if (english if each.isascii() else chinese)]
        groups += [f"(?P<{name}>{pattern(kept)})"] if kept else []
    return re.compile("|".join(groups), re.I if english else 0)


def find_cues(text: str, *sections: str) -> Iterator[re.Match[str]]:
    """Matches whose `lastgroup` is their class in these sections of `cues.yaml`."""
    # Leaving out the other language's entries halves the time.
    english = text.isascii() or bool(_LATIN.search(text))
    return _classes(sections, not text.isascii(), english).finditer(text)


@cache
def listed(name: str, suffix: str = "") -> re.Pattern[str]:
    return re.compile(pattern(_CUES[name]) + suffix, re.I)


class Place(NamedTuple):
    """Where in a value: `name` is a key of `places` in `cues.yaml`, with the numbers said."""

    name: str
    numbers: tuple[int, ...] = ()

    @property
    def is_exact(self) -> bool:
        return self.name in ("nth", "from_end", "last", "first", "range")


class Token(NamedTuple):
    kind: str
    """`run`, `echo`, `place`, `pause`, `other` for unknown talk, or a class of `words`."""
    start: int
    end: int
    run: Run = Run("", ())
    place: Place | None = None


def _place(name: str, said: str) -> Place:
    ordinals = [n for n, word in enumerate(_CUES["ordinals"], 1) if word in said.lower()]
    if ordinals and name != "first":
        return Place(name, (ordinals[0],))
    numbers = re.findall(_NUMBER, said.lower().replace("两", "2"))
    return Place(name, tuple(int(fold(number)) for number in numbers) or (1,))


def _id_parts(text: str) -> Iterator[tuple[int, Run]]:
    """A date of birth said as one, and the check letter said on its own."""
    for match in _LONE_CHECK.finditer(text):
        yield match.start(), Run("X", (match.span(),))
    for match in _BIRTH_DATE.finditer(text):
        parts = [(fold(match[n]).zfill(2), match.span(n)) for n in (1, 2, 3)]
        yield match.start(), concatenate(Run(said, (span,) * len(said)) for said, span in parts)


def mask(text: str, start: int, end: int, filler: str = " ") -> str:
    """Hide a part of a text, and keep the offsets of the rest."""
    return text[:start] + filler * (end - start) + text[end:]


def _is_aside(text: str, masked: str, run: Run) -> bool:
    if len(run.text) > 6:
        return False
    if listed("units_before", "$").search(text, max(0, run.start - 5), run.start):
        return True
    if masked[run.end : run.end + 1] != _MASK and listed("units_after").match(text, run.end):
        return True
    # A numeral inside a word, as in 三亚 or 十分.
    beside = masked[max(0, run.start - 1) : run.start] + masked[run.end : run.end + 1]
    is_numeral = run.end - run.start == 1 and not text[run.start].isascii()
    return is_numeral and bool(re.search(HAN, beside))


def _cue_words(text: str, letters: bool) -> Iterator[re.Match[str]]:
    """Cues, but not those that are part of a run: the "oh" of "six oh one", the A of a plate."""
    runs = [
        run
        for run in find_runs(text, letters)
        if (len(run.text) > 1 or run.text == "A") and run.text != "OK"
    ]
    inside = {at for run in runs for at in range(run.start, run.end)}
    for cue in find_cues(text, "kinds", "places", "words"):
        if cue.lastgroup in _CUES["places"] or not inside.issuperset(range(*cue.span())):
            yield cue


def scan(text: str, kind: str) -> list[Token]:
    """The tokens of an utterance in which a value of this kind may be given."""
    tokens, masked, letters = [], text, kind in ("plate", "name")
    special = find_provinces(text) if kind == "plate" else _id_parts(text) if kind == "id" else ()
    for start, run in special:
        tokens.append(Token("run", start, run.end, run))
        masked = mask(masked, start, run.end + text.startswith(("日", "号"), run.end), _MASK)
    glossed = {token.run.start for token in tokens if token.start < token.run.start}
    for gloss in GLOSS.finditer(masked):
        if kind == "plate" or text[gloss.end()] in gloss[0]:
            glossed.add(gloss.end())
            masked = mask(masked, *gloss.span(), _MASK)
    for cue in _cue_words(masked, letters):
        name = cue.lastgroup or ""
        masked = mask(masked, *cue.span(), _MASK)
        if name in _CUES["places"]:
            tokens.append(Token("place", *cue.span(), place=_place(name, cue[0])))
        elif name in _CUES["words"] and name != "idle":
            tokens.append(Token(name, *cue.span()))
    for run in find_runs(masked, letters):
        if not _is_aside(text, masked, run):
            tokens.append(Token("run", run.start, run.end, run))
            masked = mask(masked, run.start, run.end, _MASK)
    tokens += (Token(rest.lastgroup or "", *rest.span()) for rest in _REST.finditer(masked))
    return _with_echoes(_joined(sorted(tokens, key=lambda token: token.start)), glossed)


def symbols_of(tokens: list[Token]) -> str:
    return "".join(token.run.text for token in tokens)


def _joined(tokens: list[Token]) -> list[Token]:
    """Make one run of a province and the symbols that follow it at once."""
    joined = tokens[:1]
    for token in tokens[1:]:
        last = joined[-1]
        if last.kind == token.kind == "run" and last.start == last.run.start == token.start - 1:
            joined[-1] = Token("run", last.start, token.end, concatenate((last.run, token.run)))
        else:
            joined.append(token)
    return joined


def _with_echoes(tokens: list[Token], glossed: set[int]) -> list[Token]:
    """In 粤B，ABC的B the second B only explains the first."""
    said, marked = "", []
    for token in tokens:
        is_gloss = token.kind == "run" and token.run.start in glossed
        marked.append(token._replace(kind="echo") if is_gloss and token.run.text in said else token)
        if token.kind in ("then", "either", "not_this"):
            said = ""
        elif not is_gloss:
            said += token.run.text
    return marked


@lru_cache(maxsize=16)
def said_classes(text: str) -> frozenset[str]:
    """The classes of cue words in an utterance."""
    return frozenset(cue.lastgroup or "" for cue in find_cues(text, "words"))


def stance(text: str) -> str:
    """`agree`, `wrong` or "": how an utterance answers what the agent said."""
    said = said_classes(text)
    if said & {"wrong", "not_this", "change_to", "mistaken_as", "right", "restart"}:
        return "wrong"
    return "agree" if "agree" in said or re.match(r"\W*[嗯哎]*\W*是(?!\w)", text) else ""


def choose(text: str, options: list[str]) -> int | None:
    """Which of two options an answer such as 第一个 or "the letter" picks."""
    for cue in find_cues(text, "choices"):
        if re.search("(?:不是|not)(?: the)? ?$", text[: cue.start()]):
            continue
        ranks: list[int] = {
            "former": [1, 0],
            "latter": [0, 1],
            "shorter": [-len(each) for each in options],
            "longer": [len(each) for each in options],
            "letter": [int(each.isalpha()) for each in options],
            "digit": [int(each.isdigit()) for each in options],
        }[cue.lastgroup or ""]
        if ranks[0] != ranks[1]:
            return int(ranks[1] > ranks[0])
    return None
