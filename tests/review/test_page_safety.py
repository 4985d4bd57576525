"""In a real browser, no work is lost, and no decision lands on what was not read."""

from playwright.sync_api import expect

from tests.review.reviewers import facts, files, rebuilt, verdicts
from turnmill.corpus.records import layer


def test_a_stopped_server_moves_no_decision_and_loses_no_change(workspace, server, visit):
    tab = visit(server, "#id=doubtful")
    tab.retype(3, "哪一天出发")
    tab.keys.press("Enter")
    server.stop()
    tab.keys.press("ArrowRight")
    tab.says("does not answer")
    tab.press_accept()
    tab.says("Not saved")
    server.start()
    tab.shows("doubtful")
    tab.saves("doubtful")
    assert verdicts(workspace) == {"doubtful": ["accept"]}
    assert rebuilt(workspace)["doubtful"].turns[2].text == "哪一天出发"


def test_two_tabs_keep_each_others_corrections(workspace, server, visit):
    one, other = visit(server, "#id=misheard"), visit(server, "#id=misheard")
    one.retype(1, "请问您去哪里")
    one.retype(3, "哪一天走")
    other.retype(3, "几号走")
    other.retype(4, "大后天吧")
    one.saves("misheard")
    first = files(workspace)

    other.click("Accept")
    other.says("Not saved. This dialogue has changed")
    texts = ["请问您去哪里", "我要去成都出差", "哪一天走", "大后天吧"]
    expect(other["div.bubble"]).to_have_text(texts)
    expect(other[".clash"]).to_contain_text("几号走")
    other.click("Accept")
    other.says("use or drop")
    assert files(workspace) == first
    other.click("Drop mine")
    other.saves("misheard")

    one.click("Undo")
    one.says("Not undone")
    assert first.items() < files(workspace).items()
    assert [turn.text for turn in rebuilt(workspace)["misheard"].turns] == texts


def test_a_word_typed_through_an_input_method_takes_its_span_along(workspace, server, visit):
    tab = visit(server, "#id=misheard")
    tab.tool(2, "Edit text")
    for key in ("ArrowLeft", "ArrowLeft", "Backspace", "Backspace"):
        tab.keys.press(key)
    method = tab.page.context.new_cdp_session(tab.page)
    for letters in ("ha", "ha'er'bin"):
        caret = {"selectionStart": len(letters), "selectionEnd": len(letters)}
        method.send("Input.imeSetComposition", {"text": letters, **caret})
    for key in ("Enter", "Escape"):
        method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key})
    method.send("Input.insertText", {"text": "哈尔滨"})
    expect(tab.field("Text")).to_have_value("我要去哈尔滨出差")
    tab.keys.press("Enter")
    expect(tab["mark"]).to_have_text("哈尔滨")
    tab.saves("misheard")

    _, said, _, later = rebuilt(workspace)["misheard"].turns
    [span] = layer(said, "slot")
    assert (span.value, span.start, span.end, span.origin) == ("哈尔滨", 3, 6, "reviewed")
    assert facts(said, "state") == facts(later, "state") == [("destination", "哈尔滨")]
    assert layer(later, "state")[0].notes == ()


def test_accept_saves_what_an_open_editor_shows(workspace, server, visit):
    tab = visit(server, "#id=doubtful")
    tab.retype(4, "明天，电话13812340987")
    tab.saves("doubtful")
    tab.says("Personal data in what you typed was replaced")
    tab.shows("misheard")
    tab.tool(1, "Labels")
    tab.field("stage").select_option("ticket_selection")
    tab.saves("misheard")

    assert "13812340987" not in str(files(workspace))
    assert "13812340987" not in tab.page.evaluate("JSON.stringify(localStorage)")
    kept = rebuilt(workspace)
    assert kept["doubtful"].turns[3].text.startswith("明天，电话1")
    assert facts(kept["misheard"].turns[0], "stage") == [("ticket_selection", "")]


def test_a_double_click_a_space_or_a_typed_id_accepts_nothing_unread(workspace, server, visit):
    tab = visit(server)
    tab["#accept"].dblclick(delay=80)
    tab.shows("doubtful")
    expect(tab["#accept"]).to_be_enabled()
    tab.keys.press("Space")
    tab.keys.type("a1e5d")
    tab.keys.press("Enter")
    tab.shows("a1e5d")
    assert verdicts(workspace) == {"unclear": ["accept"]}


def test_changes_to_a_decided_dialogue_show_as_unsaved_and_outlive_a_reload(server, visit):
    tab = visit(server, "#id=a1e5d")
    tab.saves("a1e5d")
    tab.page.goto(f"{server.url}#id=a1e5d")
    expect(tab["#standing"]).to_have_text("accepted")
    tab.retype(1, "Hello there")
    tab.page.reload()
    expect(tab.turn(1).locator(".bubble")).to_have_text("Hello there")
    expect(tab["#unsaved"]).to_be_visible()
    expect(tab["#standing"]).to_be_hidden()

    tab.page.close()
    tab = visit(server)
    tab["#drafts a"].click()
    expect(tab.turn(1).locator(".bubble")).to_have_text("Hello there")
    tab.click("Discard changes")
    expect(tab["#standing"]).to_be_visible()


def test_undo_takes_back_one_decision_at_a_time_even_after_a_restart(workspace, server, visit):
    tab = visit(server, "#id=misheard")
    tab.retype(3, "哪一天走")
    tab.saves("misheard")
    tab["#list a[data-id=misheard]"].click()
    tab.shows("misheard")
    tab.saves("misheard", "Reject")
    written = files(workspace)
    tab.keys.press("Control+z")
    tab.says("Decision taken back")
    assert verdicts(workspace) == {"misheard": ["accept"]}

    server.stop()
    server.start()
    tab.page.reload()
    tab.lists("unclear", "doubtful")
    tab.click("Undo")
    tab.says("Decision taken back")
    tab.lists("unclear", "doubtful", "misheard")
    expect(tab.turn(3).locator(".bubble")).to_have_text("哪一天走")
    expect(tab["#unsaved"]).to_be_visible()
    assert verdicts(workspace) == {}
    assert written.items() < files(workspace).items()
    assert rebuilt(workspace)["misheard"].turns[2].text == "哪天走"
