"""What the rule checks notice of planted faults, and reject or doubt of real CRSA dialogues."""

import time
from collections import Counter

from devtools.crsa import complete_dialogues, excerpts
from turnmill.corpus.records import Dialogue
from turnmill.domains.pack import Pack, load_pack
from turnmill.simulation.scripted import simulate
from turnmill.synthesis.screen.measure import SOUND, cases
from turnmill.synthesis.screen.rules import check

COPIES = 5


def report(title: str, sound: list[Dialogue], pack: Pack, copies: int = COPIES) -> None:
    found = [fault for each in sound if (fault := check(each, pack))]
    sure, reasons = sum(each.is_sure for each in found), Counter(each.reason for each in found)
    print(f"{title}: of {len(sound)}, {sure} rejected and {len(found) - sure} doubted", *reasons)
    passing = [each for each in sound if not check(each, pack)]
    varied = [Dialogue(f"{d.id}.{n}", d.turns) for d in passing for n in range(copies)]
    planted, caught = Counter[str](), Counter[str]()
    for fault, each in cases(varied, pack):
        if fault != SOUND:
            planted[fault] += 1
            caught[fault] += check(each, pack) is not None
    for fault, count in planted.items():
        print(f"  {fault}: {caught[fault]} of {count} noticed ({caught[fault] / count:.1%})")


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
