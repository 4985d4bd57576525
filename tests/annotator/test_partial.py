from turnmill.annotator.partial import with_partial, without_partial
from turnmill.annotator.training.examples import labelled
from turnmill.corpus.records import PARTIAL, Dialogue, Label, Turn

STAGE = Label("stage", "llm", "request")
GIVEN = (
    Label("slot", "llm", "city", "Boston", 10, 16, notes=(PARTIAL,)),
    Label("state", "llm", "city", "Boston", notes=(PARTIAL,)),
    Label("entity", "llm", "room", "twin", 2, 6, "1", notes=(PARTIAL,)),
)


def saying(*labels):
    return Dialogue("d", (Turn("user", "A twin in Boston on Friday", labels),))


def test_a_partial_layer_is_not_learnt_from():
    assert list(labelled([saying(STAGE, *GIVEN)])) == [saying(STAGE)]


def test_the_model_adds_to_a_partial_layer_and_overrules_nothing():
    original = saying(STAGE, *GIVEN)
    assert without_partial(original) == saying(STAGE)
    new = (
        Label("slot", "model", "arrival", "Friday", 20, 26),
        Label("state", "model", "arrival", "Friday"),
    )
    clashing = (
        Label("slot", "model", "room", "in Boston", 7, 16),
        Label("state", "model", "city", "Denver"),
        Label("entity", "model", "room", "twin", 2, 6, "ent-1"),
    )
    linked = Label("triple", "model", "day", "Friday", 20, 26, "ent-1")
    whole = with_partial(original, saying(STAGE, *new, *clashing, linked))
    assert whole == saying(
        *GIVEN, STAGE, *new, Label("triple", "model", "day", "Friday", 20, 26, "1")
    )
    assert {each.layer for each in without_partial(whole).turns[0].labels} >= {"slot", "state"}
