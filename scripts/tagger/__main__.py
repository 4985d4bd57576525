"""Train the tagger, and write it where the package ships it. `README.md` has the method."""

import argparse
from copy import deepcopy
from functools import partial
from pathlib import Path
from random import Random

import torch

from scripts.tagger.expand import Corpus
from scripts.tagger.network import Encoder, Table, export
from scripts.tagger.resume import average, fixed_table, trained_encoder
from scripts.tagger.train import train
from scripts.tagger.vectors import distil
from turnmill.privacy import tagger

RESUMED_PACE = 0.3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--epochs", type=int, default=36)
    parser.add_argument("--out", type=Path, default=Path(tagger.__file__).parent / "data")
    parser.add_argument("--resume", type=Path, help="an exported tagger to go on from")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    if folder := arguments.resume:
        table, encoder, pace = fixed_table(folder), trained_encoder(folder), RESUMED_PACE
    else:
        table, encoder, pace = Table(distil()), Encoder(), 1.0
    corpus, save = Corpus(arguments.data, Random(0)), partial(export, table, encoder, arguments.out)
    start = deepcopy(encoder)
    train(table, encoder, corpus, arguments.epochs, pace, save)
    if arguments.resume:
        average(encoder, start)
        save()


main()
