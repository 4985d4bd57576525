"""The public data sets, as the benchmarks read them."""

from pathlib import Path
from typing import TYPE_CHECKING

from devtools.data import data_folder

if TYPE_CHECKING:
    from turnmill.corpus.records import Dialogue


def public_data() -> Path:
    if not data_folder().is_dir():
        raise SystemExit("Set TURNMILL_TEST_DATA to the folder of public data sets.")
    return data_folder()


def whole_crsa() -> dict[str, list["Dialogue"]]:
    """The bare dialogues of each file. Excerpts are joined, lest their repeated turns flatter."""
    from turnmill.annotator.training.examples import merge_excerpts, unlabelled
    from turnmill.raw_files import read_dialogues

    files = sorted((public_data() / "crsa").glob("*Data.json"), reverse=True)
    return {
        file.stem: list(map(unlabelled, merge_excerpts(read_dialogues([str(file)]))))
        for file in files
    }
