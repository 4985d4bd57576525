import pytest

from tests.annotator.labels import dialogue, given
from turnmill.annotator.knowledge import local_kb, repair_types, user_goal
from turnmill.corpus.records import Label, Turn
from turnmill.domains.knowledge import finest_type
from turnmill.domains.pack import Pack

PACK = Pack(
    name="shop",
    entities={
        "service": {"attributes": ["fee"]},
        "plan": {"parent": "service", "attributes": ["data"]},
        "main plan": {"parent": "plan", "attributes": ["minutes"]},
        "phone": {"attributes": ["minutes"]},
    },
)


@pytest.mark.parametrize(
    ("named", "attributes", "expected"),
    [
        (["service"], ["fee"], "service"),
        (["service"], ["fee", "data"], "plan"),
        (["service"], ["minutes"], "main plan"),
        (["plan"], ["fee"], "plan"),
        (["service", "service", "plan"], [], "plan"),
        (["phone"], ["data"], "phone"),
        (["unknown"], ["fee"], "unknown"),
    ],
)
def test_an_entity_gets_the_finest_type_that_it_needs(named, attributes, expected):
    assert finest_type(named, attributes, PACK) == expected


ASKED = (Label("entity", "model", "service", "Gold", group="1"), given("intent", "ask", "1-data"))
TOLD = (
    given("entity", "service", "that one", group="1"),
    given("triple", "data", "6 GB", group="1"),
    given("triple", "balance", "12"),
)
CALL = dialogue(Turn("user", "", ASKED), Turn("system", "", TOLD))


def test_the_local_knowledge_base_has_entities_and_the_user():
    gold = {
        "id": "1",
        "type": "plan",
        "names": ["Gold", "that one"],
        "attributes": {"data": ["6 GB"]},
    }
    assert local_kb(CALL, PACK) == {"entities": [gold], "user": {"balance": ["12"]}}


def test_the_goal_has_only_what_the_user_said():
    assert user_goal(CALL, PACK) == {
        "entities": [{"id": "1", "type": "plan", "names": ["Gold"], "attributes": {}}],
        "user": {},
        "intents": [{"name": "ask", "arguments": "1-data"}],
    }


def test_repair_leaves_given_types_alone():
    assert [turn.labels[0].name for turn in repair_types(CALL, PACK).turns] == ["plan", "service"]
