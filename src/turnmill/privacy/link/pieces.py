"""Giving each finding of a dictated kind its symbols, and their place in the whole value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from turnmill.language.spoken import concatenate, fold
from turnmill.language.text import HAN, LETTER
from turnmill.personal.kinds import KINDS, is_symbolic
from turnmill.privacy.find.patterns import AROUND_PIECE
from turnmill.privacy.find.public_numbers import NUMERAL
from turnmill.privacy.findings import Finding, Piece, Talk
from turnmill.privacy.wording import FILLER, announced, cues, symbols

# The most turns between two pieces that the tracker did not join, and the most pieces.
NEAR, MOST_PIECES = 3, 8
# The most symbols in a piece of a value that has no fixed length.
SHORT_PIECE = 6
# A code with a word of this many small letters is a user name.
_NAME_LIKE = re.compile("[A-Za-z][a-z]{3,}|[A-Za-z]_")
_DATE = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d|[0-3]?\d[0-3]\d(?:19|20)\d\d")
_WORDED = re.compile(f"(?!{NUMERAL})[{HAN}]")
_MIXED = re.compile(r"\d[A-Za-z]|[A-Za-z]\d")
# How much of the end of a turn is read as its question.
QUESTION = 80


def _is_bare(talk: Talk, finding: Finding) -> bool:
    """Whether a turn says little but the finding."""
    size = len(talk.texts[finding.turn]) - (finding.end - finding.start)
    return 0 < finding.turn < len(talk.speakers) and size <= AROUND_PIECE


def _kind(talk: Talk, finding: Finding, earlier: Finding | None) -> str:
    """The tagger tells codes apart less well than the words before them do.

    `earlier` is the same speaker's last code, which a bare piece goes on with.
    """
    asked = announced(talk.texts[finding.turn], finding.start)
    if not asked and _is_bare(talk, finding):
        kinds = {kind for _, kind in cues(talk.texts[finding.turn - 1][-QUESTION:])}
        if not kinds and earlier and finding.turn - earlier.turn <= NEAR:
            return earlier.kind
        asked = kinds.pop() if len(kinds) == 1 else ""
    is_vague = asked in ("number", "account", "phone") and finding.kind != "number"
    # A birthday is asked for beside other things, and its surrogate changes only a date.
    is_vague |= asked == "birth_date" and not _DATE.fullmatch(fold(talk.said(finding)))
    is_code = is_symbolic(asked) or asked in ("birth_date", "password", "security_answer")
    return asked if is_code and not is_vague else finding.kind


def _piece(talk: Talk, finding: Finding) -> Piece | None:
    """None for a user name, which is made of words."""
    text, span = talk.texts[finding.turn], (finding.start, finding.end)
    if finding.kind == "account" and len(_WORDED.findall(FILLER.sub("", talk.said(finding)))) > 2:
        return None
    run = symbols(text, *span, lettered=False)
    # A password that was taken for a PIN has letters too.
    if KINDS[finding.kind].lettered or _MIXED.search(text, *span) or not run.text:
        run = symbols(text, *span, lettered=True)
    lone = {start for start, end in run.spans if end == start + 1}
    words = (each for each in _NAME_LIKE.finditer(text, *span) if each.start() in lone)
    return Piece(run) if run.text and (finding.kind == "iban" or not any(words)) else None


def _placed(finding: Finding, tracked: Sequence[Finding]) -> Finding:
    """With the tracker's places, if it has every symbol of the finding in one value."""
    inside = [
        e.piece for e in tracked if finding.start <= e.start and e.end <= finding.end and e.piece
    ]
    inside.sort(key=lambda each: each.run.start)
    run = concatenate(each.run for each in inside)
    if finding.piece and run == finding.piece.run and len({each.value for each in inside}) == 1:
        places = tuple(at for each in inside for at in each.positions)
        return finding._replace(piece=Piece(run, inside[0].value, places))
    return finding


def _is_one_value(talk: Talk, group: list[Finding], value: str) -> bool:
    kind = KINDS[group[0].kind]
    if kind.forms:
        return bool(kind.form_of(value, talk.language))
    return len({each.turn for each in group}) == len(group) and all(
        each.piece
        and len(each.piece.run.text) <= SHORT_PIECE
        and not any(map(str.isalnum, talk.texts[each.turn][each.end :]))
        for each in group
    )


def _joined(talk: Talk, series: list[Finding]) -> Iterator[Finding]:
    """One speaker's pieces of one kind, each told its place where some in a row make a value."""
    first = 0
    while first < len(series):
        group, value = series[first : first + 1], ""
        for last in range(first + 1, min(len(series), first + MOST_PIECES)):
            if series[last].turn - series[last - 1].turn > NEAR:
                break
            texts = [each.piece.run.text for each in series[first : last + 1] if each.piece]
            if len(set(texts)) == len(texts) and _is_one_value(
                talk, series[first : last + 1], "".join(texts)
            ):
                group, value = series[first : last + 1], "".join(texts)
        at = 0
        for each in group:
            if value and each.piece:
                places = tuple(range(at, at := at + len(each.piece.run.text)))
                each = each._replace(piece=Piece(each.piece.run, value, places))
            yield each
        first += len(group)


def _with_symbols(talk: Talk, findings: Sequence[Finding]) -> Iterator[Finding]:
    latest: dict[str, Finding] = {}
    for each in findings:
        speaker = talk.speakers[each.turn] if each.turn < len(talk.speakers) else ""
        if each.finder in ("tagger", "likely"):
            each = each._replace(kind=_kind(talk, each, latest.get(speaker)))
        if not is_symbolic(each.kind):
            yield each._replace(piece=None)
            continue
        latest[speaker] = each = each._replace(piece=each.piece or _piece(talk, each))
        # A plate's province is no symbol, and stays.
        if each.piece or re.search(LETTER, talk.said(each)) or each.kind == "account":
            yield each


def with_pieces(
    talk: Talk, findings: Sequence[Finding], tracked: Sequence[Finding]
) -> list[Finding]:
    """A finding of a dictated kind that is left with no piece is a user name."""
    by_turn, loose = defaultdict(list), defaultdict(list)
    for each in tracked:
        by_turn[each.turn].append(each)
    done = [each for each in findings if not is_symbolic(each.kind)]
    for finding in _with_symbols(talk, [each for each in findings if is_symbolic(each.kind)]):
        each = _placed(finding, by_turn[finding.turn])
        is_loose = each.piece and not each.piece.value and each.kind != "number"
        if is_loose and each.turn < len(talk.speakers):
            loose[each.kind, talk.speakers[each.turn]].append(each)
        else:
            done.append(each)
    done += [each for series in loose.values() for each in _joined(talk, series)]
    return sorted(done, key=lambda each: (each.turn, each.start))
