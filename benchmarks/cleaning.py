"""What `clean` removes and what it leaves, and how its time grows with calls that share a script.

    python -m benchmarks.cleaning [FOLDER]

FOLDER holds JSON Lines files in which `copy_of` marks the planted duplicates.
"""

import json
import os
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from benchmarks.data import public_data
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.steps import clean_all
from turnmill.corpus.records import Dialogue, Turn
from turnmill.corpus.shards import stream
from turnmill.flows.scaffold import create_workspace
from turnmill.formats.read import read_source
from turnmill.tasks.runner import run_stage

SCRIPT = (
    "您好，这里是客户服务中心，本次通话将被录音。为了感谢您长期以来的支持，我们为老用户准备了一项回馈活动",
    "活动期间每月赠送通用流量和通话时长，连续赠送十二个月，到期自动结束，不会产生任何额外的费用",
    "好的，您的意见我已经记录下来了，稍后会有短信发送到您的手机，请注意查收，祝您生活愉快，再见",
)
PHRASES = (
    ("我在开会", "我正开车呢", "现在不太方便", "你说吧我听着", "哪位找我", "是什么活动", "快点讲"),
    (
        "流量够用了",
        "家里有宽带",
        "打电话比较多",
        "经常出差",
        "准备换号了",
        "给老人用的",
        "信号很差",
    ),
    ("先不办了", "给我办上", "回头再说", "发短信给我看看", "问问家里人", "去营业厅办", "别再打了"),
)


def rejected(dialogues: list[Dialogue]) -> list[bool]:
    return [each.verdict == "rejected" for each in clean_all(dialogues, CleanSettings())]


def misheard(dialogue: Dialogue, errors: int, rng: random.Random) -> Dialogue:
    """A copy with wrong characters at random places, numbers included."""
    texts = [list(turn.text) for turn in dialogue.turns]
    places = [(text, i) for text in texts for i, each in enumerate(text) if each.isalnum()]
    for text, index in rng.sample(places, errors):
        text[index] = rng.choice("abcde" if text[index].isascii() else "花留参记安市道")
    turns = (Turn(t.speaker, "".join(text)) for t, text in zip(dialogue.turns, texts, strict=True))
    return replace(dialogue, id=f"{dialogue.id}-copy", turns=tuple(turns))


def scripted_calls(count: int, rng: random.Random) -> list[Dialogue]:
    """The agent's side is one script, and the user's is a few stock phrases and a number."""
    calls = []
    for number in range(count):
        replies = ["，".join(rng.sample(phrases, 2)) for phrases in PHRASES]
        replies[1] += f"，每月大概用{rng.randrange(10, 500)}块"
        pairs = zip(SCRIPT, replies, strict=True)
        turns = [
            turn for said, reply in pairs for turn in (Turn("system", said), Turn("user", reply))
        ]
        calls.append(Dialogue(str(number), tuple(turns)))
    return calls


def public_sets(rng: random.Random) -> None:
    for name in ("crosswoz/val.json.zip", "sgd/dialogues_001.json", "crsa/RawDialoguesData.json"):
        read = [each for each in read_source(public_data() / name) if isinstance(each, Dialogue)]
        plain = [Dialogue(d.id, tuple(Turn(t.speaker, t.text) for t in d.turns)) for d in read]
        print(f"{name}: {sum(rejected(plain))} of {len(plain)} distinct dialogues removed")
        for errors in (1, 2, 5):
            copies = [misheard(each, errors, rng) for each in plain]
            found = sum(rejected(plain + copies)[len(plain) :])
            print(f"  copies with {errors} wrong characters: {found / len(copies):.1%} removed")


def shared_script(rng: random.Random) -> None:
    for count in (20_000, 200_000):
        calls = scripted_calls(count, rng)
        start = time.process_time()
        removed = sum(rejected(calls))
        seconds = time.process_time() - start
        print(
            f"{count:,} calls with one script: {seconds:.1f} CPU s, {removed / count:.1%} removed"
        )


def planted(folder: Path) -> None:
    """Through the two stages of a workspace, which finds relatives before it anonymizes."""
    lines = (x for file in sorted(folder.glob("*.jsonl")) for x in file.read_bytes().splitlines())
    originals = {each["id"]: each["copy_of"] for each in map(json.loads, lines)}
    with TemporaryDirectory() as home:
        workspace = create_workspace(Path(home), [str(folder)], None)
        for stage in ("anonymize", "clean"):
            start = sum(os.times()[:4])
            run_stage(workspace, stage)
            print(f"{stage}: {sum(os.times()[:4]) - start:.1f} CPU s")
        splits = {each.origin.id: each.split for each in stream(workspace.shards("clean"))}
    copies = {id: original for id, original in originals.items() if original}
    stay = [id for id in copies if id in splits]
    apart = sum(splits[id] != splits.get(copies[id], splits[id]) for id in stay)
    others = len(originals.keys() - copies.keys() - splits.keys())
    print(
        f"{1 - len(stay) / len(copies):.1%} of {len(copies):,} copies removed, and {others} others"
    )
    print(f"{apart} of the copies that stay are in another split than their original")


def main() -> None:
    if len(sys.argv) > 1:
        planted(Path(sys.argv[1]))
        return
    public_sets(random.Random(0))
    shared_script(random.Random(0))


if __name__ == "__main__":
    main()
