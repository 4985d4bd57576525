import shutil

import pytest

from tests.quality.builds import CALLS, build, write_source


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("built")
    write_source(root / "calls/week1.jsonl", CALLS)
    write_source(root / "calls/week2.jsonl", {"again": CALLS["refund"], "bags": ["喂？"]})
    with (root / "calls/week2.jsonl").open("a") as file:
        file.write("{broken\n")
    return build(root)


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def tab(browser):
    with browser.new_page() as page:
        yield page
