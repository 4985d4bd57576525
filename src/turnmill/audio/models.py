"""A Whisper model in CTranslate2's format. One in that of Transformers is converted, once."""

import errno
import os
from contextlib import suppress
from pathlib import Path

import ctranslate2
import xxhash
from faster_whisper import WhisperModel
from faster_whisper.utils import download_model
from huggingface_hub import cached_assets_path

from turnmill.console import say
from turnmill.errors import TurnmillError
from turnmill.ml import loading
from turnmill.runner.cores import cores
from turnmill.storage import draft_in

WEIGHTS = "model.bin"
PRECISIONS = {"cpu": "int8", "cuda": "float16"}


def _converted(name: str, folder: Path, precision: str) -> Path:
    files = (
        sorted((each.name, each.stat()) for each in folder.iterdir()) if Path(name).is_dir() else []
    )
    # A folder of the Hub's cache has its revision in its name.
    version = ascii((str(folder), [(n, each.st_size, each.st_mtime_ns) for n, each in files]))
    cache = cached_assets_path("turnmill", "ctranslate2", precision)
    target = cache / xxhash.xxh3_64_hexdigest(version.encode())
    if not target.exists():
        from ctranslate2.converters import TransformersConverter
        from transformers import AutoConfig, AutoProcessor

        with loading(name, "the speech model"), draft_in(cache) as draft:
            if AutoConfig.from_pretrained(name).model_type != "whisper":
                raise ValueError("it is no Whisper model.")
            say(f"Converting {name} for CTranslate2. This is done once.")
            model, processor = draft / "model", AutoProcessor.from_pretrained(name)
            TransformersConverter(name).convert(str(model), quantization=precision)
            processor.feature_extractor.save_pretrained(model)
            processor.tokenizer.backend_tokenizer.save(str(model / "tokenizer.json"))
            # Another process may have been quicker.
            with suppress(OSError):
                model.rename(target)
    return target


def load_whisper(name: str, device: str) -> WhisperModel:
    has_gpu = device != "cpu" and ctranslate2.get_cuda_device_count() > 0
    if device == "cuda" and not has_gpu:
        raise TurnmillError("The device is set to cuda, but CTranslate2 finds no GPU.")
    device = "cuda" if has_gpu else "cpu"
    threads = os.environ.get("OMP_NUM_THREADS", "")
    try:
        folder = Path(name).resolve() if Path(name).is_dir() else Path(download_model(name))
        if not (folder / WEIGHTS).exists():
            folder = _converted(name, folder, PRECISIONS[device])
        return WhisperModel(
            str(folder),
            device,
            compute_type="auto" if has_gpu else PRECISIONS[device],
            cpu_threads=int(threads) if threads.isdigit() else cores(),
        )
    except (OSError, ValueError, RuntimeError) as error:
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise
        cause = str(error).strip().partition("\n")[0]
        raise TurnmillError(f"Cannot load the speech model '{name}': {cause}") from None
