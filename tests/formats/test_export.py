import ast
import json
import runpy
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from tests.formats.samples import FIRST, said
from tests.workspaces import make_workspace, talk
from turnmill.cli.app import app
from turnmill.corpus.arrow import to_parquet, to_table
from turnmill.corpus.records import Dialogue, Label, Turn, notes
from turnmill.domains.pack import load_pack
from turnmill.errors import TurnmillError
from turnmill.formats.read import read_source
from turnmill.formats.writers.export import FORMATS, ChatOptions, export, lines

PACK = load_pack("airline")
CALL = Dialogue("a", tuple(Turn(*each) for each in FIRST))


def script(speakers):
    names = {"s": "system", "u": "user"}
    return Dialogue("d", tuple(Turn(names[s], f"第{n}句") for n, s in enumerate(speakers)))


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_llamafactory_reshapes_and_counts(tmp_path):
    unclear = talk("嗯", "哦", notes=notes(unclear_roles="true"))
    counts = export([script("ssusu"), script("uu"), unclear], "LLaMA-Factory", tmp_path, PACK)
    assert counts == {
        "dialogues": 1,
        "openings_added": 1,
        "turns_joined": 1,
        "last_user_turns_dropped": 1,
        "skipped_no_agent_turn": 1,
        "skipped_unclear_roles": 1,
    }
    (entry,) = json.loads((tmp_path / "dataset_info.json").read_bytes()).values()
    (record,) = records(tmp_path / entry["file_name"])
    tags = entry["tags"]
    turns = [
        (t[tags["role_tag"]], t[tags["content_tag"]]) for t in record[entry["columns"]["messages"]]
    ]
    user, agent = tags["user_tag"], tags["assistant_tag"]
    assert entry["formatting"] == "sharegpt"
    assert turns == [
        (user, "（对话开始）"),
        (agent, "第0句\n第1句"),
        (user, "第2句"),
        (agent, "第3句"),
    ]


@given(st.text("su", min_size=1, max_size=9).filter(lambda speakers: "s" in speakers))
def test_any_call_with_an_agent_survives_the_chat_exports(speakers):
    dialogue = script(speakers)
    (shared,) = map(json.loads, lines([dialogue], "llamafactory", PACK))
    roles = [turn["from"] for turn in shared["conversations"]]
    assert roles == ["human", "gpt"] * (len(roles) // 2)
    (chat,) = map(json.loads, lines([dialogue], "messages", PACK, ChatOptions(agent_first=True)))
    answered = dialogue.turns[: speakers.rindex("s") + 1]
    assert "\n".join(m["content"] for m in chat["messages"]) == "\n".join(t.text for t in answered)
    (chat,) = map(json.loads, lines([dialogue], "messages", PACK))
    # What the chat templates of Gemma and Cohere insist on.
    assert [m["role"] for m in chat["messages"]] == ["user", "assistant"] * (len(roles) // 2)


def test_a_system_prompt_and_ids(tmp_path):
    options = ChatOptions("Be brief.", ids=True)
    (chat,) = map(json.loads, lines([CALL], "messages", PACK, options))
    assert (chat["id"], chat["messages"][0]) == ("a", {"role": "system", "content": "Be brief."})
    export([CALL], "llamafactory", tmp_path, PACK, options)
    (entry,) = json.loads((tmp_path / "dataset_info.json").read_bytes()).values()
    assert records(tmp_path / "train.jsonl")[0][entry["columns"]["system"]] == "Be brief."
    with pytest.raises(TurnmillError, match="only for"):
        export([CALL], "xlsx", tmp_path, PACK, options)


@pytest.mark.parametrize("format", FORMATS)
def test_a_turn_joined_from_ten_long_segments_reads_back_whole(tmp_path, format):
    long = "\n".join(f"第{n}段 " + "话😀 " * 1332 + "完" for n in range(10))
    turns = [("user", "请讲"), ("system", long), ("user", "好"), ("system", "再见")]
    counts = export([Dialogue("a", tuple(Turn(*each) for each in turns))], format, tmp_path, PACK)
    assert said(next(d for d in read_source(tmp_path) if isinstance(d, Dialogue))) == turns
    assert counts.get("long_turns_continued", 0) == (format == "xlsx")


def test_empty_turns_and_media_tags_do_not_reach_a_trainer():
    (line,) = lines([talk("<image>", "Nice", " ", first="user")], "llamafactory", PACK)
    assert [turn["value"] for turn in json.loads(line)["conversations"]] == ["[image]", "Nice"]


def check_convlab(folder):
    """What ConvLab-3 asks of a data set."""
    with zipfile.ZipFile(folder / "data.zip") as archive:
        ontology = json.loads(archive.read("data/ontology.json"))
        dialogues = json.loads(archive.read("data/dialogues.json"))
    runpy.run_path(folder / "preprocess.py", run_name="__main__")
    assert json.loads((folder / "dummy_data.json").read_bytes()) == dialogues[:10]
    assert len({each["dialogue_id"] for each in dialogues}) == len(dialogues)
    allowed = {
        (kind, speaker, act["intent"], act["domain"], act["slot"])
        for kind, listed in ontology["dialogue_acts"].items()
        for act in map(ast.literal_eval, listed)
        for speaker in ("user", "system")
        if act[speaker] and act["intent"] in ontology["intents"]
    }
    for dialogue in dialogues:
        name, split, number = dialogue["dialogue_id"].split("-")
        assert (name, split, number.isdigit()) == (
            dialogue["dataset"],
            dialogue["data_split"],
            True,
        )
        assert set(dialogue["domains"]) <= ontology["domains"].keys()
        turns = dialogue["turns"]
        for index, turn in enumerate(turns):
            assert index == turn["utt_idx"]
            assert not index or turn["speaker"] != turns[index - 1]["speaker"]
            assert ("state" in turn) == (turn["speaker"] == "user")
            for domain, slots in turn.get("state", {}).items():
                assert slots.keys() == ontology["state"][domain].keys()
                assert slots.keys() <= ontology["domains"][domain]["slots"].keys()
            for kind, act in ((k, a) for k, acts in turn["dialogue_acts"].items() for a in acts):
                assert (kind, turn["speaker"], act["intent"], act["domain"], act["slot"]) in allowed
                if kind != "binary":
                    slot = ontology["domains"][act["domain"]]["slots"][act["slot"]]
                    assert slot["is_categorical"] == (kind == "categorical")
                    assert act["domain"] in dialogue["domains"]
                if "start" in act:
                    assert turn["utterance"][act["start"] : act["end"]] == act["value"]
    return dialogues


def test_convlab_with_hyphens_and_a_speaker_who_goes_on(tmp_path):
    def state(value):
        return Label("state", "given", "check-in", value)

    turns = (
        Turn("system", "您好", (Label("act", "given", "greet-user"),)),
        Turn("user", "周一", (state("周一"),)),
        Turn("user", "改周二", (Label("slot", "given", "check-in", "周二", 1, 3), state("周二"))),
    )
    export([Dialogue("d", turns)], "convlab", tmp_path, PACK.model_copy(update={"name": "my-inn"}))
    (dialogue,) = check_convlab(tmp_path)
    user = dialogue["turns"][1]
    assert user["state"] == {"my-inn": {"check-in": "周二"}}
    assert user["dialogue_acts"]["non-categorical"] == [
        {
            "intent": "inform",
            "domain": "my-inn",
            "slot": "check-in",
            "value": "周二",
            "start": 4,
            "end": 6,
        }
    ]


def test_convlab_is_valid_for_every_corpus_at_once(tmp_path, public_data):
    files = ["convlab", "sgd", "abcd", "mobilecs", "crsa/train.json"]
    read = [[d for d in read_source(public_data / f) if isinstance(d, Dialogue)] for f in files]
    dialogues = [dialogue for each in read for dialogue in each[:20]]
    export(dialogues, "convlab", tmp_path, PACK)
    assert len(check_convlab(tmp_path)) == len(dialogues)


@pytest.mark.parametrize("streamed", [False, True])
def test_spreadsheet_cells_stay_text(tmp_path, streamed):
    texts = ["=1+1", "+86 10", "@SUM(A1)", "007", "https://example.com", "<r><t>&</t></r>", "{=A1}"]
    dialogues = [talk(*texts, id="=A1")]
    if streamed:
        (tmp_path / "dialogues.xlsx").write_bytes(b"".join(lines(dialogues, "xlsx", PACK)))
    else:
        export(dialogues, "spreadsheet", tmp_path, PACK)
    _, *rows = openpyxl.load_workbook(tmp_path / "dialogues.xlsx").active.rows
    assert [(row[0].value, row[5].value) for row in rows] == [("=A1", text) for text in texts]
    assert {row[column].data_type for row in rows for column in (0, 5)} == {"s"}


def test_crsa_examples_for_each_labelled_exchange(tmp_path):
    labels = (Label("stage", "model", "basic_information"), Label("anomaly", "model"))
    turns = (CALL.turns[0], Turn("user", FIRST[1][1], labels), CALL.turns[2])
    counts = export([Dialogue("a", turns, split="test")], "crsa", tmp_path, PACK)
    assert counts == {"dialogues": 1, "annotations": 1, "responses": 1}
    assert [said(each) for each in read_source(tmp_path / "test")] == [FIRST[:2], FIRST, FIRST]


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_reads_back_and_is_the_same_each_time(tmp_path, format):
    def files():
        export([CALL], format, tmp_path, PACK)
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    assert files() == files()
    assert said(next(d for d in read_source(tmp_path) if isinstance(d, Dialogue))) == FIRST


def test_an_export_replaces_only_its_own_files(tmp_path):
    def names():
        return sorted(path.name for path in tmp_path.glob("[!.]*"))

    def failing():
        yield CALL
        raise TurnmillError("stopped")

    (tmp_path / "validation.jsonl").write_text("mine")
    export([talk("您好", split="test")], "messages", tmp_path, PACK)
    for dialogues, cause in [
        (failing(), "stopped"),
        ([], "nothing to export"),
        ([talk("您好", split="validation")], "in the way"),
    ]:
        with pytest.raises(TurnmillError, match=cause):
            export(dialogues, "messages", tmp_path, PACK)
        assert names() == ["test.jsonl", "validation.jsonl"]
    export([CALL], "messages", tmp_path, PACK)
    assert names() == ["train.jsonl", "validation.jsonl"]
    assert (tmp_path / "validation.jsonl").read_text() == "mine"


def test_the_command_exports_the_release(tmp_path, monkeypatch):
    make_workspace(tmp_path)
    for split in ("train", "test"):
        (folder := tmp_path / "data/release" / split).mkdir(parents=True)
        dialogues = [talk("您好", id=kind, kind=kind, split=split) for kind in ("real", "llm")]
        (folder / "0.parquet").write_bytes(to_parquet(to_table(dialogues)))
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, ["export", "plain", "--split", "test", "--kind", "real"])
    assert result.exit_code == 0
    (file,) = (tmp_path / "exports/plain").glob("*.jsonl")
    assert (file.name, [each["id"] for each in records(file)]) == ("test.jsonl", ["real"])
    assert "No format" in str(CliRunner().invoke(app, ["export", "word"]).exception)
