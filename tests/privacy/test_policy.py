import re
from pathlib import Path

import pytest

import turnmill
from tests.privacy.talk import anonymized, configured, said, talk
from turnmill import api
from turnmill.corpus.records import Note, note


@pytest.mark.parametrize("tagger", [True, False])
@pytest.mark.parametrize(
    ("question", "answer", "secret"),
    [
        ("Can I take your surname please?", "yeah it's table", "table"),
        ("What is your mother's maiden name?", "um window", "window"),
        ("请问您怎么称呼", "嗯桌椅", "桌椅"),
        ("What's the account number?", "sure 48 213", "213"),
        ("And your address, please?", "the old forge", "forge"),
    ],
)
def test_the_answer_to_an_identifying_question_does_not_stand(tagger, question, answer, secret):
    assert secret not in said(configured(statistical_names=tagger), question, answer)[1]


@pytest.mark.parametrize("tagger", [True, False])
@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is your name?", "why do you need that"),
        ("What's your date of birth?", "hang on a second"),
        ("请问您的手机号是多少", "我不想说"),
        ("What did you order?", "2 blue shirts with code SPRING2026"),
        ("I have updated your address.", "lovely"),
    ],
)
def test_a_refusal_or_an_aside_does(tagger, question, answer):
    assert said(configured(statistical_names=tagger), question, answer)[1] == answer


def test_a_shop_keeps_its_own_number_but_not_a_read_back():
    texts = "门店电话是010-62345678", "我的是13922765438", "好的13922765438，尾号5438"
    shop, customer, read_back = said(configured(skip_agent=["phone"]), *texts)
    assert shop == texts[0] and customer != texts[1]
    assert read_back == f"好的{customer[3:]}，尾号{customer[-4:]}"


def test_allowed_patterns_stay():
    private = configured(allow_patterns=[r"ST-\d{8}"])
    new = said(private, "Hello", "Store ST-48213905 has order 77120458")[1]
    assert re.fullmatch(r"Store ST-48213905 has order (?!77120458)\d{8}", new)


@pytest.mark.parametrize(
    ("column", "value", "stays"),
    [
        ("Contact Reason", "top_up_by_cash_or_cheque", True),
        ("Contact Reason", "CancelPlan", True),
        ("Tags", "late-delivery-after-address-change", True),
        ("Contact Reason", "Warranty", True),
        ("Contact Reason", "Tariq Aziz", False),
        ("Account", "Premium", True),
        ("shared_ride", "True", True),
        ("Phone", "unknown", True),
        ("Notes", "mary_jane_smith", False),
        ("Notes", "WillBrown", False),
        ("Username", "HappyTiger", False),
        ("Twitter handle", "dark_knight_rises", False),
        ("昵称", "快乐的小猫", False),
        ("Phone", "ask Tariq Aziz", False),
    ],
)
def test_a_category_stays_and_a_handle_goes(private, column, value, stays):
    [note] = anonymized(private, talk("Hello", "I need help", notes=(Note(column, value),))).notes
    assert (note.value == value) == stays


def test_a_column_is_judged_by_its_name_and_its_text(private):
    kept = [("Contact Reason", "Refund"), ("Phone model", "Pixel 8"), ("Created", "2024-05-01")]
    hidden = [("Requester", "Hope Stone"), ("DOB", "1988-04-12"), ("收货地址", "梅园四栋526")]
    hidden += [("Memo", "spoke to her husband Tariq about the refund"), ("Agent", "Tom")]
    notes = tuple(Note(*each) for each in kept + hidden)
    result = anonymized(private, talk("Hello", "I want a refund", notes=notes)).notes
    assert result[:3] == notes[:3] and [each.name for each in result] == [
        each.name for each in notes
    ]
    assert not re.search(
        "Tom|Hope|Stone|04-12|梅|526|Tariq", " ".join(each.value for each in result)
    )


def _schema(dialogues):
    """All that labels say in the words of a schema, and not in a speaker's."""
    return [
        (each.name, each.layer in ("anomaly", "control") and each.value, note(each, "domain"))
        for dialogue in dialogues
        for turn in dialogue.turns
        for each in turn.labels
        if each.layer != "surrogate"
    ]


@pytest.mark.parametrize(
    "name", ["", "sgd/dialogues_001.json", "convlab/multiwoz21_dummy_data.json"]
)
def test_the_names_of_labels_stay(request, name):
    sample = Path(turnmill.__file__).with_name("sample") / "calls/labelled.jsonl"
    source = request.getfixturevalue("public_data") / name if name else sample
    assert _schema(api.apply("anonymize", source)) == _schema(api.apply("read", source))


def test_a_town_is_a_name_after_an_introduction(private):
    said = "hello! my name is nancy and i need help", "I flew to Nancy last week"
    introduced, flown = (anonymized(private, talk("Hi", each)).turns[1].text for each in said)
    assert "nancy" not in introduced and flown == said[1]
