import re

import pytest
import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from turnmill.language.sieve import Sieve, loosened

PARTS = st.sampled_from(
    [
        *"ab1 好",
        ".",
        r"\d",
        r"\w",
        r"\W",
        r"\s",
        "[^a]",
        r"[^\w-]",
        "[a-c1]",
        r"\b",
        "^",
        "$",
        r"\Z",
    ]
)
WRAPPERS = [
    "(?:{})*",
    "(?:{}){{2,20}}",
    "(?:{})?+",
    "(?>{})",
    "(?={})",
    "(?!{})",
    "(?i:{})",
    "({})",
]


def _larger(inner):
    return st.one_of(
        st.builds(str.format, st.sampled_from(WRAPPERS), inner),
        st.builds("{}{}".format, inner, inner),
        st.builds("(?:{}|{})".format, inner, inner),
        st.builds("(?<{}{}){}".format, st.sampled_from("=!"), PARTS, inner),
    )


@settings(max_examples=400)
@given(
    st.recursive(PARTS, _larger, max_leaves=6),
    st.lists(st.text("abA1٣ 好\n-", max_size=6), min_size=8, max_size=8),
    st.sampled_from([0, re.ASCII]),
)
def test_a_loosened_pattern_is_found_wherever_the_pattern_is(pattern, texts, flags):
    exact = re.compile(pattern, flags)
    loose, lower = re2.compile(loosened(exact)), re2.compile(loosened(exact, re.IGNORECASE))
    for text in texts:
        assert loose.search(text) or not exact.search(text)
        assert lower.search(text) or not exact.search(text.lower())


@pytest.mark.parametrize(
    ("text", "signs"), [("hotel", 0), ("Tel: 1", 3), ("room 12", 2), ("", 0), ("\ud83d tel", 1)]
)
def test_a_sieve_gives_the_signs_of_what_may_match(text, signs):
    word = loosened("(?<![a-z])tel(?![a-z])", re.IGNORECASE)
    assert Sieve({1: [word], 2: [loosened(r"\d")]})(text) == signs
