import subprocess
import sys

import pytest
import yaml

from scripts.render_workspace import ROOT, params_text
from tests.workspaces import make_workspace
from turnmill.params_file import render_params
from turnmill.settings import Params
from turnmill.tasks.pipeline import render_pipeline, sync_pipeline
from turnmill.workspace import Workspace

REMEDY = "run python -m scripts.render_workspace"


def test_the_committed_files_have_not_drifted():
    assert (ROOT / "params.yaml").read_text() == params_text(), REMEDY
    assert (ROOT / "dvc.yaml").read_text() == render_pipeline(Workspace(ROOT)), REMEDY


def test_the_rendered_settings_read_back_as_they_were():
    params = Params(sources=["a b/*.csv", {"path": "呼叫", "kind": "crowd"}])
    assert Params.model_validate(yaml.safe_load(render_params(params))) == params


@pytest.mark.parametrize(
    ("sources", "deps", "always"),
    [
        (["../raw/a.csv"], ["../raw/a.csv"], None),
        (["../raw"], None, True),
        (["../raw/*.csv"], None, True),
        (["../raw/a.csv", "../*/a.csv"], None, True),
        (["fetched/calls"], ["fetched"], True),
    ],
)
def test_dvc_watches_no_folder_of_sources_and_a_users_stage_is_kept(
    tmp_path, sources, deps, always
):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/a.csv").touch()
    workspace = make_workspace(tmp_path / "w", {"sources": sources})
    (workspace.root / "fetched/calls").mkdir(parents=True)
    (workspace.root / "dvc.yaml").write_text("stages: {mine: {cmd: make, outs: [fetched]}}")
    sync_pipeline(workspace)
    stages = yaml.safe_load((workspace.root / "dvc.yaml").read_text())["stages"]
    check = stages["check-sources"]
    assert (check.get("deps"), check.get("always_changed")) == (deps, always)
    assert [*check["outs"][0]] == stages["anonymize"]["deps"][:1]
    assert stages["mine"] == {"cmd": "make", "outs": ["fetched"]}


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("turnmill.cli.app", "pyarrow pydantic numpy"),
        ("turnmill.api", "prefect dvc torch openai great_expectations pandas"),
        ("turnmill.annotator.predict", "prefect dvc openai great_expectations"),
    ],
)
def test_heavy_packages_load_only_when_used(module, unwanted):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(unwanted.split()) & set(loaded)
