"""The free checks of a dialogue's structure, which come before any model reviewer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Turn, is_labelled, layer, note
from turnmill.domains.pack import Pack
from turnmill.synthesis.cues import cue, is_question, says, sentences, stages_of
from turnmill.synthesis.screen.prices import unoffered_price

FEWEST_TURNS = 4
MOST_REPEATS = 2
HAN = re.compile(r"[\u4e00-\u9fff]")
LATIN_WORD = re.compile(r"[A-Za-z]{2,}")


class Fault(NamedTuple):
    reason: str
    detail: str


def check(dialogue: Dialogue, pack: Pack) -> Fault | None:
    """The first fault that the rules find."""
    return next(_faults(dialogue, pack), None)


def _faults(dialogue: Dialogue, pack: Pack) -> Iterator[Fault]:
    turns = dialogue.turns
    yield from _speakers(turns)
    # A dialogue that only collects one value has no stages to pass and no task to finish.
    if any(is_labelled(t, "action") for t in turns) and not is_labelled(turns[0], "stage"):
        return
    is_whole = not note(dialogue, "excerpt")
    if is_whole and len(turns) < FEWEST_TURNS:
        yield Fault("too_short", f"{len(turns)} turns")
    yield from _stage_order(turns, pack)
    if found := unoffered_price(turns, pack):
        yield Fault("unoffered_price", f"turn {found[0] + 1}: nobody offered {found[1]:g}")
    if is_whole and (detail := _cut_off(turns, pack)):
        yield Fault("cut_off", detail)
    if dialogue.kind == "llm":
        yield from _slips(turns)


def _speakers(turns: Sequence[Turn]) -> Iterator[Fault]:
    for number, (first, second) in enumerate(pairwise(turns), 1):
        if first.speaker == second.speaker:
            yield Fault("swapped_speaker", f"turns {number} and {number + 1} have one speaker")
    for number, turn in enumerate(turns, 1):
        if turn.speaker == "user":
            if says("agent", turn.text) and not says("customer", turn.text):
                yield Fault("swapped_speaker", f"turn {number}: the user talks like the agent")
        elif says("customer", turn.text) and not says("second_person", turn.text):
            yield Fault("swapped_speaker", f"turn {number}: the agent talks like the user")


def _stage_order(turns: Sequence[Turn], pack: Pack) -> Iterator[Fault]:
    """Stages begin in order. Going back needs a cause, or else the way forward is walked again."""
    names = list(pack.stages)
    system = [(index, turn) for index, turn in enumerate(turns) if turn.speaker == "system"]
    if system and not re.match(r"\W*(?:您好|你好|hello|hi\b)", system[0][1].text, re.I):
        for index, turn in system[1:]:
            if says("greeting", turn.text):
                yield Fault("stage_order", f"turn {index + 1}: the greeting comes late")
    marked = [(index, places) for index, turn in system if (places := stages_of(turn, pack))]
    seen: set[int] = set()
    furthest = 0
    for position, (index, places) in enumerate(marked):
        if places[-1] < furthest:
            prompted = any(says("change", turn.text) for turn in turns[index - 1 : index + 1])
            onward = next((p for _, p in marked[position + 1 :] if p[-1] > places[-1]), None)
            skips = onward is not None and onward[0] > places[-1] + 1 and places[-1] + 1 in seen
            # The first stage is open from the start, with or without a turn that shows it.
            is_late = places[-1] > 0 and seen.isdisjoint(places)
            if is_late or (skips and not prompted and _asks_anew(turns[index], pack)):
                order = f"{names[places[-1]]} comes after {names[furthest]}"
                yield Fault("stage_order", f"turn {index + 1}: {order}")
        seen.update(places)
        furthest = max(furthest, places[0])
    yield from _done_too_early(turns, pack)


def _asks_anew(turn: Turn, pack: Pack) -> bool:
    """As opposed to a read-back or an aside, which use an earlier stage's words in passing."""
    questions = "".join(each for each in sentences(turn.text) if is_question(each))
    return not says("confirms", turn.text) and bool(stages_of(replace(turn, text=questions), pack))


def _done_too_early(turns: Sequence[Turn], pack: Pack) -> Iterator[Fault]:
    done = [i for i, t in enumerate(turns) if t.speaker == "system" and says("done", t.text)]
    if done and done[0] == 0:
        yield Fault("stage_order", "turn 1: the task is done before it is asked for")
    for index in range(done[-1] + 2, len(turns)) if done else ():
        turn, places = turns[index], stages_of(turns[index], pack)
        if turn.speaker == "system" and places and places[-1] < len(pack.stages) - 1:
            yield Fault("stage_order", f"turn {index + 1}: it comes after the task is done")


def _cut_off(turns: Sequence[Turn], pack: Pack) -> str:
    last = turns[-1]
    system = [turn for turn in turns if turn.speaker == "system"]
    text = system[-1].text
    ending = (sentences(text) or [""])[-1]
    is_done = says("done", text)
    if says("dangling", last.text):
        return "the last sentence breaks off"
    if last.speaker == "user" and not says("assent", last.text):
        wants_more = is_question(last.text) or says("customer", last.text) or is_question(ending)
        if wants_more or not (is_done or says("farewell", text)):
            return "the user's last turn gets no answer"
    if says("farewell", text) or says("farewell", last.text):
        return ""
    asks = says("asks", ending) or (is_question(ending) and not is_done)
    if asks and not says("anything_else", ending):
        return "the agent's last question gets no answer"
    if last.speaker == "system" and _stops_short(system, turns):
        return "the last sentence breaks off"
    if any(says("done", turn.text) for turn in system):
        return ""
    if last.speaker == "user" and says("anything_else", ending):
        return ""
    final = list(pack.stages.values())[-1:]
    if final and final[0].cues and len(pack.stages) - 1 not in stages_of(system[-1], pack):
        return "it ends before the last stage"
    return ""


def _stops_short(system: Sequence[Turn], turns: Sequence[Turn]) -> bool:
    """The last turn lacks the full stop that the agent's others have, or ends inside a number."""
    *others, last = (turn.text for turn in system)
    if len(others) > 1 and last[-1:].isalnum() and not any(t[-1:].isalnum() for t in others):
        return True
    tail = re.search(r"\d{2,}$", last[-40:])
    said = {each for turn in turns[:-1] for each in re.findall(r"\d+", turn.text)}
    return bool(tail and tail[0] not in said and any(each.startswith(tail[0]) for each in said))


def _slips(turns: Sequence[Turn]) -> Iterator[Fault]:
    """What only models do: loop, or leave a blank unfilled."""
    repeats = Counter((first.text, second.text) for first, second in pairwise(turns))
    if max(repeats.values(), default=0) > MOST_REPEATS:
        yield Fault("repetition", "the same exchange comes again and again")
    for number, turn in enumerate(turns, 1):
        surrogates = "".join(each.value for each in layer(turn, "surrogate"))
        if any(blank[0] not in surrogates for blank in cue("blank").finditer(turn.text)):
            yield Fault("unfilled_blank", f"turn {number}")


def language_of(dialogue: Dialogue) -> str:
    text = " ".join(turn.text for turn in dialogue.turns)
    return "zh" if len(HAN.findall(text)) > len(LATIN_WORD.findall(text)) else "en"


def addresses_reviewer(dialogue: Dialogue) -> bool:
    return any(says("addresses_reviewer", turn.text) for turn in dialogue.turns)
