"""What the rule checks catch of planted faults, and reject of real CRSA dialogues."""

import json
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator

from benchmarks.data import public_data
from turnmill.corpus.records import Dialogue, Note, Speaker, Turn
from turnmill.domains.pack import Pack, load_pack
from turnmill.simulation.scripted import simulate
from turnmill.synthesis.screen.measure import SOUND, cases
from turnmill.synthesis.screen.rules import check

COPIES = 5
# The agent reads the booking back. This picks the complete dialogues without asking the rules.
BOOKED = re.compile(r"已经?(?:成功)?为您(?:订好|预[订定])")
SPEAKERS: dict[str, Speaker] = {
    "系统": "system",
    "system": "system",
    "用户": "user",
    "user": "user",
}


def dialogue(name: str, turns: Iterable[tuple[str, str]], *notes: Note) -> Dialogue:
    return Dialogue(name, tuple(Turn(SPEAKERS[who], text) for who, text in turns), notes=notes)


def complete_dialogues() -> Iterator[Dialogue]:
    """From the raw file, and from the response examples, whose flights have prices."""
    folder = public_data() / "crsa"
    for name, turns in json.loads((folder / "RawDialoguesData.json").read_bytes()).items():
        if BOOKED.search([*turns.values()][-1]):
            yield dialogue(name, ((key.split("_")[0], text) for key, text in turns.items()))
    annotated = {each.turns[-3:]: each for each in excerpts(longest=False)}
    for number, record in enumerate(json.loads((folder / "train.json").read_bytes())):
        if BOOKED.search(record["output"]):
            last = json.loads(record["input"])["Dialogue"]["user"]["utterances"]
            for each in annotated.values():
                if each.turns[-1].text == last and each.turns[-2].text in record["input"]:
                    times = re.findall(r"\d\d:\d\d", record["output"])
                    if times and any(times[0] in turn.text for turn in each.turns):
                        yield Dialogue(
                            f"r{number}", (*each.turns, Turn("system", record["output"]))
                        )
                        break


def excerpts(longest: bool = True) -> list[Dialogue]:
    """The annotated prefixes; by default only the longest of each dialogue."""
    records = json.loads((public_data() / "crsa" / "AnnotationTrainData.json").read_bytes())
    texts = sorted({record["input"].strip("'") for record in records})
    return [
        dialogue(f"a{n}", re.findall(r"^(系统|用户)：(.*)", text, re.M), Note("excerpt", "true"))
        for n, (text, later) in enumerate(zip(texts, [*texts[1:], ""], strict=True))
        if not (longest and later.startswith(text))
    ]


def report(title: str, sound: list[Dialogue], pack: Pack, copies: int = COPIES) -> None:
    rejected = Counter(fault.reason for each in sound if (fault := check(each, pack)))
    print(f"{title}: {rejected.total()} of {len(sound)} rejected {dict(rejected) or ''}")
    passing = [each for each in sound if not check(each, pack)]
    varied = [Dialogue(f"{d.id}.{n}", d.turns) for d in passing for n in range(copies)]
    planted, caught = Counter[str](), Counter[str]()
    for fault, each in cases(varied, pack):
        if fault != SOUND:
            planted[fault] += 1
            caught[fault] += check(each, pack) is not None
    for fault, count in planted.items():
        print(f"  {fault}: {caught[fault]} of {count} caught ({caught[fault] / count:.1%})")


def main() -> None:
    airline = load_pack("airline")
    report("CRSA, complete", list(complete_dialogues()), airline)
    report("CRSA, excerpts", excerpts(), airline, copies=0)
    for name in ("airline", "telecom"):
        pack = load_pack(name)
        report(f"Simulated, {name}", [simulate(pack, seed) for seed in range(300)], pack, copies=1)
    dialogues, start = [*complete_dialogues()] * 20, time.process_time()
    for each in dialogues:
        check(each, airline)
    print(f"{len(dialogues) / (time.process_time() - start):,.0f} dialogues per CPU second")


if __name__ == "__main__":
    main()
