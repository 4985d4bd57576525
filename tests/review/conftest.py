import shutil

import pytest
from playwright.sync_api import sync_playwright

from devtools.pages import OFFLINE
from tests.review.reviewers import MARKUP, Server, Tab, guess, screened
from tests.workspaces import make_workspace, talk
from turnmill.corpus.records import Dialogue, Label, Origin, Turn, notes
from turnmill.review.session import ReviewSession
from turnmill.tasks.table import STAGES
from turnmill.workspace import Workspace


def corpus():
    wrong = guess("state", "departure", "上海", 0.3)
    city = guess("state", "destination", "成都", 0.4, notes=notes(normalized="CTU"))
    asking = notes(act="request", target="departure", domain="flights")
    doubtful = Dialogue(
        "doubtful",
        (
            Turn("system", "您好，请讲"),
            Turn("user", MARKUP, (wrong, guess("slot", "departure", "上海", start=4, end=6))),
            Turn("system", "哪天出发"),
            Turn("user", "明天", (wrong, guess("state", "departure_time", "明天"))),
        ),
        split="train",
        labels=(Label("reason", "given", "booking"),),
        notes=notes(CSAT=5),
    )
    misheard = Dialogue(
        "misheard",
        (
            Turn(
                "system",
                "请问去哪里",
                (
                    guess("stage", "basic_information"),
                    guess("act", "demand_departure", notes=asking),
                ),
            ),
            Turn(
                "user",
                "我要去成都出差",
                (city, guess("slot", "destination", "成都", start=3, end=5)),
            ),
            Turn("system", "哪天走", (guess("control", "style", "kind"),)),
            Turn("user", "后天吧", (city, guess("anomaly", "vague", "vague_time"))),
        ),
        origin=Origin("march.csv", 7, "T-1007"),
        split="train",
    )
    unclear = talk("我想订票", "好的，去哪里", id="unclear", notes=notes(unclear_roles="yes"))
    plain = talk(
        *("Hello", "My Luggage is lost, says Zorblax"),
        id="a1e5d",
        split="test",
        labels=(Label("reason", "given", "baggage"),),
        notes=notes(CSAT=2),
    )
    return [unclear, doubtful, misheard, plain]


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    workspace = make_workspace(tmp_path_factory.mktemp("review"), {"review": {"audit": 0}})
    screened(workspace, corpus())
    return workspace.root


@pytest.fixture
def workspace(original, tmp_path):
    """The queue is `unclear`, `doubtful` and `misheard`. Nothing is wrong with `a1e5d`."""
    return Workspace(shutil.copytree(original, tmp_path / "workspace"))


@pytest.fixture
def session(workspace):
    return ReviewSession(workspace, STAGES, "tester")


@pytest.fixture
def server(workspace):
    with Server(workspace) as running:
        yield running


# While Playwright is open, its event loop runs, and no other test can start one.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=chromium, args=OFFLINE).new_context()
        context.set_default_timeout(30_000)
        yield context


@pytest.fixture
def visit(browser):
    """Opens a tab. No tab may meet an error in the page's script."""
    tabs = []

    def open_tab(server, address="", width=1400):
        tabs.append(Tab(browser.new_page(), server.url + address, width))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.close()
    assert [error for tab in tabs for error in tab.errors] == []
