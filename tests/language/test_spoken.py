import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnmill.language.spoken import find_runs, fold, join_runs


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("幺三八 ００１３", ["138", "0013"]),
        ("1384个0", ["1380000"]),
        ("第2个8", ["2", "8"]),
        ("五十八，十二，八千", ["58", "12", "8000"]),
        ("记一下，一共", []),
        ("妖三八零要七", ["138017"]),
        ("我要两张", []),
        ("五幺六叉", ["516X"]),
        ("nine five oh double one", ["95011"]),
        ("four 3s, twenty-three", ["3333", "23"]),
        ("oh no, someone phoned", []),
    ],
)
def test_digits_are_folded(text, runs):
    assert [run.text for run in find_runs(text)] == runs


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("that's N O W A K", "NOWAK"),
        ("B as in boy, Delta", "BD"),
        ("I have a dog", ""),
        ("Ｂ7k", "B7K"),
    ],
)
def test_letters_are_folded(text, letters):
    assert fold(text, letters=True) == letters


def test_symbols_said_at_once_share_a_span():
    assert find_runs("是1两个8")[0].spans == ((1, 2), (2, 5), (2, 5))


def test_only_a_pause_joins_runs():
    text = "138-0013 8000，分机是12"
    assert [run.text for run in join_runs(text, find_runs(text))] == ["13800138000", "12"]


@given(st.text("0123９幺二三十百两个第下要叉 ,-oneX", max_size=30), st.booleans())
def test_each_symbol_has_a_span_and_they_are_in_order(text, letters):
    runs = find_runs(text, letters)
    spans = [span for run in runs for span in run.spans]
    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(len(run.text) == len(run.spans) and run.text.isascii() for run in runs)
