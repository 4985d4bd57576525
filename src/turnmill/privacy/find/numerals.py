"""The numbers in one text, and which of them are personal on their face."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from turnmill.language.lexicon import word_lists
from turnmill.language.spoken import DIGIT, Run, concatenate, find_runs, join_runs
from turnmill.language.text import Span
from turnmill.personal.checksums import holds
from turnmill.personal.kinds import KINDS, is_symbolic
from turnmill.personal.values import PROVINCES, has_shape
from turnmill.privacy.find.public_numbers import (
    HARMLESS,
    HOTLINE,
    NUMBER_WORD,
    NUMERAL,
    RECENT_DAY,
    TOLL_FREE,
    listed,
)
from turnmill.privacy.wording import REMEMBERED, announced, cues, lower, phrases
from turnmill.privacy.wording import listed as personal_words

LONG = 7
"""From this many digits on, a number that is no amount, date or hotline identifies someone."""
# The digits of a mobile number and of the longest card, and the symbols of a plate's serial.
PHONE, LONGEST_CARD, PLATE = 11, 19, 6
# The fewest symbols that a cue makes personal.
ANNOUNCED = 3

_SYMBOL = rf"(?:{NUMERAL}|{NUMBER_WORD})"
HAS_NUMBER = re.compile(rf"\d|{_SYMBOL}(?:[^\w]{{0,2}}|\w){_SYMBOL}")
_MAY_BE_WHOLE = re.compile(rf"(?:{_SYMBOL}.{{0,3}}?){{6}}")
_AFTER_PIECE = re.compile(rf"$|[^㐀-鿿]|{listed('after_piece')}")
_ACRONYM = re.compile(rf"(?<![A-Za-z]){listed('acronyms')}(?![A-Za-z])")
# The commonest case by far, and the one in which a numeral beside it is a word: 张三13800138000.
_WRITTEN_PHONE = re.compile(
    rf"[01](?<![0-9A-Za-z].)(?<!{DIGIT}{{2}}.)(?<![0-9][ -].)(?<![A-Z]-.)"
    rf"(?:(?<=1)[3-9][0-9]{{9}}|(?<=0)(?:10|2[0-9])-?[0-9]{{8}})(?![0-9Xx]|[ -]?{DIGIT}{{2}})"
)
HESITATION = personal_words("hesitations").pattern
_HESITATION = re.compile(rf"{DIGIT}[ ,，]?{HESITATION}[ ,，]?(?={DIGIT}{{2}})")
# A recognizer gives dictated digits the signs of times, decimals and amounts: 4:15 555 for 0.134.
_BREAK = rf"(?:[ ,.:/-]{{1,2}}| {phrases(word_lists('spoken')['sound_alikes'])} )"
_DICTATED = re.compile(rf"(?<![\d$£])[$£]?\d{{1,4}}(?:{_BREAK}\d{{1,4}}){{2,14}}(?!\d)", re.ASCII)
DICTATED_DIGITS = re.compile(rf"\d(?:{_BREAK}?\d){{8}}", re.ASCII)
"""Such a number has at least nine."""
_NO_AMOUNT = re.compile(r"[$£]\d{1,3}(?:,\d{3})+,\d{4}")
_CAPITALS = re.compile(r"(?<![A-Za-z])[A-Z]{2,8}(?![A-Za-z])")
_PREFIX = re.compile(r"(?<![A-Za-z])[A-Z]{1,4}-?\Z")
PLATE_START = re.compile(f"[{PROVINCES}] ?(?=[A-Za-z])")
_WORDS = word_lists("public_numbers")


class Number(NamedTuple):
    run: Run
    kind: str
    """What its shape or the words before it show it to be, or "" if only the dialogue can tell."""
    apart: bool = True
    """No noun follows it, as one does in 798艺术区."""


class Numbers(NamedTuple):
    wholes: tuple[Number, ...] = ()
    """Phone, ID and card numbers and plates, which no word beside them can make harmless."""
    others: tuple[Number, ...] = ()
    harmless: tuple[Span, ...] = ()


def kind_by_shape(value: str) -> str:
    if len(value) < PHONE:
        return ""
    if has_shape("phone", value[-PHONE:] if value[:-PHONE] in ("86", "0086") else value):
        return "phone"
    if has_shape("id", value):
        return "id"
    is_card = len(value) in (16, LONGEST_CARD) and value.isdigit() and value[0] in "3456"
    return "card" if is_card and holds("luhn", value) else ""


def _written_phones(text: str) -> Iterator[Run]:
    for match in _WRITTEN_PHONE.finditer(text):
        spans = tuple(pairwise(range(match.start(), match.end() + 1)))
        yield Run(match[0].replace("-", ""), spans[:3] + spans[4:] if "-" in match[0] else spans)


def is_acronym(word: str) -> bool:
    """Capitals that are a word, as OK and IMEI are, and no part of a code."""
    return bool(_ACRONYM.fullmatch(word)) or any(end == len(word) for end, _ in cues(word))


def _only_looks_so(text: str, run: Run) -> bool:
    """A firm's code or a foreign hotline can have the digits of a Chinese phone number."""
    prefix = _PREFIX.search(text, max(0, run.start - 6), run.start)
    if prefix and not is_acronym(prefix[0].rstrip("-")):
        return True
    in_english = run.text[0] == "0" and text.isascii() and not text[:1].isdigit()
    return bool(
        TOLL_FREE.fullmatch(text, run.start, run.end)
        or (in_english and HOTLINE.fullmatch(run.text))
    )


def _well_formed(text: str) -> Iterator[Run]:
    runs, first = find_runs(text) if _MAY_BE_WHOLE.search(lower(text)) else [], 0
    while first < len(runs):
        whole, taken, value = None, 1, ""
        for last in range(first, len(runs)):
            value += runs[last].text
            if len(value) > LONGEST_CARD:
                break
            group = runs[first : last + 1]
            if kind_by_shape(value) and len(join_runs(text, group)) == 1:
                whole, taken = concatenate(group), len(group)
        if whole and not _only_looks_so(text, whole):
            yield whole
        first += taken


def _plates(text: str) -> Iterator[Run]:
    for match in PLATE_START.finditer(text):
        ahead = re.sub("[a-z]", lambda each: each[0].upper(), text[match.end() : match.end() + 16])
        ahead = ahead.replace("·", " ").replace("•", " ")
        run = next(iter(join_runs(ahead, find_runs(ahead, letters=True))), None)
        in_city = text[max(0, match.start() - 1) : match.start() + 1] in _WORDS["cities"]
        if not run or run.start or in_city or run.text[:PLATE].isalpha():
            continue
        length = PLATE - ahead[run.end :].startswith(_WORDS["plate_endings"])
        if len(run.text) < length:
            continue
        # A new-energy plate has one more symbol.
        length += len(run.text) > PLATE and run.spans[PLATE][0] == run.spans[PLATE - 1][1]
        if len(run.text) == length or run.spans[length][0] > run.spans[length - 1][1]:
            spans = tuple((a + match.end(), b + match.end()) for a, b in run.spans[:length])
            yield Run(run.text[:length], spans)


def _judged(text: str, run: Run) -> Number:
    value, said = run.text, text[run.start : run.end]
    digits, apart = sum(map(str.isdigit, value)), bool(_AFTER_PIECE.match(text, run.end))
    if len(value) < ANNOUNCED or not digits:
        return Number(run, "", apart)
    kind = announced(text, run.start)
    kind = kind if is_symbolic(kind) or kind == "password" else ""
    if HOTLINE.fullmatch(value) or RECENT_DAY.fullmatch(value):
        return Number(run, kind if kind != "phone" and len(value) > ANNOUNCED else "", False)
    if kind and (len(value) > ANNOUNCED or apart):
        return Number(run, kind)
    # 980、1280 is a list, unless it is as long as a phone number.
    return Number(run, "number" * (digits >= (10 if re.search("[,，、]", said) else LONG)), apart)


def _without(text: str, spans: list[Span]) -> str:
    parts, cursor = [], 0
    for start, end in spans:
        parts += [text[cursor:start], "|" * (end - start)]
        cursor = end
    return "".join(parts) + text[cursor:]


def _is_service(text: str, start: int, end: int) -> bool:
    """Not "is 5438" or "ID 5438", and nothing that is announced as something else."""
    code, space, _ = text[start:end].partition(" ")
    is_word = space and (not code.isupper() or _ACRONYM.fullmatch(code))
    return not is_word and announced(text, start) in ("", "phone")


def _dictated(text: str, rest: str) -> Iterator[Run]:
    """Phone numbers of which a part alone would pass for a time or an amount."""
    for match in _DICTATED.finditer(rest):
        places = [at for at in range(*match.span()) if rest[at].isdigit()]
        is_broken = re.search("[$£:/.a-z]", match[0]) and DICTATED_DIGITS.search(match[0])
        is_odd = is_broken and any(map(str.isdigit, HARMLESS.sub("", match[0])))
        is_alone = match[0] == text.strip(" .。") or _NO_AMOUNT.match(match[0])
        if is_odd and (is_alone or announced(text, match.start()) == "phone"):
            yield Run("".join(rest[at] for at in places), tuple((at, at + 1) for at in places))


def _others(text: str, rest: str) -> Numbers:
    """The numbers of `rest`, which is the text less its whole values."""
    if not HAS_NUMBER.search(low := lower(rest)):
        return Numbers()
    if dictated := list(_dictated(text, rest)):
        found = _others(text, _without(rest, [(run.start, run.end) for run in dictated]))
        every = (*found.others, *(Number(run, "phone") for run in dictated))
        return found._replace(others=tuple(sorted(every, key=lambda each: each.run.start)))
    matches = [
        m for m in HARMLESS.finditer(low) if not m["service"] or _is_service(text, *m.span())
    ]
    left = _without(rest, [each.span() for each in matches])
    runs: list[Run] = []
    if HAS_NUMBER.search(lower(left)):
        letters = not re.fullmatch("[^A-Za-z]*", left) and any(
            KINDS[k].lettered for _, k in cues(text)
        )
        left = (
            _without(left, [m.span() for m in _CAPITALS.finditer(left) if is_acronym(m[0])])
            if letters
            else left
        )
        runs = join_runs(left, find_runs(left, letters))
    harmless = tuple(each.span() for each in matches if not each["places"])
    return Numbers((), tuple(_judged(text, run) for run in runs), harmless)


@lru_cache(REMEMBERED)
def numbers(text: str) -> Numbers:
    """The numbers of a text, with their letters if it speaks of a kind that has any."""
    if not HAS_NUMBER.search(lower(text)):
        return Numbers()
    rest = _HESITATION.sub(lambda each: each[0][0] + "，" * (len(each[0]) - 1), text)
    wholes = []
    for find in (_written_phones, _plates, _well_formed):
        if runs := list(find(rest)):
            rest = _without(rest, [(run.start, run.end) for run in runs])
            for run in runs:
                kind, told = kind_by_shape(run.text) or "plate", announced(text, run.start)
                is_other = is_symbolic(told) and told not in ("phone", "number", "account")
                wholes.append(Number(run, told if is_other and kind != "plate" else kind))
    return _others(text, rest)._replace(wholes=tuple(wholes))
