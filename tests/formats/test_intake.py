"""What reading leaves in the ledger of a build."""

import shutil

import pytest

from tests.formats.samples import EXPORTS, table
from tests.workspaces import make_workspace
from turnmill.errors import TurnmillError
from turnmill.tasks.runner import run_stage


def test_removals_and_skipped_files_have_rows_and_are_no_rejections(tmp_path):
    (tmp_path / "raw").mkdir()
    shutil.copy(EXPORTS / "chatwoot_conversation.json", tmp_path / "raw")
    (tmp_path / "raw" / "call.wav").touch()
    workspace = make_workspace(tmp_path / "w", {"sources": ["../raw"]})
    manifest = run_stage(workspace, "anonymize")
    counts = manifest.counts
    assert (counts.received, counts.kept, counts.reasons["skipped"]) == (1, 1, {"skipped_file": 1})
    assert counts.reasons["edited"].items() >= {"event": 1, "private_note": 1}.items()
    assert "event" not in manifest.metrics["replacements"]


def test_a_source_of_which_nothing_is_kept_stops_the_build(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(table(), "utf-8")
    sources = ["../a.csv", {"path": "../b.csv", "where": "会话ID = z"}]
    with pytest.raises(TurnmillError, match=r"Source 2 .* no dialogue \(2 filtered\)"):
        run_stage(make_workspace(tmp_path / "w", {"sources": sources}), "anonymize")
