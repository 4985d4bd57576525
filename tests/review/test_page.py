import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from turnmill.corpus.records import layer
from turnmill.corpus.shards import stream
from turnmill.review.decisions import load_decisions
from turnmill.tasks.runner import run_stage


@pytest.fixture
def page(url):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(url)
        yield page


def test_a_review_by_keyboard_reaches_the_next_build(workspace, page):
    keys = page.keyboard
    expect(page.locator("#reason")).to_have_text("unclear roles")
    keys.press("r")
    expect(page.locator("#count")).to_have_text("1 of 2 decided")
    keys.press("u")
    expect(page.locator("#count")).to_have_text("0 of 2 decided")
    assert not list((workspace.root / "reviews").iterdir())
    keys.press("Shift+S")
    keys.press("a")

    expect(page.locator("#reason")).to_have_text("low confidence")
    expect(page.locator(".bubble").nth(1)).to_contain_text("<script>window.hacked=1</script>")
    expect(page.locator("mark")).to_have_text("上海")
    expect(page.locator("#labels")).to_have_text("reasonbooking")
    keys.press("d")
    keys.press("l")
    page.get_by_label("Name").nth(0).fill("destination")
    page.get_by_label("Name").nth(1).fill("destination")
    keys.press("Enter")
    expect(page.locator(".chip.reviewed")).to_have_count(3)
    keys.press("e")
    page.get_by_label("Text").fill("嗯😀我要去上海<script>window.hacked=1</script>电话13812340987")
    keys.press("Enter")
    keys.press("a")
    expect(page.locator("#status")).to_contain_text("last one")
    assert page.evaluate("window.hacked") is None

    assert not any("13812340987" in f.read_text() for f in (workspace.root / "reviews").iterdir())
    [decision] = load_decisions(workspace.root / "reviews").history("doubtful")
    assert (decision.fields, decision.revised, decision.reviewer) == (3, 3, "tester")
    assert run_stage(workspace, "screen").counts.pending == 0
    unclear, doubtful = stream(workspace.shards("screen"))
    assert [turn.speaker for turn in unclear.turns] == ["user", "system"]
    turn = doubtful.turns[1]
    assert turn.text.startswith("嗯😀我要去上海<script>") and "13812340987" not in turn.text
    [span] = layer(turn, "slot")
    assert (span.name, span.start, span.value, span.origin) == (
        "destination",
        5,
        "上海",
        "reviewed",
    )
    later = {each.name: each.value for each in layer(doubtful.turns[3], "state")}
    assert later == {"destination": "上海", "departure_time": "明天"}
