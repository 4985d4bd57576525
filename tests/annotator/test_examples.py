from random import Random

from tests.annotator.labels import dialogue, given, system, user
from turnmill.annotator.training.derived_pack import derive_pack
from turnmill.annotator.training.examples import (
    for_scoring,
    hold_out,
    labelled,
    merge_excerpts,
)
from turnmill.annotator.training.targets import prepare
from turnmill.corpus.records import Label, layer

HELLO, ASK = system("您好"), system("哪天？")


def test_excerpts_of_one_dialogue_become_one_example():
    short = dialogue(HELLO, user("去兰州", to="兰州"))
    long = dialogue(HELLO, user("去兰州"), ASK, user("周三", to="兰州", time="周三"))
    other = dialogue(HELLO, user("去银川", to="银川"))
    merged = merge_excerpts([short, other, long])
    assert [[len(layer(t, "state")) for t in d.turns] for d in merged] == [[0, 1, 0, 2], [0, 1]]


def test_a_model_learns_from_neither_itself_nor_rules_and_is_judged_by_people_alone():
    origins = ["given", "reviewed", "llm", "simulated", "model", "rule"]
    dialogues = [dialogue(user("好", Label("anomaly", each)), id=each) for each in origins]
    assert [each.id for each in labelled(dialogues)] == origins[:4]
    assert [each.id for each in for_scoring(dialogues)] == origins[:2]


def test_excerpts_are_held_out_together_and_synthetic_dialogues_never():
    dialogues = [
        dialogue(HELLO, user(f"第{n}个"), *[ASK, user("好")] * more, id=str(n), kind=kind)
        for n in range(200)
        for more, kind in enumerate(["real", "real", "simulated"])
    ]
    examples, held = hold_out(dialogues, 0.2)
    assert 50 < len(held) < 110
    assert {each.kind for each in held} == {"real"}
    assert not {d.id for d in held} & {d.id for d in examples if d.kind == "real"}


def test_splits_that_came_with_the_data_are_kept():
    dialogues = [dialogue(user(each), split=each) for each in ("train", "validation", "test")]
    assert hold_out(dialogues, 0.5) == (dialogues[:1], dialogues[1:])


def test_a_layer_with_no_signal_is_absent():
    turn = user("好", given("stage", "start"), given("anomaly"), given("act"))
    assert prepare([dialogue(turn)])[1].layers == ["stage"]


def test_a_value_of_one_caller_never_becomes_a_category():
    once = dialogue(user("just me", seats="王小明"))
    _, schema = prepare([once, *[dialogue(user("me and my wife", seats="2"))] * 3])
    assert [each.value for _, categories in schema.tasks for each in categories] == ["2"]


def test_swapping_values_between_slots_leaves_the_marks_in_place():
    cities = [f"{each}州" for each in "兰福广郑苏杭温徐"]
    trips = [(a, b) for a in cities for b in cities if a != b]
    instances, _ = prepare([dialogue(user(f"从{a}去{b}", origin=a, to=b)) for a, b in trips])
    texts = {instances[0].augmented(Random(seed)).turns[0].text for seed in range(20)}
    assert len(texts) > 10
    assert texts <= {f"从{a}去{b}" for a, b in trips}


def test_a_derived_pack_has_the_names_and_none_of_the_values():
    labels = [
        given("entity", "plan", "Gold", group="1"),
        given("triple", "fee", "nine", group="1"),
        given("triple", "balance", "four"),
        given("intent", "ask"),
    ]
    pack = derive_pack([dialogue(user("Gold is nine, I have four, to Leeds", *labels, to="Leeds"))])
    assert (pack.language, list(pack.slots), [*pack.intents["user"]]) == ("en", ["to"], ["ask"])
    assert (pack.entities["plan"].attributes, pack.user_attributes) == (("fee",), ("balance",))
    assert not any(word in pack.model_dump_json() for word in ("Gold", "nine", "Leeds"))


def test_in_a_dialogue_with_entities_the_other_turns_teach_that_they_have_none(bookings):
    [instance], _ = prepare([bookings(0)])
    [entities] = (turns for task, turns in instance.targets.items() if task.layer == "entity")
    assert [len(entities[index]) for index in range(len(instance.turns))] == [0] * 6 + [1]
