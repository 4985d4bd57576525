"""Rewrite the simulated part of the bundled sample: `python -m scripts.make_sample`.

`written.csv`, beside it, is model-written. Here the airline pack's simulator writes labelled calls,
and unlabelled ones with the noise of transcribed speech, so that each stage has work to do.
"""

from pathlib import Path
from random import Random

from msgspec.structs import replace

from turnmill import sample
from turnmill.corpus.records import Dialogue, Origin, Turn
from turnmill.domains.pack import load_pack
from turnmill.formats.corpora.plain import to_line
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.scripted import simulate

LABELLED, NOISY, RESENT = 80, 170, 14
# Far from the seeds that the simulate stage uses.
FIRST_SEED = 700_000_000
FILLERS = ["嗯", "呃", "那个", "就是", "[噪音]"]
PARDONS = ["不好意思，您再说一遍", "抱歉，没听清", "您说什么"]


def noisy(dialogue: Dialogue, rng: Random) -> Dialogue:
    turns: list[Turn] = []
    for turn in dialogue.turns:
        text, draw = turn.text, rng.random()
        if turn.speaker == "system":
            head, cut, tail = text.partition("；")
            if cut and draw < 0.4:
                turns += [Turn("system", head), Turn("user", rng.choice(["嗯", "哦", "嗯嗯"]))]
                text = tail
        elif draw < 0.06 and len(text) > 6:
            turns += [Turn("user", text[:-2]), Turn("system", rng.choice(PARDONS))]
            text = "我说" + text
        elif draw < 0.3:
            text = rng.choice(FILLERS) + text
        turns.append(Turn(turn.speaker, text))
    hangs_up = rng.random() < 0.03
    return replace(dialogue, turns=tuple(turns[:5] if hangs_up else turns))


def unmarked(dialogue: Dialogue) -> Dialogue:
    """Without its surrogate spans, the invented people look real to the anonymizer."""
    turns = (
        replace(turn, labels=tuple(each for each in turn.labels if each.layer != "surrogate"))
        for turn in dialogue.turns
    )
    return replace(dialogue, turns=tuple(turns))


def main() -> None:
    pack, rng = load_pack("airline"), Random(0)
    calls = []
    for number in range(LABELLED + NOISY):
        dictation = SubslotSettings() if number >= LABELLED and rng.random() < 0.3 else None
        call = simulate(pack, FIRST_SEED + number, dictation)
        split = rng.choices(["train", "validation", "test"], [8, 1, 1])[0]
        day = f"2026-03-{rng.randint(2, 29):02}"
        call = replace(call, id=f"call-{number:03}", origin=Origin(), split=split, date=day)
        calls.append(unmarked(call) if number < LABELLED else noisy(call, rng))
    for number, call in enumerate(rng.sample(calls[LABELLED:], RESENT)):
        first = replace(call.turns[0], text="喂" * (number % 2) + call.turns[0].text)
        calls.append(replace(call, id=f"resent-{number:02}", turns=(first, *call.turns[1:])))
    for name, part in {"labelled": calls[:LABELLED], "simulated": calls[LABELLED:]}.items():
        lines = b"".join(to_line(call).rstrip() + b"\n" for call in part)
        (Path(sample.__file__).parent / "calls" / f"{name}.jsonl").write_bytes(lines)


if __name__ == "__main__":
    main()
