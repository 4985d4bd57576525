import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnmill.personal.values import KINDS, could_begin, is_valid, random_value


@pytest.mark.parametrize(
    ("kind", "value", "valid"),
    [
        ("phone", "13927604418", True),
        ("phone", "01065528817", True),
        ("phone", "12927604418", False),
        ("phone", "1392760441", False),
        ("id", "11010519491231002X", True),
        ("id", "110105194912310021", False),
        ("id", "11010519491331002X", False),
        ("plate", "粤BD12345", True),
        ("plate", "粤B123456", False),
        ("name", "欧阳静", True),
        ("name", "吃饭", False),
    ],
)
def test_validity(kind, value, valid):
    assert is_valid(kind, value) == valid


@given(st.sampled_from(KINDS), st.randoms(use_true_random=False))
def test_invented_values_are_valid(kind, rng):
    assert is_valid(kind, random_value(kind, rng))


@given(st.sampled_from(["phone", "id", "plate"]), st.randoms(), st.integers(1, 18))
def test_every_start_of_a_valid_value_could_begin_one(kind, rng, size):
    assert could_begin(kind, random_value(kind, rng)[:size])
