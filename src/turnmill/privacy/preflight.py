"""What must be settled about the settings before any data is read."""

from pathlib import Path

from turnmill.errors import TurnmillError
from turnmill.privacy.find import name_model
from turnmill.privacy.find.marked import read_marks
from turnmill.privacy.settings import AnonymizeSettings, MarkedSettings


def preflight(settings: AnonymizeSettings, root: Path) -> MarkedSettings:
    """Settings that mean the same on any worker: lists and marks read in, and the model located."""
    changes: dict[str, object] = {"marks": read_marks(root)}
    for name in ("deny", "allow"):
        if file := getattr(settings, setting := f"{name}_file"):
            changes |= {name: getattr(settings, name) + _lines(root / file, setting), setting: None}
    if settings.name_model and (root / settings.name_model).is_dir():
        changes["name_model"] = str((root / settings.name_model).resolve())
    if model := changes.get("name_model", settings.name_model):
        name_model.load(str(model))
    return MarkedSettings.model_validate(dict(settings) | changes)


def _lines(path: Path, setting: str) -> tuple[str, ...]:
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except OSError as error:
        raise TurnmillError(f"Cannot read anonymize.{setting} {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise TurnmillError(f"anonymize.{setting} {path} is not UTF-8 text.") from None
    return tuple(filter(None, map(str.strip, lines)))
