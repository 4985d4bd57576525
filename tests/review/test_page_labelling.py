"""Labelling in a real browser, by keyboard or by mouse alone."""

from playwright.sync_api import expect

from tests.review.reviewers import MARKUP, Server, facts, files, guess, rebuilt, screened, withheld
from turnmill.corpus.records import Dialogue, Turn, layer, note
from turnmill.review.decisions import load_decisions
from turnmill.workspace import Workspace


def test_a_review_by_keyboard_alone_reaches_the_next_build(workspace, server, visit):
    tab = visit(server)
    tab.keys.press("Shift+X")
    tab.press_accept()
    tab.shows("doubtful")
    tab.says("Saved: unclear")
    expect(tab.turn(2).locator(".bubble")).to_have_text(MARKUP)
    tab.keys.press("l")
    tab.keys.press("Control+a")
    tab.keys.type("change")
    tab.keys.press("Enter")
    tab.keys.press("d")
    tab.keys.press("l")
    tab.keys.type("des")
    tab.keys.press("Enter")
    tab.keys.press("Enter")
    tab.keys.press("Home")
    tab.keys.insert_text("嗯")
    tab.press_accept()
    tab.says("Saved: doubtful")
    assert tab.page.evaluate("window.hacked") is None

    [decision] = load_decisions(workspace.root / "reviews").history("doubtful")
    assert (decision.fields, decision.revised, decision.reviewer) == (3, 2, "tester")
    kept = rebuilt(workspace)
    assert [turn.speaker for turn in kept["unclear"].turns] == ["user", "system"]
    assert facts(kept["doubtful"], "reason") == [("change", "")]
    _, said, _, later = kept["doubtful"].turns
    assert said.text == f"嗯{MARKUP}"
    assert [(x.start, x.value, x.origin) for x in layer(said, "slot")] == [(5, "上海", "reviewed")]
    assert dict(facts(later, "state")) == {"destination": "上海", "departure_time": "明天"}


def test_a_review_by_mouse_alone_in_a_narrow_window(workspace, server, visit):
    tab = visit(server, width=700)
    expect(tab["#note"]).to_contain_text("the agent is on the left")
    expect(tab[".who > :first-child"]).to_contain_text(["1 · Agent", "2 · Customer"])
    tab.tool(1, "Swap speaker")
    expect(tab.turn(1)).to_contain_text("1 · Customer")
    tab["#list a[data-id=misheard]"].click()
    tab.shows("misheard")
    tab.retype(1, "not this")
    tab.click("Cancel")
    tab.select(4, "后天")
    tab.click("departure_time · 出发时间")
    tab.select(2, "出差")
    tab.click("destination · 目的地")
    tab.tool(4, "Labels")
    tab.field("anomaly").select_option("alter")
    tab.tool(3, "Labels")
    tab.page.get_by_label("Remove control").first.click()
    tab.click("Done")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 700
    tab.saves("misheard")

    first, _, third, last = rebuilt(workspace)["misheard"].turns
    assert first.text == "请问去哪里"
    assert [(x.name, x.start, x.end) for x in layer(last, "slot")] == [("departure_time", 0, 2)]
    alternatives = {("destination", "成都"), ("destination", "出差")}
    assert set(facts(last, "state")) == {*alternatives, ("departure_time", "后天")}
    assert (facts(last, "anomaly"), facts(third, "control")) == ([("alter", "")], [])


def test_invalid_labels_cannot_be_saved(workspace, server, visit):
    tab = visit(server, "#id=misheard")
    tab.tool(2, "Labels")
    stages = ["", "basic_information", "ticket_selection", "booking_information"]
    assert tab.field("stage").evaluate("x => [...x.options].map((x) => x.value)") == stages
    tab.field("stage").select_option(stages[1])
    expect(tab.field("stage")).to_have_count(1)
    tab.field("slot").first.select_option("")
    tab.click("Accept")
    tab.says("Not saved. Turn 2: the slot needs a name.")
    tab.field("slot").first.select_option("destination")
    tab.field("slot value").first.fill("哈尔滨")
    expect(tab[".wrong"]).to_have_count(1)
    tab.click("Accept")
    tab.says("Not saved. Turn 2: the slot must be words of the turn.")
    assert files(workspace) == {}
    tab.retype(2, "我要去哈尔滨出差")
    tab.saves("misheard")
    assert facts(rebuilt(workspace)["misheard"].turns[1], "slot") == [("destination", "哈尔滨")]


def test_a_swap_leaves_no_label_on_the_wrong_side_and_an_act_keeps_notes(workspace, server, visit):
    tab = visit(server, "#id=misheard")
    tab.tool(1, "Labels")
    tab.field("act").first.select_option("demand_destination")
    for number in (2, 2, 3, 4):
        tab.tool(number, "Swap speaker")
    tab.saves("misheard")
    asked, said, *swapped = rebuilt(workspace)["misheard"].turns
    [act] = layer(asked, "act")
    assert (note(act, "target"), note(act, "domain")) == ("destination", "flights")
    assert facts(said, "state") == [("destination", "成都")]
    assert [turn.labels for turn in swapped] == [(), ()]


RETYPED = [
    ("去[成都]吧", "去[哈尔滨]吧"),
    ("去[上海]", "去[海口]"),
    ("😀去[北京]", "嗯😀去[南京]"),
    ("从[成都]到北京", "我从[哈尔滨]到南京"),
    ("从[成都]到北京", "从北京到[成都]"),
    ("[成都]，是成都", "[昆明]，是成都"),
    ("去[成都]吧", "去[]吧"),
    ("去[成都]", "去[成都]出差"),
    ("to [Bost] now", "to [Boston] now"),
    ("to [Boston] now", "go to [New York] now!"),
    ("[13]号", "[135]号"),
]


def test_a_span_follows_its_words(server, visit):
    moved = visit(server).page.evaluate(
        """async (cases) => {
            const { spanMover } = await import("/spans.js");
            return cases.map(([before, after]) => {
                const [head, value] = before.split(/[\\[\\]]/);
                const [old, text] = [before, after].map((x) => x.replace(/[\\[\\]]/g, ""));
                const start = [...head].length;
                const span = spanMover(old, text)({ start, end: start + [...value].length, value });
                return [...text].toSpliced(span.end, 0, "]").toSpliced(span.start, 0, "[").join("");
            });
        }""",
        RETYPED,
    )
    assert moved == [after for _, after in RETYPED]


OWN_LAYERS = """
layers:
  outcome: {level: dialogue, names: [solved, open]}
  mood: {speaker: user, names: [calm, angry]}
  product: {form: span, many: true}
"""


def test_own_layers_are_set_and_a_withheld_label_stays_unknown_until_settled(workspace, visit):
    with (workspace.root / "domain.yaml").open("a") as pack:
        pack.write(OWN_LAYERS)
    turns = (
        Turn(
            "system",
            "去哪里",
            (withheld("stage", "basic_information"), withheld("act", "greeting")),
        ),
        Turn("user", "成都", (guess("state", "destination", "成都"), withheld("anomaly", "vague"))),
        Turn("system", "哪天", (withheld("stage", "ticket_selection"),)),
        Turn(
            "user", "明天的头等舱", (withheld("state", "departure_time"), withheld("mood", "calm"))
        ),
    )
    unsure = Dialogue("unsure", turns, split="train", labels=(withheld("outcome", "open"),))
    screened(workspace, [unsure])
    with Server(Workspace(workspace.root)) as server:
        tab = visit(server)
        expect(tab["#detail"]).to_contain_text("40% sure of")
        tab.click("Use the guess for outcome")
        tab.keys.press("d")
        tab.keys.press("g")
        tab.tool(2, "Labels")
        tab.click("None")
        tab.field("mood").select_option("angry")
        tab.select(4, "明天")
        tab.click("departure_time · 出发时间")
        tab.select(4, "头等舱")
        tab[".layer"].filter(has_text="product").get_by_text("new name…").click()
        tab.field("product").first.fill("cabin")
        tab.saves("unsure")

    whole = rebuilt(workspace)["unsure"]
    assert [
        {(x.layer, x.name, x.value) for x in each.labels} for each in (whole, *whole.turns)
    ] == [
        {("outcome", "open", "")},
        {("stage", "basic_information", ""), ("act", "greeting", "")},
        {("state", "destination", "成都"), ("anomaly", "", ""), ("mood", "angry", "")},
        set(),
        {
            *(("state", "destination", "成都"), ("state", "departure_time", "明天")),
            *(("slot", "departure_time", "明天"), ("product", "cabin", "头等舱")),
        },
    ]
