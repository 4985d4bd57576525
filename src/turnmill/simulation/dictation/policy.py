"""A whole system made of the tracker and a few rules, to play against the simulated user."""

from collections.abc import Sequence
from random import Random

from turnmill.corpus.records import Turn
from turnmill.language.zh.describing import Files
from turnmill.personal.values import has_shape
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import system_phrase
from turnmill.simulation.dictation.speech import Voice
from turnmill.simulation.dictation.user import SystemAction
from turnmill.subslot.cues import stance
from turnmill.subslot.tracker import Tracker

_SETTINGS = SubslotSettings()
USUAL_NAME_LENGTH = 3
# After so many turns, a short name counts as whole, and a read-back with no objection as agreed.
TURNS_FOR_SHORT_NAME, TURNS_FOR_SILENCE = 10, 12


def _may_go_on(kind: str, state: str, turns: Sequence[Turn]) -> bool:
    """Two characters that came one by one may be the start of a name."""
    if kind != "name" or len(state) >= USUAL_NAME_LENGTH or len(turns) >= TURNS_FOR_SHORT_NAME:
        return False
    return not any(state in each.text for each in turns[1::2])


def _action(kind: str, state: str, before: str, turns: Sequence[Turn]) -> str:
    if not state:
        return "request"
    is_whole = len(state) > 1 if kind == "name" else has_shape(kind, state)
    answer = stance(turns[-1].text) if state == before else ""
    if answer == "wrong":
        return "req_correct"
    was_read_back = state == before and is_whole and state in turns[-2].text
    if was_read_back and (answer or len(turns) > TURNS_FOR_SILENCE):
        return "req_more" if _may_go_on(kind, state, turns) else "bye"
    if answer == "agree" and not is_whole:
        return "req_more"
    return "explicit_confirm" if is_whole else "implicit_confirm"


def rule_system(kind: str, turns: Sequence[Turn], files: Files = ()) -> SystemAction:
    """Read back what is new, ask to confirm a value that looks whole, and end once it is agreed."""
    tracker, before = Tracker(files), ""
    for turn in turns:
        before = tracker.value(kind) if turn.speaker == "user" else before
        tracker.hear(turn)
    state = tracker.value(kind)
    reply = SystemAction(_action(kind, state, before, turns), state)
    voice = Voice(kind, Random(len(turns)), _SETTINGS)
    text = voice.turn("system", reply.action, state, system_phrase(reply, voice)).text
    return reply._replace(text=text)
