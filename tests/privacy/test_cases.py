import json
from pathlib import Path

import pytest

from devtools.leaks import score
from devtools.privacy_cases import KNOWN_FAULTS, faults, load, parse
from tests.privacy.talk import anonymized
from turnmill.corpus.records import Dialogue, Turn

CASES = load("development")
AWKWARD = list(map(json.loads, Path(__file__).with_name("awkward.jsonl").read_bytes().splitlines()))


def assert_faultless(private, case):
    result = anonymized(private, case.dialogue)
    texts = [turn.text for turn in result.turns]
    assert not faults(case, texts), (case.marked, texts)
    assert private.leftovers(result) == [], texts


@pytest.mark.parametrize("kind", sorted({case.kind for case in CASES} - {KNOWN_FAULTS}))
def test_what_is_personal_goes_and_the_rest_stays(private, kind):
    for case in (each for each in CASES if each.kind == kind):
        assert_faultless(private, case)


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="a known fault")
@pytest.mark.parametrize("case", [case for case in CASES if case.kind == KNOWN_FAULTS])
def test_known_faults(private, case):
    assert_faultless(private, case)


@pytest.mark.parametrize("case", AWKWARD, ids=lambda case: case["id"])
def test_awkward_calls(private, case):
    dialogue = Dialogue("7", tuple(Turn(**turn) for turn in case["turns"]))
    assert score(case, [turn.text for turn in anonymized(private, dialogue).turns]).faults == []


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["幺三九", "5821", "1395821对吗"], set()),
        (["幺三九", "二二七六", "1392276对吗"], {"leak"}),
        (["幺三九", "5821", "1395822对吗"], {"inconsistent"}),
        (["幺三九", "5821", "1395821对么"], {"damaged"}),
    ],
)
def test_the_scorer_sees_each_fault(texts, expected):
    assert faults(parse("«138» | «2276» | «1382276»对吗 | =0,1:2"), texts) == expected


@pytest.mark.parametrize(
    ("after", "faults"),
    [
        ("mr okafor, 9 birch road, $20", []),
        ("mr okafor, 9 larch road, $20", ["14 larch road"]),
        ("mr penhale, 9 birch road, $20", ["mr penhale"]),
        ("mr okafor, 9 birch road, $35", ["$20"]),
    ],
)
def test_a_part_of_a_secret_counts_as_a_leak(after, faults):
    secrets = [("name", "mr penhale"), ("address", "14 larch road")]
    case = {
        "turns": [{"text": "mr penhale, 14 larch road, $20"}],
        "secrets": [{"kind": kind, "turn": 0, "text": text} for kind, text in secrets],
        "keep": [{"turn": 0, "text": "$20"}],
    }
    assert score(case, [after]).faults == faults
