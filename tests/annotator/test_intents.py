import pytest

from tests.annotator.labels import dialogue, given, spanned
from turnmill.annotator.decoding.intents import intent_categories, with_arguments
from turnmill.annotator.knowledge import user_goal
from turnmill.annotator.predict import annotate
from turnmill.annotator.settings import TrainSettings
from turnmill.annotator.training.examples import unlabelled
from turnmill.annotator.training.train import train
from turnmill.corpus.records import Turn
from turnmill.domains.pack import load_pack


@pytest.mark.parametrize(
    ("arguments", "entity", "expected"),
    [
        ("", "7", ""),
        ("账户余额", "7", "账户余额"),
        ("ent-1-流量范围", "7", "7-流量范围"),
        ("ent-1-流量范围", "", "流量范围"),
        ("ent-1;roll-over", "7", "7;roll-over"),
    ],
)
def test_arguments_come_back_with_the_entity_last_mentioned(arguments, entity, expected):
    categories = intent_categories([given("intent", "ask", arguments)], {"ent-1"})
    [intent] = with_arguments([each.label("intent", 0.9) for each in categories], entity)
    assert (intent.name, intent.value) == ("ask", expected)


def test_a_model_gives_the_goal_its_arguments(tmp_path, quick):
    def call(plan, asked, argument):
        text = f"我想问{plan}"
        opening = Turn(
            "user", text, (spanned(text, "entity", "套餐", plan, "ent-3"), given("intent", "问候"))
        )
        question = Turn("user", asked, (given("intent", "查询", argument),))
        return dialogue(opening, Turn("system", "请讲"), question)

    plans = [f"{name}卡" for name in "金银铜铁红蓝绿白"]
    questions = {"它多少钱": "ent-3-业务费用", "我还剩多少话费": "账户余额"}
    calls = [call(plan, *each) for plan in plans for each in questions.items()]
    settings = TrainSettings(
        **quick | {"epochs": 20, "batch_characters": 50, "max_characters": 9000}
    )
    pack = load_pack("telecom")
    train(calls, [], pack, settings, tmp_path)
    goals = [user_goal(each, pack) for each in annotate(list(map(unlabelled, calls[:2])), tmp_path)]
    assert [goal["intents"][-1]["arguments"] for goal in goals] == ["1-业务费用", "账户余额"]
