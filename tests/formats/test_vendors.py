"""Model-written files in the layouts of real help desks, messengers and recognizers."""
# ruff: noqa: E501

import csv
import io
import json

import pytest

from tests.formats.samples import EXPORTS, calls, dump, faults, jsonl, read, said, workbook
from turnmill.corpus.records import Dialogue, note
from turnmill.errors import TurnmillError
from turnmill.formats.layouts import vendors
from turnmill.formats.read import read_source, read_with_removals
from turnmill.formats.settings import Layout, Source

EXPECTED = json.loads((EXPORTS / "expected.json").read_bytes())

CHAT = [
    ("user", "Hi, my kettle arrived with a cracked lid."),
    ("system", "I'm sorry to hear that. May I have your order number?"),
    ("user", "It is KT-20931."),
    ("system", "I have sent a new lid. Is there anything else I can help you with?"),
]
NOTE = "Serial refunder, give nothing."
NAMES = {"user": "Tobias Wren", "system": "Odile Marsh"}


def dialogues(name):
    return [each for each in read_source(EXPORTS / name) if isinstance(each, Dialogue)]


def test_the_shipped_layouts_have_the_form_of_a_users():
    for layout in vendors().values():
        assert Layout.model_validate(layout.entries).title == layout.title


@pytest.mark.parametrize("name", EXPECTED)
def test_exports_need_no_settings(name):
    if not EXPECTED[name]["dialogues"]:
        with pytest.raises(TurnmillError, match="diarization"):
            dialogues(name)
        return
    found = dialogues(name)
    assert [list(map(list, said(each))) for each in found] == EXPECTED[name]["dialogues"]
    assert not any(note(each, "unclear_roles") for each in found)


def test_whisperx_gives_each_sentence_once():
    (whole,), (highlighted,) = dialogues("whisperx_all"), dialogues("whisperx_zh_highlight.srt")
    assert said(whole) == said(highlighted) and len(whole.turns) == 6


def test_stray_quotes_swallow_no_rows():
    found = dialogues("stray_quotes.csv")
    assert [(each.id, len(each.turns)) for each in found] == [("A1", 3), ("A2", 2), ("A3", 3)]
    assert "HIV" not in str(found)


def test_noon_and_an_id_that_is_used_again():
    assert [t.text for t in dialogues("noon.csv")[0].turns] == [
        "您好请讲",
        "我要退订",
        "确认退订吗",
        "确认",
    ]
    first, second = dialogues("reused_id.csv")
    assert (first.id, first.date, second.date) == ("1", "2024-05-01", "2024-05-02")


@pytest.mark.parametrize(
    ("name", "people"),
    [
        ("contact_lens_chat.json", {"Dana"}),
        ("contact_lens_chat_interactive.json", {"Dana"}),
        ("whatsapp_over_noon.txt", {"Tobias Wren"}),
        ("teams_surname_first.vtt", {"Odile Marsh", "Tobias Wren"}),
        ("qianniu_inline.txt", {"小棠"}),
    ],
)
def test_only_people_are_taken_for_people(name, people):
    assert {each.value for each in dialogues(name)[0].notes} == people


def each(form, private=None):
    """`form(n, is_user, text)` for each turn, and a private note after the second."""
    made = [form(n, speaker == "user", text) for n, (speaker, text) in enumerate(CHAT)]
    if private:
        made.insert(2, form(1, False, NOTE) | private)
    return made


def at(n):
    return f"2025-03-04T09:1{n}:05Z"


def who(user):
    return NAMES["user" if user else "system"]


def sheet(rows):
    keys = list(dict.fromkeys(key for row in rows for key in row))
    csv.DictWriter(text := io.StringIO(), keys).writerows(
        [dict(zip(keys, keys, strict=True)), *rows]
    )
    return text.getvalue()


def lines(form, head="", foot=""):
    return (
        head + "".join(each(lambda n, u, t: form.format(n=n, m=n + 1, who=who(u), text=t))) + foot
    )


def words(form):
    return [w for turn in each(lambda n, u, t: [form(n, u, w) for w in t.split()]) for w in turn]


def channels(form):
    turns = each(lambda n, u, t: (u, form(n, t)))
    return [(number, [turn for u, turn in turns if u == number]) for number in (0, 1)]


def zendesk(n, u, t):
    return {"id": n, "author_id": 501 if u else 77, "body": t, "public": True, "created_at": at(n)}


def freshdesk(n, u, t):
    return {
        "id": n,
        "body_text": t,
        "incoming": u,
        "private": False,
        "user_id": 5 + u,
        "ticket_id": 6,
    }


def chatwoot(n, u, t):
    kind = "incoming" if u else "outgoing"
    return {"id": n, "content": t, "conversation_id": 3, "message_type": kind, "private": False}


def intercom(n, u, t):
    author = {"type": "lead" if u else "admin", "id": who(u)[0]}
    return {"part_type": "close" if n == 3 else "comment", "body": t, "author": author}


def desk(n, u, t):
    role = "End-user" if u else "Agent"
    return {"Ticket ID": 7, "Author": who(u), "Author role": role, "Public?": "Yes", "Comment": t}


def scout(n, u, t):
    by = {"id": 1 + u, "type": "customer" if u else "user", "first": "A", "last": "B"}
    return {"type": "customer" if u else "message", "body": t, "createdBy": by, "createdAt": at(n)}


def document(text):
    return {
        "type": "doc",
        "content": [{"type": "paragraph", "content": [{"type": "text", "text": text}]}],
    }


def jira(n, u, t):
    return {"author": {"accountId": who(u)[0]}, "body": document(t), "jsdPublic": True}


def lattice(n, u, t):
    best = {"st": {"bg": str(n * 900), "rl": str(1 + u), "rt": [{"ws": [{"cw": [{"w": t}]}]}]}}
    return {"json_1best": json.dumps(best)}


ZENDESK = each(zendesk, {"public": False})
# fmt: off
FORMS = {
    "zendesk comments": dump({"comments": ZENDESK, "next_page": None, "count": 5}),
    "zendesk sideloaded": dump({"ticket": {"id": 1}, "comments": ZENDESK, "users": [{"id": 501, "role": "end-user"}, {"id": 77, "role": "admin"}]}),
    "zendesk full export": jsonl([{"id": 1, "requester": {"id": 501}, "description": CHAT[0][1], "comments": ZENDESK}]),
    "zendesk list": dump({"tickets": [{"id": 1, "requester_id": 501, "comments": ZENDESK[::-1]}], "count": 1}),
    "zendesk wrapped": dump({"ticket": {"id": 1, "requester_id": 501, "comments": ZENDESK}}),
    "zendesk audits": dump({"audits": [{"ticket_id": 1, "created_at": c["created_at"], "events": [{"type": "Change"}, c | {"type": "Comment"}]} for c in ZENDESK]}),
    "zendesk bare comments": dump([c | {"id": n, "via": {"channel": "web" if n else "email"}} for n, c in enumerate(ZENDESK)]),
    "zendesk events": dump({"ticket_events": [{"ticket_id": 5, "child_events": [c | {"event_type": "Comment"}]} for c in ZENDESK]}),
    "rasa events": sheet(each(lambda n, u, t: {"sender_id": "a", "type_name": "user" if u else "bot", "action_name": "", "data": dump({"text": t})})),
    "gong": dump({"callTranscripts": [{"callId": "1", "transcript": each(lambda n, u, t: {"speakerId": f"643{int(u)}", "sentences": [{"text": t}]})}]}),
    "contact lens live": dump({"Segments": each(lambda n, u, t: {"Transcript": {"ParticipantRole": "CUSTOMER" if u else "AGENT", "Content": t}})}),
    "zendesk csv": sheet([{"ticket_id": 1} | c for c in ZENDESK]),
    "zendesk rows": jsonl([{"ticket_id": 1, "requester_id": 501} | c for c in ZENDESK]),
    "zendesk chat": dump({"id": "c", "visitor": {"name": "T"}, "history": [{"type": "chat.memberjoin", "nick": "visitor:1"}, *each(lambda n, u, t: {"type": "chat.msg", "msg": t, "nick": "visitor:1" if u else "agent:7", "name": who(u)})]}),
    "freshdesk conversations": dump(each(freshdesk, {"private": True})),
    "freshdesk csv": sheet(each(freshdesk, {"private": True})),
    "freshdesk export": dump([{"helpdesk_ticket": {"id": 6, "requester_id": 6, "description": CHAT[0][1], "notes": each(lambda n, u, t: {"body": t, "incoming": u, "private": False, "user_id": 5 + u}, {"private": True})[1:]}}]),
    "chatwoot csv": sheet(each(lambda n, u, t: chatwoot(n, u, t) | {"sender_type": "Contact" if u else "User"}, {"private": True})),
    "chatwoot webhooks": jsonl(each(lambda n, u, t: {"event": "message_created", "content": t, "message_type": "incoming" if u else "outgoing", "private": False, "conversation": {"id": 3, "messages": [chatwoot(n, u, t)]}, "sender": {"type": "contact" if u else "user"}}, {"private": True})),
    "chatwoot list": dump({"data": {"meta": {}, "payload": [{"id": 3, "messages": each(chatwoot, {"private": True})}]}}),
    "contact and user": sheet(each(lambda n, u, t: {"conversation_id": 1, "sender_type": "Contact" if u else "User", "content": t})),
    "intercom list": dump({"type": "conversation.list", "conversations": [{"id": "1", "source": intercom(0, True, CHAT[0][1]), "conversation_parts": {"conversation_parts": each(intercom, {"part_type": "note"})[1:]}}]}),
    "intercom csv": sheet(each(lambda n, u, t: {"conversation_id": 1, "part_type": "comment", "author_type": "user" if u else "admin", "body": t}, {"part_type": "note"})),
    "livechat 3.2": dump({"id": "P", "users": [{"id": "u", "type": "customer"}, {"id": "a", "type": "agent"}], "threads": [{"events": each(lambda n, u, t: {"type": "message", "text": t, "author_id": "u" if u else "a", "recipients": "all"}, {"recipients": "agents"})}]}),
    "help scout": dump({"_embedded": {"conversations": [{"id": 1, "_embedded": {"threads": each(scout, {"type": "note"})[::-1]}}]}}),
    "gorgias": dump({"id": 1, "channel": "email", "messages": each(lambda n, u, t: {"id": n, "channel": "email", "from_agent": not u, "body_text": t, "sender": {"name": who(u)}, "public": True}, {"channel": "internal-note"})}),
    "front": dump({"_results": each(lambda n, u, t: {"id": f"m{n}", "is_inbound": u, "text": t, "created_at": 1741079405.5 + n, "recipients": []})[::-1]}),
    "jira": dump({"issues": [{"key": "S-1", "fields": {"reporter": {"accountId": "T"}, "description": document(CHAT[0][1]), "comment": {"comments": each(jira, {"jsdPublic": False})[1:]}}}]}),
    "zoho": dump({"ticketNumber": "1", "threads": each(lambda n, u, t: {"content": t, "direction": "in" if u else "out", "visibility": "public", "author": {"name": who(u)}}, {"visibility": "private"})}),
    "crisp": dump({"error": False, "data": each(lambda n, u, t: {"session_id": "s", "type": "text", "from": "user" if u else "operator", "content": t}, {"type": "note"})}),
    "tawk": dump({"id": "t", "visitor": {}, "messages": each(lambda n, u, t: {"sender": {"t": "v" if u else "a", "n": who(u)}, "type": "msg", "msg": t})}),
    "freshchat": dump({"messages": each(lambda n, u, t: {"conversation_id": "c", "actor_type": "user" if u else "agent", "message_type": "normal", "message_parts": [{"text": {"content": t}}]}, {"message_type": "private"})}),
    "hubspot": dump({"results": each(lambda n, u, t: {"id": n, "conversationsThreadId": "9", "type": "MESSAGE", "direction": "INCOMING" if u else "OUTGOING", "text": t}, {"type": "COMMENT", "direction": None})}),
    "zammad": dump(each(lambda n, u, t: {"ticket_id": 1, "sender": "Customer" if u else "Agent", "body": t, "internal": False, "type": "email"}, {"internal": True})),
    "servicenow": sheet(each(lambda n, u, t: {"element_id": "x", "element": "comments", "value": t, "sys_created_by": who(u), "sys_created_on": at(n)}, {"element": "work_notes"})),
    "slack": dump(each(lambda n, u, t: {"type": "message", "user": f"U0{int(u)}AB", "text": t, "ts": f"174107940{n}.0001"})),
    "messenger": dump({"participants": [{"name": "x"}], "messages": each(lambda n, u, t: {"sender_name": who(u), "timestamp_ms": 1741079405000 + n, "content": t})[::-1]}),
    "salesforce comments": sheet(each(lambda n, u, t: {"Id": f"a{n}", "ParentId": "500", "CommentBody": t, "IsPublished": "true", "CreatedBy.Name": who(u)}, {"IsPublished": "false"})),
    "salesforce entries": dump({"records": each(lambda n, u, t: {"ConversationId": "0", "ActorType": "EndUser" if u else "Agent", "EntryType": "Text", "Message": t}, {"EntryType": "SupervisorWhisper"})}),
    "salesforce messaging": dump({"conversationEntries": each(lambda n, u, t: {"identifier": f"i{n}", "messageText": t, "sender": {"role": "EndUser" if u else "Agent"}, "clientTimestamp": 1741079405000 + n})[::-1]}),
    "genesys csv": sheet(each(lambda n, u, t: {"Conversation ID": "c", "Participant Type": "External" if u else "Internal", "Text": t})),
    "twilio csv": sheet(each(lambda n, u, t: {"From": f"+155{int(u)}", "To": f"+155{int(not u)}", "Body": t, "Status": "ok", "SentDate": at(n), "Direction": "inbound" if u else "outbound-api", "Sid": f"SM{n}"})[::-1]),
    "twilio api": dump({"messages": each(lambda n, u, t: {"from": f"+155{int(u)}", "to": f"+155{int(not u)}", "body": t, "direction": "inbound" if u else "outbound-reply", "date_sent": f"Tue, 04 Mar 2025 09:1{n}:05 +0000"})[::-1], "page": 0}),
    "from and to": sheet(each(lambda n, u, t: {"from": who(u), "to": who(not u), "message": t})),
    "replies": sheet(each(lambda n, u, t: {"id": n + 1, "parent_id": n or "", "author": who(u), "text": t})),
    "help desk csv": sheet(each(desk, {"Public?": "No"})),
    "help desk workbook": workbook(s=list(csv.reader(io.StringIO(sheet(each(desk, {"Public?": False})))))),
    "a column of types": sheet(each(lambda n, u, t: {"id": n, "Ticket #": 4, "Sender": who(u), "Type": "reply", "Body": t}, {"Type": "Internal note", "id": 9})),
    "a mark with any header": sheet(each(lambda n, u, t: {"Case": 4, "Who": who(u), "Seen by": "Everyone", "Account type": "Private", "Text": t}, {"Seen by": "Internal"})),
    "a list of participants": dump({"id": 1, "participants": [{"id": 5, "role": "agent"}, {"id": 6, "role": "customer"}], "messages": each(lambda n, u, t: {"participant_id": 5 + u, "text": t})}),
    "salesforce as html": lines("( {m}s ) {who}: {text}<br>", '<p align="center">Agent Odile Marsh</p>', '<p align="center">Chat Transferred From Odile Marsh To Pavel</p><p>Agent Odile Marsh</p>'),
    "a note in the text": sheet(each(desk, {"Comment": f"INTERNAL: {NOTE}"})),
    "the software beside an agent": sheet(each(desk, {"Author": "", "Author role": "System", "Comment": "Priority set to high"})),
    "a late private key": jsonl([{"chat_id": "x", "role": "user", "text": ""}] * 60 + each(lambda n, u, t: {"chat_id": "x", "role": "customer" if u else "agent", "text": t}, {"private": True})),
    "an opening outside the list": dump({"id": 1, "subject": "Lid", "description": CHAT[0][1], "replies": each(lambda n, u, t: {"author": {"type": "customer" if u else "agent"}, "body": t}, {"is_private": True})[1:]}),
    "memotrace": sheet(each(lambda n, u, t: {"localId": n, "TalkerId": 2, "Type": 1, "IsSender": int(not u), "StrContent": t, "StrTime": at(n), "Remark": "T"}, {"Type": 10000})),
    "dashscope": dump({"transcripts": [{"channel_id": c, "text": "x", "sentences": s} for c, s in channels(lambda n, t: {"begin_time": n, "text": t})]}),
    "tencent flash": dump({"request_id": "r", "flash_result": [{"channel_id": c, "text": "x", "sentence_list": s} for c, s in channels(lambda n, t: {"start_time": n, "text": t, "speaker_id": 0})]}),
    "tencent": dump({"Response": {"Data": {"TaskId": 1, "Result": "x", "ResultDetail": each(lambda n, u, t: {"FinalSentence": t, "StartMs": n, "SpeakerId": int(u)})}}}),
    "aliyun": dump({"TaskId": "t", "Result": {"Sentences": each(lambda n, u, t: {"Text": t, "BeginTime": n, "ChannelId": int(u)})}}),
    "iflytek": dump({"content": {"orderResult": json.dumps({"lattice": each(lattice)})}}),
    "iflytek in a string": dump({"ok": 0, "data": json.dumps(each(lambda n, u, t: {"bg": str(n), "onebest": t, "speaker": str(1 + u)}))}),
    "assemblyai": dump({"id": "a", "text": "x", "words": [{"text": "x", "speaker": "A"}], "utterances": each(lambda n, u, t: {"speaker": "AB"[u], "text": t, "start": n, "words": [{"text": "x", "speaker": "A"}]})}),
    "azure diarized": dump({"recognizedPhrases": each(lambda n, u, t: {"channel": 0, "speaker": 1 + u, "offsetInTicks": n, "nBest": [{"display": t}]})}),
    "azure fast": dump({"combinedPhrases": [{"text": "x"}], "phrases": each(lambda n, u, t: {"channel": int(u), "offsetMilliseconds": n, "text": t})[::-1]}),
    "google words": dump({"results": [{"alternatives": [{"transcript": "x"}]}, {"alternatives": [{"words": words(lambda n, u, w: {"word": w, "speakerTag": 1 + u})}]}]}),
    "deepgram words": dump({"metadata": {}, "results": {"channels": [{"alternatives": [{"transcript": "x", "words": words(lambda n, u, w: {"word": "x", "punctuated_word": w, "speaker": int(u), "start": n})}]}]}}),
    "transcribe": dump({"jobName": "j", "results": {"transcripts": [{"transcript": "x"}], "audio_segments": each(lambda n, u, t: {"transcript": t, "start_time": str(n), "speaker_label": f"spk_{int(u)}"})}}),
    "transcribe words": dump({"jobName": "j", "results": {"items": words(lambda n, u, w: {"type": "pronunciation", "alternatives": [{"content": w}], "speaker_label": f"spk_{int(u)}"})}}),
    "rev": dump({"monologues": each(lambda n, u, t: {"speaker": int(u), "elements": [{"value": c} for c in t]})}),
    "whatsapp on ios": lines("\u200e[3/4/25, 9:1{n}:05\u202fAM] {who}: {text}\n", "[3/4/25, 9:09:05\u202fAM] Tobias Wren: \u200eMessages and calls are end-to-end encrypted. No one else can read them.\n"),
    "whatsapp in 24 hours": lines("04.03.2025, 09:1{n} - {who}: {text}\n", "04.03.2025, 09:09 - Messages and calls are end-to-end encrypted. Tap to learn more.\n", "04.03.2025, 09:19 - Tobias Wren: <Media omitted>\n"),
    "salesforce classic": lines("{who} (3/4/2025, 9:1{n}:05 AM): {text}\n", foot="Chat Ended: Tuesday, March 04, 2025\n"),
    "livechat text": lines("{who} (Tue, 3/4/2025, 09:1{n}:05 am)\n{text}\n\n"),
    "intercom text": lines("09:1{n} AM | {who}: {text}\n", "Conversation with Kettle Shop\n---\n"),
    "tawk text": lines("[Tuesday, March 4, 2025, 09:1{n}] {who}: {text}\n"),
    "slack text": lines("{who}  [9:1{n} AM]\n{text}\n"),
    "zoom text": lines("00:00:0{n} {who}\n{text}\n"),
    "surname first": lines("(09:1{n}:05) {who}: {text}\n").replace("Odile Marsh", "Marsh, Odile"),
    "a note in a log": lines("{who}: {text}\n", foot=f"Internal note: {NOTE}\nHe knows it.\n*** Tobias Wren left the chat ***\n"),
    "tencent text": "".join(each(lambda n, u, t: f"[0:{n}.020,0:{n}.980,{int(u)}]  {t}\n")),
    "zendesk chat in a cell": sheet([{"Ticket ID": 1, "Status": "solved", "Transcript": lines("(09:1{n}:05 AM) {who}: {text}\n", foot="(09:19:00 AM) *** Tobias Wren left ***")}]),
    "a cell with no line breaks": sheet([{"Id": 1, "Body": lines("( {m}s ) {who}: {text} ")}]),
}
# fmt: on


@pytest.mark.parametrize("form", FORMS)
def test_other_forms_give_the_conversation_alone(tmp_path, form):
    content = FORMS[form]
    (path := tmp_path / "export").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    ((dialogue, removals),) = read_with_removals(Source(path=str(path)))
    assert said(dialogue) == CHAT
    assert not note(dialogue, "unclear_roles")
    assert removals or NOTE not in str(content)


def test_the_requester_is_the_customer_whatever_is_said(tmp_path):
    rows = [
        {"Ticket": 1, "Requester": "Ann Lee", "Author": name, "Body": "Hm"}
        for name in ("Bo Wu", "Ann Lee")
    ]
    (dialogue,) = read(tmp_path, sheet(rows))
    assert (said(dialogue), note(dialogue, "unclear_roles")) == (
        [("system", "Hm"), ("user", "Hm")],
        "",
    )


def test_xml_is_refused_and_not_taken_for_a_log(tmp_path):
    with pytest.raises(TurnmillError, match="JSON or CSV"):
        read(tmp_path, "<?xml version='1.0'?>\n<user>Hi</user>\n<agent>Hello</agent>\n")


def test_a_layout_of_the_users_own(tmp_path):
    def line(n, u, t):
        return {"by": {"staff": not u}, "payload": {"words": t}, "shown to": "all"}

    records = [{"ref": "r1", "case": {"steps": each(line, {"shown to": "team"})}, "tier": "gold"}]
    layout = {
        "turns": "case.steps",
        "id": "ref",
        "role": "by.staff",
        "roles": {True: "system", False: "user"},
        "text": "payload.words",
        "private": "\"shown to\" != 'all'",
    }
    for content in (jsonl(records * 2), dump({"all": records * 2})):
        found = read(tmp_path, content, layout=layout, keep=["tier"])
        assert (calls(found), note(found[0], "tier")) == ([("r1", CHAT)] * 2, "gold")


def test_a_layout_for_a_table_with_no_header(tmp_path):
    rows = each(lambda n, u, t: {"a": "r1", "b": int(u), "c": t, "d": 0}, {"d": 1})
    layout = {
        "header": ["ref", "side", "话 语", "hidden"],
        "id": "ref",
        "role": "side",
        "text": "话 语",
    }
    layout |= {"private": "hidden", "roles": {0: "system", 1: "user"}}
    found = read(tmp_path, sheet(rows).partition("\n")[2], layout=layout)
    assert (calls(found), faults(found)) == ([("r1", CHAT)], [])


@pytest.mark.parametrize("path", ["a[", "nothing(a)"])
def test_a_wrong_path_is_refused_with_the_settings(path):
    with pytest.raises(ValueError, match=r"JMESPath|no function"):
        Layout(text=path)
