"""A finder skips a text that lacks its sign, so a sign that is missing would be a leak."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from devtools.privacy_data import read_cases
from tests.privacy.test_recognized import MAILBOXES, PHONES
from turnmill.privacy.find import patterns
from turnmill.privacy.find.emails import emails
from turnmill.privacy.find.numerals import ANNOUNCED, numbers
from turnmill.privacy.findings import Sign, Talk
from turnmill.privacy.signs import signs_of
from turnmill.privacy.view import view
from turnmill.privacy.wording import cues

CALLS = Path(__file__).parents[2] / "benchmarks/cases/unseen_calls.jsonl"
WORDS = [
    *"0189幺八两个仨十百千要嗯，、-.X 京Ａ@叉說\n",
    *("138", "one ", "oh ", "double ", "twenty ", "thousand ", "eights ", "Nine ", " at ", "然后"),
    *(
        "a.com",
        "[noise]",
        "&amp;",
        "电话",
        "尾号是",
        "my pin is ",
        "order ",
        "K as in kilo ",
        "我叫李明",
    ),
]


def check(source):
    [sign] = signs_of([source])
    assert sign & Sign.UNTIDY or view(source).text == source
    text = view(source).text
    [sign] = signs_of([text])
    assert sign & Sign.EMAIL or not emails(text)
    assert sign & Sign.CUE or not cues(text)
    sifted, unsifted = (Talk([text], ["user"], [each]) for each in (sign, -1))
    for find in (patterns.certain, patterns.likely):
        assert list(find(sifted)) == list(find(unsifted))
    for run, _, _ in numbers(text).others:
        if len(run.text) >= ANNOUNCED and run.text.isdigit():
            assert sign & Sign.DIGITS
            assert sign & Sign.SPOKEN or run.text in "".join(filter(str.isdigit, text))


def test_the_signs_of_whole_calls():
    for call in read_cases(CALLS):
        for turn in call["turns"]:
            check(turn["text"])


def test_the_signs_of_what_a_recognizer_writes():
    for text in (*PHONES, *MAILBOXES):
        check(text)
        check(f"Call me on {text}")


@settings(max_examples=800)
@given(st.lists(st.sampled_from(WORDS), max_size=12).map("".join))
def test_the_signs_of_any_row_of_numerals_and_cues(text):
    check(text)
