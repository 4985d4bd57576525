import os
import subprocess
import sys

import pytest

from tests.workspaces import make_workspace
from turnmill.runner.fingerprint import Fingerprints, package_files
from turnmill.tasks.pipeline import stage_modules
from turnmill.tasks.table import STAGES, find_stage, stages_until

LOADERS = "from turnmill.language.lexicon import data_file, table, word_lists\n"
PACKAGE = {
    "a/__init__.py": "",
    "a/data/own.yaml": "x: 1",
    "a/inner/__init__.py": "",
    "a/inner/data/deep.yaml": "x: 1",
    "b/__init__.py": "",
    "b/helper.py": "",
    "b/data/folder/part.yaml": "x: 1",
    "b/data/model.bin": "weights",
    "b/data/other.yaml": "x: 1",
    "language/en/data/topic.yaml": "x: a",
    "language/zh/data/more.yaml": "x: a",
    "language/zh/data/topic.yaml": "x: a",
}
DATA = {path for path in PACKAGE if not path.endswith(".py")}
TOPIC = {"language/en/data/topic.yaml", "language/zh/data/topic.yaml"}
HELPER = {"b/__init__.py", "b/helper.py"}


def edited(folder, files, changes):
    """The fingerprints of a package in which some files have other content."""
    for path, content in changes.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(content)
    return Fingerprints(folder / "store", files | {path: folder / path for path in changes})


@pytest.mark.parametrize(
    ("source", "used"),
    [
        (LOADERS + "table('b/other')", {"b/data/other.yaml"}),
        (LOADERS + "data_file('b/model.bin')", {"b/data/model.bin"}),
        (LOADERS + "data_file('b/model.bin').with_name(x)", {p for p in DATA if p[0] == "b"}),
        (LOADERS + "data_file('b/folder') / name", {"b/data/folder/part.yaml"}),
        (LOADERS + "word_lists('topic')", TOPIC),
        (LOADERS + "table(f'language/{code}/topic')", TOPIC),
        (LOADERS + "word_lists(name)", TOPIC | {"language/zh/data/more.yaml"}),
        (LOADERS + "data_file(name)", DATA),
        (LOADERS + "data_file(name=name)", DATA),
        (LOADERS + "map(table, names)", DATA - {"b/data/model.bin"}),
        ("from turnmill.language import lexicon\nlexicon.table('a/own')", {"a/data/own.yaml"}),
        ("from turnmill.language.lexicon import table as t\nt('a/own')", {"a/data/own.yaml"}),
        (LOADERS + "def f(table):\n    return table[0]", set()),
        ("shard.table('b/other')", set()),
        ("Path(__file__).parent / 'data' / name", {"a/data/own.yaml"}),
        ("Path(__file__).parents[1] / name", DATA),
        ("from importlib.resources import files", DATA),
        ("import turnmill.b.helper", HELPER),
        ("def f():\n    from turnmill.b import helper", HELPER),
        ("from importlib import import_module\nimport_module(f'turnmill.b.{x}')", HELPER),
        ("if TYPE_CHECKING:\n    from turnmill.b import helper", set()),
    ],
)
def test_what_a_module_uses(tmp_path, source, used):
    code = edited(tmp_path, {}, PACKAGE | {"a/task.py": source})
    assert code.used_by(["turnmill.a.task"]) == used | {"a/__init__.py", "a/task.py"}


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("def f(x):\n    return x", 'def f(x):  # so\n    """How."""\n    return (x)', True),
        ("class A:\n    x = 1", 'class A:\n    x = 1\n    """What x is."""', True),
        ("x = 1", "x = 1.0", False),
        ("x = 'a # b'", "x = 'a # c'", False),
        ("f(a, [b], c)", "f(a, [b, c])", False),
        ("if a:\n    b()\nc()", "if a:\n    b()\n    c()", False),
        ("x[a:]", "x[:a]", False),
    ],
)  # fmt: skip
def test_only_what_can_run_counts(tmp_path, one, other, same):
    marks = [edited(tmp_path, {}, {"m.py": each}).of(["turnmill.m"]) for each in (one, other)]
    assert (marks[0] == marks[1]) == same


def anonymize_after(folder, pattern, addition):
    files = package_files()
    chosen = [path for path in files if pattern(path)]
    assert chosen
    changes = {path: files[path].read_text() + addition for path in chosen}
    return edited(folder, files, changes).of(stage_modules(find_stage("anonymize")))


def is_the_annotators(path):
    return "annotator" in path and path.endswith(".yaml")


@pytest.mark.parametrize(
    ("pattern", "addition", "stale"),
    [
        (lambda path: path.startswith("privacy/") and path.endswith(".py"), "\n# Why.\n", False),
        (lambda path: path.endswith("/noise.yaml"), "\n# Why.\n", False),
        (is_the_annotators, "\nmore_words: a|b\n", False),
        (lambda path: path == "simulation/scripted.py", "\nLIMIT = 3\n", False),
        (lambda path: path == "privacy/anonymizer.py", "\nLIMIT = 3\n", True),
        (lambda path: path == "privacy/settings.py", "\nLIMIT = 3\n", True),
        (lambda path: path == "language/zh/data/spoken.yaml", "\nmore_words: a|b\n", True),
    ],
)
def test_anonymize_is_stale_only_for_what_it_uses(tmp_path, pattern, addition, stale):
    before = anonymize_after(tmp_path, pattern, "")
    assert (anonymize_after(tmp_path, pattern, addition) != before) == stale


def test_what_was_parsed_is_kept_and_a_damaged_store_does_no_harm(tmp_path):
    marks = set()
    for damage in (b"", b"{", None):
        if damage is not None:
            (tmp_path / "store").write_bytes(damage)
        with Fingerprints(tmp_path / "store") as code:
            marks.add(code.of(["turnmill.tasks.prune"]))
    assert len(marks) == 1 and code.stored


WATCH = """
import sys
from pathlib import Path
from turnmill.tasks.runner import run_stage
from turnmill.workspace import Workspace

def note(event, arguments):
    if event == "open":
        print(arguments[0])

from turnmill.tasks import runner
runner.fingerprints = lambda _, stages: {stage.name: "" for stage in stages}
sys.addaudithook(note)
run_stage(Workspace(Path()), sys.argv[1])
"""


def test_every_data_file_that_a_stage_opens_is_in_its_fingerprint(tmp_path):
    (tmp_path / "call.txt").write_text(
        "客服：您好，请问怎么称呼\n客户：我叫王小明，电话幺三八0013 8000\n"
    )
    params = {"sources": ["call.txt"], "simulate": {"dialogues": 3}, "run": {"workers": 1}}
    make_workspace(tmp_path, params)
    code = Fingerprints(tmp_path / "store")
    data = {os.path.realpath(code.files[path]): path for path in code.data}
    for stage in stages_until("screen"):
        command = [sys.executable, "-c", WATCH, stage.name]
        opened = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
        used = {data[file] for file in map(os.path.realpath, opened) if file in data}
        assert used <= code.used_by(stage_modules(stage)), stage.name
        assert used or stage.name != "anonymize"


def test_each_stage_has_a_fingerprint_of_its_own(tmp_path):
    code = Fingerprints(tmp_path / "store")
    assert len({code.of(stage_modules(stage)) for stage in STAGES}) == len(STAGES)
