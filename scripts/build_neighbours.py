"""Rebuild `neighbours.txt.gz`: the characters that go before and after each character of a name.

    python -m scripts.build_neighbours

It asks Google's `bert-base-chinese` (Apache-2.0) to finish a word of two characters, which takes
about a minute of CPU. Another processor may round a few entries the other way.
"""

import gzip

import torch
from transformers import AutoTokenizer, BertForMaskedLM

from turnmill.batching import batched
from turnmill.language.lexicon import data_file
from turnmill.language.zh.characters import character, is_simplified, surname_ranks

MODEL = "google-bert/bert-base-chinese"
FRAMES = ("词语：[MASK]{}。", "词语：{}[MASK]。")
LEAST_IN_NAMES, LEAST_IN_TEXT = 20, 3000
KEPT = 80
TRUST = 0.8
"""The model's share in a mix with what it expects beside any character."""


def is_usual(char: str) -> bool:
    known = character(char)
    is_counted = known.in_names >= LEAST_IN_NAMES or known.in_text > LEAST_IN_TEXT
    return is_counted or char in surname_ranks()


def listed(chances: torch.Tensor, choices: list[str]) -> list[str]:
    """For each row its most telling choices, each with the log of how much likelier it is there."""
    lift = (TRUST * chances / chances.mean(0) + 1 - TRUST).log()
    best = (chances * lift).topk(KEPT).indices.sort().values
    levels = lift.gather(1, best).round().clamp(0, 9).int()
    return [
        "".join(f"{choices[at]}{level}" for at, level in zip(*row, strict=True) if level)
        for row in zip(best.tolist(), levels.tolist(), strict=True)
    ]


@torch.no_grad()
def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    network = BertForMaskedLM.from_pretrained(MODEL, dtype=torch.bfloat16).eval()
    vocabulary = (each for each in tokenizer.get_vocab() if len(each) == 1)
    choices = sorted(c for c in vocabulary if character(c).readings and is_simplified(c))
    columns = tokenizer.convert_tokens_to_ids(choices)
    chars = list(filter(is_usual, choices))

    def fill(texts: list[str]) -> torch.Tensor:
        tokens = tokenizer(texts, return_tensors="pt").input_ids
        hidden = network.bert(tokens).last_hidden_state[tokens == tokenizer.mask_token_id]
        return network.cls(hidden)[:, columns].float().softmax(1)

    sides = []
    for frame in FRAMES:
        chances = [fill(list(each)) for each in batched(map(frame.format, chars), 128)]
        sides.append(listed(torch.cat(chances), choices))
    text = "\n".join(map("\t".join, zip(chars, *sides, strict=True)))
    data_file("language/zh/neighbours.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
