"""An utterance as tokens: the symbols in it, and the words that say what to do with them."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from turnmill.language.grammar import NEVER, Grammar, whole_words
from turnmill.language.lexicon import LANGUAGES, meanings, word_lists
from turnmill.language.numbers import figures
from turnmill.language.spoken import DIGIT, Run, concatenate, find_runs, fold
from turnmill.language.text import has_spaces, is_han, mask, scripts_in
from turnmill.subslot.numbers.plates import GLOSS, find_provinces

# The classes of each `data/subslot.yaml`. Of two that match at one place, the first wins.
CLASSES = {
    "kinds": ("id", "plate", "number", "phone", "name"),
    "places": (
        "from_end",  # the second to last digit
        "range",  # the third to the fifth
        "nth",  # the third digit
        "last",  # the last four
        "first",  # the first three
        "occurrence",  # the second 8
        "tail",  # at the end
        "head",  # at the start
        "middle",
    ),
    "words": (
        "idle",  # talk that holds a cue word or a numeral, and is neither
        "agree",
        "restart",
        "again",  # a request to repeat
        "mistaken_as",  # "you said", before the mistake
        "wrong",
        "not_this",  # "instead of", before the mistake
        "change_to",  # "should be", before the correction
        "right",  # "is right", after the correction
        "swap",
        "only",  # "only one 8"
        "remove",
        "add",
        "then",  # the next piece follows
        "after_it",  # "after" and "before" where they follow the anchor: 9后面
        "before_it",
        "after",  # and where they precede it
        "before",
        "either",  # "or"
        "is",
    ),
    "choices": ("former", "latter", "shorter", "longer", "letter", "digit"),
}
CORRECTING = ("wrong", "not_this", "change_to", "mistaken_as", "right", "restart")
"""The classes of words by which an utterance says that something was wrong."""
GRAMMAR = Grammar(word_lists("subslot"), digit=DIGIT)
# A run of more symbols is no price or time, whatever stands beside it.
LONGEST_ASIDE = 6
LONGEST_UNIT = 5

_ORDINALS = meanings(GRAMMAR.lists, "ordinals")
_MASK = "\0"
_UNIT_BEFORE = GRAMMAR.compile(r"(?:[$¥￥£€]|\d[:：]|(?<![\d.])\d{1,2}\.|{units_before})$", re.I)
_UNIT_AFTER = GRAMMAR.compile(
    r"%|[:：]\d\d|\.\d{1,2}(?![\d.])|" + whole_words("{units_after}"), re.I
)
_NEGATION = GRAMMAR.compile("{negation} ?$")
_REST = re.compile(r"(?P<pause>[,，。;；!！?？、…]+|\.(?!\S))|(?P<other>[A-Za-z']+|\w)")


@cache
def _classes(sections: tuple[str, ...], languages: tuple[str, ...]) -> re.Pattern[str]:
    grammars = [Grammar(word_lists("subslot", code), digit=DIGIT) for code in languages]
    groups = []
    for section in sections:
        for name in CLASSES[section]:
            key = f"{section}.{name}"
            if found := [each.source(key) for each in grammars if key in each.lists]:
                groups.append(f"(?P<{name}>{'|'.join(found)})")
    pattern = "|".join(groups) or NEVER
    if any(map(has_spaces, languages)):
        return re.compile(whole_words(pattern), re.I)
    return re.compile(pattern)


def find_cues(text: str, *sections: str) -> Iterator[re.Match[str]]:
    """Matches whose `lastgroup` is their class in these sections of `CLASSES`."""
    # Leaving out the other languages' entries halves the time.
    return _classes(sections, scripts_in(text) or LANGUAGES).finditer(text)


class Position(NamedTuple):
    """Where in a value: `name` is one of the `places`, with the numbers said."""

    name: str
    numbers: tuple[int, ...] = ()

    @property
    def is_exact(self) -> bool:
        return self.name in ("nth", "from_end", "last", "first", "range")


class CueToken(NamedTuple):
    kind: str
    """`run`, `echo`, `place`, `pause`, `other` for unknown talk, or a class of `words`."""
    start: int
    end: int
    run: Run = Run("", ())
    place: Position | None = None


def _place(name: str, said: str) -> Position:
    ordinals = [int(n) for word, n in _ORDINALS.items() if word in said.lower()]
    if ordinals and name != "first":
        return Position(name, (ordinals[0],))
    numbers = GRAMMAR["n"].findall(said.lower())
    return Position(name, tuple(int(figures(number)) for number in numbers) or (1,))


def _id_parts(text: str) -> Iterator[tuple[int, Run]]:
    """A date of birth said as one, and the check letter said on its own."""
    for match in GRAMMAR["check_letter"].finditer(text):
        yield match.start(), Run("X", (match.span(),))
    for match in GRAMMAR["birth_date"].finditer(text):
        groups = [n for n, said in enumerate(match.groups(), 1) if said]
        parts = [(fold(match[n]).zfill(2), match.span(n)) for n in groups]
        yield match.start(), concatenate(Run(said, (span,) * len(said)) for said, span in parts)


def only(text: str, start: int, end: int) -> str:
    """A part of a text, at the offsets that it has in the whole."""
    return blank(text[:end], 0, start)


def blank(text: str, start: int, end: int) -> str:
    return mask(text, start, end, " ")


def _is_aside(text: str, masked: str, run: Run) -> bool:
    if len(run.text) > LONGEST_ASIDE:
        return False
    if _UNIT_BEFORE.search(text, max(0, run.start - LONGEST_UNIT), run.start):
        return True
    if masked[run.end : run.end + 1] != _MASK and _UNIT_AFTER.match(text, run.end):
        return True
    # A numeral inside a word, as in 三亚 or 十分.
    beside = masked[max(0, run.start - 1) : run.start] + masked[run.end : run.end + 1]
    is_numeral = run.end - run.start == 1 and not text[run.start].isascii()
    return is_numeral and any(map(is_han, beside))


def _cue_words(text: str, letters: bool) -> Iterator[re.Match[str]]:
    """Cues, but not those that are part of a run: the "oh" of "six oh one", the A of a plate."""
    runs = [
        run
        for run in find_runs(text, letters)
        if (len(run.text) > 1 or run.text in GRAMMAR.lists["letter_words"])
        and run.text not in GRAMMAR.lists["capital_words"]
    ]
    inside = {at for run in runs for at in range(run.start, run.end)}
    for cue in find_cues(text, "kinds", "places", "words"):
        if cue.lastgroup in CLASSES["places"] or not inside.issuperset(range(*cue.span())):
            yield cue


def _special_runs(text: str, kind: str) -> tuple[list[CueToken], str]:
    """The runs that only this kind of value has, and the text without them."""
    finders = {"plate": find_provinces, "id": _id_parts}
    if kind not in finders:
        return [], text
    tokens, masked = [], text
    for start, run in finders[kind](text):
        tokens.append(CueToken("run", start, run.end, run))
        mark = GRAMMAR["day_mark"].match(text, run.end)
        masked = mask(masked, start, mark.end() if mark else run.end, _MASK)
    return tokens, masked


def scan(text: str, kind: str) -> list[CueToken]:
    """The tokens of an utterance in which a value of this kind may be given."""
    tokens, masked = _special_runs(text, kind)
    letters = kind in ("plate", "name")
    glossed = {token.run.start for token in tokens if token.start < token.run.start}
    for gloss in GLOSS.finditer(masked):
        if kind == "plate" or text[gloss.end()] in gloss[0]:
            glossed.add(gloss.end())
            masked = mask(masked, *gloss.span(), _MASK)
    for cue in _cue_words(masked, letters):
        name = cue.lastgroup or ""
        masked = mask(masked, *cue.span(), _MASK)
        if name in CLASSES["places"]:
            tokens.append(CueToken("place", *cue.span(), place=_place(name, cue[0])))
        elif name in CLASSES["words"] and name != "idle":
            tokens.append(CueToken(name, *cue.span()))
    for run in find_runs(masked, letters):
        if not _is_aside(text, masked, run):
            tokens.append(CueToken("run", run.start, run.end, run))
            masked = mask(masked, run.start, run.end, _MASK)
    tokens += (CueToken(rest.lastgroup or "", *rest.span()) for rest in _REST.finditer(masked))
    return _with_echoes(_joined(sorted(tokens, key=lambda token: token.start)), glossed)


def symbols_of(tokens: list[CueToken]) -> str:
    return "".join(token.run.text for token in tokens)


def _joined(tokens: list[CueToken]) -> list[CueToken]:
    """Make one run of a province and the symbols that follow it at once."""
    joined = tokens[:1]
    for token in tokens[1:]:
        last = joined[-1]
        if last.kind == token.kind == "run" and last.start == last.run.start == token.start - 1:
            joined[-1] = CueToken("run", last.start, token.end, concatenate((last.run, token.run)))
        else:
            joined.append(token)
    return joined


def _with_echoes(tokens: list[CueToken], glossed: set[int]) -> list[CueToken]:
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
    if not said.isdisjoint(CORRECTING):
        return "wrong"
    return "agree" if "agree" in said or GRAMMAR["bare_yes"].match(text) else ""


def choose(text: str, options: list[str]) -> int | None:
    """Which of two options an answer such as 第一个 or "the letter" picks."""
    for cue in find_cues(text, "choices"):
        if _NEGATION.search(text, 0, cue.start()):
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
