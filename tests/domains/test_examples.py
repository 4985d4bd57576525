import pytest

from turnmill.domains.examples import pack_examples
from turnmill.domains.pack import Pack, load_pack


def test_examples_become_labelled_turns():
    pack = Pack(
        name="p",
        slots={"city": {"examples": ["To [Oslo] or [Rome]."]}},
        acts={"greet": {"act": "greet", "examples": ["Hello."]}},
        intents={"user": {"book": {"examples": ["A room, please."]}}, "system": ["offer"]},
        layers={"reason": {"level": "dialogue", "examples": {"refund": ["My money back."]}}},
    )
    found = [
        (turn.speaker, label.layer, label.name, turn.text[label.start : label.end])
        for each in pack_examples(pack)
        for turn in each.turns
        for label in (*turn.labels, *each.labels)
    ]
    assert found == [
        ("system", "act", "greet", "Hello."),
        ("user", "intent", "book", "A room, please."),
        ("user", "slot", "city", "Oslo"),
        ("user", "slot", "city", "Rome"),
        ("user", "reason", "refund", "My money back."),
    ]
    assert pack.vocabulary()["intent"] == ("book", "offer")


@pytest.mark.parametrize(
    ("section", "fault"),
    [
        ({"slots": {"city": {"examples": ["Oslo"]}}}, "square brackets"),
        ({"layers": {"r": {"level": "dialogue", "names": ["a"], "examples": {"b": ["x"]}}}}, "'b'"),
    ],
)
def test_an_example_that_teaches_nothing_is_refused(section, fault):
    with pytest.raises(ValueError, match=fault):
        Pack(name="p", **section)


def test_generic_has_the_same_names_in_each_language():
    chinese = load_pack("generic")
    english = chinese.in_language("en")
    assert english.description.isascii()
    assert english.vocabulary() == chinese.vocabulary()
    assert english.in_language("zh") == chinese
    edited = chinese.model_copy(update={"description": "我们的店"})
    assert edited.in_language("en").description == "我们的店"
