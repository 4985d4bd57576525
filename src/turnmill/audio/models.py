"""A Whisper model in CTranslate2's format. One in that of Transformers is converted, once."""

import ctypes
import os
import platform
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
# M_ARENA_MAX, M_MMAP_MAX and M_TRIM_THRESHOLD of glibc's malloc.h.
MALLOC_OPTIONS = {-8: 1, -4: 0, -1: 2**31 - 1}


def _keep_freed_memory() -> None:
    """Each layer frees large buffers, and to get them anew takes 40% of the encoder's time."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


def model_folder(name: str, precision: str) -> Path:
    is_local = Path(name).is_dir()
    folder = Path(name).resolve() if is_local else Path(download_model(name))
    if (folder / WEIGHTS).exists():
        return folder
    # A folder of the Hub's cache has its revision in its name.
    files = sorted((each.name, each.stat()) for each in folder.iterdir()) if is_local else []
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
        folder = model_folder(name, PRECISIONS[device])
        _keep_freed_memory()
        return WhisperModel(
            str(folder),
            device,
            compute_type="auto" if has_gpu else PRECISIONS[device],
            cpu_threads=int(threads) if threads.isdigit() else cores(),
        )
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise TurnmillError(f"Cannot load the speech model '{name}': {cause}") from None
