"""Simulated dialogues that collect one value: the system's automaton plays against the user's."""

from collections.abc import Iterator
from random import Random

from turnmill.corpus.records import Dialogue, Label, Origin, Turn, notes
from turnmill.simulation.dictation.automata import automata, draw
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.speech import Phrase, Voice
from turnmill.simulation.dictation.user import SystemAction, User

# The sizes of the SSD data set.
PAPER_SIZES = {"phone": 11_000, "id": 8_000, "name": 15_000, "plate": 6_000}
MOST_TURNS = 50
# How often the agent echoes only the new piece, and not all that it holds.
PIECE_ECHO_RATE = 0.5

_ANY_TIME = frozenset({"ack", "wait", "identify", "how_signal", "good_signal", "req_correct"})
_WITH_A_STATE = frozenset(
    {"implicit_confirm", "explicit_confirm", "repeat", "ask_repeat", "ask_restart"}
)


def system_phrase(reply: SystemAction, voice: Voice, fresh: int = 0) -> Phrase:
    """The words for a system action. `fresh` is how many symbols the user has just added."""
    action, state, at = reply.action, reply.state, reply.position
    if action == "compare":
        if at is None:
            return action, {"one": reply.options[0], "other": reply.options[1]}
        one, other = (voice.glossed(option[at]) for option in reply.options)
        return "compare.symbol", {"n": at + 1, "one": one, "other": other}
    if at is not None and voice.kind == "name":
        return action, {"symbol": state[at], "description": voice.described(state[at], state[at])}
    if at is not None:
        return action, {"n": at + 1, "symbol": voice.glossed(state[at])}
    if action == "implicit_confirm" and fresh > 2 and voice.rng.random() < PIECE_ECHO_RATE:
        state = state[-fresh:]
    return action, {"state": state}


class _System:
    """The agent, who is told what the user's words amount to and has no need to understand them."""

    def __init__(self, user: User) -> None:
        self._user, self._voice = user, user.voice
        self._rows = automata(user.voice.kind, user.voice.settings.transitions)["system"]
        self._checked: set[int] = set()
        self._restarting = False

    def _allowed(self, unchecked: list[int]) -> set[str]:
        """The actions that make sense now."""
        user = self._user
        state, is_complete = user.state, user.told == len(user.goal)
        allowed = set(_ANY_TIME | _WITH_A_STATE if state else _ANY_TIME | {"request"})
        if not is_complete:
            allowed |= {"continue", "req_more"} if state else {"continue"}
        elif state == user.goal:
            allowed.add("bye")
        if unchecked and self._voice.kind == "name":
            allowed |= {"ask_char", "confirm_char"}
        elif unchecked and len(state) > 1:
            allowed |= {"compare", "confirm_char"}
        if is_complete:
            allowed.discard("ack")
        return allowed

    def reply(self, answered: str) -> SystemAction:
        user, state, rng = self._user, self._user.state, self._voice.rng
        unchecked = [at for at in range(len(state)) if at not in self._checked]
        # Having asked for a new start, the agent waits for it.
        self._restarting &= answered != "restart"
        if self._restarting and answered != "ask_state":
            return SystemAction("ask_restart", state)
        otherwise = "explicit_confirm" if state else "request"
        action = draw(self._rows[answered], self._allowed(unchecked), otherwise, rng)
        self._restarting = action == "ask_restart"
        if action == "compare":
            return self._compare(rng.choice(unchecked))
        if action in ("ask_char", "confirm_char"):
            wrong = [at for at in unchecked if state[at] != user.goal[at : at + 1]]
            at = rng.choice(wrong if wrong and len(state) == user.told else unchecked)
            self._checked.add(at)
            if len(state) == user.told:
                return SystemAction(action, state, position=at)
            action = "explicit_confirm"
        return SystemAction(action, state)

    def _compare(self, at: int) -> SystemAction:
        """Offer what was heard and what it might have been, one of which is right."""
        state, meant, voice = self._user.state, self._user.goal[: self._user.told], self._voice
        other = meant
        if state == meant:
            other = state[:at] + voice.confused(state[at]) + state[at + 1 :]
        if other == state:
            return SystemAction("explicit_confirm", state)
        differing = [
            n for n, pair in enumerate(zip(state, other, strict=False)) if len(set(pair)) > 1
        ]
        by_symbol = voice.kind == "plate" and len(differing) == 1 and len(state) == len(other)
        options = (state, other) if voice.rng.random() < 0.5 else (other, state)
        return SystemAction(
            "compare", state, position=differing[0] if by_symbol else None, options=options
        )


def _converse(user: User) -> list[Turn]:
    """A dialogue up to the goodbye."""
    system, voice = _System(user), user.voice
    turns: list[Turn] = []
    reply, fresh = SystemAction("request", ""), 0
    while reply.action != "bye" and len(turns) < MOST_TURNS - 2:
        turns.append(
            voice.turn("system", reply.action, reply.state, system_phrase(reply, voice, fresh))
        )
        told, was_right = user.told, user.state == user.goal[: user.told]
        turns.append(user.answer(reply))
        # An agent who reads back only the last piece gives no chance to correct an earlier one.
        fresh = len(user.state) - len(reply.state) if was_right and user.told > told else 0
        reply = system.reply(turns[-1].labels[0].name)
    return turns


def collect(
    kind: str, rng: Random, settings: SubslotSettings, value: str | None = None
) -> tuple[list[Turn], str]:
    """Turns to embed in a longer dialogue, from the request to the last answer, and the value."""
    user = User(kind, rng, settings, value)
    return _converse(user), user.state


def simulate(kind: str, seed: int, settings: SubslotSettings) -> Dialogue:
    name = f"subslot-{kind}-{seed}"
    user = User(kind, Random(name), settings)
    turns = _converse(user)
    turns.append(user.voice.turn("system", "bye", user.state, ("bye", {})))
    # As in the paper, each character of a name counts as a piece.
    cuts = range(1, len(user.goal) + 1) if kind == "name" else user.cuts
    final = Label(
        "collected",
        "simulated",
        kind,
        user.state,
        group="1",
        notes=notes(cuts=" ".join(map(str, cuts))),
    )
    return Dialogue(name, tuple(turns), "simulated", Origin(id=name), "train", labels=(final,))


def simulate_all(settings: SubslotSettings, seed: int = 0) -> Iterator[Dialogue]:
    """As many dialogues of each kind as the settings ask for."""
    for kind, size in settings.dialogues.items():
        for number in range(size):
            yield simulate(kind, seed * 10**9 + number, settings)
