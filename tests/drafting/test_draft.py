import json
import re
from random import Random

import pytest
import yaml
from msgspec.structs import replace

from devtools.commands import configure, run
from tests.llm.server import Server, prompt
from tests.workspaces import make_workspace, plant, talk
from turnmill import api
from turnmill.annotator.dialogue.slot_tagger import slot_lessons
from turnmill.corpus.records import Label, Turn, layer
from turnmill.corpus.shards import stream
from turnmill.domains.pack import load_pack
from turnmill.drafting.draft import draft_pack, store_draft
from turnmill.drafting.values import ValueFinder
from turnmill.errors import TurnmillError
from turnmill.tasks.runner import run_stage
from turnmill.workspace import Workspace

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SETTINGS = {"train": {"sentence_encoder": ENCODER}, "topics": {"encoder": ENCODER}}
LEADS = ["I want to", "I need to", "I'd like to", "Please help me", "I am calling to", "Can I"]
WANTS = ["rent a car", "report a stolen bicycle", "renew my parking permit"]
TAILS = ["", " soon", " right away", " if possible"]
CITIES = ["Boston", "Denver", "Austin", "Seattle", "Chicago", "Miami", "Dallas", "Tampa"]
DAYS = ["Monday", "next Friday", "March 3rd", "tomorrow", "June 21st", "Sunday"]


def call(n, city=None, day=None):
    pick = Random(n).choice
    return talk(
        pick(["Hello, how can I help?", "Good morning, how can I help?", "Hi, welcome to us."]),
        f"{LEADS[n // 3 % 6]} {WANTS[n % 3]}{TAILS[n // 18 % 4]}.",
        pick(["Which city are you in?", "What city is it?", "In which city?", "Which city, then?"]),
        pick(["I am in {}.", "It is in {}.", "We live in {}."]).format(city or pick(CITIES)),
        pick(["What day suits you?", "Which day is best?", "On what day?", "What day, then?"]),
        pick(["Make it {}.", "How about {}?", "On {}, please."]).format(day or pick(DAYS)),
        pick(["Goodbye.", "Have a nice day.", "Take care, goodbye.", "Bye for now."]),
        id=f"d{n}",
        split="train",
    )


def drafted(root, dialogues, domain="generic", **settings):
    workspace = make_workspace(root, SETTINGS | settings, domain)
    plant(workspace, "screen", dialogues)
    return workspace, draft_pack(workspace, workspace.shards("screen"))


@pytest.mark.parametrize(
    ("question", "text", "values"),
    [
        ("", "From New York on March 3rd at 5:15 pm.", ["New York", "March 3rd", "5:15 pm"]),
        ("", "We are four people, with $80 for two nights", ["four", "$80", "two nights"]),
        ("Which seat would you like?", "Window, please.", ["Window"]),
        ("Which seat would you like?", "I don't care.", []),
        ("", "下周三从兰州走，800元以内，两张", ["下周三", "兰州", "800元以内", "两张"]),
        ("", "帮我找一家吧，谢谢", []),
        ("", "Dear Support, order AB-20931 cost $12500.", ["AB-20931", "$12500"]),
    ],
)
def test_values_are_found_by_their_form_or_as_answers(question, text, values):
    assert [each.said for each in ValueFinder([]).find(text, set(), question)] == values


def test_a_build_labels_new_dialogues_by_the_drafted_pack(tmp_path):
    calls = list(map(call, range(60)))
    workspace, draft = drafted(tmp_path, calls)
    assert store_draft(workspace, draft) is None
    workspace = Workspace(tmp_path)
    assert workspace.pack == draft.pack
    assert workspace.pack.language == "en"
    assert {"rent_a_car", "give_date"} <= workspace.pack.intents["user"].keys()

    plant(workspace, "screen", [call(99, "Portland", "Tuesday"), *calls])
    run_stage(workspace, "train")
    run_stage(workspace, "annotate")
    new = next(stream(workspace.shards("annotate")))
    assert "car" in layer(new, "topic")[0].name
    assert [each.name for each in layer(new.turns[1], "intent")] == ["rent_a_car"]
    acts = [each.name for turn in new.turns for each in layer(turn, "act")]
    assert acts == ["greet", "ask_city", "ask_date", "close"]
    slots = [(each.name, each.value) for turn in new.turns for each in layer(turn, "slot")]
    assert slots == [("city", "Portland"), ("date", "Tuesday")]


def test_a_draft_quotes_no_surrogate_no_long_number_and_no_held_out_dialogue(tmp_path):
    def with_secrets(n):
        text = f"Ann Vale, your case 4415 220{n} is open."
        mark = Label("surrogate", "rule", "name", "Ann Vale", 0, 8)
        return replace(call(n), turns=(*call(n).turns, Turn("system", text, (mark,))))

    held = [replace(call(n, "Reno"), split="test") for n in range(30, 50)]
    _, draft = drafted(tmp_path, [*map(with_secrets, range(30)), *held])
    assert "your case … is open" in draft.text
    assert not [each for each in ("Vale", "4415", "Reno") if each in draft.text]


def test_an_order_number_is_a_slot_whose_examples_have_other_digits(tmp_path):
    def with_order(n):
        mark = Label("surrogate", "rule", "order", f"8841207{n:02}", 6, 15)
        asked = (
            Turn("system", "What is your order number?"),
            Turn("user", f"It is {mark.value}.", (mark,)),
        )
        return replace(call(n), turns=(*call(n).turns, *asked))

    _, draft = drafted(tmp_path, list(map(with_order, range(30))))
    assert re.fullmatch(r"It is \[\d{9}\]\.", draft.pack.slots["order_number"].examples[0])
    assert draft.pack.acts["ask_order_number"].target == "order_number"
    assert "8841207" not in draft.text


def test_a_slot_quotes_turns_that_tell_its_role_and_the_pack_has_turns_with_no_value(tmp_path):
    def with_return(n):
        answer = f"{'I come back on ' if n % 2 else ''}April {n % 20 + 4}th."
        more = talk("When do you return?", answer, "It is booked.", "Thanks a lot.")
        return replace(call(n), turns=(*call(n).turns, *more.turns))

    _, draft = drafted(tmp_path, list(map(with_return, range(30))))
    assert all("come back" in each for each in draft.pack.slots["return_date"].examples)
    assert "Thanks a lot." in draft.pack.no_slots
    assert slot_lessons([], draft.pack)["Thanks a lot."] == []


def test_the_users_pack_is_kept_and_so_are_the_names_in_use(tmp_path):
    first = Turn("system", "Hello.", (Label("act", "reviewed", "offer_rooms"),))
    calls = [replace(call(0), turns=(first, *call(0).turns[1:])), *map(call, range(1, 30))]
    workspace, draft = drafted(tmp_path, calls, "docs/examples/hotel.yaml")
    old = load_pack("docs/examples/hotel.yaml")
    assert load_pack(store_draft(workspace, draft)) == old
    assert (draft.pack.knowledge, draft.pack.script) == (old.knowledge, None)
    assert draft.pack.acts["offer_rooms"] == old.acts["offer_rooms"]
    assert "ask_guest" not in draft.pack.acts
    (tmp_path / "domain.yaml").write_text(draft.text + "# mine\n")
    assert store_draft(workspace, draft).name == "domain.2.yaml"


def test_too_few_dialogues_are_refused(tmp_path):
    with pytest.raises(TurnmillError, match="there are 3"):
        drafted(tmp_path, list(map(call, range(3))))


def test_an_endpoint_names_and_describes_what_it_can(tmp_path):
    def name(body):
        if "bicycle" in prompt(body) and "who made these requests" in prompt(body):
            return {"name": "Bike theft", "description": "Call 202-555-0143 or jo@vale.example"}
        return "no idea" if "Goodbye" in prompt(body) else {"name": "Other", "description": "So."}

    calls = list(map(call, range(45)))
    with Server(name) as server:
        _, draft = drafted(tmp_path, calls, llm=server.settings)
        asked, params = len(server.requests), tmp_path / "params.yaml"
        list(api.apply("topics", calls, params=params))
        assert len(server.requests) == asked
        done = api.apply("anonymize,topics", calls, params=params)
        assert "Bike theft" in {each.name for d in done for each in layer(d, "topic")}
    description = draft.pack.intents["user"]["bike_theft"].description
    assert description.startswith("Call")
    assert "jo@vale" not in description
    assert {"close", "other"} == draft.pack.acts.keys()


def test_the_command_works_straight_after_init(tmp_path):
    turns = ([{"speaker": t.speaker, "text": t.text} for t in call(n).turns] for n in range(40))
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"turns": t}) + "\n" for t in turns))
    run(tmp_path, "turnmill", "init", "w", "--source", "a.jsonl")
    assert load_pack(tmp_path / "w/domain.yaml") == load_pack("generic", "en")
    configure(tmp_path / "w", **SETTINGS)
    assert "Drafted domain.yaml" in run(tmp_path / "w", "turnmill", "domain", "draft").stdout
    assert yaml.safe_load((tmp_path / "w/domain.yaml").read_text())["acts"]["ask_date"]["examples"]
