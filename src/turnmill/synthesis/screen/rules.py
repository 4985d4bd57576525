"""The free checks of a dialogue's structure, which come before any model reviewer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Turn, is_labelled, layer, note
from turnmill.domains.pack import Pack
from turnmill.language.text import sentences, tokens
from turnmill.synthesis.cues import cue, done_turns, is_question, says, stages_of
from turnmill.synthesis.screen.prices import unoffered_price

FEWEST_TURNS = 4
MOST_REPEATS, LOOP_TOKENS = 2, 8
TAIL_CHARACTERS = 40


class Fault(NamedTuple):
    reason: str
    detail: str
    is_sure: bool = False
    """A rule that goes by wording can be wrong, and only raises a doubt."""


def check(dialogue: Dialogue, pack: Pack) -> Fault | None:
    """The first sure fault, or else the first doubt."""
    return max(faults(dialogue, pack), key=lambda each: each.is_sure, default=None)


def faults(dialogue: Dialogue, pack: Pack) -> Iterator[Fault]:
    turns = dialogue.turns
    yield from _speakers(turns)
    # A dialogue that only collects one value has no stages to pass and no task to finish.
    if any(is_labelled(t, "action") for t in turns) and not is_labelled(turns[0], "stage"):
        return
    is_whole = not note(dialogue, "excerpt")
    if is_whole and len(turns) < FEWEST_TURNS:
        yield Fault("too_short", f"{len(turns)} turns", is_sure=True)
    yield from _late_greeting(turns)
    yield from _stage_order(turns, pack)
    yield from _done_too_early(turns, pack)
    if found := unoffered_price(turns, pack):
        yield Fault("unoffered_price", f"turn {found[0] + 1}: nobody offered {found[1]:g}")
    if is_whole and turns and (detail := _cut_off(turns, pack)):
        yield Fault("cut_off", detail)
    if dialogue.kind == "llm":
        yield from _slips(turns)


def _speakers(turns: Sequence[Turn]) -> Iterator[Fault]:
    for number, (first, second) in enumerate(pairwise(turns), 1):
        if first.speaker == second.speaker:
            detail = f"turns {number} and {number + 1} have one speaker"
            yield Fault("swapped_speaker", detail, is_sure=True)
    for number, turn in enumerate(turns, 1):
        if turn.speaker == "user":
            if says("agent", turn.text) and not says("customer", turn.text):
                yield Fault("swapped_speaker", f"turn {number}: the user talks like the agent")
        elif says("customer", turn.text) and not says("second_person", turn.text):
            yield Fault("swapped_speaker", f"turn {number}: the agent talks like the user")


def _late_greeting(turns: Sequence[Turn]) -> Iterator[Fault]:
    system = [(index, turn) for index, turn in enumerate(turns) if turn.speaker == "system"]
    if system and not re.match(rf"\W*(?:{cue('hello').pattern})", system[0][1].text, re.I):
        for index, turn in system[1:]:
            if says("greeting", turn.text):
                yield Fault("stage_order", f"turn {index + 1}: the greeting comes late")


def _skips_ahead(stage: int, later: Iterable[Sequence[int]], seen: set[int]) -> bool:
    """Whether, from a stage that it went back to, the dialogue jumps over the next one."""
    onward = next((places for places in later if places[-1] > stage), None)
    return onward is not None and onward[0] > stage + 1 and stage + 1 in seen


def _stage_order(turns: Sequence[Turn], pack: Pack) -> Iterator[Fault]:
    """Stages begin in order. Going back needs a cause, or else the way forward is walked again."""
    names = list(pack.stages)
    system = ((index, turn) for index, turn in enumerate(turns) if turn.speaker == "system")
    marked = {index: places for index, turn in system if (places := stages_of(turn, pack))}
    seen: set[int] = set()
    furthest = 0
    for position, (index, places) in enumerate(marked.items(), 1):
        if (stage := places[-1]) < furthest:
            # The first stage is open from the start, with or without a turn that shows it.
            is_late = stage > 0 and seen.isdisjoint(places)
            skips = _skips_ahead(stage, islice(marked.values(), position, None), seen)
            if is_late or (skips and _goes_back_unasked(turns, index, pack)):
                order = f"{names[stage]} comes after {names[furthest]}"
                yield Fault("stage_order", f"turn {index + 1}: {order}")
        seen.update(places)
        furthest = max(furthest, places[0])


def _goes_back_unasked(turns: Sequence[Turn], index: int, pack: Pack) -> bool:
    has_cause = any(says("change", turn.text) for turn in turns[index - 1 : index + 1])
    return not has_cause and _asks_anew(turns[index], pack)


def _asks_anew(turn: Turn, pack: Pack) -> bool:
    """As opposed to a read-back or an aside, which use an earlier stage's words in passing."""
    questions = "".join(each for each in sentences(turn.text) if is_question(each))
    return not says("confirms", turn.text) and bool(stages_of(replace(turn, text=questions), pack))


def _done_too_early(turns: Sequence[Turn], pack: Pack) -> Iterator[Fault]:
    done = done_turns(turns)
    if done and done[0] == 0:
        yield Fault("stage_order", "turn 1: the task is done before it is asked for")
    for index in range(done[-1] + 2, len(turns)) if done else ():
        turn, places = turns[index], stages_of(turns[index], pack)
        if turn.speaker == "system" and places and places[-1] < len(pack.stages) - 1:
            yield Fault("stage_order", f"turn {index + 1}: it comes after the task is done")


def _cut_off(turns: Sequence[Turn], pack: Pack) -> str:
    """How the dialogue's end shows that it was cut off, if it does."""
    last, system = turns[-1], [turn for turn in turns if turn.speaker == "system"]
    if not system:
        return "the agent never speaks"
    text = system[-1].text
    ending = (sentences(text) or [""])[-1]
    if says("dangling", last.text):
        return "the last sentence breaks off"
    if last.speaker == "user" and _awaits_answer(last.text, text, ending):
        return "the user's last turn gets no answer"
    if says("farewell", text) or says("farewell", last.text):
        return ""
    if _leaves_a_question(text, ending):
        return "the agent's last question gets no answer"
    if last.speaker == "system" and _stops_short(system, turns):
        return "the last sentence breaks off"
    if _is_closed(turns, ending) or _is_last_stage(system[-1], pack):
        return ""
    return "it ends before the last stage"


def _is_closed(turns: Sequence[Turn], ending: str) -> bool:
    """The task is done, or the user has answered the agent's "anything else?"."""
    return bool(done_turns(turns)) or (
        turns[-1].speaker == "user" and says("anything_else", ending)
    )


def _awaits_answer(reply: str, text: str, ending: str) -> bool:
    """Of the user's last turn, given the agent's before it and that turn's last sentence."""
    if says("assent", reply):
        return False
    wants_more = is_question(reply) or says("customer", reply) or is_question(ending)
    return wants_more or not (says("done", text) or says("farewell", text))


def _leaves_a_question(text: str, ending: str) -> bool:
    asks = says("asks", ending) or (is_question(ending) and not says("done", text))
    return asks and not says("anything_else", ending)


def _is_last_stage(turn: Turn, pack: Pack) -> bool:
    """True too where the pack has no cues to tell by."""
    stages = list(pack.stages.values())
    return not (stages and stages[-1].cues) or len(stages) - 1 in stages_of(turn, pack)


def _stops_short(system: Sequence[Turn], turns: Sequence[Turn]) -> bool:
    """The last turn lacks the full stop that the agent's others have, or ends inside a number."""
    *others, last = (turn.text for turn in system)
    if len(others) > 1 and last[-1:].isalnum() and not any(t[-1:].isalnum() for t in others):
        return True
    tail = re.search(r"\d{2,}$", last[-TAIL_CHARACTERS:])
    said = {each for turn in turns[:-1] for each in re.findall(r"\d+", turn.text)}
    return bool(tail and tail[0] not in said and any(each.startswith(tail[0]) for each in said))


def _slips(turns: Sequence[Turn]) -> Iterator[Fault]:
    """What only models do: loop, or leave a blank unfilled."""
    # People do say "Hello?" and "Yes?" three times over.
    exchanges = (first.text + second.text for first, second in pairwise(turns))
    repeats = Counter(each for each in exchanges if len(tokens(each)) >= LOOP_TOKENS)
    if max(repeats.values(), default=0) > MOST_REPEATS:
        yield Fault("repetition", "the same exchange comes again and again", is_sure=True)
    for number, turn in enumerate(turns, 1):
        surrogates = "".join(each.value for each in layer(turn, "surrogate"))
        if any(blank[0] not in surrogates for blank in cue("blank").finditer(turn.text)):
            yield Fault("unfilled_blank", f"turn {number}", is_sure=True)


def addresses_reviewer(dialogue: Dialogue) -> bool:
    return any(says("addresses_reviewer", turn.text) for turn in dialogue.turns)
