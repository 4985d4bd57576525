import pytest

from tests.annotator.labels import dialogue, given, user
from turnmill.annotator.abstention import first_likely, likely
from turnmill.annotator.evaluation import layer_scores, score, with_best_guess
from turnmill.annotator.predict import annotate
from turnmill.annotator.settings import AnnotateSettings
from turnmill.annotator.training.examples import labelled, unlabelled
from turnmill.annotator.training.train import predict
from turnmill.corpus.records import PARTIAL, Label, Turn, has_any, is_known, is_withheld, notes
from turnmill.domains.pack import load_pack
from turnmill.formats.corpora.crsa import to_record


def guess(confidence, name="", value="", *marks):
    return Label("anomaly", "model", name, value, confidence=confidence, notes=marks)


def withheld(name, chance):
    return Label("anomaly", "model", notes=notes(guess=name, chance=chance))


@pytest.mark.parametrize(
    ("labels", "released"),
    [
        ([guess(0.5, "a"), guess(None, "b")], [guess(0.5, "a"), guess(None, "b")]),
        ([guess(0.9, "a"), guess(0.4, "b")], [guess(0.9, "a", "", PARTIAL)]),
        ([guess(0.1, "a"), guess(0.4, "b")], [withheld("b", "0.400")]),
        ([guess(0.3)], [withheld("(none)", "0.300")]),
        ([], []),
    ],
)
def test_unlikely_labels_are_withheld(labels, released):
    assert likely(labels, 0.5) == released


@pytest.mark.parametrize(
    ("exact", "vague", "released"),
    [
        (0.6, 0.9, guess(0.6, "vague", "vague_date")),
        (0.4, 0.9, guess(0.9, "vague", "", PARTIAL)),
        (0.3, 0.4, withheld("vague", "0.300")),
    ],
)
def test_a_type_is_given_where_its_reason_is_in_doubt(exact, vague, released):
    answers = [guess(exact, "vague", "vague_date"), guess(vague, "vague")]
    assert first_likely(answers, 0.5) == [released]


@pytest.mark.parametrize(("empty", "known"), [(0.2, True), (0.4, None)])
def test_that_there_is_an_anomaly_is_told_where_its_type_is_in_doubt(empty, known):
    answers = [guess(0.45, "vague", "vague_date"), guess(0.45, "vague"), guess(empty)]
    turn = Turn("user", "好", tuple(first_likely(answers, 0.7)))
    assert not is_known(turn, "anomaly")
    assert has_any(turn, "anomaly") is known
    record = to_record(dialogue(turn), load_pack("airline"))
    assert record["Dialogue"]["user"]["anomaly_analysis"] == (
        {"has_anomaly": True} if known else {}
    )


def test_to_abstain_is_not_to_say_that_a_layer_is_empty():
    gold = user("好", given("anomaly"))
    pairs = [(gold, Turn("user", "好", (each,))) for each in (guess(0.9), withheld("a", "0.4"))]
    scores = layer_scores("anomaly", pairs)
    measures = ("exact", "has_anomaly", "coverage", "precision")
    assert [scores[each] for each in measures] == [0.5, 0.5, 0.5, 1]


def test_a_partial_layer_teaches_nothing():
    partial = Label("act", "llm", "ask", notes=(PARTIAL,))
    [kept] = labelled([dialogue(user("好", partial, given("stage", "start")))])
    assert kept.turns[0].labels == (given("stage", "start"),)


def test_every_layer_of_the_network_abstains(model, bookings):
    calls = [unlabelled(bookings(700))]
    [sure], [shy] = (
        annotate(calls, model, AnnotateSettings(min_confidence=least)) for least in (0, 1)
    )
    assert not any(is_withheld(each) for turn in sure.turns for each in turn.labels)
    for before, after in zip(sure.turns, shy.turns, strict=True):
        assert {each.layer for each in before.labels} == {each.layer for each in after.labels}
        for name in {each.layer for each in before.labels}:
            chances = [each.confidence for each in before.labels if each.layer == name]
            if name != "anomaly" and not {None, 1} & {*chances}:
                assert not is_known(after, name)
    assert any(is_withheld(each) for turn in shy.turns for each in turn.labels)


def test_the_best_guess_is_scored_beside_what_is_released(model, bookings):
    gold = [bookings(700)]
    sure, shy = (predict(gold, model, AnnotateSettings(min_confidence=least)) for least in (0, 1))
    scores = with_best_guess(score(shy), sure)["state"]
    assert scores["exact"] < scores["best_guess"] == score(sure)["state"]["exact"]
