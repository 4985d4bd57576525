import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnmill.language.grammar import Grammar, quick_test, whole_words
from turnmill.language.lexicon import entries, group, meanings, word_lists
from turnmill.language.names import lexicon
from turnmill.language.zh.characters import surnames

LISTS = {
    "day": ("sun", "sunday"),
    "when": ("{day}", "next {day}"),
    "ahead.2": ("after tomorrow",),
    "ahead.1": ("tomorrow", "tmrw"),
}


def test_a_bar_in_a_group_or_a_class_parts_nothing():
    assert entries("a|(?:b|c)d\n[|]|\\||e f\n") == ("a", "(?:b|c)d", "[|]", "\\|", "e f")


def test_lists_by_meaning():
    assert group(LISTS, "ahead") == {"2": ("after tomorrow",), "1": ("tomorrow", "tmrw")}
    assert meanings(LISTS, "ahead")["tmrw"] == "1"
    assert Grammar(LISTS).meaning("ahead", "the day after tomorrow") == "2"
    assert Grammar(LISTS).meaning("ahead", "today") is None


def test_lists_are_made_of_other_lists_and_of_the_codes_patterns():
    grammar = Grammar(LISTS, hour=r"\d+")
    assert grammar["when"].findall("next sunday, sun") == ["next sunday", "sun"]
    assert grammar.compile("{ahead} at {hour}{1,2}").search("tmrw at 9")
    assert not grammar["absent"].search("anything")


def test_a_whole_word_may_touch_a_digit_or_a_chinese_character():
    assert re.findall(whole_words("is"), "this island 它is7 is") == ["is", "is"]


@pytest.mark.parametrize(
    ("pattern", "passes", "fails"),
    [
        ("(?:your|my) phones?", "phone", "your"),
        ("(?<!不)[叫姓]了?", "姓", "不了"),
        ("a?(?:b|c*)", "", None),
    ],
)
def test_the_quick_test_asks_only_for_what_a_match_must_hold(pattern, passes, fails):
    assert quick_test([pattern]).search(passes)
    assert fails is None or not quick_test([pattern]).search(fails)


ANNOUNCEMENTS = sum(group(word_lists("subslot"), "kinds").values(), ())
MAY_ANNOUNCE = quick_test(ANNOUNCEMENTS)


@settings(max_examples=200, derandomize=True)
@given(st.one_of([st.from_regex(each, fullmatch=True) for each in ANNOUNCEMENTS]))
def test_the_quick_test_passes_whatever_the_patterns_match(text):
    assert MAY_ANNOUNCE.search(text.lower())


def test_the_lexicon_has_every_ranked_surname():
    assert set(surnames()) <= lexicon().surnames.keys()
