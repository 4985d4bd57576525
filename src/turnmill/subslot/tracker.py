"""The tracker: which values a dialogue collects, and which turns are about which of them."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from turnmill.corpus.records import Dialogue, Label, Turn, is_labelled, notes
from turnmill.language.zh.describing import Files
from turnmill.language.zh.descriptions import HAN_RUN
from turnmill.personal.values import KINDS, could_begin, has_shape
from turnmill.subslot.announcements import (
    LONG_NUMBER,
    OPENING,
    SHORTEST_START,
    Segment,
    find_announcements,
    guess_kind,
    is_asking,
    may_hold_piece,
    segments,
    speaks_of_another,
    whole_values,
)
from turnmill.subslot.cues import blank, only, scan, stance, symbols_of
from turnmill.subslot.mentions import Tracked
from turnmill.subslot.names.chinese import Naming
from turnmill.subslot.names.latin import Spelling
from turnmill.subslot.names.statements import split_names
from turnmill.subslot.numbers.dictation import Dictation
from turnmill.subslot.numbers.readings import is_whole

# Nobody dictates in a turn this long, and the work on a turn grows faster than its length.
LONGEST_TURN = 500
# A value is set aside after this many user turns that are not about it, or after the second
# figure if it is unfinished.
PATIENCE, PATIENCE_IF_UNFINISHED = 4, 10
MOST_OPEN = 6
# For how many user turns on other things the agent may still be speaking of a name.
NAME_REACH = 2
# The fewest symbols that count as an announced value, and as a read-back after other talk.
SHORTEST_VALUE = {"name": 1, "plate": 2, "number": 3}
SHORTEST_LATE_READBACK = 4
# From this length on, a number is no mere piece; a card or an order may be whole one sooner.
SUBSTANTIAL, SHORTEST_WHOLE_NUMBER = 7, 6

Collector = Dictation | Naming | Spelling


def _patience(collector: Collector) -> int:
    kind, value = collector.kind, collector.value
    is_unfinished = could_begin(kind, value) and not has_shape(kind, value)
    return PATIENCE_IF_UNFINISHED if is_unfinished else PATIENCE


class Tracker:
    """Hears a dialogue turn by turn. `files` hold more descriptions of characters."""

    def __init__(self, files: Files = ()) -> None:
        self._files = files
        self._turn = -1
        self._user_turns = 0
        self._collectors: list[Collector] = []
        self._latest: dict[str, Collector] = {}
        # The user turn at which each open collector was last spoken of, the latest last.
        self._open: dict[Collector, int] = {}
        self._unannounced: set[Collector] = set()
        # The kinds that were asked for and not yet given, with when they were asked for.
        self._wanted: dict[str, int] = {}
        self._wants_another = False

    def values(self) -> list[Tracked]:
        def counts(each: Collector) -> bool:
            if each in self._unannounced:
                return has_shape(each.kind, each.value)
            return len(each.value) >= SHORTEST_VALUE.get(each.kind, SHORTEST_VALUE["number"])

        return [each.tracked() for each in self._collectors if counts(each)]

    def value(self, kind: str = "") -> str:
        """The value so far: the latest of a kind, or of any."""
        values = (each.value for each in reversed(self._collectors) if kind in ("", each.kind))
        return next(filter(None, values), "")

    def hear(self, turn: Turn) -> None:
        self._turn += 1
        text, is_heard = turn.text, len(turn.text) <= LONGEST_TURN
        cues = find_announcements(text) if is_heard else []
        if turn.speaker == "user":
            if is_heard and (cues or self._open or self._wanted or OPENING.search(text)):
                self._hear_user(text, cues)
            self._user_turns += 1
            if self._open or self._wanted:
                self._forget()
        elif is_heard and (cues or self._open):
            self._hear_agent(text, list(segments(text, cues)))

    def _hear_user(self, text: str, cues: list[re.Match[str]]) -> None:
        self._wants_another |= bool(cues) and speaks_of_another(text)
        self._hear_numbers(text, [cue for cue in cues if cue.lastgroup != "name"])
        self._hear_names(text, announced=any(cue.lastgroup == "name" for cue in cues))

    def _forget(self) -> None:
        """Set aside the values and the requests that have not been spoken of for long."""
        now, recent = self._user_turns, list(self._open.items())[-MOST_OPEN:]
        self._open = {each: at for each, at in recent if now - at <= _patience(each)}
        self._wanted = {kind: at for kind, at in self._wanted.items() if now - at < PATIENCE}

    def _touch(self, collector: Collector) -> None:
        self._open.pop(collector, None)
        self._open[collector] = self._user_turns
        self._latest[collector.kind] = collector

    def _take(self, collector: Collector) -> None:
        """Keep a collector that the user's words were about."""
        if collector is not self._latest.get(collector.kind):
            self._collectors.append(collector)
        self._touch(collector)

    def _given(self, collector: Collector) -> None:
        self._wanted.pop(collector.kind, None)
        self._wants_another = False

    def _distance(self, collector: Collector) -> int:
        """How many user turns have gone by on other things."""
        return max(0, self._user_turns - self._open.get(collector, 0) - 1)

    def _hear_agent(self, text: str, parts: list[Segment]) -> None:
        kinds = [part.kind for part in parts[1:]]
        recalled = [self._latest[kind] for kind in kinds if kind in self._latest]
        quoted = set()
        for collector in dict.fromkeys([*reversed(self._open), *recalled]):
            if isinstance(collector, Dictation):
                text, heard = self._read_back(collector, text, parts)
                quoted |= {collector.kind} if heard else set()
            else:
                is_near = self._distance(collector) <= NAME_REACH or "name" in kinds
                heard = is_near and collector.hear_agent(self._turn, text)
            if heard:
                self._touch(collector)
        # An agent who gives a number (the hotel's phone is …) is not asking for one.
        if kinds and not LONG_NUMBER.search(text):
            asked = {kind: self._user_turns for kind in kinds if kind not in quoted}
            self._wanted = asked or self._wanted
            self._wants_another = speaks_of_another(text)

    def _read_back(self, collector: Dictation, text: str, parts: list[Segment]) -> tuple[str, bool]:
        """The agent's turn without what it quotes of one value, and whether it was about that."""
        own, distance = text, self._distance(collector)
        for part in parts[1:]:
            if part.kind != collector.kind and not part.is_vague:
                own = blank(own, len(part.text) - len(part.text.lstrip()), len(part.text))
        if distance > 1 and not may_hold_piece(collector.kind, own):
            return text, False
        tokens = scan(own, collector.kind)
        is_stray = distance and 0 < len(symbols_of(tokens)) < SHORTEST_LATE_READBACK
        if is_stray or not collector.hear_agent(self._turn, tokens):
            return text, False
        for start, end in collector.spans_in(self._turn):
            text = blank(text, start, end)
        return text, True

    def _hear_numbers(self, text: str, cues: list[re.Match[str]]) -> None:
        found = whole_values(text)
        rest = self._hear_whole_values(text, cues, found) if found else text
        first, *announced = segments(rest, cues)
        if first.text.strip() and (not announced or may_hold_piece("", first.text)):
            kind = self._current_kind(first.text) or (announced[0].kind if announced else "")
            self._dictate(kind or guess_kind(first.text), first.text, announced=bool(kind))
        for part in announced:
            kind = (part.is_vague and self._current_kind(part.text)) or part.kind
            if part.has_piece or not (is_asking(text) or found):
                self._wanted.setdefault(kind, self._user_turns)
            self._dictate(kind, part.text, announced=kind in self._wanted)

    def _hear_whole_values(
        self, text: str, cues: list[re.Match[str]], found: list[tuple[int, int, str]]
    ) -> str:
        """Take the values that are not the one awaited, and give the utterance without them."""
        rest, several = text, len(found) > 1 and stance(text) != "wrong"
        for start, end, kind in found:
            cued = [cue.lastgroup for cue in cues if cue.start() < start]
            expected = cued[-1] if cued else self._current_kind(text)
            # Eleven digits in the middle of an ID or a card are not a phone number.
            is_part = kind == "phone" and expected in ("id", "number") and kind not in self._wanted
            if several or not (kind == expected or (is_part and (cued or self._goes_on(expected)))):
                self._dictate(kind, only(text, start, end), announced=True)
                rest = blank(rest, start, end)
        return rest

    def _goes_on(self, kind: str | None) -> bool:
        latest = self._latest.get(kind or "")
        if latest is None or kind in self._wanted:
            return True
        return not is_whole(latest.kind, latest.value) and not self._distance(latest)

    def _current_kind(self, text: str) -> str:
        """The kind that unannounced symbols are most likely a piece of."""
        latest = next((each for each in reversed(self._open) if each.kind != "name"), None)
        wanted = [kind for kind in self._wanted if kind != "name"]
        if latest and wanted:
            is_recent = self._open[latest] >= max(self._wanted.values()) or latest.kind in wanted
            if (is_recent and not is_whole(latest.kind, latest.value)) or stance(text) == "wrong":
                return latest.kind
        if len(wanted) > 1:
            telling = max(SHORTEST_START.values())
            wanted.sort(
                key=lambda kind: not could_begin(kind, symbols_of(scan(text, kind))[:telling])
            )
        return wanted[0] if wanted else latest.kind if latest else ""

    def _dictate(self, kind: str, text: str, announced: bool) -> None:
        collector = self._latest.get(kind)
        is_idle = collector is None or self._distance(collector)
        if not kind or (is_idle and not may_hold_piece(kind, text)):
            return
        tokens = scan(text, kind)
        symbols = symbols_of(tokens)
        if not isinstance(collector, Dictation) or self._is_another(collector, text, symbols):
            collector = Dictation(kind)
            if not announced:
                self._unannounced.add(collector)
        is_new = collector is not self._latest.get(kind)
        distance = 0 if is_new or kind in self._wanted else self._distance(collector)
        if (symbols or not is_new) and collector.hear_user(self._turn, text, tokens, distance):
            self._take(collector)
            if symbols:
                self._given(collector)

    def _is_another(self, collector: Dictation, text: str, symbols: str) -> bool:
        kind, value = collector.kind, collector.value
        if not symbols or not value:
            return False
        is_wanted = kind in self._wanted
        if collector in self._unannounced and not has_shape(kind, value) and is_wanted:
            return True
        if stance(text) == "wrong":
            return False
        if self._wants_another and is_wanted and symbols != value and len(value) >= SUBSTANTIAL:
            return True
        return self._is_over(collector) and self._starts_anew(collector, symbols)

    def _is_over(self, collector: Dictation) -> bool:
        kind, value = collector.kind, collector.value
        if collector.expects_correction:
            return False
        # A card or an order has no known length, so it ends when the next is asked for.
        if kind == "number" and kind in self._wanted and len(value) >= SHORTEST_WHOLE_NUMBER:
            return True
        return is_whole(kind, value) or collector not in self._open

    def _starts_anew(self, collector: Dictation, symbols: str) -> bool:
        kind, start = collector.kind, symbols[: SHORTEST_START["phone"]]
        begins = kind in self._wanted and (kind == "number" or could_begin(kind, start))
        may_repeat = len(symbols) >= SUBSTANTIAL or collector.value.startswith(symbols)
        return (begins or has_shape(kind, symbols)) and not (
            may_repeat and collector.quotes(symbols)
        )

    def _hear_names(self, text: str, announced: bool) -> None:
        latest, asked = self._latest.get("name"), "name" in self._wanted
        if asked or announced:
            lists_people = stance(text) != "wrong" and not (latest and latest.expects_correction)
            for person in split_names(text) if lists_people else [text]:
                self._hear_name(person, asked, announced)
        elif latest and self._distance(latest) < NAME_REACH + (len(latest.value) == 1):
            self._hear_name(text, asked, announced)

    def _name_for(self, text: str, asked: bool, announced: bool) -> Naming | Spelling:
        """The latest name, if the utterance can be about it, or else a new one."""
        latest = self._latest.get("name")
        if isinstance(latest, Naming) or (isinstance(latest, Spelling) and not latest.is_full):
            is_free = self._wants_another or not latest.expects_correction
            may_be_another = (asked or announced) and is_free and stance(text) != "wrong"
            if not (may_be_another and latest.is_another(text, asked)):
                return latest
        return Naming(self._files) if HAN_RUN.search(text) else Spelling()

    def _hear_name(self, text: str, asked: bool, announced: bool) -> None:
        collector = self._name_for(text, asked, announced)
        # Once the agent has moved on to a number, a short answer is no more of the name.
        is_near = self._distance(collector) <= (NAME_REACH if len(collector.value) == 1 else 0)
        goes_on = collector in self._open and is_near and not self._wanted
        if collector.hear_user(self._turn, text, asked or goes_on) and collector.value:
            self._take(collector)
            self._given(collector)


def follow(turns: Sequence[Turn], files: Files = ()) -> list[Tracked]:
    """Every value that the user gives, in order, complete or not."""
    tracker = Tracker(files)
    for turn in turns:
        tracker.hear(turn)
    return tracker.values()


def is_reportable(found: Tracked) -> bool:
    """Whether a value is one of the four kinds, and more than a stray number after a cue word."""
    kind, value = found.kind, found.value
    return kind in KINDS and (
        kind == "name" or len(value) >= SUBSTANTIAL or could_begin(kind, value)
    )


def track(dialogue: Dialogue, files: Files = ()) -> Dialogue:
    """Add `piece` and `collected` labels, unless the dialogue has them."""
    if is_labelled(dialogue, "collected"):
        return dialogue
    found = [each for each in follow(dialogue.turns, files) if is_reportable(each)]
    if not found:
        return dialogue
    added: list[list[Label]] = [[] for _ in dialogue.turns]
    finals = []
    for number, (kind, value, mentions, states) in enumerate(found, 1):
        group = str(number)
        for each in mentions:
            said = dialogue.turns[each.turn].text[each.start : each.end]
            extra = notes(role=each.role, character=each.text if each.role == "description" else "")
            added[each.turn].append(
                Label("piece", "rule", kind, said, each.start, each.end, group, notes=extra)
            )
        for turn, state in states.items():
            added[turn].append(Label("collected", "rule", kind, state, group=group))
        finals.append(Label("collected", "rule", kind, value, group=group))
    turns = tuple(
        replace(turn, labels=(*turn.labels, *labels)) if labels else turn
        for turn, labels in zip(dialogue.turns, added, strict=True)
    )
    return replace(dialogue, turns=turns, labels=(*dialogue.labels, *finals))
