import json
from random import Random

import pytest

from turnmill.errors import TurnmillError
from turnmill.language.zh.characters import commonness, given_name_characters, homophones
from turnmill.language.zh.describing import by_word, describe
from turnmill.language.zh.descriptions import find_descriptions
from turnmill.language.zh.knowledge import guess, resolve
from turnmill.language.zh.retrieval import Index


@pytest.mark.parametrize(
    ("text", "heard", "char"),
    [
        ("验丽的验", "", "艳"),
        ("严格的严", "", "严"),
        ("李白的吕", "", "李"),
        ("古月湖", "", "胡"),
        ("三横一竖亡", "", "王"),
        ("三个金的心", "", "鑫"),
        ("绞丝旁加一个工的洪", "", "红"),
        ("左边一个女，右边一个亭子的亭", "停", "婷"),
        ("清水的清去掉三点水", "轻", "青"),
        ("一个风字，一个色字", "验", "艳"),
        ("上面一个日，下面一个天", "", "昊"),
        ("随便哪个都行", "", ""),
        # A saying that ends with a word of its own, and words that are also the grammar's.
        ("大名丁丁的丁", "丁", "鼎"),
        ("佳油站的佳", "佳", "加"),
        # A part that sounds like the whole.
        ("女加青草的青", "静", "婧"),
    ],
)
def test_a_description_gives_its_character(text, heard, char):
    assert resolve(text, heard) == char


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("我叫张艳弓长张鲜艳的艳", ["弓长张", "鲜艳的艳"]),
        ("光明的明，日字旁的那个晴", ["光明的明", "日字旁的那个晴"]),
        ("是木字旁，右边一个同意的同", ["木字旁，右边一个同意的同"]),
        ("双木林", ["双木林"]),
        ("好的好的，我要一个靠上面的铺位，没有别的了", []),
    ],
)
def test_descriptions_are_found(text, found):
    assert [text[each.start : each.end] for each in find_descriptions(text)] == found


@pytest.mark.parametrize(
    ("phrase", "heard", "char"), [("褚橙", "成", "橙"), ("晓岚", "兰", "岚"), ("蕾娜", "磊", "蕾")]
)
def test_a_phrase_in_no_dictionary_is_resolved_by_its_neighbours(phrase, heard, char, monkeypatch):
    said = by_word(phrase.replace(char, heard), heard)
    assert commonness(phrase) < 0
    assert guess.__wrapped__(said, heard).char == char
    monkeypatch.setattr("turnmill.language.zh.knowledge.affinity", lambda *_: 0)
    assert guess.__wrapped__(said, heard).char != char


@pytest.mark.parametrize("style", ["word", "shape"])
def test_written_descriptions_resolve_through_a_homophone(style):
    chars = [char for char in given_name_characters()[:300] if homophones(char)]
    said = [describe(char, style, Random(1)).replace(char, homophones(char)[0]) for char in chars]
    right = [resolve(text, text[-1]) == char for text, char in zip(said, chars, strict=True)]
    assert sum(right) > 0.85 * len(right)


@pytest.mark.parametrize(
    "content",
    [{"旻": ["咕噜旻的旻"]}, {"nameDict": {"旻": {"word": ["咕噜旻"], "pack": [], "count": 1}}}],
)
def test_users_add_descriptions(tmp_path, content):
    file = tmp_path / "more.json"
    file.write_text(json.dumps(content))
    assert resolve("咕噜民的民") == "民"
    assert resolve("咕噜民的民", files=(str(file),)) == "旻"
    assert "咕噜旻的旻" in {describe("旻", "word", Random(n), (str(file),)) for n in range(9)}


@pytest.mark.parametrize("content", ["[1]", "旻: 3", "旻旻: [a]", "旻: [3]", "{", ""])
def test_a_wrong_knowledge_file_is_refused(tmp_path, content):
    (tmp_path / "more.yaml").write_text(content)
    with pytest.raises(TurnmillError, match="single characters"):
        resolve("人民的民", files=(str(tmp_path / "more.yaml"),))


def test_the_ssd_database_loads_as_knowledge(public_data):
    assert resolve("人民的民", files=(str(public_data / "ssd/database.json"),)) == "民"


def test_retrieval_goes_by_sound_and_then_by_character():
    index = Index([("艳", "艳丽的艳"), ("严", "严厉的严"), ("明", "明天的明")])
    assert index.search("严厉的严")[:2] == [
        ("严", pytest.approx(1)),
        ("艳", pytest.approx(0.92, abs=0.01)),
    ]
    assert index.search("名田的名", limit=1)[0][0] == "明"


@pytest.mark.parametrize(
    ("text", "char"),
    [
        ("上面一个日下面一个兆", "晁"),
        ("诉讼费咋没给我记上有没有身份证", ""),
        ("那我发别人家豆腐宋嫂鱼羹没了给换成九转大肠吧", ""),
    ],
)
def test_with_no_sound_parts_name_a_character_and_talk_names_none(text, char):
    assert resolve(text) == char
