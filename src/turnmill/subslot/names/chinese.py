"""Following one Chinese name, which is said, asked about, described and corrected."""

import re

from turnmill.language.zh.characters import HAN, sounds_like, surname_ranks
from turnmill.language.zh.knowledge import Files, Guess, guess
from turnmill.language.zh.name_odds import surname_length
from turnmill.language.zh.shapes import read_parts
from turnmill.subslot.cues import choose, mask, said_classes, stance
from turnmill.subslot.mentions import Mention, Role, Tracked
from turnmill.subslot.names.statements import (
    ASKS,
    DOUBLED,
    Clue,
    Statement,
    can_open,
    find_clues,
    find_rejected,
    find_statements,
    is_introduced,
    loose_clues,
    position_in,
    whole_name,
)

# The character in 哪个艳, 艳是哪个字 and 艳怎么写.
_ASKED = re.compile(
    f"(?:(?<=哪个)|(?<=什么)|(?<=哪一个))(?!字){HAN}|(?![字问]){HAN}(?=字?(?:是哪|是?怎么|的话))"
)


_DENIALS = ("wrong", "not_this", "mistaken_as", "restart")


class Naming:
    kind = "name"

    def __init__(self, files: Files) -> None:
        self._files = files
        self.value = ""
        self._described: set[int] = set()
        self._mentions: list[Mention] = []
        self._states: dict[int, str] = {}
        self._turn = 0
        self._odds = 99.0
        # Whether the name was said whole, and so cannot grow by another character.
        self._closed = False
        # What the agent's last turn was about, and whether the user has said that it is wrong.
        self._focus: int | None = None
        self._proposals: list[tuple[int, str]] = []
        self._asked = self._denied = self._offers_choice = self._wants_repeat = False

    @property
    def expects_correction(self) -> bool:
        return self._denied or self._asked

    def tracked(self) -> Tracked:
        def kept(at: int | None) -> int | None:
            return at if at is not None and at < len(self.value) else None

        ordered = sorted(self._mentions, key=lambda each: (each.turn, each.spans))
        mentions = [each._replace(positions=tuple(map(kept, each.positions))) for each in ordered]
        return Tracked("name", self.value, tuple(mentions), self._states)

    def is_another(self, text: str, asked: bool) -> bool:
        """Whether an utterance gives a whole name that is not this one."""
        name = whole_name(text)
        return min(len(name), len(self.value)) > 1 and sum(map(sounds_like, self.value, name)) < 2

    def hear_agent(self, turn: int, text: str) -> bool:
        """Note read-backs, and which character the agent asks about. True if it was about this."""
        self._turn, self._proposals = turn, []
        clues, rest = find_clues(text, self.value)
        for clue in clues:
            at = self._subject(clue, None)
            if at is not None:
                char = self._guess(clue.text, at, clue.heard).char
                self._note_description(clue, char, at)
                self._proposals.append((at, char))
        self._asked = bool(self._proposals or ASKS.search(text))
        self._offers_choice = "还是" in text and len(self._proposals) == 2
        self._wants_repeat = "again" in said_classes(text)
        wants_more = self._has_room() and not said_classes(text).isdisjoint(("then", "after_it"))
        rest = self._note_readbacks(rest)
        focus = self._asked_about(rest) if self._asked else None
        if self._proposals:
            self._focus = self._proposals[-1][0]
        elif focus is not None or not self._denied:
            self._focus = focus
        return self._record() or self._asked or wants_more

    def hear_user(self, turn: int, text: str, expected: bool) -> bool:
        """Apply an utterance. Where no name is `expected`, bare characters are not taken as one."""
        self._turn, answer = turn, stance(text)
        # 写成艳丽的艳 corrects only what has just been read back.
        is_quoted = any(each.turn == turn - 1 for each in self._mentions[-1:])
        if not is_quoted and said_classes(text).isdisjoint(_DENIALS):
            answer = answer.replace("wrong", "")
        self._denied = answer == "wrong" or (self._denied and answer != "agree")
        self._accept_proposals(text, answer)
        restarts = "restart" in said_classes(text)
        if restarts:
            self._denied, self._asked, self._described = True, False, set()
        rest = find_clues(text, self.value)[1]
        unused = text
        if rejected := find_rejected(rest, self.value):
            start, char = rejected.start(rejected.lastindex or 0), rejected[rejected.lastindex or 0]
            self._focus = (
                self._focus if self._focus in self._sounding(char) else self._sounding(char)[-1]
            )
            self._note("mistake", start, char, self._focus)
            rest, unused = mask(rest, *rejected.span()), mask(unused, *rejected.span())
        is_open = self._has_room() and not self.expects_correction and answer != "wrong"
        missing = "" if not (expected and is_open) else "given" if self.value else "whole"
        for statement in find_statements(rest, "whole" if restarts else missing):
            if (statement.cue or expected) and self._state(statement, expected):
                unused = mask(unused, statement.start, statement.start + len(statement.text))
        # With the name known, looser descriptions can be told from other talk.
        clues, rest = find_clues(unused, self.value or "〇")
        clues = sorted(clues + (loose_clues(rest) if self._asked and answer != "agree" else []))
        if self.value or expected or (clues and is_introduced(text, clues[0].start)):
            self._describe(self._as_one_answer(clues, text) or clues, text)
        changed = self._record()
        if (changed and not (rejected and not clues)) or answer != "wrong":
            self._denied, self._focus = False, None
        self._asked, self._proposals = False, []
        return changed or self._denied

    def _record(self) -> bool:
        before = next(reversed(self._states.values()), "")
        if self.value != before or any(each.turn == self._turn for each in self._mentions[-1:]):
            self._states[self._turn] = self.value
        return self._turn in self._states

    def _note(self, role: Role, start: int, said: str, at: int) -> None:
        spans = tuple((start + n, start + n + 1) for n in range(len(said)))
        places = tuple(range(at, at + len(said)))
        self._mentions.append(Mention(self._turn, role, said, spans, places))

    def _note_description(self, clue: Clue, char: str, at: int) -> None:
        self._mentions.append(Mention(self._turn, "description", char, (clue[:2],), (at,)))

    def _put(self, at: int, said: str) -> None:
        self.value = self.value[:at] + said + self.value[at + len(said) :]

    def _has_room(self) -> bool:
        return not self._closed and len(self.value) < surname_length(self.value) + 2

    def _sounding(self, char: str) -> list[int]:
        """The positions whose character is this one or, failing that, sounds like it."""
        exact = [at for at, each in enumerate(self.value) if each == char]
        return exact or [at for at, each in enumerate(self.value) if sounds_like(each, char)]

    def _index(self, position: int | None) -> int | None:
        """A position that was said in words. "The last" may be one that is still to come."""
        if position == -1:
            return len(self.value) - (self.expects_correction or not self._has_room())
        return position if position is not None and position <= len(self.value) else None

    def _guess(self, text: str, at: int, heard: str) -> Guess:
        """The character that a description means at a position, whatever is there now."""
        held = self.value[at : at + 1]
        heard = heard[:1] if heard and not (held and sounds_like(held, heard[0])) else held
        return guess(text, heard, at == 0, self._files)

    def _note_readbacks(self, text: str) -> str:
        for at in range(max(1, len(self.value) - 1)):
            part = self.value[at:]
            for start in range(len(text) - len(part) + 1):
                said = text[start : start + len(part)]
                if said == part or (len(part) > 1 and all(map(sounds_like, said, part))):
                    self._note("readback", start, said, at)
                    text = mask(text, start, start + len(part))
        return text

    def _asked_about(self, text: str) -> int | None:
        if len(self.value) == 1:
            return 0
        starts = [each.start() for each in _ASKED.finditer(text) if self._sounding(each[0])]
        starts = starts or [at for at, char in enumerate(text) if char in self.value]
        for start in starts:
            self._note("readback", start, text[start], self._sounding(text[start])[-1])
        if not starts:
            at = self._index(position_in(text))
            return at if at != len(self.value) else None
        return min(self._sounding(text[starts[-1]]), key=lambda at: (at in self._described, -at))

    def _accept_proposals(self, text: str, answer: str) -> None:
        accepted = self._proposals if answer == "agree" or re.fullmatch(r"[嗯哎\W]+", text) else []
        if self._offers_choice and self._proposals:
            picked = choose(text, [char for _, char in self._proposals])
            accepted = [] if picked is None else [self._proposals[picked]]
        for at, char in accepted:
            self._put(at, char)
            self._described.add(at)

    def _state(self, statement: Statement, expected: bool) -> bool:
        """Take characters as the name, its next part, a repeat or a correction, if they can be."""
        at, said = self._placing(statement, expected), statement.text
        if at is None:
            return False
        self._note("mistake" if statement.denied else "piece", statement.start, said, at)
        if statement.denied:
            return True
        for index, char in enumerate(said, at):
            is_new = index >= len(self.value) or not sounds_like(char, self.value[index])
            if is_new or (self._denied and (index not in self._described or len(said) == 1)):
                self._put(index, char)
                self._described.discard(index)
        if at == 0 and len(said) > surname_length(said):
            # Two characters on their own may still be followed by a third.
            self._closed |= len(said) > 2 or bool(statement.cue)
            if self._denied and (statement.cue or len(said) > 2):
                self.value = self.value[: len(said)]
        self._closed |= at > 0 and (statement.cue == "given" or len(said) > 1)
        return True

    def _placing(self, statement: Statement, expected: bool) -> int | None:
        """The position at which stated characters start, if they are of the name at all."""
        said, cue, size = statement.text, statement.cue, len(self.value)
        # A name that nobody has taken up gives way to a likelier one.
        is_doubtful = (
            self._odds < 6 and len(self._mentions) == 1 and self._mentions[0].turn < self._turn
        )
        if is_doubtful and len(said) > 1 and statement.odds > 6 and said[0] in surname_ranks():
            self.value, self._closed, size = "", False, 0
        if not size:
            self._odds = 99.0 if cue else statement.odds
            return 0 if can_open(statement, expected) else None
        matches = [sum(map(sounds_like, self.value[at:], said)) for at in range(size)]
        at = max(range(size), key=lambda at: (matches[at], at == self._focus))
        is_open = self._has_room() and not self.expects_correction
        if cue == "surname":
            return 0
        if cue == "given":
            return (
                size
                if is_open and len(said) == 1 and not matches[at]
                else surname_length(self.value)
            )
        if len(said) == 1 and (numbered := self._index(statement.position)) is not None:
            return numbered
        # 壮, and in the next turn 壮 again: the name goes on.
        is_next = is_open and not self._wants_repeat and self._mentions[-1].turn < self._turn
        if is_next and len(said) == 1 and said != self.value and statement.odds > 1:
            return size
        if matches[at] == len(said) or (matches[at] == size and len(said) > size):
            return at
        if self._denied or (cue and size > surname_length(self.value)):
            return self._corrected(said, at, matches[at]) if statement.odds > 1 else None
        if is_open and size + len(said) <= surname_length(self.value) + 2:
            return size if cue or statement.odds > 1 else None
        return 0 if is_open and said[0] in surname_ranks() and statement.odds > 6 else None

    def _corrected(self, said: str, closest: int, matches: int) -> int | None:
        if len(said) == 1:
            return len(self.value) - 1 if self._focus is None and self._has_room() else self._focus
        if self._asked and len(said) < len(self.value):
            return None
        if matches and closest + len(said) <= 4:
            return closest
        return 0 if said[0] in surname_ranks() else None

    def _subject(self, clue: Clue, previous: int | None) -> int | None:
        """The position in the name that a description is about, if it is about one."""
        numbered = self._index(clue.position)
        if numbered is not None and numbered < len(self.value):
            return numbered
        heard = clue.heard[:1]
        places = [at for at, char in enumerate(self.value) if heard and sounds_like(char, heard)]
        places = places or (self._sounding(clue.topic) if clue.topic else [])

        def doubt(at: int) -> tuple[bool, ...]:
            is_other = self.value[at] not in (clue.topic, heard)
            is_settled = at in self._described and not self._denied
            return at == previous, at != self._focus, is_other, is_settled

        if places:
            return min(places, key=doubt)
        if self._focus is not None and self._guess(clue.text, self._focus, "").evidence > 5:
            return self._focus
        if not self._asked and len(read_parts(clue.text).present) > 6:
            return None
        scores = [
            self._guess(clue.text, at, "").evidence + 3 * (at in (self._focus, previous))
            for at in range(len(self.value))
        ]
        needed = 9 if heard else 5.5 if self.expects_correction or previous is not None else 6
        best = scores.index(max(scores)) if scores and max(scores) >= needed else None
        return None if clue.loose and self._focus not in (None, best) else best

    def _as_one_answer(self, clues: list[Clue], text: str) -> list[Clue]:
        """All that was said, as one description of the character asked about, if it can be one."""
        at = self._focus
        if at is None or len(clues) < 2 or any(clue.denied or clue.position for clue in clues):
            return []
        others = {n for clue in clues for char in clue.heard for n in self._sounding(char)} - {at}
        said = text[clues[0].start : clues[-1].end]
        if others or self._guess(said, at, "").evidence < 8:
            return []
        return [Clue(clues[0].start, clues[-1].end, said, self.value[at])]

    def _describe(self, clues: list[Clue], text: str) -> None:
        said: dict[int, tuple[str, list[str]]] = {}
        previous = None
        for clue in clues:
            at = self._subject(clue, previous)
            if clue.denied:
                if at is not None:
                    self._note_description(clue, self._guess(clue.text, at, clue.heard).char, at)
                    self._focus = at
                continue
            at = at if clue.loose else self._settle(clue, at)
            if at is None:
                continue
            # A second description of one character adds to the first.
            heard, texts = said.setdefault(at, (self.value[at], []))
            texts.append(clue.text.removesuffix(clue.heard[1:]))
            self._put(at, guess("，".join(texts), heard, at == 0, self._files).char)
            self._described.add(at)
            self._note_description(clue, self.value[at], at)
            self._spread(clue, at, heard, bool(DOUBLED.search(text)))
            previous = at

    def _settle(self, clue: Clue, at: int | None) -> int | None:
        """Give a described character its position, adding it or putting it there if it is new."""
        heard, size = clue.heard[:1], len(self.value)
        if at is not None:
            # 弓长张, and then 文章的章: another character with the same sound.
            grows = (
                heard and at in self._described and self._has_room() and not self.expects_correction
            )
            if not grows or self._guess(clue.text, at, heard).char == self.value[at]:
                if heard and self._guess(clue.text, at, "").evidence < 4:
                    self._put(at, heard)
                return at
        if not heard and (self._has_room() or self._denied):
            composed = guess(clue.text, "", size == 0, self._files)
            heard = composed.char if composed.evidence >= 12 else ""
        elif (
            heard not in clue.text[:-1] and guess(clue.text, heard, False, self._files).evidence < 3
        ):
            return None
        if self._focus is not None and (self._denied or not self._has_room()):
            at = self._focus
        elif self._denied and size:
            at = max(set(range(size)) - self._described, default=size - 1)
        else:
            at = size if self._has_room() else None
        if at is None or not heard:
            return None
        self._put(at, heard)
        return at

    def _spread(self, clue: Clue, at: int, was: str, doubled: bool) -> None:
        """Let one description settle a neighbour too: 壮壮, or 业精于勤的业勤."""
        char, given = self.value[at], range(surname_length(self.value), len(self.value))
        twins = [n for n in (at - 1, at + 1) if n in given and at in given]
        for other in twins:
            is_twin = sounds_like(self.value[other], was) if doubled else self.value[other] == was
            if is_twin and other not in self._described:
                self._put(other, char)
        if len(clue.heard) == 2:
            second = self._guess(clue.text[:-2] + clue.heard[1], at + 1, clue.heard[1]).char
            self._put(at + 1, second)
            self._described.add(at + 1)
        elif doubled and at in given and not twins and self._has_room():
            self._put(at + 1, char)
