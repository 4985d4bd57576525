import json

import yaml

from devtools.backbones import quick_settings
from tests.quality.builds import CALLS, run
from tests.workspaces import make_workspace
from turnmill.tasks.runner import run_stage
from turnmill.tasks.table import NAMES

MOODS = {
    "angry": ["这也太差劲了", "真是差劲透顶", "差劲得很"],
    "calm": ["麻烦办理吧", "我再看看", "就行"],
}


def built(root, quick, reason, moods):
    root.mkdir()
    rows = [
        {
            "id": id,
            "turnmill": 1,
            "turns": [
                {"speaker": ("system", "user")[n % 2], "text": t} for n, t in enumerate(texts)
            ],
            "labels": [
                {"layer": "reason", "origin": "given", "name": reason if id == "bags" else id}
            ],
        }
        for id, texts in CALLS.items()
    ]
    (root / "calls.jsonl").write_text("\n".join(map(json.dumps, rows)))
    params = {"sources": ["calls.jsonl"], "train": quick, "run": {"workers": 1}}
    workspace = make_workspace(root, params | {"annotate": {"min_confidence": 0}}, "generic")
    pack = {"name": "shop", "layers": {"mood": {"speaker": "user", "examples": moods}}}
    (root / "domain.yaml").write_text(yaml.safe_dump(pack))
    for stage in NAMES:
        run_stage(workspace, stage)
    return workspace


def test_diff_says_which_layers_moved_and_why(tmp_path, monkeypatch):
    quick = quick_settings(tmp_path)
    swapped = dict(zip(MOODS, reversed(MOODS.values()), strict=True))
    old = built(tmp_path / "old", quick, "bags", MOODS)
    new = built(tmp_path / "new", quick, "fees", swapped)
    assert json.loads(run(new, monkeypatch, "diff", str(old.root), "--json"))["layers"] == [
        {"layer": "mood", "dialogues": 3, "why": "domain.yaml changed"},
        {"layer": "reason", "dialogues": 1, "why": "the source's labels changed"},
    ]
    assert "3  mood: domain.yaml changed" in run(new, monkeypatch, "diff", str(old.root))
