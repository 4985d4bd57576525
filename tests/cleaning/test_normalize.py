import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cleaning.calls import clean, labelled, marked, spans_hold, texts
from tests.workspaces import talk
from turnmill.cleaning.columns import matches
from turnmill.corpus.records import Dialogue, Label, Turn, layer, notes
from turnmill.language.noise import rules


def tidied(text):
    (outcome,) = clean(talk("您好", text, "好的", "帮我查一下这个月的话费和流量"))
    return outcome


def said(*turns, **fields):
    speakers = {"S": "system", "U": "user"}
    return Dialogue("d", tuple(Turn(speakers[each[0]], each[1:]) for each in turns), **fields)


@pytest.mark.parametrize(
    ("text", "expected", "reason"),
    [
        ("航班ＣＡ１２３４，对吗？", "航班CA1234，对吗？", "characters"),
        ("\ufeff查\u200b话费", "查话费", "characters"),
        ("⼀个⽉", "一个月", "characters"),
        ("cafe\u0301 bill", "café bill", "characters"),
        ("  my\u3000bill \t is high ", "my bill is high", "spaces"),
        ("\nSteps: \r\n 1. Open\n\n\n\n2. Tap\n", "Steps:\n1. Open\n\n2. Tap", "spaces"),
        ("no<br>refund please", "no\nrefund please", "markup"),
        ("no[noise]refund, or 1 [noise]8", "no refund, or 1 8", "recognizer_tag"),
        ("It broke. [Music] Hello? (pause)", "It broke. Hello?", "recognizer_tag"),
        ("我要退订\n谢谢观看\n这个会员", "我要退订\n这个会员", "subtitle_credit"),
        ("Very satisfied. " * 40 + "Bye", "Very satisfied. Bye", "loop"),
        ("我 想 查 话费", "我想查话费", "spaces"),
        ("<p>套餐&amp;<b>流量</b></p>", "套餐&流量", "markup"),
        ("<|zh|><|NEUTRAL|>查话费", "查话费", "recognizer_tag"),
        ("[音乐]查话费（笑）", "查话费", "recognizer_tag"),
        ("my [Noise] bill, [laughs] please", "my bill, please", "recognizer_tag"),
        ("我要退订。字幕由Amara.org社区提供", "我要退订。", "subtitle_credit"),
        ("我要退订 请不吝点赞 订阅 转发 打赏支持明镜与点点栏目", "我要退订", "subtitle_credit"),
        ("Cancel it. Thanks for watching!", "Cancel it.", "subtitle_credit"),
        ("我想退订彩铃，" * 30, "我想退订彩铃，", "loop"),
        ("那个，" + "，".join(["我要查话费"] * 6) + "。谢谢", "那个，我要查话费。谢谢", "loop"),
        ("I need help with it. " * 8 + "Now", "I need help with it. Now", "loop"),
    ],
)
def test_noise_goes_with_a_reason(text, expected, reason):
    outcome = tidied(text)
    assert texts(outcome.dialogue)[1] == expected
    assert [(each.reason, each.turn) for each in outcome.edits] == [(reason, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "您好，（含税）是1号吗？！……“对”；",
        "对对对对，好的好的好的好的",
        "卡号是00000000000000000000000",
        "八八八八八八八八八八八八八八八八八八八八八八",
        "on my phone one one one one one one, then zero zero zero zero zero",
        "The call will be transcribed by our team.",
        "字幕提供吗",
        "字幕由片方提供",
        "Captions provided by the studio",
        "参加活动要做三件事，点赞、转发、订阅",
        "上个月一共扣了我1[听不清]8元",
        "上个月一共扣了我1[噪音]8元",
        "我[听不清]同意办理这个套餐",
        "I [inaudible] want to renew the plan this year",
        "退订【音乐】会员",
        "[音乐]会员怎么退",
        "【音乐】",
        "按了（静音）键",
        "症状是发烧（咳嗽），耳机里有（杂音）",
        "the [Pause] button",
        "[Pause] does nothing",
        "I pressed <Pause>",
        "Turn on the [Noise] filter",
        "好的 不用 退款 谢谢",
        "Try this:\n1. Open the app\n2. Tap Reset",
        "非常满意，非常满意，非常满意，非常满意，非常满意",
        "I am very satisfied with it. " * 5 + "Bye",
        "账单上写着扣了10元，扣了10元，扣了10元，扣了10元，扣了10元",
        "税号是[数字x] [数字x] [数字x] [数字x] [数字x]A",
        "幺三八 零零幺三 八零零零",
        "电话是<PHONE_1>，套餐[畅享版]",
        "电视上没有字幕，我想订阅体育频道",
        "家人👨\u200d👩\u200d👧都用，5m² ①号",
    ],
)
def test_speech_stays_as_it_is(text):
    outcome = tidied(text)
    assert (texts(outcome.dialogue)[1], outcome.edits) == (text, ())


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["S您好", "S请讲。", "S我在听", "U查话费"], ["您好\n请讲。\n我在听", "查话费"]),
        (["SA swap?", "Uno", "Urefund please"], ["A swap?", "no\nrefund please"]),
        (["S请逐项评价", *["U满意"] * 5], ["请逐项评价", "\n".join(["满意"] * 5)]),
        (["S请评价", "U好", *["S下一项", "U满意"] * 9], ["请评价", "好", *["下一项", "满意"] * 9]),
        (
            ["S同意吗", "U[UNK]", "S已办理", "U那就先这样用着看看"],
            ["同意吗", "[UNK]", "已办理", "那就先这样用着看看"],
        ),
        (["S您好", "U[noise]", "S请讲", "U查话费"], ["您好\n请讲", "查话费"]),
        (["S您好", *["U我要退订"] * 30, "S好的"], ["您好", "我要退订", "好的"]),
        (["S您好", "U退订", *["S请稍等", "U请稍等"] * 15], ["您好", "退订", "请稍等"]),
        (["S您好", "U退订", "S好的", "U谢谢观看"], ["您好", "退订", "好的"]),
        (["S您好", *["U退订", "S请稍等"] * 9, "U退订"], ["您好", "退订", "请稍等", "退订"]),
        (["S卡号", *["U8", "S嗯"] * 4], ["卡号", *["8", "嗯"] * 4]),
        (["S卡号", "U88", "S88", "U88", "S88"], ["卡号", "88", "88", "88", "88"]),
    ],
)
def test_segments_become_turns(turns, expected):
    assert texts(clean(said(*turns))[0].dialogue) == expected


@pytest.mark.parametrize(
    ("fields", "settings"),
    [
        ({}, {"merge_segments": False}),
        ({"notes": notes(unclear_roles="true")}, {}),
        ({"kind": "llm"}, {}),
    ],
)
def test_segments_stay_apart_where_joining_would_hide_a_fault(fields, settings):
    (outcome,) = clean(said("S您好", "U查话费", "U退宽带", **fields), **settings)
    assert texts(outcome.dialogue) == ["您好", "查话费", "退宽带"]


def test_a_joined_turn_has_every_mention_and_the_later_state():
    call = said("S您好", "U😀[noise]去上海", "U不，去ＸＹ杭州")
    call = marked(marked(call, 1, "slot", "上海"), 2, "slot", "杭州")
    call = labelled(call, 1, Label("state", "given", "destination", "上海"))
    call = labelled(call, 2, Label("state", "given", "destination", "杭州"))
    dialogue = clean(call)[0].dialogue
    assert spans_hold(dialogue)
    assert [each.value for each in layer(dialogue.turns[1], "slot")] == ["上海", "杭州"]
    assert [each.value for each in layer(dialogue.turns[1], "state")] == ["杭州"]


def test_an_emptied_turn_hands_its_labels_on():
    intent = Label("intent", "given", "other")
    call = labelled(talk("您好", "查话费", "五十元", "[noise]"), 3, intent)
    assert clean(call)[0].dialogue.turns[1].labels == (intent,)


def test_the_ledger_shows_only_the_changed_part_of_a_long_turn():
    text = "".join(map(chr, range(0x4E00, 0x5000)))
    (edit,) = tidied(text[:300] + "[noise]" + text[300:]).edits
    assert "[noise]" in edit.before and len(edit.before) < 210


PARTS = ["查话费", "ＡＢ", " ", "\n", "[noise]", "<unk>", "，", "😀", "bill", "\u200b", "退订" * 12]
TURNS = st.tuples(st.sampled_from("SU"), st.lists(st.sampled_from(PARTS), max_size=5).map("".join))


@given(st.lists(TURNS.map("".join), max_size=7))
def test_spans_hold_and_no_text_changes_without_an_edit(turns):
    call = said(*turns)
    for index, turn in enumerate(call.turns):
        call = marked(call, index, "slot", "查话费") if "查话费" in turn.text else call
    (outcome,) = clean(call)
    assert spans_hold(outcome.dialogue)
    assert bool(outcome.edits) == (outcome.dialogue.turns != call.turns)
    assert any(t.labels for t in outcome.dialogue.turns) == any(t.labels for t in call.turns)


@given(st.lists(st.sampled_from(["no", "refund", "不", "要退款", "1.", "5", "好的。"]), max_size=7))
def test_joined_messages_can_be_told_apart_again(messages):
    (outcome,) = clean(said("S您好", "U查话费", *(f"U{each}" for each in messages)))
    assert outcome.dialogue.turns[1].text.split("\n") == ["查话费", *messages]


MARKED = ["<br>", "&nbsp;", "[Music]", "（笑）", "♪", "。", "Hello", "8", "\r", "我 ", "谢谢观看"]


@given(st.lists(st.sampled_from(PARTS + MARKED), max_size=6).map("".join))
def test_the_quick_search_finds_every_text_that_a_rule_changes(text):
    for rule in rules():
        if rule.replacements(text):
            assert matches(pa.array([text]), rule.sign or rule.pattern.pattern)[0]


@pytest.mark.parametrize("mark", ["[UNK]", "（听不清）", "[噪音]", "【音乐】"])
def test_a_mark_that_stays_is_known_to_the_rule_that_the_anonymizer_reads_across(mark):
    gaps = [each.pattern for each in rules() if each.reason == "unintelligible"]
    assert any(each.sub("", f"138{mark}0013") == "1380013" for each in gaps)
