"""Only the conversation is kept, and what is not understood is flagged."""
# ruff: noqa: E501

import csv
import io

import pytest

from tests.formats.samples import FIRST, HEADER, ROWS, calls, dump, read, said, table, workbook
from turnmill.corpus.records import note
from turnmill.formats.read import read_with_removals
from turnmill.formats.settings import Source

ASKED = "My kettle leaks from the bottom."


def ticket(folder, *messages, **settings):
    rows = [("ticket id", "role", "text"), *(("1", role, text) for role, text in messages)]
    csv.writer(text := io.StringIO()).writerows(rows)
    (folder / "t.csv").write_text(text.getvalue(), "utf-8")
    ((dialogue, edits),) = read_with_removals(Source(path=str(folder / "t.csv"), **settings))
    return dialogue, [edit.reason for edit in edits]


@pytest.mark.parametrize(
    ("text", "left", "reasons"),
    [
        ("Sent.\n\nOn Tue, 4 Mar 2025, Tobias <t@x.example> wrote:\n> It leaks", "Sent.", ["quoted_mail"]),
        ("Sent.\nOn Tue, 4 Mar 2025 at 09:10, Tobias Wren\n<t@x.example> wrote:\nIt leaks", "Sent.", ["quoted_mail"]),
        ("On Tue, 4 Mar 2025, Tobias wrote:\n> Where?\nIn the post.", "In the post.", ["quoted_mail"]),
        ("Sent.\n-----Original Message-----\nFrom: T\nIt leaks", "Sent.", ["quoted_mail"]),
        ("Sent.\nFrom: T <t@x.example>\nSent: Tuesday\nTo: Shop\nIt leaks", "Sent.", ["quoted_mail"]),
        ("已补发。\n在 2025年3月4日，陆小满 写道：\n> 漏水", "已补发。", ["quoted_mail"]),
        (f"> {ASKED}\nSent.", "Sent.", ["quoted_mail"]),
        ('<p>Sent.</p><div class="gmail_quote">It leaks</div>', "<p>Sent.</p>", ["quoted_mail"]),
        ("Sent.\n\nBest regards,\nOdile Marsh\nKettle Shop | +1 555 0100", "Sent.", ["signature"]),
        ("<p>Sent.</p><p>Thanks,<br>Odile</p>", "<p>Sent.</p>", ["signature"]),
        ("Sent.\n-- \nOdile\nkettle.example", "Sent.", ["signature"]),
        ("Sent.\nCheers\nOdile\n\nSent from my iPhone", "Sent.", ["signature"]),
        ("已补发。\n此致\n王芳", "已补发。", ["signature"]),
        ("Sent.\nRegards,\nOdile\nOn 4 March 2025, T wrote:\n> x", "Sent.", ["quoted_mail", "signature"]),
        ("Hi {{ticket.requester.first_name}}, it is sent.", "Hi, it is sent.", ["macro"]),
        ("{{dc.greeting}}", None, ["macro"]),
        ("[Internal] check his history", None, ["private_note"]),
        ("内部备注：此人常退款", None, ["private_note"]),
        ("Odile Marsh has joined the chat", None, ["event"]),
        ("Conversation was marked resolved by Odile", None, ["event"]),
        ("客服小棠加入了会话", None, ["event"]),
    ],
)  # fmt: skip
def test_what_is_no_conversation_goes_with_a_reason(tmp_path, text, left, reasons):
    dialogue, found = ticket(tmp_path, ("customer", ASKED), ("agent", text))
    assert ([turn.text for turn in dialogue.turns[1:]], found) == ([left] if left else [], reasons)
    assert said(ticket(tmp_path, ("agent", text), verbatim=True)[0]) == [("system", text)]


@pytest.mark.parametrize(
    "text",
    [
        "Open these:\nSettings\n> Account\n> Billing",
        "Your route:\nFrom: Boston\nTo: Denver\nDate: Friday",
        "Noted.\nThanks,\nKT-20931",
        "Sent.\nThanks,\nOdile\nP.S. Keep the old lid.",
        "Sent.\nThanks\nOdile\nDid the first one arrive?",
        "Thanks,\nOdile",
        "Options:\n--\nWe can send you a new one today.",
        "I have joined the chat",
        "Your ticket was closed by mistake, sorry.",
        "The ticket has been closed.",
        "Your colleague left the chat",
        "怎么退出群聊",
        "Private browsing is the cause.",
        "Internal storage: 64 GB",
        "Dear {{Customer Name}}",
        "- lid\n- cable\n\n- filter",
        "如果没有其他问题，我就结束会话",
    ],
)
def test_what_may_carry_meaning_stays(tmp_path, text):
    dialogue, reasons = ticket(tmp_path, ("customer", ASKED), ("agent", text))
    assert (dialogue.turns[1].text, reasons) == (text, [])


def test_a_macro_that_the_customer_asks_about_stays(tmp_path):
    dialogue, reasons = ticket(
        tmp_path, ("customer", "{{name}} is empty"), ("agent", "Drop {{name}}")
    )
    assert (dialogue.turns[1].text, reasons) == ("Drop {{name}}", [])


@pytest.mark.parametrize("bot", ["bot", "Answer Bot", "Kettle Bot", "机器人"])
def test_a_role_can_be_dropped(tmp_path, bot):
    messages = [(bot, "Pick a topic"), ("customer", ASKED), ("agent", "Sent.")]
    assert len(ticket(tmp_path, *messages)[0].turns) == 3
    dialogue, reasons = ticket(tmp_path, *messages, roles={"bot": "drop"})
    assert (said(dialogue), reasons) == ([("user", ASKED), ("system", "Sent.")], ["dropped_role"])


def test_roles_that_contradict_the_words_are_flagged_until_they_are_set(tmp_path):
    messages = [("assistant", ASKED), ("user", "How can I help you? May I have your number?")]
    assert note(ticket(tmp_path, *messages)[0], "unclear_roles")
    dialogue, _ = ticket(tmp_path, *messages, roles={"user": "system", "assistant": "user"})
    assert ([turn.speaker for turn in dialogue.turns], dialogue.notes) == (["user", "system"], ())


@pytest.mark.parametrize(
    "content",
    [
        "Agent: Hello\nCustomer: It leaks\nPavel Stroud: A new one goes out today\n",
        "chat id,role,type,text\n1,user,text,Hi\n1,agent,moment,call_purpose\n1,agent,text,Hello\n",
        "Odile ~ 09:09 ~ Hi\n(09:10:05) Odile: Hello\n(09:10:15) Visitor: It leaks\n",
        "客服：您好\n客户：漏水了\n王建国：给您换新\n",
        "(09:10:05) Agent: Hello\n(09:10:15) Customer: It leaks\n(09:10:25) >> a new one, today\n",
        dump(
            {
                "messages": [
                    {"role": "agent", "text": "Hi"},
                    {"text": "Hm"},
                    {"role": "user", "text": "?"},
                ]
            }
        ),
    ],
)
def test_a_turn_that_is_not_understood_is_flagged(tmp_path, content):
    assert note(read(tmp_path, content)[0], "unclear_roles")


def test_a_chat_over_months_is_several_conversations_and_a_ticket_is_one(tmp_path):
    days = [("2025-03-04", FIRST), ("2025-05-09", FIRST)]
    rows = [
        ("7", f"{day} 09:0{n}:00", *turn) for day, turns in days for n, turn in enumerate(turns)
    ]
    log = "".join(f"{time} {speaker}: {text}\n" for _, time, speaker, text in rows)
    assert [each.date for each in read(tmp_path, log)] == ["2025-03-04", "2025-05-09"]
    assert len(read(tmp_path, table(rows, ["ticket id", "time", "role", "text"]))) == 1


def test_a_second_customer_in_a_chain_has_their_own_conversation(tmp_path):
    rows = [[1, "", "shop", False], [2, 1, "a", True], [3, 1, "b", True], [4, 3, "shop", False]]
    header = ["id", "in reply to", "author", "inbound", "text"]
    found = read(tmp_path, table([[*row, f"t{row[0]}"] for row in rows], header))
    assert [[turn.text for turn in each.turns] for each in found] == [["t1", "t2"], ["t3", "t4"]]


@pytest.mark.parametrize(
    ("header", "cell"), [("日期", 45413), ("时间", 45413.4167), ("time", 1714557600)]
)
def test_a_date_stored_as_a_number(tmp_path, header, cell):
    content = workbook(calls=[[*HEADER, header], *([*row, cell] for row in ROWS[:3])])
    assert read(tmp_path, content)[0].date == "2024-05-01"


def test_a_wrappers_key_is_no_id(tmp_path):
    turns = [{"role": speaker, "text": text} for speaker, text in FIRST]
    assert calls(read(tmp_path, dump({"code": 0, "data": {"segments": turns}}))) == [("1", FIRST)]


def test_text_after_a_long_stretch_of_ascii(tmp_path):
    rows = [[n, role, "x" * 500] for n in range(250) for role in ("agent", "user")]
    assert said(read(tmp_path, table([*rows, *ROWS[:3]], ["id", "role", "text"]))[-1]) == FIRST
