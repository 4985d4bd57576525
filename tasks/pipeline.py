"""Renders `dvc.yaml` from the stage table, and `code.yaml`, by which DVC sees changed code."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import Any

import yaml

from turnmill import sample
from turnmill.formats.sources import source_base
from turnmill.runner.fingerprint import Fingerprints
from turnmill.runner.stage import Stage
from turnmill.section import read_yaml
from turnmill.settings import Params
from turnmill.storage import replace_file
from turnmill.tasks.table import CHECK_SOURCES, NAMES, SOURCES, STAGES
from turnmill.workspace import Workspace

HEADER = "# Turnmill writes this file from params.yaml. Stages that you add to it are kept.\n"
CODE_HEADER = "# Fingerprints of the installed code. A stage reruns when its own changes.\n"
SAMPLE = Path(sample.__file__).parent / "calls"
PLOTS = {
    "funnel": ("kept", "stage"),
    **dict.fromkeys(
        ("length", "anomaly_types", "slots", "transitions", "acts"), ("share", "value")
    ),
}


def _dependency(path: Path, root: Path) -> str:
    return Path(os.path.relpath(path, root)).as_posix().replace("${", "\\${")


def _extra_files(stage: Stage, workspace: Workspace) -> list[str]:
    values = [attrgetter(setting)(workspace.params) for setting in stage.extra_files]
    names = [name for each in values for name in (each if isinstance(each, tuple) else [each])]
    paths = dict.fromkeys(workspace.root / name for name in (*names, *stage.optional_files) if name)
    # A model's name on the hub is no file.
    return [_dependency(path, workspace.root) for path in paths if path.exists()]


def _entry(stage: Stage, workspace: Workspace, sections: set[str]) -> dict[str, Any]:
    own, kept = f"data/{stage.name}", {"persist": True}
    # DVC deletes an output before it finds a dependency missing, as the key is in a clone. Only
    # the first stage has no earlier one to fail in its place.
    return {
        "desc": stage.summary,
        "cmd": f"turnmill run {stage.name}",
        "deps": [
            *_extra_files(stage, workspace),
            *(f"data/{each}" for each in stage.after),
            *stage.files,
        ],
        "params": [
            *(each for each in stage.params if each in sections),
            {"code.yaml": [stage.name]},
        ],
        "outs": [
            own if stage.after and not stage.remembers else {own: {**kept}},
            *({each: {**kept}} for each in stage.outputs),
        ],
        "metrics": [{f"metrics/{stage.name}.json": {"cache": False}}],
    }


def _names(folder: Path) -> set[str]:
    return {each.name for each in folder.iterdir()}


def _shows_no_name(path: Path) -> bool:
    """One file, which `params.yaml` names anyway, or the bundled sample."""
    with suppress(OSError):
        return path.is_file() or _names(path) == _names(SAMPLE)
    return False


def _written_by(stages: Mapping[str, Any], root: Path) -> Iterator[Path]:
    for stage in stages.values():
        for out in stage.get("outs") or ():
            for name in [out] if isinstance(out, str) else out:
                yield Path(os.path.normpath(root / stage.get("wdir", "") / name))


def _check_entry(
    workspace: Workspace, sections: set[str], own: Mapping[str, Any]
) -> dict[str, Any]:
    """DVC may watch the sources only if it learns no name by that. Otherwise it always asks."""
    root, sources = workspace.root, workspace.params.sources
    bases = [Path(os.path.normpath(source_base(each, root))) for each in sources]
    watched = all(map(_shows_no_name, bases)) and not any(each.transcripts for each in sources)
    # A stage of the user's that fetches a source must come first.
    fetched = [
        out
        for out in _written_by(own, root)
        for base in bases
        if base.is_relative_to(out) or (out.is_relative_to(base) and not root.is_relative_to(base))
    ]
    deps = dict.fromkeys(
        _dependency(path, root) for path in [*fetched, *(bases if watched else ())]
    )
    entry = {
        "desc": "See whether the sources differ from what was read",
        "cmd": f"turnmill run {CHECK_SOURCES}",
        "deps": [*deps],
        "params": [*sections & {"sources"}],
        "outs": [{SOURCES: {"cache": False, "persist": True}}],
        "always_changed": not watched,
    }
    return {name: value for name, value in entry.items() if value}


def render_pipeline(workspace: Workspace) -> str:
    sections = set(read_yaml(workspace.root / "params.yaml") or ())
    file = workspace.root / "dvc.yaml"
    existing = (read_yaml(file) if file.exists() else None) or {}
    own = {k: v for k, v in existing.get("stages", {}).items() if k not in (CHECK_SOURCES, *NAMES)}
    stages = {CHECK_SOURCES: _check_entry(workspace, sections, own)}
    stages |= {stage.name: _entry(stage, workspace, sections) for stage in STAGES} | own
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
            replace_file(file, text.encode())
