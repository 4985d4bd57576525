"""Each type of file loses what it quotes, and nothing else."""

import gzip
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from turnmill.erasure.contents import file_holds
from turnmill.erasure.scrubbing import scrubbed
from turnmill.erasure.traces import Traces, phrases_of

SAID = "I'd like to take my purple cello to Boston on Friday"
ID = "0123456789abcdef0123"
TRACES = Traces([ID], [*phrases_of(SAID), "紫色的大提琴"], [["退票", "明天的"]])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.jsonl", '{"t": "\\u7d2b色的大提琴"}\n{"t": "好"}\n', '{"t": "好"}\n'),
        ("a.jsonl", '["退票", "明天的"]\n["退票", "今天的"]\n', '["退票", "今天的"]\n'),
        ("a.json", f'[{{"id": "{ID}"}}, {{"id": 2}}]', '[\n{"id": 2}\n]\n'),
        ("a.csv", f'id,text\r\n{ID},"a\r\nb"\r\n2,c\r\n', "id,text\r\n2,c\r\n"),
        ("a.md", f"# Notes\n> {SAID[:44]}…\nMore\n", "# Notes\n[erased]\nMore\n"),
        ("a.txt", f"{ID}4 is another", f"{ID}4 is another"),
        (
            "domain.yaml",
            f"# Ours\nexamples:\n- {SAID.replace('Boston', '[Boston]')}\n- Hello  # kept\n",
            "# Ours\nexamples:\n- Hello  # kept\n",
        ),
        ("domain.yaml", "a: {examples: [你好, 带紫色的大提琴]}\n", "a: {examples: [你好]}\n"),
        ("domain.yaml", "a: 紫色的大提琴 # 紫色的大提琴\n", 'a: "[erased]" #[erased]\n'),
        (f"reviews/{ID}.2026.json", "{}", None),
    ],
)
def test_a_file_of_text(name, before, after):
    assert scrubbed(name, before.encode(), TRACES) == (after and after.encode())


def test_a_compressed_file():
    content = gzip.compress(f"{SAID}\nkept\n".encode())
    assert gzip.decompress(scrubbed("a.txt.gz", content, TRACES)) == b"[erased]\nkept\n"


def test_json_keeps_its_shape():
    before = {"topics": [{"typical": SAID, "n": 7}, {"id": ID}], "shown": [ID, "x"], ID: 1}
    after = {"topics": [{"typical": "[erased]", "n": 7}], "shown": ["[erased]", "x"]}
    assert json.loads(scrubbed("a.json", json.dumps(before).encode(), TRACES)) == after


def test_a_page_loses_the_sample_and_keeps_the_topic():
    page = f"""<!DOCTYPE html><html><body><table><tr><td>Bags</td><td>7</td>
    <td><q>{SAID.replace("'", "&#39;")}</q></td></tr></table>
    <div class="sample"><p>预算<del>８</del><ins>8</ins></p><code>{ID}</code></div>
    <p>紫色的<del>嗯</del>大提琴</p><p>Others</p></body></html>"""
    after = scrubbed("index.html", page.encode(), TRACES).decode()
    assert all(each in after for each in ("<!DOCTYPE", "<td>Bags</td><td>7</td>", "Others"))
    assert not any(each in after for each in ("cello", "预算", "大提琴", ID))


examples = st.lists(
    st.sampled_from([SAID, f"{SAID} {SAID}\nand more", "Hello", "a, b"]), max_size=3
)


@given(st.lists(examples, max_size=3), st.sampled_from([True, False, None]), st.integers(20, 90))
def test_a_pack_keeps_its_other_examples_in_any_layout(lists, flow, width):
    def pack(keep):
        return {
            "intents": {n: {"examples": list(filter(keep, x)), "n": n} for n, x in enumerate(lists)}
        }

    before = yaml.safe_dump(pack(bool), default_flow_style=flow, width=width).encode()
    assert yaml.safe_load(scrubbed("domain.yaml", before, TRACES)) == pack(lambda x: SAID not in x)


def test_a_file_that_cannot_be_rewritten_is_left_for_the_check():
    content = b"\0\1" + SAID.encode()
    assert scrubbed("a.db", content, TRACES) == content and file_holds(content, TRACES.found_in)
