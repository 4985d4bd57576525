"""Train the tagger, and write it where the package ships it. `README.md` has the method."""

import argparse
from pathlib import Path
from random import Random

import torch

from scripts.tagger.expand import Corpus
from scripts.tagger.network import Encoder, Table, export
from scripts.tagger.train import train
from scripts.tagger.vectors import distil
from turnmill.privacy import tagger


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--epochs", type=int, default=36)
    parser.add_argument("--out", type=Path, default=Path(tagger.__file__).parent / "data")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    table, encoder, corpus = Table(distil()), Encoder(), Corpus(arguments.data, Random(0))
    train(table, encoder, corpus, arguments.epochs, lambda: export(table, encoder, arguments.out))


main()
