"""Dictated values, as speech recognizers write them."""

import re

import pytest

from tests.workspaces import KEY, talk
from turnmill import api
from turnmill.privacy.find.emails import emails

PHONES = [
    "555-0-1-3-4",
    "0,7,7,0,0,9,0,0,1,2,3",
    "4. 1. 5. 5. 5. 5. 0. 1. 3. 4.",
    "4,155,550,134",
    "$415,555,0134",
    "4.15, 5.55, 0.134",
    "4:15 555 0134",
    "415/555/0134",
    "415 to 555 for 134",
]
RUN_ON = ["johnatyahoo.com", "smith.johnnert icloud.com", "john.smithathotmail.com"]
MAILBOXES = [
    *RUN_ON,
    "j-o-h-n at gmail dot com",
    "Johnnic 64 at Outlook.net",
    "Johnnic under score lee at gmail.com",
    "J. O. H. N. 42 at yahoo.com",
    "j, o, h, n, 42, at gmail dot com",
    "john.smith.at.gmail.com",
    "JohnSmith42atgmail.com",
]
HARMLESS = [
    "Call me back on 12/05/2024 14:30.",
    "You can call me at 10:15, 11:30, 12:45 or later.",
    "I can't open outlook.com at all.",
    "It cost $1,250,000,000 in all.",
]


def anonymized(question, answer):
    [found] = api.apply("anonymize", [talk(question, answer, "Thank you.")], key=KEY)
    return found.turns[1].text


@pytest.mark.parametrize("phone", PHONES)
def test_no_part_of_a_number_passes_for_a_time_or_an_amount(phone):
    asked = anonymized("What is your phone number?", phone)
    offered = anonymized("How can I help you?", f"You can call me back on {phone}")
    digits = re.sub(r"\D", "", phone)
    for text in (asked, offered):
        left = re.sub(r"\D", "", text)
        assert len(left) == len(digits) and left[:3] != digits[:3] and left[-4:] != digits[-4:]


@pytest.mark.parametrize("mailbox", MAILBOXES)
def test_a_mailbox_goes_whole(mailbox):
    text = anonymized("How can I help you?", f"I got no receipt, can you send it to {mailbox}")
    assert "john" not in re.sub(r"\W", "", text.lower())


@pytest.mark.parametrize("mailbox", RUN_ON)
def test_a_mailbox_that_lost_its_at_needs_no_cue(mailbox):
    assert emails(f"Try {mailbox}, then.") == [(4, 4 + len(mailbox))]


@pytest.mark.parametrize(
    ("text", "mailbox"),
    [("Try Oksa. 64 at gmail.com", "Oksa. 64 at gmail.com"), ("It is 64@qq.com", "64@qq.com")],
)
def test_a_mailbox_takes_in_the_name_before_its_digits(text, mailbox):
    assert [text[start:end] for start, end in emails(text)] == [mailbox]


@pytest.mark.parametrize(
    ("question", "answer", "part", "stays"),
    [
        ("Now the last four digits of your card.", "They are $3.821.", "821", False),
        ("And the zip code.", "Sure, 4.0716.", "0716", False),
        ("How is your last name written?", "It goes in AKA, MVR.", "MVR", False),
        ("How much is in the account?", "About $38.21.", "38.21", True),
        ("What rate were you quoted?", "It was $3.821.", "3.821", True),
        ("Can I take your full name?", "OK, I will look.", "OK, I", True),
    ],
)
def test_a_reply_that_was_written_as_something_else(question, answer, part, stays):
    assert (part in anonymized(question, answer)) == stays


@pytest.mark.parametrize("text", HARMLESS)
def test_times_and_amounts_stay(text):
    assert anonymized("How can I help you?", text) == text
