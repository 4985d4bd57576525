"""Once a value is found, it is found wherever else its dialogue has it, whole or in part."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from turnmill.language.lexicon import word_lists
from turnmill.language.names import lexicon
from turnmill.language.numbers import NUMERALS
from turnmill.language.spoken import fold
from turnmill.language.text import HAN, is_han
from turnmill.language.zh.names import RARE_WORD, surname_at
from turnmill.personal.kinds import is_symbolic
from turnmill.privacy.find.listed import occurrences
from turnmill.privacy.find.numerals import numbers
from turnmill.privacy.find.tagged import is_day
from turnmill.privacy.findings import SUSPECT, WEAK, Finding, Piece, Sign, Talk
from turnmill.privacy.wording import FAMILIAR, FILLER, WORD, has_title, lower, phrases

# A doubtful finding is replaced where it stands, but is not looked for elsewhere.
SPREADS = 0.6
# A text of this many characters, or digits, is in no other place by chance.
TELLING, TELLING_DIGITS = 3, 4
LONGEST = 200

_GENERIC = re.compile(f"{phrases(word_lists('surrogates')['address_words'])}|[\\d{NUMERALS}]")
_HAN_WORD = re.compile(f"[{HAN}]+")
_NO_FIGURES = re.compile("[^0-9]+")
_SPELLING = re.compile(r"(?<![\w'])[a-z](?:[ .-][a-z](?![\w'])){2,}", re.ASCII)


def _parts(said: str, kind: str) -> list[str]:
    if kind == "name":
        words = [each for each in WORD.findall(said) if each[1:] and not FILLER.fullmatch(each)]
        for name in _HAN_WORD.findall(said):
            surname = surname_at(name, 0)
            words += [name, surname, name[len(surname) :], *name[:4]]
        return words
    if kind == "address":
        rest = _GENERIC.sub(" ", said)
        names = (each for each in (*_HAN_WORD.findall(rest), *WORD.findall(rest)) if each[1:])
        return [said, *names]
    if kind == "email":
        return [said, said.partition("@")[0]]
    return [said] if len(said) >= TELLING and not said.isdigit() else []


def _is_word(said: str) -> bool:
    """Whether it may well mean something else: "will", 高峰, or any one character."""
    model = lexicon()
    if is_han(said):
        is_usual = model.words.get(said, RARE_WORD) < RARE_WORD or said in model.places
        return len(said) == 1 or is_usual or said in model.not_names
    return len(said) < TELLING or said in model.english_words or said in model.english_places


def _is_meant(talk: Talk, turn: int, start: int, end: int, source: Finding) -> bool:
    text = talk.texts[turn]
    said, whole = lower(text[start:end]), lower(talk.said(source))
    if source.kind == "name" and is_day(text, start):
        return False
    if talk.evidence(turn, start, end) >= (SUSPECT if said != whole or not said[1:] else WEAK):
        return True
    if turn >= len(talk.speakers) and text[:start].endswith(": ") and end == len(text):
        return said == whole or (len(said) > 1 and source.kind == "name")
    if source.kind != "name":
        # A part of a code, or a short address, is easily something else.
        is_code = any(map(str.isdigit, said)) and any(map(str.isalpha, said))
        return len(said) >= TELLING + is_code and not _is_word(said) and not said.isdigit()
    if has_title(text, start, end):
        return True
    if not _is_word(said) or (said == whole and source.finder in ("listed", "column") and said[1:]):
        return True
    return talk.scores is None and (
        text[start].isupper() or bool(FAMILIAR.fullmatch(text[start - 1 : start]))
    )


def _repeats(talk: Talk, sure: Sequence[Finding]) -> Iterator[Finding]:
    sources = {
        part: each
        for each in reversed(sure)
        if not each.spelled and each.end - each.start < LONGEST
        for part in _parts(lower(talk.said(each)), each.kind)
        if part
    }
    if not (entries := list(sources)):
        return
    # This kind is the quickest to build, which takes longer here than the search.
    matcher = AhoCorasick(
        entries, MatchKind.LeftmostLongest, False, Implementation.NoncontiguousNFA
    )
    names = " ".join(part for part, each in sources.items() if each.kind == "name")[:LONGEST]
    for turn, text in enumerate(talk.texts):
        low = lower(text)
        for span, part in occurrences(matcher, entries, low):
            if _is_meant(talk, turn, *span, sources[part]):
                kind = sources[part].kind
                is_handle = kind == "email" and part != lower(talk.said(sources[part]))
                yield Finding(turn, *span, "account" if is_handle else kind, "link")
        for match in _SPELLING.finditer(low) if names else ():
            if match[0][::2] in names:
                yield Finding(turn, *match.span(), "name", "link", spelled=True)


def _with_parts(talk: Talk, parts: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The texts that may have one of these runs of digits. Figures need no reading to tell."""
    for turn, text in talk.having(Sign.NUMBER):
        if turn >= len(talk.speakers) or talk.signs[turn] & Sign.SPOKEN:
            yield turn, text
        elif talk.signs[turn] & Sign.DIGITS:
            figures = _NO_FIGURES.sub("", text)
            yield from [(turn, text)] * any(each in figures for each in parts)


def _echoes(talk: Talk, sure: Sequence[Finding]) -> Iterator[Finding]:
    """Parts of a personal number: 尾号8000, or the value of a label."""
    values = {
        fold(talk.said(each))[:LONGEST]: each.kind
        for each in sure
        if is_symbolic(each.kind) or each.kind == "password"
    }
    parts = {
        value[at : at + size]: kind
        for value, kind in values.items()
        for size in (TELLING_DIGITS - 1, TELLING_DIGITS)
        for at in range(len(value) - size + 1)
    }
    for turn, text in _with_parts(talk, parts) if values else ():
        for run, _, apart in numbers(text).others:
            digits, is_field = run.text, turn >= len(talk.speakers)
            fours = (digits[at : at + TELLING_DIGITS] for at in range(len(digits) - 3))
            kind = next((parts[each] for each in fours if each in parts), "")
            if is_field or talk.scores is None or talk.evidence(turn, run.start, run.end) >= WEAK:
                # A label has no sentence around it, so that even two digits are a mention.
                kind = kind or parts.get(digits) or values.get(digits, "") * is_field
            if kind and apart:
                yield Finding(turn, run.start, run.end, kind, "link", piece=Piece(run))


def mentions(talk: Talk, findings: Sequence[Finding]) -> Iterator[Finding]:
    sure = [each for each in findings if each.score >= SPREADS]
    yield from _repeats(talk, sure)
    yield from _echoes(talk, sure)
