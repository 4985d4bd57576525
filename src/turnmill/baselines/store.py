"""A trained baseline, and its folder: a `transformers` model with a card and a domain pack."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from turnmill.annotator.model.card import PACK, write_pack
from turnmill.baselines.model import LanguageModel, load_network
from turnmill.baselines.settings import Training
from turnmill.corpus.records import Speaker
from turnmill.domains.pack import Pack, load_pack
from turnmill.errors import TurnmillError
from turnmill.storage import decode_versioned, draft_in, files_in, move_files, write_json

FORMAT = 1
CARD = "baseline.json"


class BaselineCard(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    recipe: str
    without: tuple[str, ...]
    training: Training
    dialogues: int
    steps: int
    validation_loss: float | None
    window: int
    limits: dict[str, int]
    opener: Speaker
    """Who spoke first in most of the training dialogues."""
    controls: list[str]
    kinds: list[str]
    files: list[str] = []


class Baseline(NamedTuple):
    card: BaselineCard
    model: LanguageModel
    pack: Pack
    seen: np.ndarray
    """The fingerprints of its training dialogues."""


def _read_card(folder: Path) -> BaselineCard:
    try:
        return decode_versioned((folder / CARD).read_bytes(), BaselineCard, FORMAT, folder)
    except (OSError, msgspec.DecodeError):
        raise TurnmillError(
            f"{folder} is no baseline: make one with `turnmill baseline train`."
        ) from None


def replaced_files(folder: Path) -> list[str]:
    """The files of an earlier baseline in the folder. A folder with other content is refused."""
    if (folder / CARD).is_file():
        return [Path(name).name for name in _read_card(folder).files]
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise TurnmillError(f"{folder} exists and is no baseline: choose another --out.")
    return []


def save(baseline: Baseline, folder: Path) -> None:
    """An earlier baseline stays until this one is written. Files put beside it stay for good."""
    earlier = replaced_files(folder)
    with draft_in(folder) as draft:
        baseline.model.network.save_pretrained(draft)
        baseline.model.tokenizer.save_pretrained(draft)
        write_pack(baseline.pack, draft)
        np.save(draft / "seen.npy", baseline.seen)
        (draft / ".gitignore").write_text("*\n")
        write_json(draft / CARD, msgspec.structs.replace(baseline.card, files=files_in(draft)))
        move_files(draft, folder, earlier)


def load(folder: Path) -> Baseline:
    card = _read_card(folder)
    if missing := [name for name in card.files if not (folder / name).exists() and name[0] != "."]:
        raise TurnmillError(f"{folder} lacks {missing[0]}: train it again.")
    model = LanguageModel(*load_network(str(folder), half=True), card.window, card.limits)
    return Baseline(card, model, load_pack(folder / PACK), np.load(folder / "seen.npy"))
