"""Replacing the personal numbers of a dialogue, with the tracker to align their pieces."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from string import ascii_uppercase, digits

from turnmill.corpus.records import Turn
from turnmill.language.spoken import Run
from turnmill.privacy.dictation import Secret, answers_something_else, in_turns, is_priced
from turnmill.privacy.draft import Change, Draft, Sign
from turnmill.privacy.numerals import LONG, Numbers, kind_by_shape, numbers
from turnmill.privacy.symbols import RECALLED, Stand, fours, voice
from turnmill.subslot.tracker import follow

# The 345 of 345的5, which tells a symbol from others.
_GLOSSED = re.compile("(?<![0-9A-Za-z])[0-9A-Za-z]{3}(?=(?:里面)?的$)")


def _echoes(draft: Draft, found: list[Numbers], secrets: list[Secret]) -> Iterator[Secret]:
    """Parts of a personal number wherever else they stand: 尾号8000, or the value of a label."""
    taken = {(each.turn, each.run.start) for each in secrets}
    values = {each.run.text: each.kind for each in secrets}
    for change in chain(*draft.changes.values()):
        if change.kind == "address" and (room := re.search(r"\d{3,}$", change.value)):
            values[room[0]] = "address"
    rest = [(at, one) for at, each in enumerate(found) for one in each.others]
    if not (rest := [(at, one) for at, one in rest if (at, one.run.start) not in taken]):
        return
    parts = {
        value[at : at + size]: kind
        for value, kind in values.items()
        for size in (3, 4)
        for at in range(len(value) - size + 1)
    }
    for index, (run, _, public, apart) in rest:
        shared = [parts.get(each, "") for each in sorted(fours(run.text))]
        kind = max(shared, default="") if all(shared) or not public else ""
        if not kind and apart and not public:
            # A label has no sentence around it, so that even two digits are a mention.
            whole = len(run.text) == 2 and index >= len(draft.speakers)
            kind = (values if whole else parts).get(run.text, "")
        if kind:
            yield Secret(index, run, kind)


def _mentions(draft: Draft, found: list[Numbers]) -> Iterator[Secret]:
    """What the tracker finds, less a plate's province, which stays, and less any amount."""
    for kind, value, mentions, _ in follow([*map(Turn, draft.speakers, draft.texts)]):
        skipped = 0 if value[:1].isascii() else 1
        for each in mentions if kind != "name" and value[skipped:].isascii() else ():
            # The end of a plate can look like a flight, and nothing else of a value can.
            public = {(one.run.start, one.run.end) for one in found[each.turn].others if one.public}
            harmless = set(found[each.turn].harmless)
            harmless = harmless - public if kind == "plate" else harmless | public
            symbols = [
                (symbol, span, None if at is None or at < skipped else at - skipped)
                for symbol, span, at in zip(each.text, each.spans, each.positions, strict=True)
                if symbol.isascii()
            ]
            if symbols and not any(a <= each.start and each.end <= b for a, b in harmless):
                text, spans, places = zip(*symbols, strict=True)
                yield Secret(each.turn, Run("".join(text), spans), kind, value[skipped:], places)


def _fits(mention: Secret) -> bool:
    """A long mention with mistakes is better aligned by its own symbols."""
    places = (mention.value[at : at + 1] for at in mention.positions if at is not None)
    return len(mention.run.text) < LONG or "".join(places) == mention.run.text


def _is_misplaced(mention: Secret, wholes: list[str]) -> bool:
    """Whether a piece belongs to a value that was said whole, and the tracker has another."""
    holders = [each for each in wholes if mention.run.text in each]
    return len(mention.run.text) > 2 and bool(holders) and mention.value not in wholes


def _is_aside(draft: Draft, mention: Secret) -> bool:
    text = draft.texts[mention.turn]
    return answers_something_else(draft, mention.turn) or is_priced(text, mention.run)


def _tracked(draft: Draft, found: list[Numbers], secrets: list[Secret]) -> list[Secret]:
    """Put the tracker's mentions, which know their place in the value, for those they cover."""
    turns = {each.turn for each in secrets}
    mentions = list(_mentions(draft, found))
    agreed = {each.value for each in mentions if each.turn in turns or len(each.value) >= LONG}
    mentions = [
        each
        for each in mentions
        if each.value in agreed and (each.turn in turns or not _is_aside(draft, each))
    ]
    covered = {(each.turn, span) for each in mentions if _fits(each) for span in each.run.spans}
    kinds = {(each.turn, span): each.kind for each in secrets for span in each.run.spans}
    own = [each for each in secrets if any((each.turn, s) not in covered for s in each.run.spans)]
    return own + [
        each._replace(kind=kinds.get((each.turn, each.run.spans[0]), each.kind))
        if each.kind == "number"
        else each
        for each in mentions
    ]


def _certain(spoken: list[Secret], found: list[Numbers]) -> list[Secret]:
    """Whole values, and pieces on their own that add up to one."""
    pieces = [each for each in spoken if found[each.turn].bare and len(each.run.text) > 2]
    dictated = pieces if sum(len(each.run.text) for each in pieces) >= 11 else []
    wholes = [(index, one) for index, each in enumerate(found) for one in each.wholes]
    announced = (each for each in _on_their_own(enumerate(found)) if each.kind != "number")
    return (
        dictated
        + [Secret(index, one.run, one.kind) for index, one in wholes]
        + [each for each in announced if re.search(r"\d{10}|^[A-Z]\d{8}", each.run.text)]
    )


def _on_their_own(found: Iterable[tuple[int, Numbers]]) -> list[Secret]:
    said = ((index, one) for index, each in found for one in each.wholes + each.others)
    return [Secret(index, each.run, each.kind) for index, each in said if each.kind]


def _in_context(draft: Draft) -> list[Secret]:
    letters, count = bool(draft.seen & Sign.CODE_CUE), len(draft.speakers)
    found = [
        numbers(text, True) if letters and signs & Sign.LATIN else numbers(text)
        for text, signs in zip(draft.texts, draft.signs, strict=True)
    ]
    if not any(each.others for each in found):
        return _on_their_own(enumerate(found))
    spoken = list(in_turns(draft, found))
    secrets = spoken + _on_their_own(enumerate(found[count:], count))
    if draft.strict:
        return _certain(spoken, found)
    secrets += _echoes(draft, found, secrets)
    pieces = (each for each in spoken if len(each.run.text) < 10)
    if any(len(each.run.text) < LONG or draft.speakers[each.turn] == "user" for each in pieces):
        return _tracked(draft, found, secrets)
    return secrets


def replace_numbers(draft: Draft) -> None:
    if draft.seen & (Sign.FIGURE | Sign.CODE_CUE):
        secrets = _in_context(draft)
    else:
        secrets = _on_their_own((index, numbers(text)) for index, text in draft.showing(Sign.WHOLE))
    if secrets:
        _claim(draft, secrets)


def _surrogates(stand: Stand, secrets: list[Secret]) -> list[tuple[str, str]]:
    """For each secret, its new symbols and the value that it is part of."""
    wholes = [each.run.text for each in secrets if len(each.run.text) > 9][-RECALLED:]
    placed = [each.value and _fits(each) and not _is_misplaced(each, wholes) for each in secrets]
    values = [(each.value, each.kind) for each in secrets if each.value]
    values += [
        (each.run.text, each.kind)
        for each, has_place in zip(secrets, placed, strict=True)
        if len(each.run.text) >= LONG and not has_place
    ]
    # A well-formed value comes first, so that its surrogate is well formed too.
    # Eleven digits of a card may look like a phone number, though.
    for value, kind in sorted(
        values, key=lambda each: -len(each[0]) - 3 * bool(kind_by_shape(each[0]))
    ):
        stand.rewrite(value, kind)
    return [
        (stand.at(run.text, value, positions), value)
        if has_place
        else stand.rewrite(run.text, kind)
        for (_, run, kind, value, positions), has_place in zip(secrets, placed, strict=True)
    ]


def _claim(draft: Draft, secrets: list[Secret]) -> None:
    originals = [each.run.text for each in secrets]
    for attempt in range(4):
        stand = Stand(draft, originals, attempt)
        drawn = (
            [stand.rewrite(originals[0], secrets[0].kind)]
            if len(secrets) == 1
            else _surrogates(stand, secrets)
        )
        # A dropped or an added digit can bring back four of the original by chance.
        if not any(each.value for each in secrets) or not any(
            stand.echoes(new) for new, _ in drawn
        ):
            break
    for (index, run, kind, _, _), (symbols, value) in zip(secrets, drawn, strict=True):
        text = voice(draft.texts[index], run, symbols)
        kind = "account" if kind == "email" else kind
        draft.claim(index, Change(run.start, run.end, text, kind, value))
        if len(symbols) == 1 and (gloss := _GLOSSED.search(draft.texts[index], 0, run.start)):
            series = ascii_uppercase if symbols.isalpha() else digits
            new = series[min(series.index(symbols), len(series) - 3) :][:3]
            draft.claim(index, Change(*gloss.span(), new, kind, value))
