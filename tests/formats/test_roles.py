import pytest

from turnmill.formats.roles import assign_roles
from turnmill.formats.speakers import read_label


@pytest.mark.parametrize(
    ("label", "role", "name"),
    [
        ("坐席", "system", ""),
        ("客户经理", "system", ""),
        ("Customer Service", "system", ""),
        ("ＵＳＥＲ", "user", ""),
        ("agent_12", "system", ""),
        ("客服（工号1024）", "system", ""),
        ("客户_13800138000", "user", ""),
        ("Abbott", None, "Abbott"),
        ("SPEAKER_00", None, ""),
    ],
)
def test_labels(label, role, name):
    assert read_label(label)[:2] == (role, name)


@pytest.mark.parametrize(
    ("segments", "roles"),
    [
        ([("0", "喂，我想查一下流量"), ("1", "好的，请稍等")], ["user", "system"]),
        ([("0", "喂"), ("1", "您好，这里是星河银行客服"), ("0", "哦")], ["user", "system"]),
        ([("A", "Thanks for calling."), ("B", "My card is blocked.")], ["system", "user"]),
        (
            [("0", "很高兴为您服务"), ("1", "我要投诉"), ("2", "久等了，我是投诉专员")],
            ["system", "user", "system"],
        ),
        ([("客服", "嗯"), ("张三", "嗯")], ["system", "user"]),
        ([("0", "今天天气不错"), ("1", "是啊")], None),
        ([("0", "您好"), ("1", "你好")], None),
        ([("0", "很高兴为您服务，请问您要办什么"), ("1", "感谢您的来电")], None),
        ([("0", "很高兴为您服务"), ("1", "我要投诉"), ("2", "嗯")], None),
    ],
)
def test_roles_come_from_what_is_said_or_are_flagged(segments, roles):
    found, clear = assign_roles(segments, {})
    assert (list(found.values()) if clear else None) == roles
