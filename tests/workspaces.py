"""Small workspaces for testing stages without DVC or Prefect."""

import shutil
from pathlib import Path

import msgspec
import yaml

from turnmill import expectations, prompts
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue, Turn
from turnmill.corpus.shards import Manifest
from turnmill.domains.pack import pack_file
from turnmill.runner.job import Job
from turnmill.workspace import Workspace

KEY = b"0123456789abcdef" * 4


def talk(*texts, id="d", first="system", **fields):
    """A dialogue whose speakers alternate."""
    speakers = ["system", "user"] if first == "system" else ["user", "system"]
    return Dialogue(id, tuple(Turn(speakers[i % 2], t) for i, t in enumerate(texts)), **fields)


def make_workspace(root, params=None, domain="airline"):
    """Lay out a workspace, or give an existing one new settings."""
    root = Path(root)
    for folder in (".turnmill", "reviews"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    (root / ".turnmill/key").write_bytes(KEY)
    # The annotator learns only from what a test gives it, unless the test says otherwise.
    params = (params or {}) | {"simulate": {"teaching": 0} | (params or {}).get("simulate", {})}
    params.setdefault("topics", {"enabled": False})
    (root / "params.yaml").write_text(yaml.safe_dump(params, allow_unicode=True))
    shutil.copyfile(pack_file(domain), root / "domain.yaml")
    for package in (prompts, expectations):
        folder = Path(package.__file__).parent
        shutil.copytree(folder, root / folder.name, dirs_exist_ok=True)
    return Workspace(root)


def plant(workspace, stage, dialogues):
    """Store dialogues, or outcomes, as if a stage had given them."""
    shutil.rmtree(workspace.folder(stage), ignore_errors=True)
    job = Job(stage, workspace, "planted", workspace.root)
    job.write(stage, [each if isinstance(each, Outcome) else Outcome(each) for each in dialogues])
    manifest = Manifest(stage, "planted", "0", {}, {}, job.counts, job.written)
    (job.folder / "manifest.json").write_bytes(msgspec.json.encode(manifest))
