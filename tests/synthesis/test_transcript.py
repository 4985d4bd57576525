import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnmill.corpus.records import Label, Turn
from turnmill.domains.pack import load_pack
from turnmill.llm.records import Unusable
from turnmill.llm.templates import as_data
from turnmill.synthesis.labels.scheme import scheme_of
from turnmill.synthesis.transcript import read_dialogue, tidy

SCHEME = scheme_of(load_pack("airline"))
TURNS = [{"speaker": "system", "text": "您好 1、早班"}, {"speaker": "user", "text": "订票😀"}]


def read_turns(reply):
    return tuple(Turn(each.speaker, each.text) for each in read_dialogue(reply, SCHEME).turns)


@pytest.mark.parametrize(
    "reply",
    [
        json.dumps({"turns": TURNS}),
        json.dumps({"dialogues": [{"turns": TURNS}]}),
        f"Here it is [1]:\n```json\n{json.dumps(TURNS, indent=2)}\n```\nEnjoy!",
        "\n".join(map(json.dumps, TURNS)),
        '[{"role": "Agent", "content": "您好\n1、早班"}, {"role": "user", "content": "订票😀"}]',
        '{"turns": [{"speaker": "客服", "text": "您好 1、早班", "labels": [{}], "stage": null},'
        ' {"speaker": "用户", "text": "订票😀\\ud83d", "labels": "made up"}]}',
        '{"system_1": "您好 1、早班", "user_2": "订票😀"}',
        json.dumps({"dialogue": "客服：您好 1、早班\n用户：订票😀"}),
        "Customer service: 您好 1、早班\n买家：订票😀",
        "Clerk: 您好 1、早班\nGuest: 订票😀",
        "系统：您好 1、早班\n用户：订票😀",
        "Sure:\n\n1. **Agent:** 您好\n\n1、早班\n2. **Customer**: 订票😀\n\nI hope that helps.",
    ],
)
def test_forms_that_models_write(reply):
    assert read_turns(reply) == (Turn("system", "您好 1、早班"), Turn("user", "订票😀"))


@pytest.mark.parametrize(
    "reply",
    [
        "I cannot help with that.",
        '{"turns": []}',
        '{"turns": [{"speaker": "system", "text": "您好"}, {"speaker": "narrator", "text": "嗯"}]}',
        '{"turns": [{"speaker": "system", "text": "您好"}, {"speaker": "user", "text": " "}]}',
        json.dumps({"turns": TURNS * 2})[:-20],
        "[" * 5000,
        "user: a\n" * 300,
    ],
    ids=range(7),
)
def test_the_rest_is_refused(reply):
    with pytest.raises(Unusable):
        read_turns(reply)


@pytest.mark.parametrize(
    "labels", ["stage:ticket_selection; anomaly:vague", ["stage:ticket_selection", "anomaly:vague"]]
)
def test_labels_are_read_for_the_speaker_who_can_have_them(labels):
    reply = json.dumps([each | {"labels": labels} for each in TURNS])
    system, user = read_dialogue(reply, SCHEME).turns
    assert system.labels == (Label("stage", "llm", "ticket_selection"),)
    assert [each.name for each in user.labels] == ["ticket_selection", "vague"]


@given(st.text().filter(tidy))
def test_any_text_stays_data_and_comes_back(text):
    line = as_data([{"speaker": "user", "text": text}] * 2)
    assert not {"<", ">", "\n"} & set(line)
    assert read_turns(line)[0].text == tidy(text)


KEYS = st.sampled_from(["turns", "speaker", "text", "labels", "user", "system_1"])
JSON = st.recursive(
    KEYS | st.none() | st.integers(), lambda each: st.lists(each) | st.dictionaries(KEYS, each)
)


@given(JSON.map(json.dumps) | st.text())
def test_no_reply_causes_a_crash(reply):
    with contextlib.suppress(Unusable):
        assert all(turn.text for turn in read_turns(reply))
