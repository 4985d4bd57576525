"""Plants one known fault in a sound dialogue, to measure the rules or a reviewer with."""

from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Turn
from turnmill.domains.pack import Pack
from turnmill.language.text import STOPS, is_han
from turnmill.synthesis.cues import done_turns, stages_of
from turnmill.synthesis.screen.prices import amount_pattern
from turnmill.synthesis.screen.rules import FEWEST_TURNS

PLANTED_PRICES = range(70, 3000, 10)

Turns = list[Turn]


def _swap_speaker(turns: Turns, pack: Pack, rng: Random) -> Turns | None:
    """Give one turn, two in a row, or all of them to the other speaker."""
    start = rng.randrange(len(turns))
    chosen = rng.choice([[start], [start, start + 1], range(len(turns))])
    return [
        Turn("user" if turn.speaker == "system" else "system", turn.text) if i in chosen else turn
        for i, turn in enumerate(turns)
    ]


def _change_price(turns: Turns, pack: Pack, rng: Random) -> Turns | None:
    """Have the agent confirm the task at a price other than those offered."""
    amounts = (match for turn in turns for match in amount_pattern().finditer(turn.text))
    prices, done = [each for each in amounts if not is_han(each[0])], done_turns(turns)
    if not (prices and done):
        return None
    model, text = rng.choice(prices), turns[done[-1]].text
    taken = {match[1] or match[2] for match in prices}
    number = rng.choice([str(n) for n in PLANTED_PRICES if str(n) not in taken])
    price = model[0].replace(model[1] or model[2], number)
    text, changed = amount_pattern().subn(price, text, count=1)
    if not changed:
        body = text.rstrip(STOPS)
        text = body + pack.about_language("comma") + price + text[len(body) :]
    return [*turns[: done[-1]], Turn("system", text), *turns[done[-1] + 1 :]]


def _reorder_stages(turns: Turns, pack: Pack, rng: Random) -> Turns | None:
    """Move the exchanges of one stage ahead of an earlier stage. The greeting stays first."""
    blocks: dict[int, Turns] = {}
    stage, end = 0, len(turns) - len(turns) % 2
    for index in range(2, end, 2):
        stage = max(stage, min(stages_of(turns[index], pack), default=0))
        blocks.setdefault(stage, []).extend(turns[index : index + 2])
    if len(blocks) < 2 or turns[0].speaker != "system":
        return None
    order = list(blocks.values())
    earlier, later = sorted(rng.sample(range(len(order)), 2))
    order.insert(earlier, order.pop(later))
    return [*turns[:2], *(turn for block in order for turn in block), *turns[end:]]


def _cut_off(turns: Turns, pack: Pack, rng: Random) -> Turns | None:
    """End after a whole turn, or in the middle of one, before the task is done."""
    end = next(iter(done_turns(turns)), len(turns) - 2)
    if end < FEWEST_TURNS:
        return None
    *kept, last = turns[: rng.randint(FEWEST_TURNS, end)]
    text = rng.choice([last.text, last.text[: len(last.text) // 2 + 1].strip()])
    return [*kept, Turn(last.speaker, text)]


FAULTS: dict[str, Callable[[Turns, Pack, Random], Turns | None]] = {
    "swapped_speaker": _swap_speaker,
    "unoffered_price": _change_price,
    "stage_order": _reorder_stages,
    "cut_off": _cut_off,
}


def plant_fault(dialogue: Dialogue, fault: str, pack: Pack, rng: Random) -> Dialogue | None:
    """The faulty dialogue, without labels; None if it has no place for that fault."""
    turns = FAULTS[fault](list(dialogue.turns), pack, rng)
    if turns is None:
        return None
    bare = tuple(Turn(turn.speaker, turn.text) for turn in turns)
    return replace(dialogue, id=f"{dialogue.id}-{fault}", turns=bare, labels=())
