import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import luhn

from tests.privacy.talk import anonymized, configured, said, talk
from turnmill.corpus.records import Dialogue, Turn, layer
from turnmill.language.spoken import fold
from turnmill.language.zh.knowledge import resolve
from turnmill.personal.values import is_valid, random_value
from turnmill.privacy.surrogates.symbols import grams
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import simulate

HAN_DIGITS = str.maketrans("0123456789X", "零幺二三四五六七八九叉")


@pytest.mark.parametrize(
    ("text", "shape", "kind"),
    [
        ("电话13800138000谢谢", r"电话1[3-9]\d{9}谢谢", "phone"),
        ("１３８－００１３　８０００", "[０-９]{3}－[０-９]{4}　[０-９]{4}", "phone"),
        ("幺三八 0013 八零零零", "幺[^0-9]{2} [0-9]{4} [^0-9]{4}", "phone"),
        ("(415) 555-0192 is mine", r"\(\d{3}\) \d{3}-\d{4} is mine", "phone"),
        ("订单号2024050112300010，共199元", r"订单号\d{16}，共199元", "order"),
        ("邮箱13800138000@example.com，谢谢", r"邮箱1\d{10}@example.com，谢谢", "email"),
        ("发到lwei_88@weili-family.cn", r"发到[a-z]{4}_\d\d@example.com", "email"),
        ("护照E48213905", r"护照E\d{8}", "passport"),
        ("我的车京AP0695", r"我的车京[A-Z]{2}\d{4}", "plate"),
        ("生日是1988年4月12日", r"生日是198[3-7]年\d+月\d+日", "birth_date"),
        ("寄到杭州市建设北路7栋1403", r"寄到杭州市(?!建设)..北路\d栋\d{4}", "address"),
        ("我叫欧阳志远", "我叫[^欧志远]{4}", "name"),
    ],
)
def test_one_replacement_keeps_the_shape_and_names_its_kind(private, text, shape, kind):
    [outcome] = private.anonymize([talk("您好", text)])
    turn = outcome.dialogue.turns[1]
    [label] = layer(turn, "surrogate")
    assert re.fullmatch(shape, turn.text)
    assert (label.name, label.value) == (kind, turn.text[label.start : label.end])
    assert [(each.reason, each.before) for each in outcome.edits] == [(kind, "")]


@given(st.integers(0, 10**6), st.sampled_from(["phone", "id"]), st.data())
def test_pieces_agree_with_the_read_back_and_keep_nothing(private, seed, kind, data):
    value = random_value(kind, Random(seed))
    cuts = [
        0,
        *sorted(data.draw(st.sets(st.sampled_from(range(3, len(value) - 2, 3)), min_size=1))),
    ]
    texts = ["您的手机号是多少" if kind == "phone" else "请说一下身份证号"]
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        piece = value[start:end]
        texts += [piece.translate(HAN_DIGITS) if data.draw(st.booleans()) else piece, "嗯"]
    result = said(private, *texts[:-1], f"{value}对吗")
    new = fold(result[-1])
    assert "".join(map(fold, result[1::2])) == new
    assert is_valid(kind, new)
    assert grams(new, 4).isdisjoint(grams(value, 4))


@pytest.mark.parametrize("kind", ["phone", "id"])
def test_no_piece_survives_recognition_errors(private, kind):
    for seed in range(25):
        simulated = simulate(kind, seed, SubslotSettings())
        raw = Dialogue("7", tuple(Turn(turn.speaker, turn.text) for turn in simulated.turns))
        for old, new in zip(simulated.turns, anonymized(private, raw).turns, strict=True):
            pieces = [fold(label.value) for label in layer(old, "piece")]
            assert not any(len(piece) > 3 and piece in fold(new.text) for piece in pieces)


def test_the_pattern_of_repeats_is_lost(private):
    assert len(set(said(private, "您好", "13888888888")[1][3:])) > 2
    assert len(set(said(private, "您好", "我叫王冰冰")[1][-2:])) == 2


def test_a_card_still_passes_its_check(private):
    assert luhn.is_valid(said(private, "卡号", "4111111111111111")[1])


def test_a_mistake_stays_a_mistake_and_its_correction_fits(private):
    texts = "手机号", "18619580718", "18619580718是吗", "不是0718，是零二幺八", "好的，18619580218"
    _, first, read_back, correction, last = map(fold, said(private, *texts))
    assert first == read_back != last
    assert correction == first[-4:] + last[-4:]
    assert first[:8] + first[9:] == last[:8] + last[9:]


def test_descriptions_describe_the_surrogate(private):
    texts = "请问您贵姓", "姓吴，口天吴", "名字呢", "艳丽的艳，红色的红", "吴艳红是吧"
    _, surname, _, given_name, read_back = said(private, *texts)
    name = read_back.removesuffix("是吧")
    descriptions = [surname.split("，")[1], *given_name.split("，")]
    assert set(name).isdisjoint("吴艳红") and surname.startswith(f"姓{name[0]}，")
    assert "".join(resolve(each, each[-1]) for each in descriptions) == name


def test_an_english_name_and_its_spelling_agree(private):
    _, answer, thanks = said(private, "Name?", "Dana Kowalczyk, K O W A L C Z Y K", "Thanks Dana")
    name, letters = answer.split(", ")
    first, last = name.split()
    assert letters.split() == list(last.upper()) and thanks == f"Thanks {first}"
    assert "Dana" not in answer and "Kowalczyk" not in answer


def test_the_key_fixes_the_surrogates_and_a_prefix_shares_them(private):
    texts = "请问乘机人", "我叫李强，电话19371921811", "好的李先生", "还有王芳，13912345678"
    whole = said(private, *texts)
    assert said(configured(), *texts) == whole
    assert said(private, *texts[:3]) == whole[:3]
    assert said(configured(key=b"j" * 32), *texts)[1] != whole[1]


def test_a_lone_surname_is_drawn_anew_for_each_dialogue(private):
    drawn = {said(private, "您好", f"查第{number}单", "好的王先生")[2] for number in range(12)}
    assert len(drawn) > 5 and "好的王先生" not in drawn


def test_placeholders_number_each_value():
    texts = "电话", "139", "嗯", "22765438", "13922765438", "我叫张伟，张先生，另一个13611209987"
    assert said(configured(style="placeholder"), *texts)[1:] == [
        "<PHONE_1>",
        "嗯",
        "<PHONE_1>",
        "<PHONE_1>",
        "我叫<NAME_1>，<NAME_1>先生，另一个<PHONE_2>",
    ]
