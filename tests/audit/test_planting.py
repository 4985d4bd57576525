"""Invented values, their wordings, and what counts as caught."""

from itertools import product
from random import Random
from typing import get_args

import pytest

from tests.workspaces import KEY, talk
from turnmill.audit.inventing import Context, Manner, invent, passage
from turnmill.audit.planting import caught_by, in_new_wordings, try_out
from turnmill.audit.remains import Place, is_missed, outside
from turnmill.audit.shares import percent, share, upper_bound
from turnmill.language.lexicon import LANGUAGES
from turnmill.personal.checksums import holds
from turnmill.personal.kinds import KINDS
from turnmill.personal.values import is_valid
from turnmill.privacy.anonymizer import Anonymizer
from turnmill.privacy.settings import AnonymizeSettings


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kind_can_be_planted_in_every_way(language):
    random = Random(0)
    for kind, context, manner in product(KINDS, get_args(Context), get_args(Manner)):
        turns, places = passage(kind, language, context, manner, random)
        texts = " ".join(each.text for each in turns)
        assert places and not set(texts) & set("<>{}#%^~")
        assert all(turns[turn].text[start:end].strip() for turn, start, end in places)
        assert manner == "written" or texts == texts.lower()


def test_invented_values_pass_their_checks():
    random = Random(0)
    for _ in range(20):
        assert is_valid("id", invent("id", "zh", "written", random))
        assert holds("luhn", invent("card", "en", "written", random).replace(" ", ""))


def test_a_value_is_planted_in_its_calls_language_and_a_skipped_kind_is_never_caught():
    calls = [talk("您好，请讲", "我想改签明天的航班"), talk("How can I help?", "My parcel is late")]
    copies = list(in_new_wordings(calls, ["phone", "email"] * 6))
    assert [all(t.text.isascii() for t in x.dialogue.turns) for x in copies] == [False, True] * 6
    private = Anonymizer(AnonymizeSettings(skip=("phone",)), KEY, None)
    found = caught_by(try_out(iter(copies), private, None), lambda each: each.value.kind)
    assert (found["phone"].caught, found["email"].caught) == (0, 6)


@pytest.mark.parametrize(
    ("kind", "value", "left", "missed"),
    [
        ("name", "Alice Stone", "Stone", True),
        ("name", "Mr Stone", "Mr", False),
        ("name", "老赵", "老", False),
        ("name", "佐藤", "藤", True),
        ("address", "12 Kestrel Road", "Kestrel Road", True),
        ("address", "12 Kestrel Road", "Road", False),
        ("plate", "京A12345", "京", False),
        ("phone", "13800138000", "00138000", True),
        ("phone", "one three eight", "one three eight", True),
    ],
)
def test_what_is_a_miss(kind, value, left, missed):
    assert is_missed(value, left, kind) == missed


def test_the_parts_of_a_place_outside_others():
    others = [Place(0, 8, 12), Place(0, 2, 4), Place(1, 0, 10)]
    assert outside(Place(0, 0, 10), others) == [Place(0, 0, 2), Place(0, 4, 8)]
    assert outside(Place(0, 9, 11), others) == []


def test_intervals_agree_with_the_published_tables():
    assert upper_bound(0, 300) == pytest.approx(1 - 0.05 ** (1 / 300), abs=1e-6)
    found = share([True] * 8 + [False] * 2)
    assert (found.low, found.high) == pytest.approx((0.4439, 0.9748), abs=1e-4)
    assert [percent(each) for each in (0, 0.0001, 0.9999, 1)] == ["0%", "0.1%", "99.9%", "100%"]
