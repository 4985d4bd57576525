"""Following one Chinese name, which is said, asked about, described and corrected."""

from turnmill.language.text import Span
from turnmill.language.zh.characters import sounds_like
from turnmill.language.zh.describing import Files
from turnmill.language.zh.knowledge import TELLING, Guess, guess
from turnmill.language.zh.name_odds import (
    LONGEST_GIVEN_NAME,
    LONGEST_NAME,
    is_surname,
    surname_length,
)
from turnmill.language.zh.shapes import read_parts
from turnmill.subslot.cues import blank, choose, said_classes, stance
from turnmill.subslot.mentions import Mention, Role, Tracked
from turnmill.subslot.names.statements import (
    CONVINCING,
    NAMING,
    PLAUSIBLE,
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

# The evidence that a description needs, where its sound does not say which character it is of.
FITS_AT_ALL = 4
"""For the character that is there to be kept over the one that the description writes."""
FITS_FOCUS = 5
FITS_WHEN_AWAITED, FITS_UNPROMPTED, FITS_DESPITE_SOUND = 5.5, 6, 9
FITS_AS_ONE_ANSWER = 8
COMPOSES = 12
"""To give a character whose sound was never said."""
IN_FOCUS = 3
"""What is added for the character that is being spoken of."""
MOST_PARTS_UNASKED = 6
CERTAIN = 99.0
# Stands for a name of which nothing has been heard.
NO_NAME = "?"

_DENIALS = ("wrong", "not_this", "mistaken_as", "restart")


def _is_convincing(statement: Statement) -> bool:
    return is_surname(statement.text[0]) and statement.odds > CONVINCING


class Naming:
    kind = "name"

    def __init__(self, files: Files) -> None:
        self._files = files
        self.value = ""
        self._described: set[int] = set()
        self._mentions: list[Mention] = []
        self._states: dict[int, str] = {}
        self._turn = 0
        self._odds = CERTAIN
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
        self._asked = bool(self._proposals or NAMING["asks"].search(text))
        self._offers_choice = len(self._proposals) == 2 and bool(NAMING["either"].search(text))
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
        self._turn = turn
        answer = self._stance(text)
        self._denied = answer == "wrong" or (self._denied and answer != "agree")
        self._accept_proposals(text, answer)
        restarts = "restart" in said_classes(text)
        if restarts:
            self._denied, self._asked, self._described = True, False, set()
        rest, unused = find_clues(text, self.value)[1], text
        if rejected := self._reject(rest):
            rest, unused = blank(rest, *rejected), blank(unused, *rejected)
        missing = "whole" if restarts else self._missing(expected and answer != "wrong")
        for statement in find_statements(rest, missing):
            if (statement.cue or expected) and self._state(statement, expected):
                unused = blank(unused, statement.start, statement.start + len(statement.text))
        clues = self._hear_descriptions(text, unused, expected, answer)
        changed = self._record()
        if (changed and (clues or not rejected)) or answer != "wrong":
            self._denied, self._focus = False, None
        self._asked, self._proposals = False, []
        return changed or self._denied

    def _stance(self, text: str) -> str:
        """写成艳丽的艳 corrects only what has just been read back."""
        answer = stance(text)
        is_quoted = any(each.turn == self._turn - 1 for each in self._mentions[-1:])
        if answer == "wrong" and not is_quoted and said_classes(text).isdisjoint(_DENIALS):
            return ""
        return answer

    def _reject(self, text: str) -> Span | None:
        """Turn to the character that the user calls wrong, and give the words that do so."""
        rejected = find_rejected(text, self.value)
        if not rejected:
            return None
        group = rejected.lastindex or 0
        places = self._sounding(rejected[group])
        self._focus = self._focus if self._focus in places else places[-1]
        self._note("mistake", rejected.start(group), rejected[group], self._focus)
        return rejected.span()

    def _missing(self, expected: bool) -> str:
        if not (expected and self._is_open()):
            return ""
        return "given" if self.value else "whole"

    def _hear_descriptions(self, text: str, unused: str, expected: bool, answer: str) -> list[Clue]:
        # With the name known, looser descriptions can be told from other talk.
        clues, rest = find_clues(unused, self.value or NO_NAME)
        if self._asked and answer != "agree":
            clues += loose_clues(rest)
        clues.sort()
        if self.value or expected or (clues and is_introduced(text, clues[0].start)):
            self._describe(self._as_one_answer(clues, text) or clues, text)
        return clues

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

    def _cut(self, size: int) -> None:
        """Shorten the name, and with it all that points into it."""
        self.value = self.value[:size]
        self._described = {at for at in self._described if at < size}
        self._focus = self._focus if self._focus in range(size) else None

    def _has_room(self) -> bool:
        return not self._closed and len(self.value) < self._longest()

    def _longest(self) -> int:
        return surname_length(self.value) + LONGEST_GIVEN_NAME

    def _is_open(self) -> bool:
        """Whether what comes next may simply be more of the name."""
        return self._has_room() and not self.expects_correction

    def _sounding(self, char: str) -> list[int]:
        """The positions whose character is this one or, failing that, sounds like it."""
        exact = [at for at, each in enumerate(self.value) if each == char]
        return exact or [at for at, each in enumerate(self.value) if sounds_like(each, char)]

    def _index(self, position: int | None) -> int | None:
        """A position that was said in words. "The last" may be one that is still to come."""
        if position == -1:
            position = len(self.value) - (not self._is_open())
        return position if position in range(len(self.value) + 1) else None

    def _guess(self, text: str, at: int, heard: str) -> Guess:
        """The character that a description means at a position, whatever is there now."""
        held = self.value[at : at + 1]
        heard = heard[:1] if heard and not (held and sounds_like(held, heard[0])) else held
        return guess(text, heard, at == 0, self._files)

    def _fit(self, text: str, at: int) -> float:
        return self._guess(text, at, "").evidence

    def _note_readbacks(self, text: str) -> str:
        for at in range(max(1, len(self.value) - 1)):
            part = self.value[at:]
            for start in range(len(text) - len(part) + 1):
                said = text[start : start + len(part)]
                if said == part or (len(part) > 1 and all(map(sounds_like, said, part))):
                    self._note("readback", start, said, at)
                    text = blank(text, start, start + len(part))
        return text

    def _asked_about(self, text: str) -> int | None:
        if len(self.value) == 1:
            return 0
        starts = [
            each.start() for each in NAMING["asked"].finditer(text) if self._sounding(each[0])
        ]
        starts = starts or [at for at, char in enumerate(text) if char in self.value]
        for start in starts:
            self._note("readback", start, text[start], self._sounding(text[start])[-1])
        if not starts:
            at = self._index(position_in(text))
            return at if at != len(self.value) else None
        return min(self._sounding(text[starts[-1]]), key=lambda at: (at in self._described, -at))

    def _accept_proposals(self, text: str, answer: str) -> None:
        accepted = self._proposals if answer == "agree" or NAMING["assent"].fullmatch(text) else []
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
        self._close(statement, at)
        return True

    def _close(self, statement: Statement, at: int) -> None:
        """Note whether the statement ends the name."""
        said = statement.text
        if at == 0 and len(said) > surname_length(said):
            # Two characters on their own may still be followed by a third.
            self._closed |= len(said) > 2 or bool(statement.cue)
            if self._denied and (statement.cue or len(said) > 2):
                self._cut(len(said))
        self._closed |= at > 0 and (statement.cue == "given" or len(said) > 1)

    def _placing(self, statement: Statement, expected: bool) -> int | None:
        """The position at which stated characters start, if they are of the name at all."""
        if self._gives_way_to(statement):
            self._cut(0)
            self._closed = False
        if not self.value:
            self._odds = CERTAIN if statement.cue else statement.odds
            return 0 if can_open(statement, expected) else None
        if statement.cue == "surname":
            return 0
        said, size = statement.text, len(self.value)
        matches = [sum(map(sounds_like, self.value[at:], said)) for at in range(size)]
        closest = max(range(size), key=lambda at: (matches[at], at == self._focus))
        if statement.cue == "given":
            is_next = self._is_open() and len(said) == 1 and not matches[closest]
            return size if is_next else surname_length(self.value)
        if len(said) == 1 and (at := self._placing_of_one(statement)) is not None:
            return at
        if matches[closest] == min(len(said), size):
            return closest
        return self._placing_of_new(statement, closest, matches[closest])

    def _gives_way_to(self, statement: Statement) -> bool:
        """A doubtful name that nobody has taken up gives way to a likelier one."""
        is_unanswered = len(self._mentions) == 1 and self._mentions[0].turn < self._turn
        is_doubtful = is_unanswered and self._odds < CONVINCING
        is_offered = len(statement.text) > 1 and not statement.denied
        return is_doubtful and is_offered and _is_convincing(statement)

    def _placing_of_one(self, statement: Statement) -> int | None:
        """Where a single character goes, if the words say so or it is plainly the next."""
        if (numbered := self._index(statement.position)) is not None:
            return numbered
        # 壮, and in the next turn 壮 again: the name goes on.
        is_due = self._is_open() and not self._wants_repeat and self._mentions[-1].turn < self._turn
        is_next = is_due and statement.text != self.value and statement.odds > PLAUSIBLE
        return len(self.value) if is_next else None

    def _placing_of_new(self, statement: Statement, closest: int, matches: int) -> int | None:
        """Where new characters go: over wrong ones, at the end, or from the start."""
        said, size, is_plausible = statement.text, len(self.value), statement.odds > PLAUSIBLE
        if self._denied or (statement.cue and size > surname_length(self.value)):
            return self._corrected(said, closest, matches) if is_plausible else None
        if not self._is_open():
            return None
        if size + len(said) <= self._longest():
            return size if statement.cue or is_plausible else None
        return 0 if _is_convincing(statement) else None

    def _corrected(self, said: str, closest: int, matches: int) -> int | None:
        if len(said) == 1:
            return len(self.value) - 1 if self._focus is None and self._has_room() else self._focus
        if self._asked and len(said) < len(self.value):
            return None
        if matches and closest + len(said) <= LONGEST_NAME:
            return closest
        return 0 if is_surname(said[0]) else None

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

        return min(places, key=doubt) if places else self._subject_by_fit(clue, previous)

    def _subject_by_fit(self, clue: Clue, previous: int | None) -> int | None:
        """The position whose sound a description fits best, if it fits well enough."""
        if self._focus is not None and self._fit(clue.text, self._focus) > FITS_FOCUS:
            return self._focus
        if not self._asked and len(read_parts(clue.text).present) > MOST_PARTS_UNASKED:
            return None
        scores = [
            self._fit(clue.text, at) + IN_FOCUS * (at in (self._focus, previous))
            for at in range(len(self.value))
        ]
        if clue.heard:
            needed: float = FITS_DESPITE_SOUND
        else:
            is_awaited = self.expects_correction or previous is not None
            needed = FITS_WHEN_AWAITED if is_awaited else FITS_UNPROMPTED
        best = scores.index(max(scores)) if scores and max(scores) >= needed else None
        return None if clue.loose and self._focus not in (None, best) else best

    def _as_one_answer(self, clues: list[Clue], text: str) -> list[Clue]:
        """All that was said, as one description of the character asked about, if it can be one."""
        at = self._focus
        if at is None or len(clues) < 2 or any(clue.denied or clue.position for clue in clues):
            return []
        others = {n for clue in clues for char in clue.heard for n in self._sounding(char)} - {at}
        said = text[clues[0].start : clues[-1].end]
        if others or self._fit(said, at) < FITS_AS_ONE_ANSWER:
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
            self._spread(clue, at, heard, bool(NAMING["doubled"].search(text)))
            previous = at

    def _settle(self, clue: Clue, at: int | None) -> int | None:
        """Give a described character its position, adding it or putting it there if it is new."""
        heard = clue.heard[:1]
        if at is not None and not self._is_next_character(clue, at):
            if heard and self._fit(clue.text, at) < FITS_AT_ALL:
                self._put(at, heard)
            return at
        char, at = self._new_character(clue), self._vacancy()
        if at is None or not char:
            return None
        self._put(at, char)
        return at

    def _is_next_character(self, clue: Clue, at: int) -> bool:
        """弓长张, and then 文章的章: another character with the same sound."""
        heard = clue.heard[:1]
        may_be = bool(heard) and at in self._described and self._is_open()
        return may_be and self._guess(clue.text, at, heard).char != self.value[at]

    def _new_character(self, clue: Clue) -> str:
        """The character that a description brings to the name, if it can be trusted."""
        if heard := clue.heard[:1]:
            is_sure = heard in clue.text[:-1]
            is_sure = is_sure or guess(clue.text, heard, False, self._files).evidence >= TELLING
            return heard if is_sure else ""
        if not (self._has_room() or self._denied):
            return ""
        composed = guess(clue.text, "", not self.value, self._files)
        return composed.char if composed.evidence >= COMPOSES else ""

    def _vacancy(self) -> int | None:
        """Where a new character goes: over one that is in doubt, or else at the end."""
        size = len(self.value)
        if self._focus is not None and (self._denied or not self._has_room()):
            return self._focus
        if self._denied and size:
            return max(set(range(size)) - self._described, default=size - 1)
        return size if self._has_room() else None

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
