"""From findings to changes: each goes to the maker that its kind names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from string import ascii_uppercase, digits

from turnmill.language.lexicon import word_lists
from turnmill.personal.kinds import KINDS
from turnmill.privacy.findings import Change, Finding, Talk
from turnmill.privacy.surrogates import words
from turnmill.privacy.surrogates.addresses import address
from turnmill.privacy.surrogates.dates import Dates
from turnmill.privacy.surrogates.draws import Source
from turnmill.privacy.surrogates.names import names
from turnmill.privacy.surrogates.numbers import new_symbols
from turnmill.privacy.surrogates.voice import voice
from turnmill.privacy.wording import lower, phrases

Made = Iterator[tuple[str, str]]
"""For each finding, its new text and the value that it is part of."""

# From this many characters on, an address is rare enough to seed its own numbers.
WHOLE_ADDRESS = 6
# The 345 of 345的5, which tells a symbol from others.
_GLOSS = re.compile(
    rf"(?<![0-9A-Za-z])[0-9A-Za-z]{{3}}(?={phrases(word_lists('surrogates')['glosses'])}\Z)"
)


def _symbols(source: Source, talk: Talk, findings: Sequence[Finding]) -> Made:
    pieces = [(each.piece, each.kind) for each in findings if each.piece]
    for each, (piece, _), (new, value) in zip(
        findings, pieces, new_symbols(source, pieces), strict=True
    ):
        text, run = talk.texts[each.turn], piece.run
        yield text[each.start : run.start] + voice(text, run, new) + text[run.end : each.end], value


def _alone(source: Source, said: str, kind: str, maker: str) -> str:
    match maker:
        case "address":
            return address(source, said)
        case "email":
            return words.email(source, said)
        case "url":
            return words.url(source, said)
        case "written":
            return words.written(source, said, kind)
    return words.words(source, said, connectors=kind in KINDS and kind != "security_answer")


def _made(source: Source, talk: Talk, maker: str, findings: Sequence[Finding]) -> Made:
    if maker == "symbols":
        return _symbols(source, talk, findings)
    if maker == "name":
        return names(source, talk, findings)
    said = [talk.said(each) for each in findings]
    if maker == "date":
        dates = Dates(source, said)
        return ((dates.date(each), lower(each)) for each in said)
    if maker == "address" and len(said[0]) >= WHOLE_ADDRESS:
        # So two copies of a call agree on its door numbers, whatever else was misheard.
        source = source._replace(salt=lower(said[0]))
    pairs = zip(findings, said, strict=True)
    return ((_alone(source, old, each.kind, maker), lower(old)) for each, old in pairs)


def _maker(finding: Finding) -> str:
    maker = KINDS[finding.kind].surrogate if finding.kind in KINDS else "words"
    return "symbols" if finding.piece else "words" if maker == "symbols" else maker


def _glossed(text: str, changes: list[Change]) -> Iterator[Change]:
    """A gloss must go with its symbol, and may have been found as a piece of its own."""
    done: list[Change] = []
    for each in changes:
        is_symbol = len(each.text) == 1 and each.text.isascii() and each.text.isalnum()
        if is_symbol and (gloss := _GLOSS.search(text, max(0, each.start - 8), each.start)):
            series = ascii_uppercase if each.text.isalpha() else digits
            new = series[min(series.index(each.text.upper()), len(series) - 3) :][:3]
            if done and done[-1].start >= gloss.start():
                done.pop()
            if not done or done[-1].end <= gloss.start():
                done.append(each._replace(start=gloss.start(), end=gloss.end(), text=new))
        done.append(each)
    return iter(done)


def changes(source: Source, talk: Talk, findings: Sequence[Finding]) -> dict[int, list[Change]]:
    """What is to change in each text, in order."""
    by_maker, by_turn = defaultdict(list), defaultdict(list)
    for each in findings:
        by_maker[_maker(each)].append(each)
    for maker, found in by_maker.items():
        for each, (new, value) in zip(found, _made(source, talk, maker, found), strict=True):
            # The maker found nothing that it knows: a date in no known form, or a name in digits.
            if new == talk.said(each) and not (each.piece and each.piece.value):
                new = words.words(source, new, connectors=False)
            by_turn[each.turn].append(Change(each.start, each.end, new, each.kind, value))
    return {
        turn: list(_glossed(talk.texts[turn], sorted(by_turn[turn]))) for turn in sorted(by_turn)
    }
