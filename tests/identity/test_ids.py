"""Ids, joined tickets and splits through `anonymize` and `clean`, as the sources change."""

import gzip
import random
import shutil

import pytest

from tests.cleaning.calls import chatter
from tests.identity.calls import OPENING, call, exchange, with_phone, write_calls
from tests.workspaces import make_workspace
from turnmill.corpus.arrow import read_parquet
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.lineage.trace import trace
from turnmill.review.decisions import Decision, save_decision
from turnmill.tasks.runner import run_stage
from turnmill.tasks.table import STAGES
from turnmill.workspace import Workspace

THIRDS = {"validation_share": 0.33, "test_share": 0.33}
RNG = random.Random(0)
A, B, C, D = (call(RNG, 3) for _ in range(4))
MORE = exchange(RNG)


def build(root, files=None, source=None, until="clean", **sections):
    """The dialogues that the last stage keeps, by id."""
    for name, calls in (files or {}).items():
        write_calls(root / "raw" / name, calls)
    sections["clean"] = THIRDS | sections.get("clean", {})
    sources = [{"path": "raw"} | (source or {})]
    workspace = make_workspace(
        root, {"sources": sources, "run": {"workers": 1}} | sections, "generic"
    )
    names = [each.name for each in STAGES]
    for stage in names[: names.index(until) + 1]:
        run_stage(workspace, stage)
    return {each.id: each for each in stream(workspace.shards(until))}


def said(dialogues):
    return sorted([(turn.speaker, turn.text) for turn in each.turns] for each in dialogues.values())


def places(dialogues):
    return {id: (each.split, each.turns[1].text) for id, each in dialogues.items()}


def many(seed, count):
    rng = random.Random(seed)
    return [(None, with_phone(call(rng), f"139{rng.randrange(10**8):08}")) for _ in range(count)]


def test_an_id_does_not_depend_on_the_file_even_in_another_workspace(tmp_path):
    calls = [("1", A), ("2", B)]
    here = build(tmp_path / "here", {"week1.jsonl": calls})
    write_calls(plain := tmp_path / "plain.csv", calls)
    (packed := tmp_path / "there/raw/2024/old.csv.gz").parent.mkdir(parents=True)
    packed.write_bytes(gzip.compress(plain.read_bytes()))
    assert places(build(tmp_path / "there")) == places(here) and len(here) == 2


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [
        ([("T4821", A[:3])], [("T4821", A)], [A]),
        ([("T4821", A)], [("T4821", A[:3])], [A]),
        ([("T4821", A[:3])], [("T4821", A[3:])], [A]),
        ([("4821", A[:5]), ("4822", B)], [("4821", A[3:]), ("4823", C)], [A, B, C]),
        ([("T1", A[:3]), ("T2", B)], [("T1", A[3:]), ("T3", C)], [A, B, C]),
        ([("1", A[:3]), ("2", B)], [("1", A), ("2", C)], [A, B, C]),
        ([("1", A[:5])], [("1", A)], [A]),
        # Other calls, which only have the same id.
        ([("1", A)], [("1", B)], [A, B]),
        ([("1", A[1:])], [("1", B[1:])], [A[1:], B[1:]]),
        (
            [("c1", A[1:]), ("c2", B[1:])],
            [("c1", C[1:]), ("c2", D[1:])],
            [x[1:] for x in (A, B, C, D)],
        ),
        (
            [(None, A[1:]), (None, B[1:])],
            [(None, C[1:]), (None, D[1:])],
            [x[1:] for x in (A, B, C, D)],
        ),
        ([("T4821", A)], [("T4821", B)], [A, B]),
        ([("1", A[:3])], [("1", A[:3] + B[3:])], [A[:3], A[:3] + B[3:]]),
    ],
)
def test_what_two_weeks_have_under_one_id(tmp_path, first, second, whole):
    before = build(tmp_path / "weekly", {"week1.jsonl": first})
    after = build(tmp_path / "weekly", {"week2.jsonl": second})
    assert said(after) == sorted(whole)
    assert places(before).items() <= places(after).items()
    assert build(tmp_path / "at-once", {"week1.jsonl": first, "week2.jsonl": second}) == after


@pytest.mark.parametrize("id", ["T4821", None])
def test_a_call_that_grows_in_place_keeps_its_id(tmp_path, id):
    before = build(tmp_path, {"all.jsonl": [(id, A)]})
    after = build(tmp_path, {"all.jsonl": [(None, B), (id, A + MORE)]})
    assert places(before).items() <= places(after).items()
    assert said(after) == sorted([A + MORE, B])


def test_halves_stay_in_order_when_their_files_are_renamed_or_one_goes(tmp_path):
    before = build(tmp_path, {"a.csv": [("T4821", A[:3])], "b.csv": [("T4821", A[3:])]})
    (tmp_path / "raw/a.csv").rename(tmp_path / "raw/z.csv")
    moved = build(tmp_path)
    assert (moved.keys(), said(moved)) == (before.keys(), [A])
    [id] = moved
    story = trace(Workspace(tmp_path), STAGES, id)
    assert [(each["file"], each["reason"]) for each in story.duplicates] == [("b.csv", "joined")]
    (tmp_path / "raw/z.csv").unlink()
    rest = build(tmp_path)
    assert (rest.keys(), said(rest)) == (before.keys(), [A[3:]])


def test_a_ticket_is_anonymized_whole(tmp_path):
    asks = [*A, ("user", "能打给我吗"), ("system", "请说一下您的手机号"), ("user", "138")]
    answers = [("system", "嗯"), ("user", "2261"), ("system", "嗯"), ("user", "4759")]
    parts = build(tmp_path / "parts", {"a.csv": [("T4821", asks)], "b.csv": [("T4821", answers)]})
    assert said(parts) == said(build(tmp_path / "whole", {"a.csv": [("T4821", asks + answers)]}))
    assert "4759" not in str(said(parts))


def test_what_is_no_conversation_is_in_the_ledger_and_counts_as_no_record(tmp_path):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/call.wav").write_bytes(b"RIFF")
    noted = [*A[3:], ("system", "内部备注：此人常退款")]
    assert said(build(tmp_path, {"a.csv": [("T4821", A[:3])], "b.csv": [("T4821", noted)]})) == [A]
    workspace = Workspace(tmp_path)
    counts = workspace.manifest("anonymize").counts
    assert (counts.received, counts.kept) == (2, 1)
    assert counts.reasons == {
        "edited": {"private_note": 1},
        "rejected": {"joined": 1},
        "skipped": {"skipped_file": 1},
    }
    assert workspace.manifest("anonymize").metrics["replacements"] == {}
    assert [each["reason"] for each in trace(workspace, STAGES, "call.wav").lost] == [
        "skipped_file"
    ]


def test_a_source_can_say_whether_its_ids_hold_across_files(tmp_path):
    files = {"a.csv": [("T4821", A[:3]), ("T4822", B)], "b.csv": [("T4821", A[3:]), ("T4822", C)]}
    auto = build(tmp_path, files)
    assert said(auto) == sorted([A, B, C])
    never = build(tmp_path, source={"join": "never"})
    assert said(never) == sorted([A[:3], A[3:], B, C]) and auto.keys() < never.keys()
    always = build(tmp_path, source={"join": "always"})
    assert sorted(len(each.turns) for each in always.values()) == [len(A), len(B + C) - 1]


def test_a_file_whose_ids_mostly_meet_earlier_ones_has_other_calls(tmp_path):
    rng = random.Random(1)
    files = {
        name: [(f"x{500 + n}", call(rng)[1:]) for n in range(12)] for name in ("a.csv", "b.csv")
    }
    assert len(build(tmp_path, files)) == 24


def test_the_copy_that_was_kept_stays_when_another_sorts_before_it(tmp_path):
    misheard = [(who, text.replace("航班", "行班", 1)) for who, text in A[:2]] + A[2:]
    before = build(tmp_path, {"m.jsonl": [("x70", A)]})
    assert (
        build(tmp_path, {"a.jsonl": [("x71", misheard), ("x72", A), ("x70", A)]}).keys()
        == before.keys()
    )


def test_a_rejected_call_does_not_come_back_as_its_copy(tmp_path, capsys):
    [id] = build(tmp_path, {"a.jsonl": [("x70", A)], "b.jsonl": [("x71", A)]})
    for each in (id, "gone"):
        save_decision(
            tmp_path / "reviews", Decision(id=each, digest="", verdict="reject", time="1")
        )
    (tmp_path / "raw/a.jsonl").unlink()
    assert build(tmp_path, until="screen") == {}
    assert Workspace(tmp_path).manifest("screen").metrics["unmatched_decisions"] == 1
    assert "match no dialogue: 1, such as gone" in capsys.readouterr().err


@pytest.mark.parametrize(
    "anonymize", [{"skip": ["phone"]}, {"deny": ["航班"]}, {"style": "placeholder"}]
)
def test_splits_depend_on_no_setting_of_the_anonymizer(tmp_path, anonymize):
    rng = random.Random(0)
    # Calls that follow one script are related, and could fill just two splits.
    calls = many(2, 40) + [(None, [A[0], ("user", chatter(rng, 30))]) for _ in range(20)]

    def splits(name, **sections):
        built = build(tmp_path / name, {"a.jsonl": calls}, **sections)
        return {id: each.split for id, each in built.items()}

    plain = splits("w")
    assert splits("w", anonymize=anonymize) == splits("new", anonymize=anonymize) == plain
    assert len(set(plain.values())) == 3


def test_other_shares_move_no_dialogue_until_the_seed_changes(tmp_path, capsys):
    before = build(tmp_path, {"a.jsonl": many(3, 20)})
    only_test = {"validation_share": 0, "test_share": 1}
    after = build(tmp_path, {"b.jsonl": [(None, [A[0], ("user", "退宽带")])]}, clean=only_test)
    assert places(before).items() <= places(after).items()
    assert {after[id].split for id in after.keys() - before.keys()} == {"test"}
    assert "clean.split_seed" in capsys.readouterr().err
    again = build(tmp_path, clean=only_test | {"split_seed": 1})
    assert {each.split for each in again.values()} == {"test"} and again.keys() == after.keys()


def test_a_relative_keeps_the_split_of_an_original_that_has_gone(tmp_path):
    calls = many(5, 12)
    flipped = [
        (None, [*turns[:3], ("user", turns[3][1].replace("想", "不想")), *turns[4:]])
        for _, turns in calls
    ]
    both = build(tmp_path, {"a.jsonl": calls, "b.jsonl": flipped})
    assert len(both) == 24 and len(set(places(both).values())) == 12
    (tmp_path / "raw/a.jsonl").unlink()
    assert places(build(tmp_path)).items() < places(both).items()


def test_another_key_is_refused_until_the_corpus_is_started_over(tmp_path):
    before = build(tmp_path, {"a.jsonl": [("1", A)]})
    (tmp_path / ".turnmill/key").write_text("k" * 64)
    with pytest.raises(
        TurnmillError, match=r"another key.*on purpose, delete dvc.lock and the folder data"
    ):
        run_stage(Workspace(tmp_path), "anonymize")
    shutil.rmtree(tmp_path / "data")
    run_stage(Workspace(tmp_path), "anonymize")
    assert not before.keys() & {each.id for each in stream(Workspace(tmp_path).shards("anonymize"))}


def test_all_that_the_register_has_of_a_text_or_an_id_depends_on_the_key(tmp_path):
    def register(root, key):
        write_calls(root / "raw/a.jsonl", [("13822614759", [("system", OPENING), *MORE])])
        make_workspace(root, {"sources": ["raw"]}, "generic").key_file.write_text(key * 64)
        run_stage(Workspace(root), "anonymize")
        return read_parquet(root / "data/ids/register.parquet").to_pylist()[0]

    one, other = register(tmp_path / "a", "a"), register(tmp_path / "b", "b")
    same = {name for name in one if one[name] == other[name]}
    assert same == {"date", "numbering", "join", "start", "is_closed"}
    assert set(one["turns"]).isdisjoint(other["turns"])
