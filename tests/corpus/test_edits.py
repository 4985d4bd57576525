import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnmill.corpus.edits import Replacement, edit_turn, join_turns, rewrite_turn
from turnmill.corpus.records import Label, Turn

TEXTS = st.text("ab我你😀 ", min_size=1, max_size=12)


def spanned(text, start, end):
    return Turn("user", text, (Label("slot", "given", "x", text[start:end], start, end),))


@pytest.mark.parametrize(
    ("replacement", "text", "value"),
    [
        ((0, 1, "请帮我"), "请帮我去上海玩", "上海"),
        ((2, 4, "乌鲁木齐"), "我去乌鲁木齐玩", "乌鲁木齐"),
        ((2, 2, "趟"), "我去趟上海玩", "上海"),
        ((4, 4, "市"), "我去上海市玩", "上海"),
        ((3, 5, "饶"), "我去上饶", "上饶"),
        ((0, 5, "你到北京住"), "你到北京住", "北京"),
    ],
)
def test_a_span_follows_its_text(replacement, text, value):
    turn = edit_turn(spanned("我去上海玩", 2, 4), [Replacement(*replacement)])
    [label] = turn.labels
    assert (turn.text, label.value, turn.text[label.start : label.end]) == (text, value, value)


def test_a_label_outlives_its_deleted_text():
    [label] = edit_turn(spanned("我去上海玩", 2, 4), [Replacement(1, 5, "")]).labels
    assert (label.value, label.start) == ("上海", None)


def test_overlapping_replacements_are_refused():
    with pytest.raises(ValueError, match="disjoint"):
        edit_turn(Turn("user", "abcd"), [Replacement(0, 2, ""), Replacement(1, 3, "")])


@given(TEXTS, TEXTS, st.data())
def test_spans_match_their_text_after_any_rewrite_and_join(old, new, data):
    start = data.draw(st.integers(0, len(old) - 1))
    turn = spanned(old, start, data.draw(st.integers(start + 1, len(old))))
    joined = join_turns(Turn("user", old), rewrite_turn(turn, new), "，")
    [label] = joined.labels
    assert joined.text == f"{old}，{new}"
    assert label.start is None or joined.text[label.start : label.end] == label.value
