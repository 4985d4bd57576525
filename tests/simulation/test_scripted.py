import re
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnmill.corpus.records import is_labelled, layer
from turnmill.domains.pack import load_pack, pack_file
from turnmill.errors import TurnmillError
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.scripted import simulate

HOTEL = Path(__file__).parents[2] / "docs/examples/hotel.yaml"
PACKS = [load_pack(name) for name in ("airline", "telecom", HOTEL)]


@pytest.mark.parametrize("pack", PACKS, ids=lambda pack: pack.name)
@given(seed=st.integers(0, 10**6), dictates=st.booleans())
def test_simulated_dialogues_are_whole_and_labelled(pack, seed, dictates):
    dictation = SubslotSettings() if dictates else None
    dialogue = simulate(pack, seed, dictation)
    assert dialogue == simulate(pack, seed, dictation)
    assert all(a.speaker != b.speaker for a, b in pairwise(dialogue.turns))
    for turn in dialogue.turns:
        assert "{" not in turn.text
        assert len(layer(turn, "stage")) == 1
        assert turn.speaker == "system" or is_labelled(turn, "state")
        for label in turn.labels:
            assert label.start is None or turn.text[label.start : label.end] == label.value
    last = dialogue.turns[-1]
    filled = {each.name for each in layer(last, "state") + layer(last, "personal")}
    assert filled >= {name for name, slot in pack.slots.items() if slot.required}
    offered = {each.value for turn in dialogue.turns for each in layer(turn, "option")}
    assert {each.value for each in layer(last, "choice")} <= offered


def test_the_airline_pack_has_every_anomaly_type_and_63_acts():
    turns = [turn for seed in range(200) for turn in simulate(PACKS[0], seed).turns]
    assert {each.name for turn in turns for each in layer(turn, "anomaly")} == {*PACKS[0].anomalies}
    assert len(PACKS[0].acts) == 63


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("knowledge:", "knowlege:", "Did you mean 'knowledge'"),
        ("{price:rates}", "{price:fees}", "'fees', which the pack does not define"),
        ("act: ask_city,", "act: ask_town,", "'ask_town'"),
        ("""['{city}.', "I'll be in {city}."]""", "[No idea.]", "needs a template with {city}"),
    ],
)
def test_a_faulty_pack_is_refused(tmp_path, old, new, message):
    (tmp_path / "pack.yaml").write_text(HOTEL.read_text().replace(old, new))
    with pytest.raises(TurnmillError, match=message):
        load_pack(tmp_path / "pack.yaml")


def test_an_unknown_domain_lists_the_shipped_ones():
    with pytest.raises(TurnmillError, match="airline, generic, telecom"):
        pack_file("banking")


def test_a_hinted_option_is_taken_only_once_the_agent_has_asked():
    calls = (simulate(PACKS[0], seed).turns for seed in range(60))
    trios = [
        turns[index - 1 : index + 2]
        for turns in calls
        for index, turn in enumerate(turns)
        if [each.name for each in layer(turn, "act")] == ["confirm_selection"]
    ]
    assert trios
    for hint, _, answer in trios:
        assert [each.name for each in layer(hint, "anomaly")] == ["unclear"]
        assert layer(answer, "choice")
        assert not layer(hint, "choice")


def test_a_plain_yes_takes_up_the_value_that_the_agent_asked_about():
    [agreed] = {each.agreed for each in PACKS[0].script.deviations if each.agreed}
    calls = (simulate(PACKS[0], seed).turns for seed in range(100))
    pairs = [(t[n - 2], t[n]) for t in calls for n in range(2, len(t)) if t[n].text in agreed]
    unclear = [
        (a, b)
        for a, b in pairs
        if any("ticket" not in e.value and e.name == "unclear" for e in layer(a, "anomaly"))
    ]
    assert unclear
    for hint, answer in unclear:
        before, after = ({each.value for each in layer(turn, "state")} for turn in (hint, answer))
        [new] = after - before
        assert new in hint.text


def test_a_simulated_time_has_one_time_of_day():
    turns = (turn for seed in range(200) for turn in simulate(PACKS[0], seed).turns)
    times = {e.value for turn in turns for e in layer(turn, "state") if e.name == "departure_time"}
    daypart = "[上中下]午|[早晚]上"
    assert not [each for each in times if re.search(f"({daypart}).*({daypart}|:)", each)]
