import pytest

from tests.cleaning.calls import BILL, clean, labelled
from tests.workspaces import talk
from turnmill.corpus.records import Label, notes


def misread(encoding):
    return [each.encode().decode(encoding, "replace") for each in BILL]


@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        ([], "empty"),
        (["[音乐]", " ", "谢谢观看"], "empty"),
        (misread("gbk"), "garbled"),
        (misread("cp1252"), "garbled"),
        (misread("ascii"), "garbled"),
        (["您好", "锟斤拷锟斤拷话费锟斤拷"], "garbled"),
        (["您好", "我[UNK][UNK]个[UNK]", "请再说一遍", "就[UNK]费"], "garbled"),
        (["您好", "#@%&^ 费 $#@", "请讲"], "garbled"),
        (["您好，请问有什么可以帮您"], "one_sided"),
        (["您好", "", "听得到吗", "[noise]"], "one_sided"),
        (["您好", "", "请问哪天", "", "已经订好了", "发票寄给我"], "missing_turns"),
        (["您好", "喂？", "您好请讲", "喂，听得到吗", "请讲", "嗯"], "no_task"),
        (["Hello", "Hello? Can you hear me?", "Yes", "Sorry, wrong number"], "no_task"),
        (["您好，很高兴为您服务，请问有什么可以帮您", "嗯", "喂，您还在吗", "啊"], "no_task"),
        (["您好", "[听不清]", "请讲", "[听不清]"], "garbled"),
        (["给您免费升级宽带，您同意吗", "嗯", "已办理，再见", "谢谢，再见"], ""),
        (["您好，明天上午师傅上门", "哦", "再见", "再见"], ""),
        (["Hi, shall I renew your cover?", "Mm", "Done", "Thanks, bye"], ""),
        (BILL, ""),
        (["您好", "查话费"], ""),
        (["您好，请问您要购买机票吗", "对", "请问您从哪里出发"], ""),
        (["您好，請問有什麼可以幫您", "我想查詢這個月的帳單", "請稍候"], ""),
        (["你好", "我想问下点解扣咗我钱嘅", "请稍等"], ""),
        (["您好", "我叫刘䶮", "好的"], ""),
        (["How much?", "$5", "Your e-mail?", "a@b.c"], ""),
        (["Bonjour", "Ma réservation a été annulée", "Désolé"], ""),
        (["您好", "查话费😀👍👍", "好的"], ""),
    ],
)
def test_unusable_dialogues_are_rejected(turns, reason):
    (outcome,) = clean(talk(*turns))
    assert (outcome.reason, outcome.verdict) == (reason, "rejected" if reason else "kept")


def test_a_labelled_dialogue_is_usable_however_little_it_says():
    call = labelled(talk("您好", "你好"), 1, Label("anomaly", "given", "irrelevant"))
    assert clean(call)[0].verdict == "kept"


def test_unclear_roles_are_left_for_a_person():
    assert clean(talk("您好请讲查话费", notes=notes(unclear_roles="true")))[0].verdict == "kept"


def test_the_garbled_share_is_a_setting():
    call = talk("您好", "我要[UNK]退订彩铃业务")
    assert [clean(call, max_garbled=x)[0].reason for x in (0.1, 0.3)] == ["garbled", ""]
