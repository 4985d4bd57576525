"""Write a corpus to time Turnmill on: `python -m benchmarks.corpus COUNT FOLDER [zh|en] [SEED]`.

Its turns are random walks through the word pairs of the project's model-written calls, so that
they seldom repeat. Three dialogues in ten give a personal value, and one in ten is a copy.
"""

import re
import sys
import uuid
from collections import defaultdict, deque
from collections.abc import Iterator
from pathlib import Path
from random import Random

import msgspec

from scripts.tagger.markup import PERSONAL, Line, is_chinese, read_calls

CALLS = Path(__file__).parents[1] / "scripts/tagger/calls"
TURNS = range(6, 20, 2)
# About what real calls have in a turn: 24 Chinese characters, or 59 English ones.
SHORTEST = {"zh": 17, "en": 40}
PERSONAL_SHARE, COPIED_SHARE = 0.3, 0.1
FILES, COPIED_FROM = 2, 5000

State = tuple[str, ...]


def _lines(language: str) -> list[Line]:
    calls = (call for file in sorted(CALLS.glob("*.txt")) for call in read_calls(file))
    return [line for call in calls if is_chinese(call) == (language == "zh") for line in call]


def _is_personal(line: Line) -> bool:
    return any(each.tag in PERSONAL for each in line.segments)


class Writer:
    def __init__(self, language: str, seed: int) -> None:
        self._rng, self._shortest = Random(seed), SHORTEST[language]
        self._space = " " * (language == "en")
        lines = _lines(language)
        self._personal = [e.text for e in lines if e.speaker == "user" and _is_personal(e)]
        self._following = defaultdict[State, list[str]](list)
        for line in lines:
            state: State = line.speaker, "", ""
            tokens = re.findall(r" ?(?:[!-~]+|\S)", line.text)
            for token in () if _is_personal(line) else (*tokens, ""):
                self._following[state].append(token)
                state = line.speaker, state[-1], token

    def _walk(self, speaker: str) -> Iterator[str]:
        state = speaker, "", ""
        while token := self._rng.choice(self._following[state]):
            yield token
            state = speaker, state[-1], token

    def _turn(self, speaker: str) -> dict[str, str]:
        text, size = "", self._rng.randrange(1, 2 * self._shortest)
        while len(text) < size:
            text += self._space + "".join(self._walk(speaker))
        return {"speaker": speaker, "text": text.strip()}

    def dialogues(self, count: int) -> Iterator[dict[str, object]]:
        rng, earlier = self._rng, deque[list[dict[str, str]]](maxlen=COPIED_FROM)
        for _ in range(count):
            if earlier and rng.random() < COPIED_SHARE:
                turns = rng.choice(earlier)
            else:
                turns = [self._turn(("user", "system")[at % 2]) for at in range(rng.choice(TURNS))]
                if rng.random() < PERSONAL_SHARE:
                    rng.choice(turns[::2])["text"] = rng.choice(self._personal)
                earlier.append(turns)
            yield {"id": str(uuid.UUID(int=rng.getrandbits(128))), "turns": turns}


def write_corpus(folder: Path, count: int, language: str = "zh", seed: int = 0) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    writer = Writer(language, seed)
    for number in range(FILES):
        with (folder / f"calls-{seed}-{number}.jsonl").open("wb") as file:
            for dialogue in writer.dialogues(len(range(number, count, FILES))):
                file.write(msgspec.json.encode(dialogue) + b"\n")
    return folder


if __name__ == "__main__":
    count, folder, *rest = sys.argv[1:]
    write_corpus(Path(folder), int(count), *rest[:1], *map(int, rest[1:]))
