"""Check digits: python-stdnum's, and the few that it lacks."""

from collections.abc import Callable
from functools import cache
from importlib import import_module


def _hong_kong_id(value: str) -> bool:
    # A single letter is counted as if a space, worth 36, stood before it.
    numbers = [36, *(int(each, 36) for each in value)][-9:]
    return sum(number * (9 - at) for at, number in enumerate(numbers)) % 11 == 0


def _taiwan_id(value: str) -> bool:
    tens, ones = divmod(10 + "ABCDEFGHJKLMNPQRSTUVXYWZIO".index(value[0]), 10)
    weighted = zip([ones, *map(int, value[1:])], (9, 8, 7, 6, 5, 4, 3, 2, 1, 1), strict=True)
    return (tens + sum(digit * weight for digit, weight in weighted)) % 10 == 0


def _vin(value: str) -> bool:
    worth = dict(zip("ABCDEFGHJKLMNPRSTUVWXYZ", "12345678123457923456789", strict=True))
    weights = 8, 7, 6, 5, 4, 3, 2, 10, 0, 9, 8, 7, 6, 5, 4, 3, 2
    total = sum(int(worth.get(a, a)) * b for a, b in zip(value, weights, strict=True))
    return "0123456789X"[total % 11] == value[8]


def _iban_digits(value: str) -> bool:
    """Only the IBAN's own check digits: some countries have more inside the account number."""
    return holds("iso7064.mod_97_10", value[4:] + value[:4])


_OWN: dict[str, Callable[[str], bool]] = {
    "": bool,
    "hong_kong_id": _hong_kong_id,
    "taiwan_id": _taiwan_id,
    "vin": _vin,
    "iban_digits": _iban_digits,
}


@cache
def _validator(check: str) -> Callable[[str], bool]:
    return _OWN.get(check) or import_module(f"stdnum.{check}").is_valid


def holds(check: str, value: str) -> bool:
    return _validator(check)(value)
