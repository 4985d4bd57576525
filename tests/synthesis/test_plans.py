from collections import Counter

import pytest
from msgspec.structs import replace

from turnmill.corpus.records import layer
from turnmill.domains.pack import Pack, load_pack
from turnmill.simulation.scripted import simulate
from turnmill.synthesis.generate.plans import Planner

PACK = load_pack("airline")


@pytest.fixture(scope="module")
def real():
    return [replace(simulate(PACK, seed), kind="real") for seed in range(303)]


def test_plans_follow_the_real_dialogues(real):
    planner = Planner(real, PACK, 0)
    plans = [planner.plan(number) for number in range(600)]
    length = sum(len(each.turns) for each in real) / len(real)
    assert sum(2 * plan.exchanges for plan in plans) / len(plans) == pytest.approx(length, rel=0.1)
    seen = Counter(a.name for each in real for turn in each.turns for a in layer(turn, "anomaly"))
    planned = Counter(each.anomaly for plan in plans for each in plan.deviations)
    for name in PACK.anomalies:
        share = seen[name] / seen.total()
        assert planned[name] / planned.total() == pytest.approx(share, abs=0.06)
    assert planned.total() / len(plans) == pytest.approx(seen.total() / len(real), rel=0.3)
    assert all(plan.goal["departure"] != plan.goal["destination"] for plan in plans)
    assert not any({"name", "phone_number"} & plan.goal.keys() for plan in plans)


def test_a_few_more_real_dialogues_change_few_requests(real):
    before, after = Planner(real[:300], PACK, 0), Planner(real, PACK, 0)
    same = [
        (before.plan(n), before.exemplars(n, 2)) == (after.plan(n), after.exemplars(n, 2))
        for n in range(100)
    ]
    assert sum(same) >= 80


@pytest.mark.parametrize("pack", [PACK, load_pack("generic"), Pack(name="bare")], ids=range(3))
def test_a_pack_alone_is_enough(pack):
    planner = Planner([], pack, 0)
    plans = [planner.plan(number) for number in range(30)]
    assert planner.exemplars(0, 1) == []
    assert len({plan.exchanges for plan in plans}) > 2
    assert all(bool(plan.deviations) == bool(pack.anomalies) for plan in plans)
