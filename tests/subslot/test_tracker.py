from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnmill.corpus.records import Dialogue, Turn, layer, note
from turnmill.language.lexicon import LANGUAGES, group, word_lists
from turnmill.subslot.cues import CLASSES
from turnmill.subslot.tracker import follow, track

LINES = (Path(__file__).parent / "calls.txt").read_text("utf-8").splitlines()
CALLS = [line.split("=>") for line in LINES if not line.startswith("#")]
UTTERANCES = sorted({text for call, _ in CALLS for text in call.strip().split("|")})


def turns(call):
    return tuple(Turn(("system", "user")[at % 2], text) for at, text in enumerate(call.split("|")))


@pytest.mark.parametrize(("call", "values"), CALLS, ids=range(len(CALLS)))
def test_values_are_collected(call, values):
    found = layer(track(Dialogue("1", turns(call.strip()))), "collected")
    assert sorted(f"{x.name}:{x.value.replace(' ', '_')}" for x in found) == sorted(values.split())


def test_each_mention_has_its_place_in_the_value():
    (found,) = follow(turns("电话|139|嗯|二七五零|1392750|不是50，是60|好|0后面是4418"))
    assert [(m.turn, m.role, m.text, m.positions) for m in found.mentions] == [
        (1, "piece", "139", (0, 1, 2)),
        (3, "mistake", "2750", (3, 4, 5, 6)),
        (4, "readback", "1392750", (0, 1, 2, 3, 4, 5, 6)),
        (5, "mistake", "50", (5, 6)),
        (5, "piece", "60", (5, 6)),
        (7, "anchor", "0", (6,)),
        (7, "piece", "4418", (7, 8, 9, 10)),
    ]
    assert found.states[3] == "1392750"
    assert found.states[7] == found.value == "13927604418"


def test_a_deleted_symbol_has_no_position():
    (found,) = follow(turns("电话|139276054418|嗯|去掉5"))
    assert found.mentions[0].positions == (0, 1, 2, 3, 4, 5, 6, None, 7, 8, 9, 10)


def test_a_card_is_followed_but_not_collected():
    call = turns("卡号是多少|六二一七|好|0038 5529")
    assert [found[:2] for found in follow(call)] == [("number", "621700385529")]
    assert not track(Dialogue("1", call)).labels


def test_labels_hold_pieces_and_the_value_so_far():
    tracked = track(Dialogue("1", turns("姓名|王验|哪个验|鲜验的验")))
    (piece,), (state,) = (layer(tracked.turns[3], name) for name in ("piece", "collected"))
    assert (piece.value, piece.start, note(piece, "character")) == ("鲜验的验", 0, "艳")
    assert (state.name, state.value, state.origin, state.group) == ("name", "王艳", "rule", "1")
    assert layer(tracked.turns[1], "collected")[0].value == "王验"
    assert track(tracked) is tracked


def test_a_huge_turn_is_passed_over():
    assert [found.value for found in follow(turns(f"电话|139|嗯|{'7' * 10**6}"))] == ["139"]


def test_endless_pieces_stay_bounded():
    found = follow(turns("卡号|" + "|嗯|".join(str(n * 7919) for n in range(1, 300))))
    assert found
    assert all(len(each.value) <= 40 for each in found)


def test_endless_names_stay_bounded():
    """The work on a turn grows with the name so far, so a bound on that keeps time linear."""
    rng = Random(0)
    names = ["".join(rng.choices("bdfgklmnprstvz", k=7)).title() for _ in range(200)]
    found = follow(turns("|".join(f"And the first name?|It's {name}" for name in names)))
    assert sum(len(each.value.split()) for each in found) > 190
    assert max(len(each.value.split()) for each in found) <= 8


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_class_of_cue_is_one_that_the_tracker_reads(language):
    for section, known in CLASSES.items():
        assert group(word_lists("subslot", language), section).keys() <= set(known)


@settings(max_examples=250)
@given(st.lists(st.lists(st.sampled_from(UTTERANCES), min_size=1, max_size=2), max_size=12))
def test_any_talk_gives_mentions_inside_their_turns(parts):
    call = turns("|".join("".join(each) for each in parts))
    for found in follow(call):
        assert found.states[max(found.states)] == found.value
        for each in found.mentions:
            assert len(each.text) == len(each.spans) == len(each.positions)
            assert all(0 <= start < end <= len(call[each.turn].text) for start, end in each.spans)
            assert all(at is None or 0 <= at < len(found.value) for at in each.positions)
