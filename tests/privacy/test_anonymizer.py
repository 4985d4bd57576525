import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.privacy.talk import anonymized, configured, said, talk
from turnmill.corpus.edits import Replacement, edit_turn
from turnmill.corpus.records import Dialogue, Label, Note, Origin, Turn, layer, notes
from turnmill.domains.pack import load_pack
from turnmill.formats.read import read_source
from turnmill.privacy import anonymizer as module
from turnmill.privacy.anonymizer import LONGEST_TURN
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import simulate

PARTS = [
    *[
        "我叫",
        "张伟",
        "先生",
        "姓",
        "弓长张",
        "美丽的丽",
        "电话",
        "身份证",
        "车牌",
        "京A",
        "生日",
        "号",
        "路",
        "栋",
    ],
    *[
        "13800138000",
        "幺三八",
        "0013",
        "三个8",
        "十",
        "叉",
        "1990年",
        "5月",
        "元",
        "@",
        "a_88",
        ".com",
    ],
    *["my name is ", "Dana", " K O W", "one two", " March 5", "，", " ", "-", "😀", "█", "İ", "\n"],
]
TEXTS = st.lists(st.lists(st.sampled_from(PARTS), max_size=7).map("".join), max_size=6)


def everything(record):
    return msgspec.json.encode(record).decode()


@given(TEXTS)
def test_any_text_gets_through_with_true_spans_and_no_phone(private, texts):
    result = anonymized(private, talk(*texts))
    assert len(result.turns) == len(texts)
    for turn in result.turns:
        assert all(turn.text[each.start : each.end] == each.value for each in turn.labels)
        assert "13800138000" not in turn.text


def test_spans_move_and_label_values_follow():
    labels = (
        Label("slot", "given", "destination", "黄山", 23, 25),
        Label("entity", "given", "person", "林海峰", 3, 6, group="林海峰"),
        Label("personal", "given", "name", "林海峰"),
        Label("personal", "given", "phone_number", "13800138000"),
        Label("collected", "given", "phone", "1380013"),
        Label("act", "given", "inform", notes=notes(keys="打13800138000")),
        Label("state", "given", "price", "8000"),
    )
    turn = Turn("user", "😀我叫林海峰，电话13800138000，想去黄山", labels)
    result = anonymized(configured(pack=load_pack("airline")), Dialogue("7", (turn,)))
    place, person, name, phone, part, act, price = result.turns[0].labels[:7]
    assert result.turns[0].text == f"😀我叫{name.value}，电话{phone.value}，想去黄山"
    assert (place.value, person.value, price.value) == ("黄山", name.value, "8000")
    assert (part.value, act.notes[0].value) == (phone.value[:7], f"打{phone.value}")
    assert "海峰" not in everything(result) and "1380013" not in everything(result)


def test_a_column_or_a_speaker_gives_away_a_name_that_nothing_else_does():
    private = configured(statistical_names=False)
    columns = Note("客户姓名", "方圆"), Note("speaker_name", "文静"), Note("渠道", "热线")
    result = anonymized(private, talk("文静为您服务", "方圆的话费", notes=columns))
    assert "方圆" not in everything(result) and "文静" not in everything(result)
    assert [each.name for each in result.notes] == ["客户姓名", "渠道"]
    assert result.turns[1].text == f"{result.notes[0].value}的话费"


@pytest.mark.parametrize(
    "name",
    [
        *["whole-0", "17", "202405011230000017", "1714537800000", "part-0.jsonl", "mark_done"],
        *["0f3a13800138000b9d8e7c6a5b4f3e2d", "2024年5月客服录音.xlsx", "华东区高峰时段.csv"],
    ],
)
def test_an_ordinary_id_or_file_name_stays(private, name):
    assert private.name(name) == name


@pytest.mark.parametrize(
    ("name", "secret", "rest"),
    [
        ("13800138000_20240501.wav", "13800138000", "_20240501.wav"),
        ("2024050112300013800138000", "13800138000", "20240501123000"),
        ("chat-010-62345678", "62345678", "chat-"),
        ("110105199003072316", "19900307", ""),
        ("calls/王芳/5月.jsonl", "王芳", "/5月.jsonl"),
        ("John_Smith.txt", "Smith", ".txt"),
        ("lwei@example.com.json", "lwei", ".json"),
    ],
)
def test_a_personal_id_or_file_name_does_not(private, name, secret, rest):
    result = anonymized(private, talk("您好", id=name, origin=Origin(name, 3, name)))
    assert secret not in everything(result) and rest in result.id
    assert result.origin == Origin(private.name(name), 3, result.id)
    assert private.name(result.id) == result.id


def test_ids_that_differ_still_differ(private):
    assert len({private.name(f"139{number:08}") for number in range(3000)}) == 3000


@pytest.mark.parametrize("name", ["zhang_wei-0501", "ZhangWei", "qq48213905"])
def test_an_id_may_hold_a_value_of_its_dialogue(private, name):
    result = anonymized(private, talk("您好", "我叫张伟，QQ是48213905", id=name))
    assert "zhang" not in result.id.lower() and "48213905" not in result.id


def test_surrogates_are_left_alone_and_new_text_beside_them_is_not(private):
    once = anonymized(private, talk("您好", "我叫张伟，电话13800138000"))
    assert private.anonymize([once])[0].edits == ()
    end = len(once.turns[1].text)
    edited = edit_turn(once.turns[1], [Replacement(end, end, "，13922765438")])
    twice = anonymized(private, replace(once, turns=(edited,))).turns[0].text
    assert twice.startswith(once.turns[1].text) and "13922765438" not in twice


@pytest.mark.parametrize(
    ("planted", "kinds"),
    [
        ("打13922765438", ["phone"]),
        ("幺三九二二七六五四三八", ["phone"]),
        ("11010519491231002X", ["id"]),
        ("lwei@example.org", ["email"]),
        ("我叫林海峰", ["name"]),
        ("my name is Dana Smith", ["name"]),
        ("票价1280，打10086", []),
    ],
)
def test_leftovers_are_what_is_no_known_surrogate(private, planted, kinds):
    clean = anonymized(private, talk("您好", "我叫张伟，电话13800138000"))
    in_label = replace(clean, labels=(Label("goal", "given", "remark", planted),))
    assert private.leftovers(replace(clean, turns=(*clean.turns, Turn("user", planted)))) == kinds
    assert private.leftovers(in_label) == kinds


@pytest.mark.parametrize("kind", ["phone", "id", "plate", "name"])
def test_simulated_values_are_no_leftovers(private, kind):
    assert not any(private.leftovers(simulate(kind, seed, SubslotSettings())) for seed in range(15))


def test_a_failure_rejects_that_dialogue_by_file_and_row(monkeypatch):
    def fail(talk):
        if "坏" in talk.texts[0]:
            raise ValueError(talk.texts[0])
        return []

    monkeypatch.setattr(module, "tagged", fail)
    bad = talk("坏13800138000", id="13800138000", origin=Origin("a.jsonl", 4, "13800138000"))
    rejected, kept = configured().anonymize([bad, talk("您好")])
    assert (rejected.verdict, rejected.reason, kept.verdict) == (
        "rejected",
        "anonymizer_failed",
        "kept",
    )
    assert rejected.dialogue.origin == Origin("a.jsonl", 4)
    assert "13800138000" not in everything(rejected)


def test_a_turn_past_the_limit_is_refused_and_one_below_it_is_replaced(private):
    assert private.anonymize([talk("1" * 10**6)])[0].reason == "too_long"
    assert "1" * 12 not in said(private, "1" * LONGEST_TURN)[0]


def test_the_leak_of_the_published_mobilecs_call_is_closed(private, public_data):
    call = list(read_source(public_data / "mobilecs/example.json"))[1]
    text = everything(anonymized(private, call))
    assert "930418" in everything(call)
    assert not any(each in text for each in ("930418", "幺八七", "立冬"))


def test_every_name_and_number_that_crsa_labels_is_gone(private, public_data):
    raw = json.loads((public_data / "crsa/RawDialoguesData.json").read_bytes())
    labelled = read_source(public_data / "crsa/AnnotationTrainData.json")
    values = {x.value for each in labelled for turn in each.turns for x in layer(turn, "personal")}
    assert len(values) > 20
    for turns in raw.values():
        present = [value for value in values if value in "".join(turns.values())]
        result = "".join(said(private, *turns.values())) if present else ""
        assert not any(value in result for value in present)
