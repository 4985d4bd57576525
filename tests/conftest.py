import os

import pytest
from hypothesis import HealthCheck, settings

import turnmill  # noqa: F401  (switches telemetry off before any test imports a library)
from devtools.data import data_folder

# Tests run side by side, and PyTorch's threads crawl when they share cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which is no part of the project."""
    if not data_folder().is_dir():
        pytest.skip("no public data: set TURNMILL_TEST_DATA")
    return data_folder()
