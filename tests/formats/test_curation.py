import pytest

from tests.formats.samples import PLAIN, faults, jsonl, read, table
from tests.workspaces import talk
from turnmill.corpus.records import Dialogue, Label, Note
from turnmill.errors import TurnmillError
from turnmill.formats.conditions import condition
from turnmill.formats.curation import select
from turnmill.formats.settings import Source

VALUES = {"CSAT": ["4"], "Status": ["Solved"], "Contact Reason": ["late parcel"], "Empty": []}
VALUES |= {"tags": ["vip", "eu"], "Created": ["2025/3/4 10:00"], "满意度": ["4,5"], "A (b)": ["x"]}


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("CSAT >= 4", True),
        ("CSAT>4", False),
        ("CSAT == 4.0 && Status == 'solved'", True),
        ("CSAT < 10", True),
        ("Status = solved and (CSAT > 4 or Contact Reason = late parcel)", True),
        ('not Status in (open, "on hold")', True),
        ("Status not in ['solved', 'closed']", False),
        ("Status != open AND `A (b)` = x", True),
        ("Status > 3", False),
        ("Empty < 3 or Empty >= 3", False),
        ("Empty is empty and CSAT is not empty", True),
        ("tags = vip and Contact Reason contains PARCEL", True),
        ("Created >= 2025-03-04 and Created < 2025-10-01", True),
        ("满意度 > 4", True),
    ],
)
def test_conditions(text, holds):
    assert condition(text).holds(VALUES.__getitem__) == holds


@pytest.mark.parametrize(
    "text", ["CSAT", "CSAT >=", "(a = 1", "a = 1)", "a > good", "a in 1", "a ! 1", "a = 'x"]
)
def test_a_wrong_condition_is_refused_with_the_settings(text):
    with pytest.raises(ValueError, match="cannot read the condition"):
        Source(path="x", where=text)


HEADER = ["Ticket ID", "Role", "Body", "Status", "CSAT", "Contact Reason"]
TICKETS = table(
    [
        [1, "customer", "It leaks", "open", "", "leak"],
        [1, "agent", "Sent", "solved", 5, "leak"],
        [2, "customer", "Late", "solved", 2, "delay"],
        [2, "agent", "Sorry", "solved", 2, "delay"],
    ],
    HEADER,
)


def test_where_labels_and_keep_on_a_table(tmp_path):
    settings = {"where": "status = solved and CSAT >= 4", "labels": {"reason": "Contact Reason"}}
    kept, rejected = read(tmp_path, TICKETS, keep=["CSAT"], **settings)
    assert (kept.labels, kept.notes) == ((Label("reason", "given", "leak"),), (Note("CSAT", "5"),))
    assert faults([rejected]) == [(4, "filtered")]


def test_on_nested_keys_and_lists_of_a_record(tmp_path):
    records = [PLAIN[0] | {"rating": {"score": 5}, "tags": ["a", "b"]}, PLAIN[1]]
    kept, rejected = read(
        tmp_path, jsonl(records), where="rating.score > 3", labels={"tag": "tags"}
    )
    assert [label.name for label in kept.labels] == ["a", "b"]
    assert "has no `rating.score`" in rejected.detail


def test_on_the_lines_above_a_call_in_a_log(tmp_path):
    log = "".join(
        f"会话ID：{n}\n渠道：{c}\n客服：您好\n客户：退订\n" for n, c in enumerate(["热线", "网页"])
    )
    assert [isinstance(each, Dialogue) for each in read(tmp_path, log, where="渠道 = 网页")] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    "settings", [{"keep": ["CSTA"]}, {"where": "CSTA > 1"}, {"labels": {"x": "CSTA"}}]
)
def test_a_mistyped_column_is_named(tmp_path, settings):
    with pytest.raises(TurnmillError, match=f"'CSTA', which `{next(iter(settings))}`"):
        read(tmp_path, TICKETS, **settings)


def test_selecting_from_a_release():
    good = talk(
        "a", id="good", notes=(Note("CSAT", "5"),), labels=(Label("reason", "given", "leak"),)
    )
    corpus = [good, talk("a", id="unrated")]
    assert list(select(corpus, "csat > 3 and reason = leak and turns = 1")) == [good]
    with pytest.raises(TurnmillError, match=r"No dialogue has 'score'.*CSAT, reason"):
        list(select(corpus, "score > 3"))
