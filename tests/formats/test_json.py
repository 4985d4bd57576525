import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.formats.samples import (
    CALLS,
    FIRST,
    LABELS,
    PLAIN,
    calls,
    dump,
    faults,
    jsonl,
    read,
    said,
)
from tests.workspaces import talk
from turnmill.corpus.arrow import to_parquet, to_table
from turnmill.corpus.records import Dialogue, Label, Note, Origin, Turn, note
from turnmill.errors import TurnmillError
from turnmill.formats import limits
from turnmill.formats.corpora.plain import to_line


def reshape(key, turn, id="id", before=()):
    return [{id: name, key: [*before, *(turn(*each) for each in turns)]} for name, turns in CALLS]


def message(speaker, text):
    return {"role": "assistant" if speaker == "system" else "user", "content": text}


UNSPOKEN = [
    {"role": "system", "content": "你是客服。"},
    {"role": "assistant", "content": None, "tool_calls": []},
    {"role": "tool", "name": "lookup", "content": "{}"},
]
SAME = {
    **{e: jsonl(PLAIN).encode(e) for e in ("utf-8", "utf-8-sig", "utf-16", "gb18030")},
    "crlf and blank lines": "\r\n" + jsonl(PLAIN).replace("\n", "\r\n\r\n"),
    "cr": jsonl(PLAIN).replace("\n", "\r"),
    "other keys": jsonl(
        each | {"split": 3, "labels": "x", "score": float("nan")} for each in PLAIN
    ),
    "array": dump(PLAIN),
    "array with a trailing comma": dump(PLAIN, indent=1)[:-2] + ",\n]",
    "array, a record a line": "[\n" + ",\n".join(map(dump, PLAIN)) + "\n]",
    "indented objects": "\n".join(dump(each, indent=2) for each in PLAIN),
    "wrapped": dump({"message": "ok", "data": {"total": 2, "list": PLAIN}}),
    "wrapped as conversations": dump({"conversations": PLAIN}),
    "by id": dump({each["id"]: {"turns": each["turns"]} for each in PLAIN}),
    "lists by id": dump({each["id"]: each["turns"] for each in PLAIN}),
    "other words": jsonl(reshape("Dialog", lambda s, t: {"Role": LABELS[s], "Text": t}, "callId")),
    "an unusual key": jsonl(reshape("history", message)),
    "roles as keys": jsonl(reshape("dialogue", lambda s, t: {LABELS[s]: t})),
    "messages of many calls": dump(
        {"messages": [{"chat_id": id, **message(*turn)} for id, turns in CALLS for turn in turns]}
    ),
    "pairs": jsonl(reshape("turns", lambda s, t: [LABELS[s], t])),
    "strings": jsonl(reshape("dialogue", lambda s, t: f"{LABELS[s]}：{t}")),
    "messages": jsonl(reshape("messages", message, before=UNSPOKEN)),
    "message parts": jsonl(
        reshape("messages", lambda s, t: message(s, [{"type": "image"}, {"text": t}]))
    ),
    "sharegpt": dump(
        reshape(
            "conversations", lambda s, t: {"from": "human" if s == "user" else "gpt", "value": t}
        )
    ),
    "funasr": dump(
        reshape("sentence_info", lambda s, t: {"text": t, "spk": int(s == "system")}, "key")
    ),
}


@pytest.mark.parametrize("variant", SAME)
def test_variants_give_the_same_dialogues(tmp_path, variant):
    records = read(tmp_path, SAME[variant])
    assert (calls(records), faults(records)) == (CALLS, [])
    assert {each.notes for each in records} == {()}


@pytest.mark.parametrize("variant", ["array", "wrapped", "by id", "indented objects"])
def test_a_document_larger_than_the_buffer_streams(tmp_path, monkeypatch, variant):
    monkeypatch.setattr(limits, "RECORD_BYTES", len(dump(PLAIN[0], indent=2)))
    many = [PLAIN[0] | {"id": f"c{n}"} for n in range(40)]
    content = {
        "array": dump(many),
        "wrapped": dump({"meta": {"v": 1}, "data": {"total": 40, "list": many}}),
        "by id": dump({each["id"]: {"turns": each["turns"]} for each in many}),
        "indented objects": "".join(dump(each, indent=2) for each in many),
    }[variant]
    records = read(tmp_path, content)
    assert (calls(records), faults(records)) == ([(each["id"], FIRST) for each in many], [])


def test_whisperx_segments_with_no_speaker_or_end_are_counted(tmp_path):
    segments = [
        {"start": 0.1, "end": 2, "text": " 您好，很高兴为您服务", "speaker": "SPEAKER_01"},
        {"start": 2.5, "text": "帮我查一下", "speaker": "SPEAKER_00"},
        {"start": 4, "end": float("nan"), "text": "话费"},
    ]
    (dialogue,) = read(tmp_path, dump({"segments": segments, "language": "zh"}, indent=1))
    assert [turn.speaker for turn in dialogue.turns] == ["system", "user", "user"]
    assert dialogue.notes == (Note("unattributed_segments", "1"),)


def test_unclear_and_missing_speakers(tmp_path):
    vague = {"segments": [{"text": "嗯", "speaker": "A"}, {"text": "哦", "speaker": "B"}]}
    first, second = read(tmp_path, jsonl([vague, {"segments": [{"text": "嗯"}]}]))
    assert note(first, "unclear_roles")
    assert faults([second]) == [(2, "no_speakers")]


def test_contact_lens(tmp_path):
    transcript = [
        {"ParticipantId": f"p-{speaker[0]}", "Content": text, "BeginOffsetMillis": n, "Id": "x"}
        for n, (speaker, text) in enumerate(FIRST)
    ]
    record = {
        "CustomerMetadata": {"ContactId": "c-1"},
        "Categories": {"MatchedDetails": {"Text": "我叫刘䶮"}},
        "Participants": [
            {"ParticipantId": "p-u", "ParticipantRole": "CUSTOMER"},
            {"ParticipantId": "p-s", "ParticipantRole": "AGENT"},
        ],
        "Transcript": [transcript[n] for n in (0, 2, 1)],
    }
    (dialogue,) = read(tmp_path, dump(record))
    assert (dialogue.id, said(dialogue), dialogue.notes) == ("c-1", FIRST, ())


def spanned(start, end):
    label = {"layer": "slot", "origin": "given", "value": "张三", "start": start, "end": end}
    return dump(
        {"id": "x", "turns": [{"speaker": "user", "text": "😀我叫张三。", "labels": [label]}]}
    )


def long(turns, length):
    return dump({"id": "x", "turns": [{"speaker": "user", "text": "长" * length}] * turns})


BAD_LINES = {
    "cut": (dump(PLAIN[0])[:40], "bad_json"),
    "bytes": (dump(PLAIN[0]).encode().replace("好".encode(), b"\xff"), "bad_encoding"),
    "half a pair": (dump(PLAIN[0]).replace("好", r"\ud83d"), "bad_encoding"),
    "number": ("7", "unknown_shape"),
    "no turns": ('{"id": "x", "turns": []}', "empty"),
    "turns of numbers": ('{"id": "x", "turns": [1, 2]}', "malformed"),
    "UTF-16 offsets": (spanned(4, 6), "bad_span"),
    "long turn": (long(1, 100_001), "too_long"),
    "many turns": (long(2001, 1), "too_long"),
    "long dialogue": (long(11, 10_000), "too_long"),
    "long line": (long(1, 3_000_000), "too_long"),
    "deep": ('{"turns": [], "x": ' + "[" * 5000 + "]" * 5000 + "}", "too_deep"),
    "newer": ('{"id": "x", "turns": [], "turnmill": 99}', "newer_format"),
    "bad field": (
        '{"id": "x", "turns": [{"speaker": "王芳", "text": ""}], "turnmill": 1}',
        "malformed",
    ),
}


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("case", BAD_LINES)
def test_one_bad_line_costs_one_row(tmp_path, case, place):
    line, reason = BAD_LINES[case]
    lines = [dump(each).encode() for each in PLAIN]
    lines.insert(place, line.encode() if isinstance(line, str) else line)
    records = read(tmp_path, b"\n".join(lines), "calls.jsonl")
    assert (calls(records), faults(records)) == (CALLS, [(place + 1, reason)])
    assert records[place].detail.isascii()


def test_offsets_are_code_points(tmp_path):
    (dialogue,) = read(tmp_path, spanned(3, 5))
    assert dialogue.turns[0].labels == (Label("slot", "given", "", "张三", 3, 5),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (dump(PLAIN, indent=1)[:-30], "cut short"),
        (dump(PLAIN, indent=1).replace('"b"', "王芳"), "not valid at line 20"),
        (dump([{"王芳": 1}]), "no dialogues"),
        ('["王芳",]', "no dialogues"),
        ("[" * 5000, "nested"),
        ("王芳的会议记录\n第二行\n", "no known format"),
        (bytes(range(256)) * 4, "neither text"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_names_the_cause_alone(tmp_path, content, cause):
    with pytest.raises(TurnmillError, match=cause) as error:
        read(tmp_path, content, "王芳.dat")
    assert "王芳" not in str(error.value)


def test_a_line_shows_what_was_collected():
    found = talk("嗯", labels=(Label("collected", "rule", "phone", "138"),))
    assert b'"collected":[{"kind":"phone","value":"138"}]' in to_line(found)
    assert b'"collected":[]' in to_line(talk("嗯", labels=(Label("collected", "rule"),)))
    assert b"collected" not in to_line(talk("嗯"))


@st.composite
def turns(draw):
    text = draw(st.text(min_size=1, max_size=8))
    start = draw(st.integers(0, len(text) - 1))
    label = Label("slot", "model", "x", text[start:], start, len(text), "g", 0.5, (Note("a", "b"),))
    return Turn(draw(st.sampled_from(["user", "system"])), text, (label,) * draw(st.booleans()))


dialogues = st.builds(
    Dialogue,
    id=st.text(min_size=1, max_size=4),
    turns=st.lists(turns(), min_size=1, max_size=3).map(tuple),
    kind=st.sampled_from(["real", "llm"]),
    split=st.sampled_from([None, "test"]),
    date=st.sampled_from([None, "2024-05-01"]),
    labels=st.sampled_from([(), (Label("collected", "rule", "name", "张三"),)]),
    notes=st.sampled_from([(), (Note("excerpt", "true"),)]),
)


@given(st.lists(dialogues, min_size=1, max_size=3), st.booleans())
def test_lines_and_parquet_read_back_whole(tmp_path_factory, corpus, as_lines):
    content = b"".join(map(to_line, corpus)) if as_lines else to_parquet(to_table(corpus))
    records = read(tmp_path_factory.getbasetemp(), content, "back")
    assert [replace(each, origin=Origin()) for each in records] == corpus


KEYS = st.sampled_from(
    [
        *("id", "turns", "speaker", "text", "messages", "role", "content", "dialog_act"),
        *("segments", "Context", "Dialogue", "input", "output", "services", "data_split"),
        *("dialogue_id", "convo_id", "original", "user_1", "客服", "turnmill", "Participants"),
    ]
)
values = st.recursive(
    st.none() | st.integers(-1, 2) | st.sampled_from(["", "user", "客服：好"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@given(st.lists(st.dictionaries(KEYS, values, min_size=1, max_size=5), max_size=8))
def test_every_line_gives_one_dialogue_or_one_fault(tmp_path_factory, odd):
    records = read(tmp_path_factory.getbasetemp(), jsonl([*PLAIN, *odd]), "odd.jsonl")
    assert len(records) == len(PLAIN) + len(odd)
    to_table([each for each in records if isinstance(each, Dialogue)])
