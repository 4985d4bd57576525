"""Where the public data sets are. They are no part of the project."""

import os
from pathlib import Path


def data_folder() -> Path:
    default = Path(__file__).parents[2] / "shared" / "data"
    return Path(os.environ.get("TURNMILL_TEST_DATA", default)).resolve()
