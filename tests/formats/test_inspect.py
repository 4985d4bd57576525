import pytest
import yaml
from typer.testing import CliRunner

from tests.formats.samples import CALLS, EXPORTS, HEADER, ROWS, calls, read, table
from turnmill import __version__
from turnmill.cli.app import app


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_the_version():
    assert run("--version").stdout == f"turnmill {__version__}\n"


def test_it_shows_how_a_file_is_read_and_no_personal_data():
    shown = run("inspect", EXPORTS / "telegram_styled_text.json").stdout
    assert "Telegram" in shown and "cracked lid" in shown
    assert "Tobias" not in shown and "555 010 0111" not in shown
    shown = run("inspect", EXPORTS / "chatwoot_messages.json", "--show", 0).stdout
    assert "0 = user" in shown and "1 private_note" in shown and "kettle" not in shown


def test_a_header_of_plain_words_is_shown_as_it_is_and_a_name_is_not(tmp_path):
    content = table([[*row, "a", "b"] for row in ROWS], [*HEADER, "Contact Reason", "Tobias Wren"])
    (tmp_path / "t.csv").write_text(content, "utf-8")
    shown = run("inspect", tmp_path / "t.csv").stdout
    assert "Contact Reason" in shown and "Tobias" not in shown


def test_its_advice_mends_a_refused_table(tmp_path):
    rows = [["热线", id, int(label == "客户"), text] for id, label, text in ROWS]
    (tmp_path / "t.csv").write_text(content := table(rows, ["线路", "单", "方", "原话"]), "utf-8")
    result = run("inspect", tmp_path / "t.csv")
    assert result.exit_code == 1 and "刘" not in result.stdout
    advice = yaml.safe_load(result.stdout.partition("params.yaml:\n")[2])
    assert calls(read(tmp_path, content, "t.csv", **advice)) == CALLS


def test_its_advice_settles_an_unknown_type_of_message(tmp_path):
    rows = [[*row, "文本"] for row in ROWS] + [["b", "客服", "邀评", "小结"]]
    (tmp_path / "t.csv").write_text(content := table(rows, [*HEADER, "消息类型"]), "utf-8")
    advice = yaml.safe_load(
        run("inspect", tmp_path / "t.csv").stdout.partition("params.yaml:\n")[2]
    )
    found = read(tmp_path, content, "t.csv", **advice)
    assert (calls(found), found[1].notes) == (CALLS, ())


@pytest.mark.parametrize(
    ("steps", "content"),
    [("read", '{"id": "a", "turns": []}\n' * 2), ("clean", "会话ID,角色,内容\n1,客服,嗯\n")],
)
def test_apply_fails_where_nothing_is_kept(tmp_path, steps, content):
    (tmp_path / "t").write_text(content, "utf-8")
    assert "dialogue" in str(run("apply", steps, tmp_path / "t").exception)
