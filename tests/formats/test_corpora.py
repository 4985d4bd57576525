"""The public corpora: every dialogue is read, and an export gives its texts and labels back."""

import json

import pytest

from tests.formats.samples import dump, read
from turnmill.corpus.records import Dialogue, layer, note
from turnmill.domains.pack import load_pack
from turnmill.formats.read import read_source
from turnmill.formats.spans import check_spans
from turnmill.formats.writers.export import lines


def labels(turn, name):
    return [(each.name, each.value, each.start, each.group) for each in layer(turn, name)]


def again(path, format):
    exported = lines(read_source(path), format, load_pack("generic"))
    return zip(json.loads(path.read_bytes()), map(json.loads, exported), strict=True)


@pytest.mark.parametrize(
    ("file", "count"),
    [
        ("crsa/RawDialoguesData.json", 768),
        ("crsa/AnnotationTrainData.json", 1062),
        ("crsa/train.json", 944),
        ("mobilecs/example.json", 10),
        ("crosswoz/val.json.zip", 500),
        ("sgd", 128),
        ("abcd", 3),
        ("convlab", 20),
    ],
)
def test_every_dialogue_is_read(public_data, file, count):
    records = list(read_source(public_data / file))
    dialogues = [each for each in records if isinstance(each, Dialogue)]
    assert len({each.id for each in dialogues}) == len(dialogues) == count
    assert {each.reason for each in records if not isinstance(each, Dialogue)} <= {"skipped_file"}
    for dialogue in dialogues:
        check_spans(dialogue)


def spelling_aside(value):
    """CRSA has {} or nothing, a value or a list of one, and 用户 or user, for the same thing."""
    if isinstance(value, dict):
        return {key: spelling_aside(each) for key, each in value.items() if each != {}}
    if isinstance(value, list):
        items = list(map(spelling_aside, value))
        return items[0] if len(items) == 1 else items
    return {"系统": "system", "用户": "user"}.get(value, value)


def test_crsa_responses_come_back(public_data):
    for source, record in again(public_data / "crsa/train.json", "crsa"):
        expected = json.loads(source["input"]) | {"Response": source["output"]}
        assert spelling_aside(record) == spelling_aside(expected)


def test_crsa_annotations_come_back(public_data):
    for source, record in again(public_data / "crsa/AnnotationTrainData.json", "crsa"):
        expected = json.loads(source["output"])
        listed = sum(len(block.get("utterances", ())) for block in expected["Context"].values())
        if abs(source["input"].count("用户：") * 2 - listed - 2) > 0:
            # The annotation skips or repeats an exchange of its input, which the reader mends.
            for each in (expected, record):
                del each["Context"]["basic_information"]["utterances"]
        assert spelling_aside(record) == spelling_aside(expected)


def test_mobilecs_comes_back(public_data):
    for source, record in again(public_data / "mobilecs/example.json", "mobilecs"):
        for pair in source["content"] + record["content"]:
            pair["first"] = next(iter(pair))
            for found in pair["info"].values():
                found.sort(key=lambda each: each["pos"])
        assert (record["id"], record["content"]) == (source["id"], source["content"])
        assert {"KB", "goal"} <= record.keys()


@pytest.mark.parametrize("name", ["crosswoz", "multiwoz21"])
def test_convlab_comes_back(public_data, name):
    def kept(dialogue):
        keys = ("speaker", "utterance", "utt_idx", "dialogue_acts", "state")
        turns = [[turn.get(key) for key in keys] for turn in dialogue["turns"]]
        return dialogue["data_split"], set(dialogue["domains"]), dialogue["goal"], turns

    for source, record in again(public_data / f"convlab/{name}_dummy_data.json", "convlab"):
        assert kept(record) == kept(source)


def test_crsa_layers(tmp_path):
    offer = "有两班：1、08:00，星航，500元；2、09:00，星航，600元。您选哪班？"
    history = [{"speaker": "系统", "text": "您去哪？"}, {"speaker": "用户", "text": "海口。"}]
    options = [{"flight": "星航", "price": price} for price in ("500元", "600元")]
    anomaly = {"has_anomaly": True, "anomaly_reason": "Vague_demand_price"}
    record = {
        "Context": {
            "basic_information": {
                "current_step": False,
                "utterances": history,
                "slots": {"destination": "海口"},
            },
            "ticket_selection": {"current_step": True, "ticket_options": options},
        },
        "Dialogue": {
            "agenda": {
                "current_step": "ticket_selection",
                "utterances": offer,
                "analysis": {"question": "您选哪班？"},
            },
            "user": {"utterances": "便宜点的，三亚也行。", "anomaly_analysis": anomaly},
        },
        "Slots": {"destination": ["海口", "三亚"]},
    }
    (dialogue,) = read(tmp_path, dump([record]))
    _, first, system, user = dialogue.turns
    assert note(dialogue, "excerpt")
    assert labels(first, "state") == [("destination", "海口", None, "")]
    assert labels(system, "option") == [
        ("flight", "星航", offer.index("星航"), "1"),
        ("price", "500元", offer.index("500"), "1"),
        ("flight", "星航", offer.rindex("星航"), "2"),
        ("price", "600元", offer.index("600"), "2"),
    ]
    assert labels(user, "anomaly") == [("vague", "Vague_demand_price", None, "")]
    assert [json.loads(x) for x in lines([dialogue], "crsa", load_pack("airline"))] == [record]


def test_mobilecs_positions_follow_the_order_of_keys(tmp_path):
    info = {
        "ents": [{"name": "夜间包", "id": "ent-1", "type": "流量包", "pos": [[1, 0, 3]]}],
        "triples": [{"ent-id": "ent-1", "prop": "业务费用", "value": "五元", "pos": [2, 2, 4]}],
    }
    pair = {
        "[SPEAKER 1]": "夜间包多少钱",
        "[SPEAKER 2]": "每月五元",
        "用户意图": "问候,求助-查询（ent-1-业务费用）",
        "客服意图": "通知",
        "info": info,
    }
    ((user, system),) = (d.turns for d in read(tmp_path, dump([{"id": "x", "content": [pair]}])))
    assert (user.speaker, system.speaker) == ("user", "system")
    assert labels(user, "intent")[1][:2] == ("求助-查询", "ent-1-业务费用")
    assert labels(user, "entity") == [("流量包", "夜间包", 0, "ent-1")]
    assert labels(system, "triple") == [("业务费用", "五元", 2, "ent-1")]


def test_crosswoz_venues_are_entities(tmp_path):
    state = {"酒店": {"名称": "云亭", "价格": "", "selectedResults": ["云亭"]}}
    messages = [
        {
            "role": "usr",
            "content": "云亭多少钱？",
            "dialog_act": [["Inform", "酒店", "名称", "云亭"]],
        },
        {
            "role": "sys",
            "content": "300元，挨着青园。",
            "dialog_act": [
                ["Inform", "酒店", "价格", "300元"],
                ["Inform", "酒店", "周边景点", "青园"],
            ],
            "sys_state_init": state,
        },
    ]
    (dialogue,) = read(tmp_path, dump({"17": {"messages": messages}}))
    user, system = dialogue.turns
    assert dialogue.id == "17"
    assert labels(user, "state") == [("酒店.名称", "云亭", None, "")]
    assert labels(system, "entity") == [("景点", "青园", 7, "ent-2")]
    assert labels(system, "triple") == [
        ("价格", "300元", 0, "ent-1"),
        ("周边景点", "青园", 7, "ent-1"),
    ]


def test_sgd_state_carries_across_services(tmp_path):
    def turn(text, service, values):
        state = {"active_intent": "Find", "slot_values": {"city": values}}
        frame = {"service": service, "actions": [], "slots": [], "state": state}
        return {"speaker": "USER", "utterance": text, "frames": [frame]}

    turns = [turn("To New York, NYC", "Bus", ["NYC", "New York"]), turn("In Rome", "Inn", ["Rome"])]
    (dialogue,) = read(tmp_path, dump([{"dialogue_id": "1_0", "services": [], "turns": turns}]))
    state = [each[:2] for each in labels(dialogue.turns[1], "state")]
    assert state == [("Bus.city", "NYC"), ("Inn.city", "Rome")]


def test_abcd_splits_and_actions(tmp_path):
    record = {
        "convo_id": 5,
        "original": [["agent", "Name?"], ["customer", "Ann Ray"], ["action", "Pulled up."]],
        "delexed": [{"speaker": "action", "targets": ["", "", "pull-up", ["ann ray", "unsaid"]]}],
    }
    train, dev = read(tmp_path, dump({"train": [record], "dev": [record]}))
    assert (train.split, dev.split, len(dev.turns)) == ("train", "validation", 2)
    assert labels(dev.turns[0], "act") == [("pull-up", "Ann Ray", None, "")]
