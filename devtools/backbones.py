"""A backbone small enough to train in seconds, made on the spot with no download."""

import string
from pathlib import Path

SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
LATIN = string.ascii_lowercase + string.digits


def tiny_backbone(folder, decoder=False):
    """Write a two-layer model with random weights, which knows single characters."""
    import torch
    import transformers

    transformers.utils.logging.disable_progress_bar()
    han = map(chr, range(0x4E00, 0x9FA6))
    marks = string.punctuation + "，。？！：；、（）"
    words = [*SPECIALS, *LATIN, *(f"##{each}" for each in LATIN), *marks, *han]
    shape = {"vocab_size": len(words), "hidden_size": 64, "intermediate_size": 64}
    shape |= {"num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.LlamaConfig(**shape) if decoder else transformers.BertConfig(**shape)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    vocabulary = {word: number for number, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return Path(folder)


def quick_settings(folder, **changes):
    """A `train` section of `params.yaml` that trains in a few seconds, to no useful accuracy."""
    backbone = tiny_backbone(Path(folder) / "tiny-backbone")
    quick = {"system_layers": 1, "max_characters": 3000, "learning_rate": 2e-3}
    return {"backbone": str(backbone), "sentence_encoder": str(backbone)} | quick | changes
