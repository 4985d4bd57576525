"""`annotator.json`: all of a model's folder that can be read without PyTorch."""

from pathlib import Path

import msgspec
import yaml

from turnmill.annotator.model.label_schema import LabelSchema
from turnmill.domains.pack import Pack, load_pack
from turnmill.errors import TurnmillError
from turnmill.storage import decode_versioned

MODEL_FORMAT = 2
CARD = "annotator.json"
PACK = "domain.yaml"


class ModelCard(msgspec.Struct, frozen=True):
    schema: LabelSchema = msgspec.field(name="inventory")
    backbone: str
    system_layers: int
    linear: list[str]
    """The tasks and decisions that have a linear model."""
    calibration: dict[str, tuple[float, float]] = {}
    """For each layer, the slope and the intercept that correct its confidence's log-odds."""
    format: int = MODEL_FORMAT


def read_card(model: Path) -> ModelCard:
    if not (model / CARD).is_file():
        raise TurnmillError(f"{model} holds no model: it lacks {CARD}. `turnmill train` makes one.")
    content = (model / CARD).read_bytes()
    try:
        return decode_versioned(content, ModelCard, MODEL_FORMAT, f"The model in {model}")
    except msgspec.DecodeError as error:
        raise TurnmillError(f"{model / CARD} is damaged: {error}.") from None


def model_pack(model: Path) -> Pack:
    read_card(model)
    return load_pack(model / PACK)


def write_pack(pack: Pack, model: Path) -> None:
    stored = pack.model_dump(mode="json", exclude_defaults=True)
    (model / PACK).write_text(yaml.safe_dump(stored, allow_unicode=True, sort_keys=False), "utf-8")
