import pytest

from turnmill.annotator.state.option_reference import point
from turnmill.annotator.wording import time_kind

OFFER = (("08:15", "东方航空", "600元"), ("21:40", "海南航空", "450元"))


@pytest.mark.parametrize(
    ("reply", "ways"),
    [
        ("第二班", ["other", "place"]),
        ("the first one", ["place", "other"]),
        ("最后那个", ["other", "place"]),
        ("第一个和第二个都行", ["place", "place"]),
        ("第三个", ["none", "none"]),
        ("450的", ["other", "number"]),
        ("08:15那班", ["said", "other"]),
        ("九点四十的", ["other", "clock"]),
        ("八点多那班", ["hour", "other"]),
        ("晚上的吧", ["other", "hours"]),
        ("the evening one", ["other", "hours"]),
        ("东航的", ["short", "other"]),
        ("哪家航空公司好", ["none", "none"]),
        ("好", ["none", "none"]),
    ],
)
def test_how_a_reply_points_at_the_options(reply, ways):
    assert [each.way for each in point(OFFER, reply)] == ways


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("下个月26号晚上", "month+date+hours"),
        ("周日", "day"),
        ("下周", "days"),
        ("19:30", "clock"),
        ("Friday evening", "day+hours"),
        ("兰州", ""),
        ("600元", ""),
    ],
)
def test_the_kind_of_a_value(value, expected):
    assert time_kind(value) == expected
