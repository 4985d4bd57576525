"""What the stages' manifests and ledgers say of the corpus as a whole."""

import json
from collections.abc import Iterable
from typing import Any

import xxhash

from turnmill.corpus.shards import Manifest
from turnmill.runner.cache import digest_files
from turnmill.workspace import Workspace


def upstream(workspace: Workspace, *stages: str) -> list[Manifest]:
    """The manifests of stages and of all that they came from, each after its inputs."""
    found: dict[str, Manifest] = {}

    def visit(name: str) -> None:
        if name not in found and workspace.is_built(name):
            manifest = workspace.manifest(name)
            for each in manifest.inputs:
                visit(each)
            found[name] = manifest

    for stage in stages:
        visit(stage)
    return list(found.values())


def llm_use(manifests: Iterable[Manifest]) -> dict[str, dict[str, Any]]:
    """The model, requests, tokens and cost of each stage that called the endpoint."""
    uses = {each.stage: each.metrics.get("llm") for each in manifests}
    return {stage: use for stage, use in uses.items() if use and use["requests"]}


def training(workspace: Workspace) -> dict[str, Any]:
    """The annotator's backbone, training data and scores; empty if none was trained."""
    path = workspace.folder("train") / "scores.json"
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def annotator_version(workspace: Workspace) -> str:
    """A digest of the model's files, which stays when training again gives the same model."""
    digests = digest_files(workspace.folder("train") / "model")
    return xxhash.xxh3_64_hexdigest(json.dumps(digests).encode())[:12]
