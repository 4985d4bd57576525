"""Lays out a new workspace."""

import os
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import islice
from pathlib import Path

from turnmill import expectations, prompts
from turnmill.corpus.records import Dialogue
from turnmill.domains.pack import load_pack, pack_file
from turnmill.errors import TurnmillError, withholding
from turnmill.flows.prepare import prepare
from turnmill.formats.read import read_source
from turnmill.formats.settings import Source
from turnmill.formats.sources import source_files
from turnmill.key import create_key
from turnmill.language.text import language_of
from turnmill.params_file import render_params
from turnmill.privacy.anonymizer import anonymizer
from turnmill.quality.settings import PublishSettings
from turnmill.settings import Params
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.settings import SimulateSettings
from turnmill.synthesis.settings import GenerateSettings, ScreenSettings
from turnmill.tasks.pipeline import SAMPLE
from turnmill.workspace import Workspace

OWN_FILES = ("params.yaml", "domain.yaml", "dvc.yaml", "prompts", "expectations", "data", "reports")
GIT_IGNORES = (
    "/.turnmill/",
    "/sources/",
    "/data/",
    "/reports/",
    "/exports/",
    "/dvc_plots/",
    "*.draft",
)
DVC_IGNORES = ("__pycache__", "__init__.py", ".DS_Store", "*.draft")
LANGUAGE_SAMPLE = 200


def _copy(shipped: Path, folder: Path) -> None:
    skip = shutil.ignore_patterns("__init__.py", "__pycache__")
    shutil.copytree(shipped, folder, ignore=skip, copy_function=shutil.copyfile)
    folder.chmod(0o755)


def _append_lines(file: Path, lines: Sequence[str]) -> None:
    old = file.read_text("utf-8").splitlines() if file.exists() else []
    file.write_text("\n".join([*old, *(each for each in lines if each not in old)]) + "\n", "utf-8")


def _source_path(workspace: Workspace, given: str, number: int) -> str:
    """The path for `params.yaml`. A name that is itself personal data stays behind a link."""
    path = Path(given).expanduser().absolute()
    path = path.parent.resolve() / path.name
    names = anonymizer(Params().anonymize, workspace.key, None)
    if path.exists() and names.name(path.name) != path.name:
        link = (
            workspace.root / "sources" / f"source-{number}{path.suffix if path.is_file() else ''}"
        )
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(path)
        path = link
    return Path(os.path.relpath(path, workspace.root)).as_posix()


def _source_language(sources: Sequence[Source], root: Path) -> str:
    """The language of most of the first dialogues, or "" if none can be read yet."""
    languages = Counter[str]()
    for source in sources:
        located = source.model_copy(update={"path": str(root / source.path)})
        with suppress(TurnmillError), withholding():
            for record in islice(read_source(located), LANGUAGE_SAMPLE):
                if isinstance(record, Dialogue):
                    languages[language_of("\n".join(turn.text for turn in record.turns))] += 1
    return max(sorted(languages), key=languages.__getitem__, default="")


def sample_params(path: str, params: Params) -> Params:
    """The sample shows every stage at work. It stands in for real calls, so noise is no fault."""
    dictations = SubslotSettings(dialogues={"phone": 11, "id": 8, "name": 15, "plate": 6})
    sections = {
        "sources": (Source(path=path, kind="llm"),),
        "simulate": SimulateSettings(dialogues=200, subslot=dictations),
        "generate": GenerateSettings(dialogues=20),
        "screen": ScreenSettings(check=("simulated",), review=()),
    }
    return params.model_copy(update=sections)


def create_workspace(folder: Path, sources: Sequence[str], domain: str | None) -> Workspace:
    workspace = Workspace(folder.resolve())
    root = workspace.root
    domain = domain or ("generic" if sources else "airline")
    load_pack(domain)
    if taken := [name for name in OWN_FILES if (root / name).exists()]:
        raise TurnmillError(f"{folder} already holds {', '.join(taken)}. Choose another folder.")
    for given in sources:
        if root.is_relative_to(Path(given).resolve()):
            raise TurnmillError(f"The workspace cannot lie inside its source {given}.")
        source_files(Source(path=given), Path.cwd())

    root.mkdir(parents=True, exist_ok=True)
    if not workspace.key_file.exists():
        create_key(workspace.key_file)
    entries = [Source(path=_source_path(workspace, s, n)) for n, s in enumerate(sources, 1)]
    params = Params(sources=tuple(entries), publish=PublishSettings(date=date.today()))
    if not sources:
        _copy(SAMPLE, root / "sources" / "sample")
        params = sample_params("sources/sample", params)
    inside = [f"/{each.path}" for each in entries if not each.path.startswith(("../", "sources/"))]
    _append_lines(root / ".gitignore", [*GIT_IGNORES, *inside])
    _append_lines(root / ".dvcignore", DVC_IGNORES)
    _copy(Path(prompts.__file__).parent, root / "prompts")
    _copy(Path(expectations.__file__).parent, root / "expectations")
    shutil.copyfile(pack_file(domain, _source_language(entries, root)), root / "domain.yaml")
    (root / "params.yaml").write_text(render_params(params), "utf-8")
    prepare(workspace)
    (root / "reviews" / ".gitkeep").touch()

    from turnmill.flows.versions import init_repository

    init_repository(root)
    return workspace
