import json

import pytest
from msgspec.structs import replace

from tests.quality.corpora import calls, checked, contents, released, results, titles, with_turn
from tests.workspaces import make_workspace, plant
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Label, Origin, notes
from turnmill.errors import TurnmillError
from turnmill.quality.checks import Check, combine
from turnmill.tasks.runner import run_stage

PHONE = "13912345678"


def labelled(dialogue, label):
    return with_turn(dialogue, 1, labels=(label,))


def expect(what, **kwargs):
    return {"type": f"expect_column_{what}", "kwargs": kwargs}


def edit_suite(workspace, table, *expectations):
    suite = {"meta": {"table": table}, "expectations": expectations}
    (workspace.root / "expectations/own.json").write_text(json.dumps(suite))


def outputs(workspace):
    return contents(workspace.root / "reports", workspace.folder("validate"))


GOOD = calls(16)
LEAKY = with_turn(GOOD[0], 1, text=f"我的电话是{PHONE}")
# Each fault is in a dialogue of its own, and its check must name that dialogue and no other.
FAULTS = {
    "Dialogues that Turnmill made are all in the train split": replace(
        GOOD[1], kind="llm", origin=Origin("generate"), split="test"
    ),
    "Speakers take turns, unless a reviewer accepted otherwise": with_turn(
        GOOD[2], 1, speaker="system"
    ),
    "Every dialogue has turns": replace(GOOD[3], turns=()),
    "Every dialogue has a split": replace(GOOD[4], split=None),
    "Splits are train, validation or test": replace(GOOD[5], split="dev"),
    "Kinds are real, crowd, llm or simulated": replace(GOOD[6], kind="robot"),
    "Speakers are user or system": with_turn(GOOD[7], 1, speaker="agent"),
    "No turn is empty": with_turn(GOOD[8], 1, text=" "),
    "Spans match their text": labelled(GOOD[9], Label("slot", "given", "cabin", "头等", 0, 2)),
    "Simulated, generated and rule labels are in the domain pack": labelled(
        GOOD[10], Label("stage", "llm", "small_talk")
    ),
    "Every label says where it came from": labelled(GOOD[11], Label("anomaly", "guess", "vague")),
    "Confidences are between 0 and 1": labelled(
        GOOD[12], Label("anomaly", "model", "vague", confidence=1.5)
    ),
    "Ids are unique": replace(GOOD[13], id=GOOD[14].id),
    "No dialogue has an exact copy in another split": replace(GOOD[15], id="copy", split="test"),
}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return checked(tmp_path_factory.mktemp("faulty"), [LEAKY, *FAULTS.values(), *GOOD[14:]])


@pytest.mark.parametrize("title", FAULTS)
def test_bad_data_fails_its_check(faulty, title):
    [check] = [each for each in results(faulty).checks if each.title == title]
    named = {example.partition(", ")[0] for example in check.examples}
    assert check.status == "failed"
    assert named - {GOOD[15].id} == {FAULTS[title].id}


def test_no_result_or_page_quotes_a_failing_row(faulty):
    files = {path: data for path, data in outputs(faulty).items() if path.suffix != ".parquet"}
    assert len(files) > 10
    for quoted in (PHONE, "small_talk", "头等"):
        assert [path for path, data in files.items() if quoted.encode() in data] == []


def test_a_failure_blocks_publish_and_leaves_the_release(tmp_path):
    workspace = released(tmp_path, GOOD)
    before = contents(workspace.folder("release"))
    workspace = checked(tmp_path, [FAULTS["No turn is empty"], *GOOD[:8]])
    with pytest.raises(TurnmillError, match="No turn is empty"):
        run_stage(workspace, "publish")
    assert contents(workspace.folder("release")) == before


def test_honest_oddities_pass(tmp_path):
    noisy = labelled(GOOD[0], Label("stage", "given", "another_scheme"))
    emoji = with_turn(
        GOOD[1], 1, text="😀要靠窗", labels=(Label("slot", "given", "cabin", "靠窗", 2, 4),)
    )
    simulated = [replace(each, origin=Origin()) for each in calls(40, "simulated", stretch=3)]
    workspace = checked(tmp_path, [noisy, emoji, *calls(40, seed=1), *simulated])
    assert results(workspace).passed
    assert titles(workspace, "warned") == [
        "Labels from a source, or learnt from one, are in the domain pack"
    ]


def test_an_empty_corpus_fails(tmp_path):
    assert titles(checked(tmp_path, [])) == ["The corpus has dialogues"]


@pytest.mark.parametrize(
    ("kept", "generated", "title"),
    [(0, 5, "Dialogues from the sources reach"), (10, 200, "Generated dialogues, once")],
)
def test_the_mix_of_sources(tmp_path, kept, generated, title):
    plant(make_workspace(tmp_path), "anonymize", calls(25))
    made = [replace(each, origin=Origin("generate")) for each in calls(generated, "llm")]
    workspace = checked(tmp_path, calls(kept) + made)
    assert [each[: len(title)] for each in titles(workspace)] == [title]
    assert titles(workspace, "warned") == ["At least half of the source records reach the release"]


def test_dialogues_that_pruning_made_equal_lose_their_training_copy(tmp_path):
    copy = replace(GOOD[0], id="copy", split="test")
    plant(make_workspace(tmp_path), "prune", [Outcome(copy, edits=(Edit("echo"),))])
    workspace = checked(tmp_path, [*GOOD, copy])
    assert results(workspace).passed
    assert workspace.manifest("validate").counts.reasons == {"rejected": {"split_leak": 1}}
    assert GOOD[0] not in workspace.shards("validate")[0].dialogues()


def test_a_users_suite_runs_and_a_check_that_throws_fails(tmp_path, capfd):
    workspace = make_workspace(tmp_path)
    edit_suite(
        workspace,
        "turns",
        expect("values_to_not_match_regex", column="text", regex="秘密"),
        expect("values_to_not_be_null", column="mood") | {"severity": "warning"},
        expect("values_to_be_dateutil_parseable", column="turn"),
        expect("distinct_values_to_be_in_set", column="text", value_set=["a"]),
        expect("max_to_be_between", column="characters", max_value=99),
    )
    workspace = checked(tmp_path, [with_turn(GOOD[0], 3, text="这是秘密的航线")])
    own = [each for each in results(workspace).checks if each.suite == "own"]
    assert [(each.status, each.finding) for each in own] == [
        ("failed", f"1 of {len(GOOD[0].turns)} turns fail"),
        ("failed", "the check could not run: it names a column that the table lacks"),
        ("failed", "the check could not run: it raised an exception"),
        ("failed", ""),
        ("passed", "found 9"),
    ]
    assert own[0].examples == (f"{GOOD[0].id}, turn 4",)
    pages = [data for path, data in outputs(workspace).items() if path.suffix != ".parquet"]
    assert all("的航线".encode() not in data for data in pages)
    printed, said = capfd.readouterr()
    assert (printed, len(said.splitlines())) == ("", 4)
    assert said.startswith("The quality gate failed: Expect column values to not match regex: text")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not valid JSON"),
        ("[]", "a list of `expectations`"),
        ('{"expectations": []}', "meta.table"),
        (
            '{"meta": {"table": "turns"}, "expectations": [{"type": "expect_luck"}]}',
            "expectation 1",
        ),
    ],
)
def test_a_broken_suite_is_named(tmp_path, text, message):
    (make_workspace(tmp_path).root / "expectations/own.json").write_text(text)
    with pytest.raises(TurnmillError, match=f"expectations/own.json.*{message}"):
        checked(tmp_path, GOOD)


@pytest.mark.parametrize(("failing", "success"), [((5, 0), True), ((5, 6), False), ((0, 0), True)])
def test_mostly_holds_for_the_corpus_and_not_for_each_shard(failing, success):
    rule = {"kwargs": {"mostly": 0.9}}
    parts = [
        Check("s", "turns", "t", rule, success=count <= rows / 10, rows=rows, failing=count)
        for rows, count in zip((10, 90), failing, strict=True)
    ]
    assert combine(parts).success is success


def test_synthetic_dialogues_that_differ_fail_until_resampled(tmp_path):
    generated = calls(60, "llm") + calls(90, "llm", seed=1, stretch=3)
    corpus = calls(100) + generated
    assert titles(checked(tmp_path, corpus)) == ["Generated dialogues resemble the real ones"]

    workspace = checked(tmp_path, corpus, gate={"resample": True})
    counts = workspace.manifest("validate").counts
    assert results(workspace).passed
    assert counts.reasons == {"rejected": {"resampled": 250 - counts.kept}}
    assert 140 < counts.kept < 190


def test_resampling_cannot_hide_a_fault_by_leaving_too_few(tmp_path):
    workspace = checked(
        tmp_path, calls(60) + calls(60, "llm", anomalies=0), gate={"resample": True}
    )
    assert titles(workspace) == ["Generated dialogues resemble the real ones"]
    assert workspace.manifest("validate").counts.kept == 120


def test_drift_fails_until_accepted_and_rebuilds_give_the_same_bytes(tmp_path):
    def rebuilt(corpus, **params):
        workspace = released(tmp_path, corpus, **params)
        return contents(workspace.root / "reports", workspace.folder("release"))

    first, grown, longer = calls(40), calls(40) + calls(80, seed=1), calls(120, stretch=2)
    assert outputs(released(tmp_path, first)) == outputs(released(tmp_path, first))
    assert rebuilt(grown) == rebuilt(grown)

    found = results(checked(tmp_path, longer))
    [check] = found.having("failed")
    assert f"gate.accept_drift: {found.version}" in check.advice
    assert check.examples[0].startswith("turns per dialogue")
    assert rebuilt(longer, gate={"accept_drift": found.version}) == rebuilt(longer)

    shrunk = checked(tmp_path, longer[:50], gate={"accept_drift": found.version})
    assert results(shrunk).having("failed")[0].examples == ("dialogues: 50 against 120",)


def test_growth_that_shifts_the_corpus_warns_and_a_broken_export_fails(tmp_path):
    first = calls(60)
    released(tmp_path, first)
    workspace = checked(tmp_path, first + calls(120, seed=1, stretch=2))
    assert (titles(workspace), titles(workspace, "warned")) == (
        [],
        ["New data has not shifted the corpus"],
    )
    truncated = [replace(each, turns=each.turns[:2]) for each in calls(600, seed=2)]
    assert titles(checked(tmp_path, first + truncated)) == ["The corpus resembles the last release"]


def without(dialogues, *layers):
    """With no layers named, without any label."""

    def bare(turn):
        kept = (each for each in turn.labels if layers and each.layer not in layers)
        return replace(turn, labels=tuple(kept))

    return [replace(each, turns=tuple(map(bare, each.turns))) for each in dialogues]


def test_a_lost_layer_fails_until_accepted(tmp_path):
    real, generated = calls(5), calls(3, "llm")
    released(tmp_path, real + generated)
    # The generated dialogues keep the layer, and that is no excuse.
    lost = without(real, "stage") + generated
    workspace = checked(tmp_path, lost)
    version = results(workspace).version
    with pytest.raises(TurnmillError) as error:
        run_stage(workspace, "publish")
    assert "dialogues with stage labels: 0 against 5" in str(error.value)
    assert f"gate.accept_drift: {version}" in str(error.value)
    assert "Dialogues with stage labels" in (tmp_path / "reports/index.html").read_text("utf-8")
    assert results(released(tmp_path, lost, gate={"accept_drift": version})).passed


def test_the_layers_of_a_release_that_did_not_count_them_are_read_from_its_files(tmp_path):
    path = released(tmp_path, GOOD).folder("release") / "profile.json"
    snapshot = json.loads(path.read_bytes())
    del snapshot["profile"]["real"]["layers"]
    path.write_text(json.dumps(snapshot))
    [check] = results(checked(tmp_path, without(GOOD, "act"))).having("failed")
    assert check.examples == ("dialogues with act labels: 0 against 16",)


def test_a_corpus_needs_no_labels_and_those_that_go_with_simulated_dialogues_warn(tmp_path):
    bare = without(GOOD)
    released(tmp_path, bare + [replace(each, origin=Origin()) for each in calls(3, "simulated")])
    workspace = released(tmp_path, bare)
    assert titles(workspace, "warned") == ["No label layer left with the dialogues that had it"]
    workspace = released(tmp_path, bare[1:])
    assert titles(workspace, "warned") == []
    assert "have no labels" in (tmp_path / "reports/index.html").read_text("utf-8")


def test_kept_columns_and_dialogue_labels_can_be_checked(tmp_path):
    def ticket(dialogue, reason, **columns):
        labels = (Label("reason", "given", reason),)
        return replace(dialogue, labels=labels, notes=notes(**columns))

    def where(column, value):
        return {
            "type": "comparison",
            "column": {"name": column},
            "operator": "==",
            "parameter": value,
        }

    corpus = [
        ticket(GOOD[0], "refund", CSAT=10, turn="mail", **{"处理 状态": "已解决"}),
        ticket(GOOD[1], "spam", CSAT=2, turn="chat"),
        GOOD[2],
    ]
    workspace = make_workspace(tmp_path)
    suites = {
        "dialogues": [
            expect("values_to_be_between", column="CSAT", min_value=4),
            expect(
                "values_to_be_null", column="note_turn", row_condition=where("处理 状态", "已解决")
            ),
        ],
        "turns": [
            expect(
                "values_to_be_between", column="turn", min_value=1, row_condition=where("CSAT", 2)
            )
        ],
        "labels": [
            expect(
                "values_to_be_in_set",
                column="name",
                value_set=["refund"],
                row_condition=where("layer", "reason"),
            )
        ],
    }
    for table, expectations in suites.items():
        suite = {"meta": {"table": table}, "expectations": expectations}
        (workspace.root / f"expectations/own_{table}.json").write_text(json.dumps(suite))
    failed = results(checked(tmp_path, corpus)).having("failed")
    first, second = GOOD[0].id, GOOD[1].id
    assert [each.examples for each in failed] == [
        (second,),
        (first,),
        (f"{second}, turn 1",),
        (second,),
    ]
