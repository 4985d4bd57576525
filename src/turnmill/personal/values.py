"""What phone numbers, ID numbers, plates and names look like, and invented ones."""

import re
from datetime import date, timedelta
from random import Random
from string import digits

from turnmill.language.lexicon import group, word_lists
from turnmill.language.zh.characters import (
    character,
    given_name_characters,
    surname_ranks,
    surnames,
)

KINDS = ("phone", "id", "name", "plate")
PROVINCES = "".join(group(word_lists("plates", "zh"), "provinces"))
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
    "plate": (f"{PROVINCES[0]}A00000", f"{PROVINCES[0]}AD00000"),
}
_CHECK_WEIGHTS = (7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)
_MOBILE_PREFIXES = [*range(130, 140), 150, 151, 152, 153, *range(155, 160), 166, 176, 177]
_MOBILE_PREFIXES += [*range(180, 190), 191, 198, 199]
_REGIONS = [code for code in map(str, range(11, 66)) if re.fullmatch(_REGION, code)]

# How invented values vary.
_REPEATED_DIGIT_RATE = 0.15
_FIRST_BIRTH, _BIRTH_DAYS = date(1950, 1, 1), 20_000
_SERIAL_LETTER_RATES = (0.5, 0.3)
_CITY_LETTERS = PLATE_LETTERS[:12]
_FROM_SAYING_RATE, _TWO_CHARACTER_RATE, _DOUBLED_RATE = 0.5, 0.85, 0.05
_USUAL_CHARACTERS = 1000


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


def _random_phone(rng: Random) -> str:
    tail = f"{rng.randrange(10**8):08}"
    if rng.random() < _REPEATED_DIGIT_RATE:
        # People pay for numbers with a run of one digit, and say them as "four 8s".
        at, length = rng.choice((0, 4)), rng.choice((3, 4))
        tail = tail[:at] + tail[at] * length + tail[at + length :]
    return f"{rng.choice(_MOBILE_PREFIXES)}{tail}"


def _random_id(rng: Random) -> str:
    county = f"{rng.choice(_REGIONS)}{rng.randint(1, 12):02}{rng.randint(1, 29):02}"
    born = _FIRST_BIRTH + timedelta(rng.randrange(_BIRTH_DAYS))
    body = f"{county}{born:%Y%m%d}{rng.randrange(1000):03}"
    return body + id_check_digit(body)


def _random_plate(rng: Random) -> str:
    serial = [
        rng.choice(PLATE_LETTERS if rng.random() < p else digits) for p in _SERIAL_LETTER_RATES
    ]
    city = rng.choice(_CITY_LETTERS)
    return f"{rng.choice(PROVINCES)}{city}{''.join(serial)}{rng.randrange(1000):03}"


def _random_name(rng: Random) -> str:
    characters = given_name_characters()
    given = _skewed(characters, rng)
    idioms = [word for word in character(given).words if len(word) == 4 and given in word[:-1]]
    has_saying = idioms and idioms[0][-1] in characters[:_USUAL_CHARACTERS]
    if has_saying and rng.random() < _FROM_SAYING_RATE:
        # Parents like to take both characters from one saying.
        given += idioms[0][-1]
    elif rng.random() < _TWO_CHARACTER_RATE:
        given += given if rng.random() < _DOUBLED_RATE else _skewed(characters, rng)
    return _skewed(surnames(), rng) + given


def random_value(kind: str, rng: Random) -> str:
    """An invented, valid value."""
    makers = {"phone": _random_phone, "id": _random_id, "plate": _random_plate}
    return makers.get(kind, _random_name)(rng)
