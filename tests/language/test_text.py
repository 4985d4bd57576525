from random import Random

import pytest

from turnmill.language.text import clause_spans, clauses, language_of, sentences, tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("好的，请稍等。还有吗？！嗯", ["好的，请稍等。", "还有吗？！", "嗯"]),
        ("It is 4.5, Mr. Li. See a.com.  Bye", ["It is 4.5, Mr. Li.", "See a.com.", "Bye"]),
        ("他说“好。”对\n是", ["他说“好。”", "对", "是"]),
        (" ", []),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


def test_clauses_keep_a_number_whole():
    assert clauses("共1,200元,3张；好。Yes, ok") == ["共1,200元,", "3张；", "好。", "Yes,", "ok"]


def test_tokens():
    assert tokens("改MU5101, 4.5 café") == ["改", "MU", "5101", "4.5", "café"]
    assert tokens("好, ok", marks=True) == ["好", ",", "ok"]


def test_cutting_loses_nothing():
    rng = Random(0)
    for _ in range(300):
        text = "".join(rng.choices("好ab1 \n，。.,?”", k=rng.randrange(20)))
        assert "".join(tokens(text, spaces=True)) == text
        kept = "".join(text[start:end] for start, end in clause_spans(text))
        assert "".join(kept.split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "language"),
    [("我的iPhone坏了", "zh"), ("A ticket to 北京 for me please", "en"), ("123", "en")],
)
def test_language_of(text, language):
    assert language_of(text) == language
