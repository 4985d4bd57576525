"""The report and the data card of a help desk's second release, as a manager reads them."""

import shutil

import pytest
from msgspec.structs import replace

from devtools.pages import PAPER, layout_faults, lost_in_print
from tests.quality.builds import plant_after
from tests.quality.corpora import calls, card, contents, visible, with_turn, withheld
from tests.workspaces import make_workspace, plant
from turnmill.annotator.dialogue.topics import Catalogue, Topic
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Label, Origin, notes
from turnmill.quality.summary import read_summary
from turnmill.quality.wording import percent
from turnmill.storage import write_json
from turnmill.tasks.runner import run_stage

MARKUP = "<b>late</b> | [parcel](x) " + "w" * 60
TYPICAL = {"refund": "I want my money back", MARKUP: "Call me on 13912345678"}
# Every count of a corpus this small is printed again with seven digits.
ENLARGE = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, big = node.parentElement.closest("dd, .topic, .counted");
    if (/^\\s*\\d[\\d,]*\\s*$/.test(node.data)) node.data = big ? "876,543" : "9,876,543";
  }
}"""


def ticket(dialogue, number):
    is_refund = number % 4 > 0
    outcome = Label("outcome", "model", "solved" if is_refund else "escalated")
    labels = (
        Label("topic", "model", "refund" if is_refund else MARKUP),
        outcome if number % 10 != 1 else withheld("outcome", "solved"),
    )
    columns = notes(
        CSAT=5 if is_refund else 1,
        Channel="fax" if number == 0 else "chat",
        Minutes=number / 2,
        Subject=f"subject {chr(97 + number % 26) * (1 + number // 26)}",
    )
    mood = Label("mood", "model", "calm") if number % 2 else withheld("mood", "angry")
    dialogue = with_turn(dialogue, 1, labels=(*dialogue.turns[1].labels, mood))
    split = {0: "test", 1: "validation"}.get(number % 8, "train")
    return replace(dialogue, labels=labels, notes=columns, split=split)


def release(workspace, dialogues, rejected=()):
    plant(workspace, "clean", [Outcome(each, "rejected", "garbled") for each in rejected])
    plant_after(workspace, "annotate", dialogues, "clean")
    for stage in ("validate", "publish"):
        run_stage(workspace, stage)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    root = tmp_path_factory.mktemp("desk")
    workspace = make_workspace(root, {"run": {"workers": 1}})
    with (root / "domain.yaml").open("a") as pack:
        pack.write("\nlayers: {mood: {speaker: user, description: How the customer feels}}\n")
    (root / "data/topics").mkdir(parents=True)
    topics = [Topic(name, typical, 1, 0, [len(name)]) for name, typical in TYPICAL.items()]
    write_json(root / "data/topics/topics.json", Catalogue(topics=topics))

    *people, gone = (ticket(d, n) for n, d in enumerate(calls(36) + calls(5, "crowd")))
    first = [people[1], with_turn(people[2], 0, text="您好"), people[3], gone]
    release(workspace, first)
    made = [replace(each, origin=Origin("generate")) for each in calls(8, "llm")]
    given = [replace(each, split="test") for each in calls(2, "simulated")]
    release(workspace, people + made + given, rejected=[gone])
    return workspace


@pytest.mark.parametrize(
    "answer",
    [
        "Passed: ready to release",
        "Dialogues 50 +46 since the last release",
        "Train 38 76% of them Validation 5 10% of them Test 7 14% of them",
        "Synthetic 20% 10 dialogues",
        "The validation and test splits hold 2 synthetic dialogues",
        "Dialogues that Turnmill made are all in the train split 8 dialogues; not applied to 42",
        "Shares of the 40 real or role-played dialogues, by topic",
        "refund “I want my money back” 30 75.0% 0",
        f"{MARKUP} 10 25.0% 0",
        "outcome label solved 26 65% escalated 10 25% Withheld as unsure: 4 (10%).",
        "mood label calm 20 50% Withheld as unsure: 20 (50%).",
        "CSAT kept column, mean 4.00 1 10 25% 5 30 75%",
        "Channel kept column chat 39 98% The 1 commonest of 2.",
        "under 5 10 25% 5 to under 10 10 25% 10 to under 15 10 25% 15 or more 10 25%",
        "too rare or free text: Subject.",
        f"CSAT, by topic mean refund 5.00 {MARKUP} 1.00",
        "Added 47 Removed garbled 1 1 Changed text 1 1 The same 2 Train 2 → 38 +36",
        "mood on turns How the customer feels 40 50% never",
        "outcome on dialogues 40 90% never",
        "never checked on real dialogues, so their accuracy is unknown: mood, outcome, topic.",
    ],
)
def test_the_report_says(desk, answer):
    assert answer in visible(desk)


def test_outcomes_are_given_by_topic(desk):
    [outcome] = [
        x for x in read_summary(desk.folder("validate")).content.others if x.name == "outcome"
    ]
    assert outcome.by_lead == {
        "refund": {"solved": 26, "escalated": 0},
        MARKUP: {"solved": 0, "escalated": 10},
    }


@pytest.mark.parametrize("private", ["fax", "subject a", "13912345678"])
def test_rare_values_free_text_and_personal_data_are_not_named(desk, private):
    assert private not in visible(desk) + card(desk)


@pytest.mark.parametrize(
    "line",
    [
        "20% of them are synthetic",
        "| test | 7 | 5 | 0 | 0 | 2 |",
        "- The validation and test splits hold 2 synthetic dialogues",
        "| mood | turns | 40 | 50% | never |",
        "| outcome | dialogues | 40 | 90% | never |",
        "- topic: refund (75%); &#60;b&#62;late&#60;/b&#62; &#124; &#91;parcel&#93;(x)",
    ],
)
def test_the_card_says(desk, line):
    assert line in card(desk)


def test_a_rebuild_still_compares_with_the_release_before(desk):
    before = contents(desk.root / "reports", desk.folder("release"))
    for stage in ("validate", "publish"):
        run_stage(desk, stage)
    assert contents(desk.root / "reports", desk.folder("release")) == before


@pytest.mark.parametrize("file", ["index.html", "data_docs/labels.html"])
def test_nothing_is_cut_off_on_a_phone_a_tablet_or_paper(desk, tab, file):
    tab.goto((desk.root / "reports" / file).as_uri())
    tab.evaluate(ENLARGE)
    assert layout_faults(tab) == []


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
@pytest.mark.parametrize("paper", PAPER)
def test_every_figure_is_printed_whole(desk, tab, paper, tmp_path):
    tab.goto((desk.root / "reports/index.html").as_uri())
    tab.evaluate(ENLARGE)
    assert lost_in_print(tab, paper, tmp_path / "report.pdf") == []


def test_a_cut_table_would_be_noticed(tab):
    tab.set_content('<div class="card" style="overflow: auto"><p style="margin-left: 340px">493')
    assert layout_faults(tab) == ["screen 360, cut off: 493"]


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.001, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")]
)
def test_only_none_and_all_are_0_and_100_percent(share, text):
    assert percent(share) == text
