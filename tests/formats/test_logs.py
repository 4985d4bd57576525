import pytest

from tests.formats.samples import CALLS, FIRST, SECOND, calls, faults, log, read, said
from turnmill.corpus.records import note
from turnmill.formats.corpora.plain import to_line


@pytest.mark.parametrize(
    "form",
    [
        "{label}：{text}\n",
        "{label}: {text}\r\n",
        "  {label} ： {text}\n\n",
        "[00:01] {label}：{text}\n",
        "2024-05-01 10:00:01 {label}:{text}\n",
        "[2024/5/1 下午3:00:01] {label}：{text}\n",
        "{label}(10:00:01)：{text}\n",
        "{label} 2024-05-01 10:00:01\n{text}\n\n",
        "{label}：\n{text}\n",
        "【{label}】{text}\n",
        "1. {label}：{text}\n",
        "{label}007：{text}\n",
        "{label}\t{text}\n",
    ],
)
def test_line_forms(tmp_path, form):
    assert calls(read(tmp_path, log(FIRST, form))) == [("1", FIRST)]


@pytest.mark.parametrize(
    "between",
    ["\n", "\n\n\n", "-----\n", "\n=== 第二通 ===\n", "通话 2\n", "\n第二通\n渠道：热线\n"],
)
def test_calls_in_one_file(tmp_path, between):
    content = "对话记录\n" + log(FIRST) + between + log(SECOND)
    assert calls(read(tmp_path, content)) == [("1", FIRST), ("2", SECOND)]


def test_headings_give_ids_and_dates(tmp_path):
    records = read(
        tmp_path, "".join(f"会话ID：{id}\n日期：2024-05-01\n{log(t)}" for id, t in CALLS)
    )
    assert (calls(records), [each.date for each in records]) == (CALLS, ["2024-05-01"] * 2)


def test_a_greeting_after_a_goodbye_starts_a_call(tmp_path):
    ended = [*FIRST, ("user", "再见")]
    assert calls(read(tmp_path, log(ended + SECOND))) == [("1", ended), ("2", SECOND)]


def test_rules_inside_a_call(tmp_path):
    assert calls(read(tmp_path, log(FIRST, "{label}：{text}\n-----\n"))) == [("1", FIRST)]
    (dialogue,) = read(tmp_path, log(SECOND) + "客服：请选\n-----\n退订\n-----\n客户：1\n")
    assert said(dialogue) == [*SECOND, ("system", "请选\n退订"), ("user", "1")]


def test_an_overlong_call_costs_itself(tmp_path):
    records = read(tmp_path, log(FIRST) * 30_000 + "\n" + log(SECOND))
    assert (calls(records), faults(records)) == ([("2", SECOND)], [(1, "too_long")])


def test_a_stray_blank_line_does_not_part_a_call(tmp_path):
    assert calls(read(tmp_path, log(FIRST[:2]) + "\n" + log(FIRST[2:]))) == [("1", FIRST)]


@pytest.mark.parametrize(
    "line",
    [
        "第二行",
        "地址：幸福路1号",
        "客服电话：10086",
        "用户名：abc",
        "如有疑问请联系客服：10086",
        "1：查话费",
        "10:30 出发",
        "https://example.com/a",
    ],
)
def test_continuation_lines(tmp_path, line):
    (dialogue,) = read(tmp_path, f"客服：请记一下\n{line}\n客户：好的\n")
    assert said(dialogue) == [("system", f"请记一下\n{line}"), ("user", "好的")]


@pytest.mark.parametrize(
    ("agent", "user", "names"),
    [
        ("客服-王芳", "客户", ["王芳"]),
        ("王芳(客服)", "访客1024", ["王芳"]),
        ("客服王芳", "刘䶮", ["王芳", "刘䶮"]),
        ("王芳", "刘䶮", ["王芳", "刘䶮"]),
        ("Agent (Mary Lee)", "CUSTOMER", ["Mary Lee"]),
        ("说话人2", "说话人1", []),
        ("B", "A", []),
    ],
)
def test_names_in_labels_go_to_the_anonymizer_alone(tmp_path, agent, user, names):
    (dialogue,) = read(tmp_path, log(FIRST).replace("客服", agent).replace("客户", user))
    assert said(dialogue) == FIRST
    assert [each.value for each in dialogue.notes] == names
    assert b"notes" not in to_line(dialogue)


def subtitles(form, head=""):
    numbers = {"system": 1, "user": 0}
    return head + "".join(
        form.format(n=n, speaker=numbers[speaker], text=text)
        for n, (speaker, text) in enumerate(FIRST, 1)
    )


@pytest.mark.parametrize(
    "content",
    [
        subtitles("{n}\n00:00:0{n},000 --> 00:00:0{n},900\n[SPEAKER_0{speaker}]: {text}\n\n"),
        subtitles(
            "{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\nSpeaker {speaker}: <i>{text}</i>\r\n"
        ),
        subtitles("00:0{n}.000 --> 00:0{n}.900\n[SPEAKER_0{speaker}]: {text}\n\n", "WEBVTT\n\n"),
        subtitles(
            "cue-{n}\n00:0{n}.000 --> 00:0{n}.900 align:left\n<v.loud S{speaker}>{text}</v>\n\n",
            "WEBVTT\n\nNOTE 客服：不是台词\n\n",
        ),
    ],
    ids=["srt", "tight srt", "whisperx vtt", "vtt"],
)
def test_subtitles(tmp_path, content):
    (dialogue,) = read(tmp_path, content)
    assert (said(dialogue), dialogue.notes) == (FIRST, ())


def test_subtitle_wrapping_highlights_and_missing_speakers(tmp_path):
    cues = [
        "<v Agent><u>How</u> can I\nhelp &amp; advise?",
        "<v Agent>How <u>can</u> I\nhelp &amp; advise?",
        "Go ahead.",
        "<v Customer>Yes.",
        "<v Customer>Yes.",
    ]
    content = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    (dialogue,) = read(tmp_path, content)
    assert [t.text for t in dialogue.turns] == [
        "How can I help & advise?",
        "Go ahead.",
        "Yes.",
        "Yes.",
    ]
    assert note(dialogue, "unattributed_segments") == "1"


def test_a_long_run_of_punctuation_after_a_gap(tmp_path):
    (dialogue,) = read(tmp_path, log(FIRST[:2]) + "\n客服：" + "," * 90_000)
    assert len(dialogue.turns) == 3
