"""What phone numbers, ID numbers, plates and names look like, and invented ones."""

import re
from datetime import date, timedelta
from random import Random
from string import digits

from turnmill.language.lexicon import table
from turnmill.language.zh.characters import (
    character,
    given_name_characters,
    surname_ranks,
    surnames,
)

KINDS = ("phone", "id", "name", "plate")
PROVINCES = "".join(table("language/symbols")["provinces"])
PLATE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"
LENGTHS = {"phone": 11, "id": 18, "plate": 7}

_REGION = "(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])"
_BIRTH = r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_SHAPES = {
    # A mobile number, or a landline with its area code.
    "phone": re.compile(r"1[3-9]\d{9}|0(?:10|2\d)\d{8}|0[3-9]\d{9,10}"),
    "id": re.compile(rf"{_REGION}\d{{4}}{_BIRTH}\d{{3}}[\dX]"),
    # A new-energy plate has one more symbol, and D or F at either end of its serial.
    "plate": re.compile(rf"[{PROVINCES}][A-Z](?:[A-Z\d]{{5}}|[DF][A-Z\d]\d{{4}}|\d{{5}}[DF])"),
}
# The start of a value is plausible if the rest of one of these makes it whole.
_EXAMPLES = {
    "phone": ("13000000000", "01000000000", "075500000000"),
    "id": ("110101199001010010", "110101200010100010"),
    "plate": ("京A00000", "京AD00000"),
}
_CHECK_WEIGHTS = (7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)
_MOBILE_PREFIXES = [*range(130, 140), 150, 151, 152, 153, *range(155, 160), 166, 176, 177]
_MOBILE_PREFIXES += [*range(180, 190), 191, 198, 199]
_REGIONS = [code for code in map(str, range(11, 66)) if re.fullmatch(_REGION, code)]


def id_check_digit(first_17: str) -> str:
    total = sum(int(digit) * weight for digit, weight in zip(first_17, _CHECK_WEIGHTS, strict=True))
    return "10X98765432"[total % 11]


def has_shape(kind: str, value: str) -> bool:
    """Whether the length, the prefix and any date are right. The checksum is not looked at."""
    if kind == "name":
        return 2 <= len(value) <= 4 and not surname_ranks().keys().isdisjoint((value[0], value[:2]))
    return kind in _SHAPES and bool(_SHAPES[kind].fullmatch(value))


def is_valid(kind: str, value: str) -> bool:
    return has_shape(kind, value) and (kind != "id" or id_check_digit(value[:17]) == value[17])


def could_begin(kind: str, value: str) -> bool:
    return any(has_shape(kind, value + whole[len(value) :]) for whole in _EXAMPLES.get(kind, ()))


def _skewed(options: tuple[str, ...], rng: Random) -> str:
    """One of some options that are sorted commonest first, favouring the early ones."""
    return options[int(len(options) * rng.random() ** 3)]


def random_value(kind: str, rng: Random) -> str:
    """An invented, valid value."""
    if kind == "phone":
        tail = f"{rng.randrange(10**8):08}"
        if rng.random() < 0.15:
            # People pay for numbers with a run of one digit, and say them as "four 8s".
            at, length = rng.choice((0, 4)), rng.choice((3, 4))
            tail = tail[:at] + tail[at] * length + tail[at + length :]
        return f"{rng.choice(_MOBILE_PREFIXES)}{tail}"
    if kind == "id":
        county = f"{rng.choice(_REGIONS)}{rng.randint(1, 12):02}{rng.randint(1, 29):02}"
        born = date(1950, 1, 1) + timedelta(rng.randrange(20_000))
        body = f"{county}{born:%Y%m%d}{rng.randrange(1000):03}"
        return body + id_check_digit(body)
    if kind == "plate":
        serial = [rng.choice(PLATE_LETTERS if rng.random() < p else digits) for p in (0.5, 0.3)]
        city = rng.choice(PLATE_LETTERS[:12])
        return f"{rng.choice(PROVINCES)}{city}{''.join(serial)}{rng.randrange(1000):03}"
    given = _skewed(given_name_characters(), rng)
    idioms = [word for word in character(given).words if len(word) == 4 and given in word[:3]]
    if idioms and idioms[0][3] in given_name_characters()[:1000] and rng.random() < 0.5:
        # Parents like to take both characters from one saying.
        given += idioms[0][3]
    elif rng.random() < 0.85:
        given += given if rng.random() < 0.05 else _skewed(given_name_characters(), rng)
    return _skewed(surnames(), rng) + given
