from datetime import date

import pytest

from turnmill.corpus.records import Dialogue, Label, Turn, layer, note
from turnmill.domains.normalize import normalize, standard_value
from turnmill.domains.pack import load_pack

AIRLINE = load_pack("airline")
WEDNESDAY = date(2026, 3, 4)


@pytest.mark.parametrize(
    ("slot", "value", "standard"),
    [
        ("departure_time", "一大早", "06:00-09:00"),
        ("departure_time", "月底前", "before 2026-03-31"),
        ("departure_time", "下周三11:30", "2026-03-11 11:30"),
        ("departure_time", "明天下午三点半", "2026-03-05 15:30"),
        ("departure_time", "周五十点", "2026-03-06 10:00"),
        ("departure_time", "2号", "2026-04-02"),
        ("departure_time", "一月十八号", "2027-01-18"),
        ("departure_time", "这周末", "2026-03-07/2026-03-08"),
        ("departure_time", "下个月初", "2026-04-01/2026-04-10"),
        ("departure_time", "3天后", "2026-03-07"),
        ("departure_time", "两三天后", "2026-03-07"),
        ("departure_time", "the day after tomorrow", "2026-03-06"),
        ("departure_time", "April 5", "2026-04-05"),
        ("departure_time", "15号之后", "after 2026-03-15"),
        ("departure_time", "next Monday 3 pm", "2026-03-09 15:00"),
        ("departure_time", "2月30号", ""),
        ("departure_time", "早一点", ""),
        ("arrival_time", "中午之前", "before 11:00"),
        ("destination", "魔都", "上海"),
        ("destination", "首都机场", "北京"),
        ("destination", "洛阳市", "洛阳"),
        ("cabin", "越贵越好", "business"),
        ("price", "便宜点", "<1000"),
        ("price", "一千五以内", "<=1500"),
        ("price", "八百左右", "~800"),
        ("price", "一二八〇", "1280"),
        ("price", "七八百", "700-800"),
        ("price", "一百零五", "105"),
        ("price", "100-150元", "100-150"),
    ],
)
def test_standard_values(slot, value, standard):
    assert standard_value(slot, value, AIRLINE.normalization, WEDNESDAY) == standard


def test_with_no_date_only_the_time_of_day_is_known():
    assert (
        standard_value("departure_time", "明天晚上", AIRLINE.normalization, None) == "18:00-24:00"
    )


def test_the_raw_expression_stays_beside_its_meaning():
    turn = Turn("user", "要便宜点的，座位舒服些", (Label("state", "model", "price", "便宜点"),))
    dialogue = normalize(Dialogue("d", (turn,)), AIRLINE)
    [state] = layer(dialogue.turns[0], "state")
    assert (state.value, note(state, "normalized")) == ("便宜点", "<1000")
    assert [(each.value, note(each, "intent")) for each in layer(dialogue.turns[0], "wish")] == [
        ("便宜", "price_preference=low"),
        ("舒服", "seat_comfort=medium_or_high"),
    ]
    assert normalize(dialogue, AIRLINE) == dialogue
