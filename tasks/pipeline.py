"""Renders `dvc.yaml` from the stage table, and `code.yaml`, by which DVC sees changed code."""

import os
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any

import yaml

from turnmill.formats.settings import Source
from turnmill.formats.sources import source_base
from turnmill.runner.fingerprint import Fingerprints
from turnmill.runner.stage import Stage
from turnmill.section import read_yaml
from turnmill.settings import Params
from turnmill.tasks.table import NAMES, STAGES
from turnmill.workspace import Workspace

HEADER = "# Turnmill writes this file from params.yaml. Stages that you add to it are kept.\n"
CODE_HEADER = "# Fingerprints of the installed code. A stage reruns when its own changes.\n"
PLOTS = {
    "funnel": ("kept", "stage"),
    **dict.fromkeys(
        ("length", "anomaly_types", "slots", "transitions", "acts"), ("share", "value")
    ),
}


def _dependency(path: str, root: Path) -> str:
    """The path as DVC should watch it: relative, and for a glob, the folder that it searches."""
    watched = source_base(Source(path=path), root)
    return Path(os.path.relpath(watched, root)).as_posix().replace("${", "\\${")


def _extra_files(stage: Stage, workspace: Workspace) -> list[str]:
    values = [attrgetter(setting)(workspace.params) for setting in stage.extra_files]
    paths = [path for each in values for path in (each if isinstance(each, tuple) else [each])]
    # A model's name on the hub is no file.
    return [path for path in paths if path and (workspace.root / path).exists()]


def _entry(stage: Stage, workspace: Workspace, sections: set[str]) -> dict[str, Any]:
    params = workspace.params
    paths = [each.path for each in params.sources] if "sources" in stage.params else []
    paths += _extra_files(stage, workspace)
    inputs = dict.fromkeys(_dependency(path, workspace.root) for path in paths)
    return {
        "desc": stage.summary,
        "cmd": f"turnmill run {stage.name}",
        "deps": [*inputs, *(f"data/{each}" for each in stage.after), *stage.files],
        "params": [
            *(each for each in stage.params if each in sections),
            {"code.yaml": [stage.name]},
        ],
        "outs": [f"data/{stage.name}", *({each: {"persist": True}} for each in stage.outputs)],
        "metrics": [{f"metrics/{stage.name}.json": {"cache": False}}],
    }


def render_pipeline(workspace: Workspace) -> str:
    sections = set(read_yaml(workspace.root / "params.yaml") or ())
    file = workspace.root / "dvc.yaml"
    existing = (read_yaml(file) if file.exists() else None) or {}
    stages = {stage.name: _entry(stage, workspace, sections) for stage in STAGES}
    stages |= {k: v for k, v in existing.get("stages", {}).items() if k not in NAMES}
    plots = [
        {f"data/validate/plots/{n}.csv": {"template": "bar_horizontal", "x": x, "y": y, "title": n}}
        for n, (x, y) in PLOTS.items()
    ]
    pipeline = {"stages": stages, "plots": plots} | existing | {"stages": stages}
    return HEADER + yaml.dump(pipeline, None, yaml.CSafeDumper, sort_keys=False, allow_unicode=True)


def stage_modules(stage: Stage) -> list[str]:
    """A stage's task, and the modules that hold the defaults of its settings."""
    sections = [Params.model_fields[name].default for name in stage.params]
    return [stage.module, *(type(each).__module__ for each in sections)]


def fingerprints(workspace: Workspace, stages: Sequence[Stage] = STAGES) -> dict[str, str]:
    with Fingerprints(workspace.private / "fingerprints.json") as code:
        return {stage.name: code.of(stage_modules(stage)) for stage in stages}


def sync_pipeline(workspace: Workspace) -> None:
    code = "".join(f"{name}: '{mark}'\n" for name, mark in fingerprints(workspace).items())
    for name, text in {
        "dvc.yaml": render_pipeline(workspace),
        "code.yaml": CODE_HEADER + code,
    }.items():
        file = workspace.root / name
        if not file.exists() or file.read_text("utf-8") != text:
            draft = workspace.private / name
            draft.parent.mkdir(exist_ok=True)
            draft.write_text(text, "utf-8")
            draft.replace(file)
