import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnmill.corpus.edits import reword_turn
from turnmill.corpus.records import Label, Turn
from turnmill.corpus.spans import find_span, has_bad_span, moved, occurrences, with_span
from turnmill.corpus.turns import absorb, merge_turns

TEXTS = st.text("ab我😀 ", min_size=1, max_size=10)


def mention(value, text, layer="slot", near=0, **fields):
    return with_span(Label(layer, "given", "x", value, **fields), text, near)


@pytest.mark.parametrize(
    ("value", "near", "span"),
    [("上海", 0, (1, 3)), ("上海", 4, (5, 7)), ("北京", 0, None), ("", 0, None)],
)
def test_the_nearest_place_is_found(value, near, span):
    assert find_span(value, "从上海飞回上海", near) == span


def test_an_occurrence_is_a_whole_number_or_word():
    assert list(occurrences("12", "112, 12元")) == [(5, 7)]
    assert list(occurrences("inn", "dinner at the inn")) == [(14, 17)]


@pytest.mark.parametrize(
    ("start", "end", "is_bad"),
    [
        (1, 3, False),
        (None, None, False),
        (1, None, True),
        (-2, 3, True),
        (1, 9, True),
        (0, 2, True),
    ],
)
def test_a_span_must_enclose_its_value(start, end, is_bad):
    assert has_bad_span(Label("slot", "given", "x", "上海", start, end), "去上海") is is_bad


def test_a_rewording_gives_each_span_its_own_place():
    text = "上海到上海虹桥"
    turn = Turn("user", text, (mention("上海", text), mention("上海虹桥", text)))
    assert [each.start for each in reword_turn(turn, "去上海虹桥，从上海").labels] == [7, 1]
    assert reword_turn(turn, "去上海虹桥") is None


@given(TEXTS, TEXTS, st.lists(TEXTS, max_size=3))
def test_no_span_goes_bad(first, second, values):
    one, two = (Turn("user", t, tuple(mention(v, t) for v in values)) for t in (first, second))
    for turn in (
        merge_turns([one, two], "\n"),
        absorb(one, two),
        reword_turn(one, second) or one,
        Turn("user", second, tuple(moved(one.labels, second))),
    ):
        assert not any(has_bad_span(each, turn.text) for each in turn.labels)


def test_merging_keeps_the_later_state_and_all_that_was_said():
    def turn(text, *labels):
        return Turn("user", text, tuple(Label(x, "given", n, v, group=g) for x, n, v, g in labels))

    earlier = turn(
        "a",
        ("state", "city", "Rome", ""),
        ("collected", "phone", "13", "1"),
        ("collected", "id", "9", "2"),
        ("option", "price", "5", "1"),
        ("anomaly", "", "", ""),
        ("mood", "calm", "", ""),
    )
    later = turn(
        "b",
        ("state", "day", "Monday", ""),
        ("collected", "phone", "138", "1"),
        ("option", "price", "6", "1"),
        ("anomaly", "vague", "", ""),
    )
    assert merge_turns([earlier, later], " ") == turn(
        "a b",
        ("collected", "id", "9", "2"),
        ("option", "price", "5", "1"),
        ("mood", "calm", "", ""),
        ("state", "day", "Monday", ""),
        ("collected", "phone", "138", "1"),
        ("option", "price", "6", "2"),
        ("anomaly", "vague", "", ""),
    )
