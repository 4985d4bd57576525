"""How dialogues become sequences, and how replies are scored."""

from math import tanh

import pytest
from msgspec.structs import replace
from transformers import BertForSequenceClassification, BertModel

from tests.baselines.corpora import turn
from tests.metrics.berts import save
from turnmill.annotator.knowledge import local_kb
from turnmill.baselines import crsa, mobilecs, settings, subslot, user
from turnmill.baselines.recipe import scored_turns
from turnmill.baselines.recipes import RECIPES
from turnmill.corpus.records import Dialogue, Label, Turn, notes
from turnmill.domains.pack import load_pack
from turnmill.metrics.flow import Round
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.scripted import simulate
from turnmill.subslot.tracker import track

AIRLINE, TELECOM = load_pack("airline"), load_pack("telecom")
CALL = Dialogue(
    "call",
    (
        turn("user", "有什么套餐", intent="询问", entity=[]),
        turn("system", "有畅行流量包", intent="通知", entity=[("流量包", "畅行流量包", "ent-1")]),
        turn("user", "它多少钱", intent=[("求助-查询", "ent-1-业务费用")]),
        turn("system", "十元", intent="通知", triple=[("业务费用", "十元", "ent-1")]),
        turn("user", "我还剩多少钱", intent="询问"),
        turn("system", "五块", intent="通知", triple=[("话费余额", "五块")]),
    ),
)


def show(recipe, dialogue, pack=AIRLINE):
    """A star marks what is learned."""
    return [
        " ".join(f"{'*' * each.learned}{each.name}:{each.text}" for each in sequence)
        for sequence in RECIPES[recipe].sequences(dialogue, pack)
    ]


def test_crsa_puts_labels_after_the_user_and_before_the_system():
    options = [("flight", "国航", "1"), ("price", "800元", "1"), ("flight", "东航", "2")]
    turns = (
        turn("user", "随便，去上海", anomaly="default", state=[("destination", "上海")]),
        turn("system", "有两班", control=[("style", "blunt")], act="offer", option=options),
        turn("user", "国航", anomaly=[], choice=[("flight", "国航")]),
        turn("system", "再见", stage="booking_information"),
    )
    assert show("crsa", Dialogue("d", turns)) == [
        "user:随便，去上海 *anomaly:default *state:destination=上海 "
        "control:style=blunt *act:offer *lookup:yes *end:no *system:有两班 "
        "option:国航;800元 option:东航 user:国航 *anomaly: choice:flight=国航 "
        "*stage:booking_information *lookup:no *end:yes *system:再见"
    ]


def test_an_excerpt_teaches_no_ending_and_is_scored_on_its_last_turn():
    excerpt = replace(CALL, notes=notes(excerpt="true"))
    assert "end:" not in show("crsa", excerpt)[0]
    assert (scored_turns(CALL, "system"), scored_turns(excerpt, "system")) == ([1, 3, 5], [5])


def test_act_f1_weighs_each_act_alike():
    rounds = [("ask", "ask"), ("ask", "ask"), ("ask", "close")]
    pairs = [
        (Round(acts=frozenset([ours])), Round(acts=frozenset([gold]))) for ours, gold in rounds
    ]
    # "ask" has the precision 2/3 and the recall 1, and "close" is never found.
    assert crsa.act_f1([pairs]).value == pytest.approx((4 / 5 + 0) / 2)


def test_the_user_simulator_learns_only_the_user():
    turns = (Turn("system", "去哪儿"), turn("user", "南方", anomaly="vague"))
    assert show("user", Dialogue("d", turns)) == ["system:去哪儿 *anomaly:vague *user:南方"]


def test_mobilecs_makes_the_three_kinds_of_query():
    assert show("mobilecs", CALL, TELECOM) == [
        "history: user:有什么套餐 *entity: *user_intent:询问 *query:流量包 "
        "result:流量包=畅行流量包 *system_intent:通知 *system:有畅行流量包",
        "history:畅行流量包 user:它多少钱 *entity:畅行流量包 *user_intent:求助-查询 "
        "*query:业务费用 result:业务费用=十元 *system_intent:通知 *system:十元",
        "history:畅行流量包 user:我还剩多少钱 *entity: *user_intent:询问 *query:话费余额 "
        "result:话费余额=五块 *system_intent:通知 *system:五块",
    ]


@pytest.mark.parametrize(
    ("term", "names", "expected"),
    [
        ("业务费用", ["畅行流量包"], ["十元"]),
        ("业务费用", ["畅行包"], ["十元"]),
        ("业务费用", ["宽带"], []),
        ("业务费用", [], []),
        ("套餐", [], ["畅行流量包"]),
        ("主套餐", [], []),
        ("话费余额", ["畅行流量包"], ["五块"]),
    ],
)
def test_queries(term, names, expected):
    assert mobilecs.query(term, names, local_kb(CALL, TELECOM), TELECOM) == expected


def test_success_needs_every_requested_value():
    dialogues = [
        (["十元", "5 G"], ["每月十元", "有5g流量"]),
        (["十元", "五块"], ["每月十元"]),
        ([], ["再见"]),
    ]
    scores = mobilecs.success_scores(dialogues)
    assert (scores["success"].value, scores["values_told"].value) == (1 / 2, 3 / 4)


def test_intent_scores():
    turns = [({"询问", "问候"}, {"询问"}), ({"再见"}, {"再见"}), ({"取消"}, {"询问"})]
    scores = mobilecs.intent_scores("user", [turns[:2], turns[2:]])
    assert {name: score.value for name, score in scores.items()} == pytest.approx(
        {
            "user_intent_precision": 2 / 3,
            "user_intent_recall": 2 / 4,
            "user_intent_f1": 4 / 7,
            "user_intent_accuracy": 1 / 3,
        }
    )


def _spelling():
    said = turn("user", "章，弓长张", collected=[("name", "张", "1")])
    description = Label("piece", "given", "name", "弓长张", 2, 5, "1", notes=notes(character="张"))
    turns = (
        turn("system", "贵姓", action="request", collected=[("name", "", "1")]),
        replace(said, labels=(*said.labels, description)),
        turn("system", "好", action="ack", collected=[("name", "张", "1")]),
    )
    return Dialogue("d", turns)


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        (
            "simpletod",
            [
                "kind:name *action:request *system:贵姓",
                "kind:name system:贵姓 user:章，弓长张 *state:张 *action:ack *system:好",
            ],
        ),
        (
            "ubar",
            [
                "kind:name *action:request *system:贵姓 user:章，弓长张 "
                "*state:张 *action:ack *system:好"
            ],
        ),
        (
            "ubar+",
            [
                "kind:name *action:request *system:贵姓 user:章，弓长张 "
                "*knowledge:弓长张 character:张 corrected:张， *state:张 *action:ack *system:好"
            ],
        ),
    ],
)
def test_sub_slot_sequences(recipe, expected):
    assert show(recipe, _spelling()) == expected


def test_a_ubar_plus_of_the_first_release_is_given_retrieval_from_its_own_copy():
    [episode] = subslot.episodes(_spelling())
    steps = subslot.replay(episode, "ubar+", replies=False)
    assert next(steps).name == "knowledge"
    read = {field.name: field.text for field in steps.send("弓长章;古月胡").context}
    assert read["retrieved"] == "张胡"
    assert read["character"] == "张"


def test_each_value_of_a_longer_dialogue_is_an_episode():
    found = list(subslot.episodes(simulate(AIRLINE, 0, SubslotSettings())))
    assert sorted(each.kind for each in found) == ["name", "phone"]
    assert not any(each.by_rule for each in found)


def test_what_the_tracker_labelled_is_marked_as_no_test_of_it():
    texts = ["请问您的手机号？", "139", "139", "5566", "嗯", "7788", "好的"]
    turns = tuple(Turn(("system", "user")[i % 2], text) for i, text in enumerate(texts))
    [episode] = subslot.episodes(track(Dialogue("d", turns)))
    assert episode.by_rule
    assert episode.dialogue.turns[0].text == texts[0]
    assert episode.dialogue.labels[0].value == "13955667788"


def test_the_user_simulator_s_model_scores_are_given_by_dialogue(tmp_path):
    testing = settings.Testing(
        embedder=save(BertModel, tmp_path),
        bleurt=save(BertForSequenceClassification, tmp_path / "bleurt"),
    )
    scores = user.model_scores([["好"], [], ["好的的"]], ["好", "好"], testing)
    # The vectors are (1, -1) and (0.2, -0.2).
    assert scores["embedding_variance"].value == pytest.approx(0.8**2 / 2)
    assert scores["bleurt"].value == pytest.approx(0.25 * tanh(1))
