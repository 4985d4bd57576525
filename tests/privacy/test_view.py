import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.privacy.talk import anonymized, configured, said, talk
from turnmill.api import apply
from turnmill.language.spoken import fold
from turnmill.privacy.view import view

NOISE = [
    "<br>",
    "&nbsp;",
    "<span>",
    "</b>",
    "\u200b",
    "[noise]",
    "&lt;unk&gt;",
    "  ",
    "\n",
    "[听不清]",
]
PARTS = [*NOISE, "139", "１２", "我", " ", "a", "e\u0301", "灣", "&amp;", "😀"]


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_each_character_comes_from_the_source_in_order(source):
    seen = view(source)
    places = [seen.place(at, at + 1) for at in range(len(seen.text))]
    assert places == sorted(places) and all(0 <= a < b <= len(source) for a, b in places)
    if seen.text:
        start, end = seen.place(0, len(seen.text))
        assert view(seen.written(0, len(seen.text), seen.text)).text == view(source[start:end]).text


@given(st.lists(st.sampled_from(NOISE), min_size=2, max_size=2))
def test_cleaning_uncovers_nothing(private, noise):
    text = f"有事打139{noise[0]}2276{noise[1]}5438找我"
    [cleaned] = apply(
        "clean",
        [
            anonymized(
                private,
                talk(
                    "请问还有别的问题吗",
                    text,
                    "好的，宽带师傅上门前会联系您",
                    "我想顺便把套餐换成便宜一点的",
                ),
            )
        ],
    )
    assert not re.search("2276|5438", fold(cleaned.turns[1].text))
    assert private.leftovers(cleaned) == []


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("<p>打139<br>2276<br>5438</p>", r"<p>打1\d\d<br>\d{4}<br>\d{4}</p>"),
        ("我 叫 李 秀 英 谢 谢", "我 叫 [^李] [^秀] [^英] 谢 谢"),
        ("電話１３９２２７６５４３８，謝謝", "電話[０-９]{11}，謝謝"),
        ("姓名[姓名x]，电话<PHONE_1>", re.escape("姓名[姓名x]，电话<PHONE_1>")),
    ],
)
def test_a_surrogate_is_written_as_its_original_was(private, text, shape):
    assert re.fullmatch(shape, said(private, "您好", text)[1])


def test_a_placeholder_takes_the_markup_inside_its_value():
    assert (
        said(configured(style="placeholder"), "您好", "打139<br>2276<br>5438吧")[1]
        == "打<PHONE_1>吧"
    )
