"""Whether the gate's verdict is still that of the workspace as it stands."""

from typing import Any

from turnmill.quality.checks import Results, privacy_reviews, suites_digest
from turnmill.quality.manifests import upstream
from turnmill.runner.cache import digest_file
from turnmill.workspace import Workspace


def _differ(then: Any, now: Any) -> bool:
    """A manifest leaves out the settings that may be personal."""
    if isinstance(then, dict) and isinstance(now, dict):
        return any(_differ(then[name], now[name]) for name in then.keys() & now.keys())
    return bool(then != now)


def changed_since(workspace: Workspace, results: Results) -> list[str]:
    """What has changed since the gate last ran to its end, as when a later run stopped."""
    changed = []
    if results.suites and results.suites != suites_digest(workspace.root):
        changed.append("expectations/")
    now = privacy_reviews(workspace.root)
    changed += [name for name, then in results.privacy_reviews.items() if now.get(name) != then]
    settings = workspace.params.model_dump(mode="json")
    for manifest in upstream(workspace, "validate"):
        changed += [
            f"`{name}` in params.yaml"
            for name, then in manifest.settings.items()
            if _differ(then, settings.get(name, then))
        ]
        changed += [
            f"data/{name}"
            for name, digest in manifest.inputs.items()
            if workspace.is_built(name)
            and digest_file(workspace.folder(name) / "manifest.json") != digest
        ]
    return list(dict.fromkeys(changed))
