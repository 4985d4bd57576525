"""The simulated user, who has a value to give and answers any system turn by turn."""

from random import Random
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from turnmill.corpus.records import Turn
from turnmill.language.lexicon import table
from turnmill.language.zh.characters import character, surname_ranks
from turnmill.language.zh.describing import by_word
from turnmill.personal.values import random_value
from turnmill.simulation.dictation.automata import automata, draw
from turnmill.simulation.dictation.corrections import correction
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.speech import Phrase, SpokenDescription, Voice

# After these, the user knows what the system holds.
READ_BACKS = frozenset({"implicit_confirm", "explicit_confirm", "repeat", "compare"})
_ASIDES = frozenset(
    [
        "ack",
        "ask_repeat",
        "wait",
        "doubt_identity",
        "how_signal",
        "bad_signal",
        "good_signal",
        "other",
    ]
)
_OBJECTIONS = frozenset({"update", "deny", "restart"})

# How a name is cut, as rising bounds on one draw. Above the last, it comes character by character.
NAME_AT_ONCE, SURNAME_APART = 0.7, 0.9
# How a piece of a number is given, likewise. Above the last, it is given plainly.
SLIPPED, REPEATED, STUTTERED, OVERLAPPED, ANCHORED = 0.07, 0.13, 0.18, 0.26, 0.29
DESCRIBED_UNASKED_RATE = 0.4
CHOSEN_BY_ORDER_RATE = 0.5
# With more symbols wrong, the user starts again.
MOST_CORRECTIONS = 3


class SystemAction(NamedTuple):
    """A system turn, as the user understands it."""

    action: str
    state: str
    """The value that the system holds. The user sees it only where the action reads it back."""
    text: str = ""
    position: int | None = None
    """The index of the symbol that `ask_char`, `confirm_char` or `compare` is about."""
    options: tuple[str, ...] = ()
    """For `compare`: the two values that the system might hold."""


def _cuts(kind: str, value: str, rng: Random) -> list[int]:
    """Where each piece of a value ends."""
    if kind == "name":
        surname = 2 if len(value) > 2 and value[:2] in surname_ranks() else 1
        chance = rng.random()
        inner = (
            []
            if chance < NAME_AT_ONCE
            else [surname]
            if chance < SURNAME_APART
            else range(surname, len(value))
        )
    else:
        habits = table("simulation/dictation/speech")["pieces"][kind]
        inner = habits[rng.randrange(len(habits))]
    return [*(cut for cut in inner if cut < len(value)), len(value)]


class User:
    def __init__(
        self,
        kind: str,
        rng: Random,
        settings: SubslotSettings,
        value: str | None = None,
    ) -> None:
        self.goal = value or random_value(kind, rng)
        self.voice = Voice(kind, rng, settings)
        self.cuts = _cuts(kind, self.goal, rng)
        self.told = 0
        """How many symbols of the goal have been said."""
        self.state = ""
        """What a system that understood everything would hold after the user's last turn."""
        self._kind, self._rng = kind, rng
        self._rows = automata(kind, settings.transitions)["user"]
        self._last_piece = ""
        self._objects = False

    def answer(self, reply: SystemAction) -> Turn:
        self.state, meant = reply.state, self.goal[: self.told]
        asked = reply.action if reply.action in self._rows else "ack"
        at = reply.position if (reply.position or 0) < min(len(meant), len(reply.state)) else None
        if asked in READ_BACKS:
            self._objects = reply.state != meant and meant not in reply.options
        elif asked == "confirm_char" and at is not None:
            self._objects = reply.state[at] != meant[at]
        self._objects &= reply.state != meant and self.told > 0
        allowed, otherwise = self._choices(asked, reply, at)
        action = draw(self._rows[asked], allowed, otherwise, self._rng)
        phrases = self._perform(action, asked, reply, at)
        return self.voice.turn("user", action, self.state, *phrases)

    def _choices(
        self, asked: str, reply: SystemAction, at: int | None
    ) -> tuple[frozenset[str], str]:
        """The actions that make sense now, and the one to take if the table offers none of them."""
        if asked == "ask_restart":
            return frozenset(
                {"restart"} if reply.state == "" else {"restart", "ack", "ask_state"}
            ), "restart"
        if self._objects:
            lost = self._is_lost(reply.state)
            return (frozenset({"restart"}), "restart") if lost else (_OBJECTIONS, "update")
        if (
            reply.options
            or (asked == "ask_char" and at is not None)
            or (asked == "ask_repeat" and self.told)
        ):
            return frozenset({"inform"}), "inform"
        usual = "inform" if self.told < len(self.goal) else "finish"
        extra = ("ask_state", "affirm") if self.told else ("offer",)
        return _ASIDES.union((usual, *extra)), usual

    def _is_lost(self, held: str) -> bool:
        """Whether what the system holds is past correcting."""
        if self._kind == "name":
            return len(held) != self.told
        return (
            len(held) < 2 or Levenshtein.distance(held, self.goal[: self.told]) > MOST_CORRECTIONS
        )

    def _perform(
        self, action: str, asked: str, reply: SystemAction, at: int | None
    ) -> list[Phrase]:
        if action == "restart":
            self.told, self.state, self._objects = 0, "", False
            self.cuts = self.cuts[-1:] if self._kind == "name" else self.cuts
            return [("restart", {"piece": self.voice.spoken(self._next_piece())})]
        if action == "update":
            self._objects = False
            return [self._update(at)]
        if action != "inform":
            return [(action, {})]
        if reply.options:
            return [self._choose(reply)]
        if asked == "ask_char" and at is not None:
            return [self._describe("inform.description", at)]
        if asked == "ask_repeat" and self.told:
            return [
                (
                    "inform.again",
                    {"piece": self.state[-len(self._last_piece) :] or self._last_piece},
                )
            ]
        return self._inform_name() if self._kind == "name" else [self._inform()]

    def _next_piece(self) -> str:
        end = next(cut for cut in self.cuts if cut > self.told)
        self._last_piece = self.voice.heard(self.goal[self.told : end])
        self.told, self.state = end, self.state + self._last_piece
        return self._last_piece

    def _form(self, is_first: bool) -> str:
        return "inform." + (
            "first" if is_first else "last" if self.told == len(self.goal) else "next"
        )

    def _inform(self) -> Phrase:
        before, voice, chance = self.state, self.voice, self._rng.random()
        piece = self._next_piece()
        if len(piece) > 2 and chance < STUTTERED:
            if chance < SLIPPED and (wrong := piece[:-1] + voice.confused(piece[-1])) != piece:
                return "inform.recorrect", {"wrong": wrong, "piece": piece}
            if chance < REPEATED:
                return "inform.repeat", {"piece": piece}
            return "inform.stretched", {"start": piece[: self._rng.randint(1, 2)], "piece": piece}
        if len(before) > 2 and chance < OVERLAPPED:
            piece = before[-self._rng.randint(2, 3) :] + piece
        elif len(before) > 2 and chance < ANCHORED:
            return "inform.after", {"anchor": before[-self._rng.randint(1, 3) :], "piece": piece}
        return self._form(not before), {"piece": voice.spoken(piece)}

    def _inform_name(self) -> list[Phrase]:
        start = self.told
        piece = self._next_piece()
        is_whole = start == 0 and self.told == len(self.goal)
        phrases: list[Phrase] = [
            ("inform.whole" if is_whole else self._form(not start), {"piece": piece})
        ]
        if self._rng.random() > DESCRIBED_UNASKED_RATE or len(self.state) != self.told:
            return phrases
        given = (
            self.goal[-2:]
            if len(piece) > 1 < len(self.goal) - 1 and self.told == len(self.goal)
            else ""
        )
        idioms = [word for word in character(given[:1]).words if given[1:] in word[2:]]
        if given and given[0] == given[1]:
            phrases.append(self._describe("inform.doubled", self.told - 1))
            self.state = self.state[:-2] + given
        elif given and idioms:
            phrases.append(
                (
                    "inform.shared",
                    {"description": SpokenDescription(by_word(idioms[0], given), given)},
                )
            )
            self.state = self.state[:-2] + given
        else:
            phrases.append(
                self._describe("inform.described", self._rng.randrange(start, self.told))
            )
        return phrases

    def _describe(self, key: str, at: int) -> Phrase:
        heard, char = self.state[at], self.goal[at]
        self.state = self.state[:at] + char + self.state[at + 1 :]
        return key, {"symbol": heard, "description": self.voice.described(char, heard)}

    def _update(self, at: int | None) -> Phrase:
        meant = self.goal[: self.told]
        if self._kind == "name":
            wrong = [n for n, char in enumerate(self.state) if char != meant[n]]
            return self._describe("update.description", at if at in wrong else wrong[0])
        phrase, self.state = correction(self.state, meant, self.voice)
        return phrase

    def _choose(self, reply: SystemAction) -> Phrase:
        meant = self.goal[: self.told]
        self.state = meant if meant in reply.options else reply.state
        if self._rng.random() < CHOSEN_BY_ORDER_RATE:
            return "inform.former" if self.state == reply.options[0] else "inform.latter", {}
        at = reply.position
        return "inform.choice", {
            "new": self.state if at is None else self.voice.glossed(self.state[at])
        }
