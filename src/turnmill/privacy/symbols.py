"""Surrogates for digits and letters that agree across pieces, mistakes and read-backs."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby, islice
from random import Random
from string import digits

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import partial_ratio_alignment

from turnmill.language.spoken import Run
from turnmill.personal.values import PLATE_LETTERS, could_begin, id_check_digit, random_value
from turnmill.privacy.draft import Draft, chance
from turnmill.privacy.lexicon import table
from turnmill.privacy.numerals import LONG, passes_luhn
from turnmill.privacy.patterns import REMEMBERED

# How many earlier values a piece is compared with. It keeps the work linear.
RECALLED = 24
ENGLISH = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# The start of a value that says only what type it is: a country code, or a firm's letters.
_TYPE = re.compile(r"(?:00)?86(?=1\d{10}$)|[A-Z]{1,4}(?=\d{7})")
_MOBILE = re.compile(r"1[3-9]\d+")
_AREA_CODES = {n: re.findall(rf"\b\d{{{n}}}\b", table("numbers")["area_codes"]) for n in (3, 4)}


def _alphabet(symbol: str) -> str:
    return digits if symbol.isdigit() else PLATE_LETTERS


def _type_of(value: str) -> str:
    match = _TYPE.match(value)
    return match[0] if match else ""


def _random(like: str, rng: Random) -> str:
    if like.isdigit() and len(like) < 40:
        return f"{rng.randrange(10 ** len(like)):0{len(like)}}"
    return "".join([rng.choice(_alphabet(symbol)) for symbol in like])


def _identity_number(like: str, rng: Random) -> str:
    number = random_value("id", rng)
    while len(like) == 18 and number.endswith("X") != like.endswith("X"):
        number = f"{number[:14]}{rng.randrange(1000):03}"
        number += id_check_digit(number)
    return number


def _draw(like: str, kind: str, rng: Random) -> str:
    """Random symbols in the shape of a value: valid, where it is whole, and as long in any case."""
    drawn, start = _random(like, rng), ""
    if kind == "id" and len(like) > 2 and could_begin("id", like[:6]):
        start = _identity_number(like, rng)
    elif (kind == "phone" or len(like) == 11) and _MOBILE.fullmatch(like):
        start = random_value("phone", rng)[:3]
    elif kind == "phone" and len(like) > 2 and like[0] == "0":
        start = rng.choice(_AREA_CODES[3 if like[1] in "12" else 4]) + rng.choice("2568")
    elif kind == "card" and like.isdigit() and len(like) > 11:
        body = (like[:2] if like.startswith("62") else like[0] + drawn[1]) + drawn[2:-1]
        start = next(body + last for last in digits if passes_luhn(body + last))
    elif drawn[0] in "01" and like[0] not in "01":
        start = rng.choice(digits[2:])
    elif drawn[0] == "0" != like[0]:
        start = rng.choice(digits[1:])
    drawn = (start + drawn[len(start) :])[: len(like)]
    return drawn[:-1] + "X" if like[-1] == "X" and like[:-1].isdigit() else drawn


def fours(value: str) -> set[str]:
    return {value[at : at + 4] for at in range(len(value) - 3)}


def _resembles(new: str, old: str) -> bool:
    if new[-2:] == old[-2:]:
        return True
    for at in range(max(1, min(len(old), 40) - 2)):
        if (part := new[at : at + 3]) in old and (
            part == old[at : at + 3] or new[at : at + 4].ljust(4) in old[:40]
        ):
            return True
    return False


@lru_cache(REMEMBERED)
def invent(key: bytes, salt: str, value: str, kind: str, attempt: int = 0) -> str:
    """A value of the same shape that keeps no four symbols in a row, nor three in their place."""
    rng = chance(key, "symbols", salt, value, str(attempt))
    kept = _type_of(value)
    old = new = value[len(kept) :]
    while _resembles(new, old):
        new = _draw(old, kind, rng)
    return kept + new


class Stand:
    """The stand-ins of one dialogue's values. A later mention follows the value that it is like."""

    def __init__(self, draft: Draft, originals: Iterable[str] = (), attempt: int = 0) -> None:
        self._key, self._salt, self._attempt = draft.key, draft.salt, attempt
        self._known: dict[str, tuple[str, str]] = {}
        self._cursor = "", 0
        self._originals = list(islice(dict.fromkeys(originals), RECALLED))
        self._avoided = " ".join([each[-20:] for each in self._originals])

    def learn(self, value: str, surrogate: str) -> None:
        self._known[value] = surrogate, value

    def rewrite(self, said: str, kind: str) -> tuple[str, str]:
        """The surrogate of some symbols, and the value that they are part of."""
        if said in self._known and len(said) >= LONG:
            return self._known[said]
        recent = list(islice(reversed(self._known), RECALLED))[::-1]
        # A value that was said whole is surer than one that was put together.
        recent.sort(key=lambda value: value not in self._originals or len(value) < LONG)
        if found := recent and (self._inside(said, recent) or self._alike(said, recent)):
            value, positions = found
            answer = self.at(said, value, positions), self._known[value][1]
        else:
            answer = self._fresh(said, kind), said
        self._known.setdefault(said, answer)
        return answer

    def at(self, said: str, value: str, positions: Sequence[int | None]) -> str:
        """The surrogate of symbols that stand at these places of a known value, or fail to."""
        surrogate = self._known[value][0]
        if said == value:
            return surrogate
        return "".join(
            surrogate[at]
            if at is not None and value[at : at + 1] == symbol
            else self._mistake(symbol, value, at)
            for symbol, at in zip(said, positions, strict=True)
        )

    def _mistake(self, symbol: str, value: str, at: int | None) -> str:
        """A mistake stays a mistake, and the same one each time that it is quoted."""
        surrogate, owner = self._known[value]
        at = len(value) if at is None else at
        options = chance(self._key, "mistake", owner, symbol).sample(_alphabet(symbol), 10)
        options = [each for each in options if each not in (symbol, surrogate[at : at + 1])]
        before, after = surrogate[max(0, at - 3) : at], surrogate[at + 1 : at + 4]
        safe = (each for each in options if not self.echoes(before + each + after))
        return next(safe, options[0])

    def echoes(self, symbols: str) -> bool:
        """Whether four symbols in a row are those of an original."""
        return any(each in self._avoided for each in fours(symbols[:40]))

    def _fresh(self, value: str, kind: str) -> str:
        salt, kept = self._salt if len(value) < LONG else "", len(_type_of(value))
        for attempt in range(20 * self._attempt, 20 * self._attempt + 20):
            new = invent(self._key, salt, value, kind, attempt)
            if self._originals == [value] or not (
                new in self._originals or self.echoes(new[kept:])
            ):
                break
        return new

    def _inside(self, said: str, values: list[str]) -> tuple[str, Sequence[int]] | None:
        # Pieces come in order, so of two places that fit, the one after the last piece is meant.
        for value, after in (self._cursor, *((value, 0) for value in values)):
            if (start := value.find(said, after)) >= 0:
                self._cursor = value, start + len(said)
                return value, range(start, start + len(said))
        return None

    def _alike(self, said: str, values: list[str]) -> tuple[str, list[int | None]] | None:
        for value in values if 3 < len(said) < 40 else ():
            if not 3 < len(value) < 40:
                continue
            match = partial_ratio_alignment(said, value, score_cutoff=75)
            if match is None:
                continue
            start, end = (match.dest_start, match.dest_end) if len(said) < LONG else (0, len(value))
            positions: list[int | None] = [None] * len(said)
            for op in Levenshtein.opcodes(said, value[start:end]):
                for step in range(min(op.src_end - op.src_start, op.dest_end - op.dest_start)):
                    positions[op.src_start + step] = start + op.dest_start + step
            # Two numbers of one town share their first digits, and are still two numbers.
            agreeing = sum(
                at is not None and value[at] == s for s, at in zip(said, positions, strict=True)
            )
            if agreeing >= 0.75 * min(len(said), len(value)) and positions.count(None) <= 4:
                return value, positions
        return None


def _say(symbols: str, like: str, phrase: str) -> str:
    """Symbols in the manner of `like`, which is a part of `phrase`."""
    if like[-1].isdigit() and like.isascii() and like[0].isdigit():
        return symbols
    if re.search("[０-９Ａ-Ｚａ-ｚ]", like):
        return "".join(chr(ord(each) + 0xFEE0) for each in symbols)
    if not like.isascii():
        if re.search(r"\d", like) or not symbols.isdigit():
            return like if like[-1] in "叉斯×" and symbols == "X" else symbols
        if re.fullmatch(".十.", like) and re.fullmatch("[2-9][1-9]", symbols):
            return "十".join(_say(each, "零", phrase) for each in symbols)
        one = "一" if "一" in phrase and "幺" not in phrase else "幺"
        return "".join(f"零{one}二三四五六七八九"[int(each)] for each in symbols)
    if len(like) == 1:
        return symbols.lower() if like.islower() else symbols
    if not symbols.isdigit():
        return _spell(symbols, like)
    zero = "oh" if re.search(r"(?i)\boh\b", phrase) else "zero"
    words = " ".join(ENGLISH[int(each)] if each != "0" else zero for each in symbols)
    return words.upper() if like.isupper() else words.capitalize() if like[0].isupper() else words


def _spell(symbols: str, like: str) -> str:
    """Letters with their code words, for "K as in kilo" or "kilo"."""
    code = {word[0].upper(): word for word in table("contacts")["alphabet"].split()}
    linked = re.fullmatch(r"[A-Za-z](,? (?:as in|for|like(?: in)?) )\w+", like, re.IGNORECASE)
    if len(symbols) > 1 or symbols not in code:
        return " ".join(symbols)
    return f"{symbols}{linked[1]}{code[symbols]}" if linked else code[symbols]


def voice(text: str, run: Run, symbols: str) -> str:
    """The text of a run with other symbols, said as the old ones were and with the same pauses."""
    phrase = text[run.start : run.end]
    if phrase == run.text:
        return symbols
    if phrase.replace("-", "") == run.text:
        drawn = iter(symbols)
        return "".join([each if each == "-" else next(drawn) for each in phrase])
    parts, cursor = [], run.start
    for (start, end), group in groupby(zip(run.spans, symbols, strict=True), lambda each: each[0]):
        said = "".join(symbol for _, symbol in group)
        parts += [text[cursor:start], _say(said, text[start:end], phrase)]
        cursor = end
    return "".join(parts)


def in_places(number: int) -> str:
    """A number below 1,000 as Chinese reads an amount: 二十八."""
    hundreds, tens, ones = ("零一二三四五六七八九"[int(each)] for each in f"{number:03}")
    said = f"{hundreds}百{tens}十{ones}".replace("零百", "").replace("零十", "零")
    return re.sub("^一十", "十", said.strip("零")) or "零"
