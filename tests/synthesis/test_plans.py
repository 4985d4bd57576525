from collections import Counter
from functools import cache

import pytest
from msgspec.structs import replace

from devtools.plans import impossibilities
from tests.workspaces import talk
from turnmill.corpus.records import Label, Turn, layer
from turnmill.domains.pack import PACKS, Pack, load_pack
from turnmill.errors import TurnmillError
from turnmill.llm.templates import Templates
from turnmill.simulation.scripted import simulate
from turnmill.synthesis.generate.plans import DialoguePlan, PlannedAnomaly, Planner
from turnmill.synthesis.generate.style import Style
from turnmill.synthesis.labels.scheme import scheme_of

PACK, HOTEL = load_pack("airline"), load_pack("docs/examples/hotel.yaml")
SHIPPED = [*map(load_pack, sorted(PACKS.rglob("*.yaml"))), HOTEL]


@cache
def calls(count):
    return [replace(simulate(PACK, seed), kind="real") for seed in range(count)]


def plans(real, pack, count, aim=()):
    planner = Planner(real, pack, 0, aim)
    return [planner.plan(number) for number in range(count)]


def faults(plans, pack):
    templates = Templates(pack)
    values = {"scheme": scheme_of(pack), "style": Style(), "exemplars": [], "theme": ""}
    first = templates.prompt("writer", number=0, plan=plans[0], **values)
    users = (templates.text("writer.user", number=0, plan=plan, **values) for plan in plans)
    return Counter(f for user in users for f in impossibilities(replace(first, user=user), pack))


@pytest.mark.parametrize("pack", SHIPPED, ids=lambda pack: f"{pack.name}-{pack.language}")
def test_no_plan_of_a_thousand_is_impossible(pack):
    assert not faults(plans([], pack, 1000), pack)


def test_nor_is_one_that_is_drawn_from_labelled_dialogues():
    assert not faults(plans(calls(200), PACK, 1000), PACK)
    assert not faults(plans(calls(200), PACK, 200, ["anomaly", "control"]), PACK)


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"deviations": (PlannedAnomaly("unclear", "ticket_num"),)}, "does not define ticket_num"),
        ({"subtask": "询问退改签规则", "exchanges": 4}, "too short"),
        (
            {"deviations": (PlannedAnomaly("irrelevant"),), "controls": {"deviation": "skip"}},
            "overrules a recovery",
        ),
        ({"goal": {"departure": "西安", "destination": "西安"}}, "one value"),
    ],
)
def test_the_checker_finds_impossible_plans(fields, fault):
    assert fault in "".join(faults([DialoguePlan(**{"exchanges": 9} | fields)], PACK))


def test_many_real_dialogues_set_the_plans():
    real = calls(200)
    drawn = plans(real, PACK, 600)
    length = sum(len(each.turns) for each in real) / len(real)
    assert sum(2 * plan.exchanges for plan in drawn) / len(drawn) == pytest.approx(length, rel=0.15)
    seen = Counter(a.name for each in real for turn in each.turns for a in layer(turn, "anomaly"))
    planned = Counter(each.anomaly for plan in drawn for each in plan.deviations)
    for name in PACK.anomalies:
        share = seen[name] / seen.total()
        assert planned[name] / planned.total() == pytest.approx(share, abs=0.07)
    assert planned.total() / len(drawn) == pytest.approx(seen.total() / len(real), rel=0.3)
    assert not any({"name", "phone_number"} & plan.goal.keys() for plan in drawn)


def altering(count, city="Reno"):
    labels = Label("anomaly", "llm", "alter"), Label("state", "llm", "city", city)
    turns = Turn("system", "Which city?"), Turn("user", f"No, make that {city}.", labels)
    return [replace(talk(id=f"{city}{number}"), turns=turns) for number in range(count)]


@pytest.mark.parametrize(("count", "least", "most"), [(6, 0.33, 0.5), (600, 0.85, 1)])
def test_observations_weigh_by_their_number(count, least, most):
    drawn = plans(altering(count), HOTEL, 500)
    planned = Counter(each.anomaly for plan in drawn for each in plan.deviations)
    assert least < planned["alter"] / planned.total() < most
    assert len(planned) == len(HOTEL.anomalies)


def test_a_plan_never_holds_what_one_caller_said():
    cities = {plan.goal["city"] for plan in plans(altering(30) + altering(1, "Ely"), HOTEL, 300)}
    assert "Reno" in cities
    assert "Ely" not in cities


def test_plans_can_aim_at_the_labels_that_are_too_few():
    firsts = {plan.deviations[0].anomaly for plan in plans(altering(60), HOTEL, 50, ["anomaly"])}
    assert firsts == {"vague", "irrelevant"}
    assert {plan.shows for plan in plans([], PACK, 5, ["control:style=blunt"])} == {
        "control:style=blunt"
    }
    reasons = ["booking"] * 20 + ["refund"] * 4 + ["lost key"]
    real = [
        talk("Hello.", f"I need help with a {name}.", id=f"{name}{n}", labels=(label,))
        for n, name in enumerate(reasons)
        for label in [Label("reason", "given", name)]
    ]
    drawn = plans(real, HOTEL, 200, ["reason"])
    subjects = Counter(plan.subject for plan in drawn)
    assert subjects["reason:lost key"] > subjects["reason:refund"] > subjects["reason:booking"] == 0
    assert all(plan.theme.startswith(plan.subject[7:]) and not plan.goal for plan in drawn)


@pytest.mark.parametrize(("aim", "told"), [("anomaly:rude", "vague, alter"), ("mood", "No such")])
def test_an_aim_that_is_no_label_is_refused(aim, told):
    with pytest.raises(TurnmillError, match=told):
        Planner([], HOTEL, 0, [aim])


@pytest.mark.parametrize("pack", [PACK, load_pack("generic"), Pack(name="bare")], ids=range(3))
def test_a_pack_alone_is_enough(pack):
    drawn = plans([], pack, 30)
    assert Planner([], pack, 0).exemplars(0, 1) == []
    assert len({plan.exchanges for plan in drawn}) > 2
    assert all(bool(plan.deviations) == bool(pack.anomalies) for plan in drawn)
