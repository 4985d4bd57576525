"""A value is found in any spelling, and someone else's is not."""

import pytest

from tests.workspaces import talk
from turnmill.erasure.sought import Heard, Sought

PHONE = "13822614759"
ASKED = "请问您的手机号"


@pytest.mark.parametrize(
    ("given", "turns"),
    [
        (PHONE, [ASKED, "138 2261 4759"]),
        (PHONE, [ASKED, "１３８２２６１４７５９"]),
        (PHONE, [ASKED, "+8613822614759一会儿打过来"]),
        (PHONE, [ASKED, "138<b>2261</b>4759"]),
        (PHONE, [ASKED, "幺三八", "幺三八", "再说一遍啊二二六幺", "二二六幺", "四七五九"]),
        (PHONE, [ASKED, "138", "138", "2271", "2271", "不对，是2261", "2261", "4759", "好的"]),
        (PHONE, ["是13822614759这个号码吗", "对"]),
        ("+86 138-2261-4759", [ASKED, PHONE]),
        ("8613822614759", [ASKED, PHONE]),
        ("幺三八 二二六幺 四七五九", [ASKED, PHONE]),
        ("１３８２２６１４７５９", [ASKED, PHONE]),
        ("+44 7700 900123", ["Number?", "oh double seven double oh nine double oh one two three"]),
        ("07700 900123", ["Number?", "+44 7700 900123"]),
        ("1-415-555-0123", ["Number?", "(415) 555-0123"]),
        ("11010519491231002x", ["身份证号", "110105 19491231 002X"]),
        ("郗婉彤", ["贵姓", "我叫郗 婉 彤"]),
        ("陈静", ["贵姓", "我是陳靜"]),
        ("李明", ["贵姓", "我叫李明吧"]),
        ("吴芳", ["请问您的姓名", "姓吴，口天吴", "好的", "芳草的芳", "好的"]),
        ("dana smith", ["Name?", "It's DANA  SMITH."]),
        ("Dana Smith", ["Name?", "Smith, Dana"]),
        ("Dana Smith", ["First name?", "D-A-N-A", "And the last?", "Smith"]),
        ("José Muñoz", ["Name?", "jose munoz"]),
        ("Dana.Smith@gmail.com", ["Email?", "dana dot smith at gmail dot com"]),
        ("dana dot smith at gmail dot com", ["Email?", "DANA.SMITH@GMAIL.COM"]),
        ("幸福路88号", ["地址", "朝阳区幸福路八十八号"]),
        ("幸福路八十八号", ["地址", "朝阳区幸福路 ８８ 号"]),
        ("42 Elm Street", ["Address?", "forty two elm street"]),
        ("京A12345", ["车牌号", "京 a 幺二三四五"]),
        ("SF1234567890", ["单号", "sf 12345", "嗯", "67890"]),
    ],
)
def test_a_value_is_found_in_another_spelling(given, turns):
    assert Sought(given).verdict(Heard(talk(*turns))) == "found"


@pytest.mark.parametrize(
    ("given", "said", "verdict"),
    [
        (PHONE, "13822614758", ""),
        (PHONE, f"订单号2024{PHONE}77", ""),
        (PHONE, "尾号4759", ""),
        ("226147", PHONE, ""),
        ("4759", "4759", ""),
        ("李", "我姓李", ""),
        ("李明", "我叫李明华", "namesake"),
        ("李明", "我带了行李，明天走", ""),
        ("张三", "要两张3号的票", ""),
        ("Ann Lee", "This is Joann Leeds", ""),
        ("dana@gmail.com", "joe.dana@gmail.com", ""),
        ("幸福路8号", "幸福路88号", ""),
        ("2 Elm Street", "42 Elm Street", ""),
    ],
)
def test_another_persons_value_is_not(given, said, verdict):
    assert Sought(given).verdict(Heard(talk(ASKED, said))) == verdict
