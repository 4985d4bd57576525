import re

import pytest

from tests.privacy.talk import anonymized, configured, said, talk
from turnmill.errors import TurnmillError
from turnmill.privacy.anonymizer import anonymizer
from turnmill.privacy.preflight import preflight
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.section import validate


@pytest.mark.parametrize(
    ("settings", "text", "expected"),
    [
        ({"skip": ["order"]}, "订单号2024050112300010", "订单号2024050112300010"),
        ({"skip": ["name"]}, "我叫张伟13800138000", r"我叫张伟(?!138)\d{11}"),
        ({"allow": ["010-6666 8888"]}, "打01066668888", "打01066668888"),
        ({"allow": ["10086", "0013"]}, "打13800138000", r"打(?!138)\d{11}"),
        ({"allow": ["赵德海"]}, "赵德海来过", "赵德海来过"),
        ({"allow": ["黄山"]}, "我叫黄山明", "我叫[^黄山明]{3}"),
        ({"deny": ["蓝鲸计划"]}, "蓝鲸计划停了", "[^蓝鲸计划]{4}停了"),
        ({"deny": ["江山"]}, "问下江山，江先生", r"问下([^江]).，\1先生"),
        ({"deny": ["Ann"]}, "ANN has an Annual plan", r"(?!ANN)[A-Z]{3} has an Annual plan"),
        ({"deny": ["8023"]}, "8023为您服务", r"(?!8023)\d{4}为您服务"),
        ({"patterns": {"member": r"VIP\d{4}"}}, "VIP2046到期", r"(?!VIP2046)\w{7}到期"),
        ({"patterns": {"member": r"VIP\d{4}"}, "style": "placeholder"}, "VIP2046", "<MEMBER_1>"),
        ({"statistical_names": False}, "昨天赵德海来过", "昨天赵德海来过"),
        ({"statistical_names": False}, "我叫赵德海", "我叫[^赵德海]{3}"),
    ],
)
def test_settings_change_what_is_replaced(settings, text, expected):
    private = configured(**settings)
    result = anonymized(private, talk("您好", text))
    assert re.fullmatch(expected, result.turns[1].text)
    assert private.leftovers(result) == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"skip": ["adress"]}, "Did you mean 'address'"),
        ({"patterns": {"member": "VIP("}}, "patterns.member is no regular expression"),
        ({"skip_agent": ["phones"]}, "skip_agent names the unknown kind"),
        ({"allow_patterns": ["VIP("]}, "allow_patterns.0 is no regular expression"),
        ({"patterns": {"member": "x*"}}, "matches the empty text"),
        ({"deny": [13800138000]}, "put quotes around numbers"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(TurnmillError, match=message) as refusal:
        validate(AnonymizeSettings, settings, "params.yaml")
    assert "13800138000" not in str(refusal.value)


def test_the_deny_file_is_read_in(tmp_path):
    settings = AnonymizeSettings(deny=("甲方",), deny_file="deny.txt")
    with pytest.raises(TurnmillError, match=r"Cannot read anonymize\.deny_file"):
        preflight(settings, tmp_path)
    (tmp_path / "deny.txt").write_bytes("蓝鲸计划\r\n\r\n".encode("utf-8-sig"))
    ready = preflight(settings, tmp_path)
    assert (ready.deny, ready.deny_file) == (("甲方", "蓝鲸计划"), None)
    assert "蓝鲸" not in anonymizer(ready, b"k" * 32, None).name("蓝鲸计划.csv")


def test_the_allow_file_is_read_in(tmp_path):
    (tmp_path / "allow.txt").write_text("010-62345678\n")
    ready = preflight(AnonymizeSettings(allow_file="allow.txt"), tmp_path)
    assert said(anonymizer(ready, b"k" * 32, None), "打010-62345678") == ["打010-62345678"]


def save_tagger(folder, labels):
    """A model that tags the characters of 石榴 and the word piece "zor" as a person."""
    import torch
    import transformers

    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "石", "榴", "zor", "##ro"]
    transformers.BertTokenizer({each: n for n, each in enumerate(vocabulary)}).save_pretrained(
        folder
    )
    sizes = {"hidden_size": 2, "num_hidden_layers": 0, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=9, id2label=dict(enumerate(labels)), **sizes)
    model = transformers.BertForTokenClassification(config)
    with torch.no_grad():
        embeddings = model.bert.embeddings
        embeddings.position_embeddings.weight.zero_()
        embeddings.token_type_embeddings.weight.zero_()
        embeddings.word_embeddings.weight[:] = torch.eye(2)[[0] * 5 + [1] * 3 + [0]]
        model.classifier.weight[:] = torch.eye(2)
    model.save_pretrained(folder)


@pytest.mark.parametrize("label", ["I-PER", "I-private_person"])
def test_a_named_model_finds_names_too(tmp_path, label):
    save_tagger(tmp_path / "tagger", ["O", label])
    settings = preflight(AnonymizeSettings(name_model="tagger", statistical_names=False), tmp_path)
    long = "嗯" * 239 + "石榴来过"
    result = said(anonymizer(settings, b"k" * 32, None), long, "Zorro came", "昨天赵德海来过")
    assert re.fullmatch("嗯{239}[^石榴]{2}来过", result[0])
    assert re.fullmatch("(?!Zorro)[A-Z][a-z]{4} came", result[1])
    assert result[2] == "昨天赵德海来过"


def test_a_missing_or_unfit_model_is_refused(tmp_path):
    save_tagger(tmp_path / "places", ["O", "I-LOC"])
    for name, message in [("places", "no label for people"), ("./no/such/model", "Cannot load")]:
        with pytest.raises(TurnmillError, match=message):
            preflight(AnonymizeSettings(name_model=name), tmp_path)
