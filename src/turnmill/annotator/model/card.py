"""`annotator.json`: all of a model's folder that can be read without PyTorch."""

from pathlib import Path

import msgspec

from turnmill.annotator.model.label_schema import Inventory
from turnmill.domains.pack import Pack, load_pack
from turnmill.errors import TurnmillError

MODEL_FORMAT = 2
CARD = "annotator.json"
PACK = "domain.yaml"


class Card(msgspec.Struct, frozen=True):
    inventory: Inventory
    backbone: str
    system_layers: int
    linear: list[str] = []
    """The tasks and decisions that have a linear model. Format 1 has none."""
    calibration: dict[str, tuple[float, float]] = {}
    """For each layer, the slope and the intercept that correct its confidence's log-odds."""
    format: int = MODEL_FORMAT


class _Versioned(msgspec.Struct):
    format: int


def write_json(path: Path, value: object) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def read_card(model: Path) -> Card:
    if not (model / CARD).is_file():
        raise TurnmillError(f"{model} holds no model: it lacks {CARD}. `turnmill train` makes one.")
    content = (model / CARD).read_bytes()
    try:
        if msgspec.json.decode(content, type=_Versioned).format > MODEL_FORMAT:
            raise TurnmillError(f"The model in {model} is from a later Turnmill: upgrade this one.")
        return msgspec.json.decode(content, type=Card)
    except msgspec.DecodeError as error:
        raise TurnmillError(f"{model / CARD} is damaged: {error}.") from None


def model_pack(model: Path) -> Pack:
    read_card(model)
    return load_pack(model / PACK)
