from random import Random

import pytest

from turnmill.language.lexicon import LANGUAGES
from turnmill.language.numbers import NUMBER, amount, digits, figures, say


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("幺三八", "138"),
        ("二〇二四", "2024"),
        ("壹叁捌", "138"),
        ("洞拐", "07"),
        ("两万五", "25000"),
        ("两万零五", "20005"),
        ("十万五", "105000"),
        ("一百一十", "110"),
        ("三亿五千万", "350000000"),
        ("一万亿", "1000000000000"),
        ("七八百", "800"),
        ("1千5", "1500"),
        ("1.5万", "15000"),
        ("1,200.50", "1200.50"),
        ("Twenty-five", "25"),
        ("a hundred and five", "105"),
        ("twelve hundred five", "1205"),
        ("nineteen eighty four", "1984"),
        ("four oh one", "401"),
        ("3-4", ""),
        ("三个", ""),
        ("and", ""),
        ("", ""),
    ],
)
def test_one_number_is_read_however_it_is_said(said, written):
    assert figures(said) == written
    assert amount(said) == (float(written) if written else None)


def test_numbers_are_found_in_a_text():
    text = "1,200或者1千5，三十八; someone paid Two hundred and five, five and six"
    assert NUMBER.findall(text) == [
        "1,200",
        "1千5",
        "三十八",
        "Two hundred and five",
        "five",
        "six",
    ]


@pytest.mark.parametrize(
    ("number", "language", "words"),
    [
        (15, "zh", "十五"),
        (110, "zh", "一百一十"),
        (10_050, "zh", "一万零五十"),
        ("130X", "zh", "幺三零X"),
        (1_205, "en", "one thousand two hundred five"),
        ("40", "en", "four zero"),
    ],
)
def test_a_number_is_said(number, language, words):
    assert say(number, language) == words


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_is_said_reads_back(language):
    rng = Random(0)
    for _ in range(300):
        written = "".join(rng.choices("000123456789", k=rng.randint(1, 11)))
        assert amount(say(int(written), language)) == int(written)
        assert digits(say(written, language)) == figures(say(written, language)) == written
