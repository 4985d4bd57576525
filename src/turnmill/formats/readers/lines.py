"""Lines like `客服：…`, and the turns that they make: in a log, a cell or a subtitle."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from turnmill.formats.chunks import DOUBT, EVENT, Role, Segment
from turnmill.formats.speakers import read_label, role_of
from turnmill.formats.times import HALF_DAY
from turnmill.formats.trimming import LONGEST_LINE
from turnmill.formats.words import either, fold, listed, pattern
from turnmill.language.lexicon import word_lists
from turnmill.language.text import is_han

LONGEST_NAME = 4
"""In words, or in Chinese characters."""
LONGEST_ROLE, LONGEST_HEAD = 20, 60
SHORTEST_SURE_TIME = 8

_NAMED_MONTH = rf"(?:{either('months')}\.? \d\d?|\d\d? {either('months')}\.?)(?:,? \d{{4}})?"
_YEAR, _MONTH, _DAY, _WEEKDAY = map(either, ("year", "month", "day", "weekdays"))
_YEAR_FIRST = rf"\d{{4}}(?:[-/.]|{_YEAR})\d\d?(?:[-/.]|{_MONTH})\d\d?{_DAY}?"
_YEAR_LAST = r"\d\d?[-/.]\d\d?(?:[-/.]\d{2,4})?"
_DATE = rf"(?:{_WEEKDAY},? )?(?:{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED_MONTH})(?: {_WEEKDAY})?"
_CLOCK = (
    rf"(?:{HALF_DAY} ?)?\d\d?:\d\d(?::\d\d)?(?:[.,]\d{{1,9}})?(?:\s?{HALF_DAY}(?![a-z]))?"
    r"(?:Z|[+-]\d\d:\d\d| (?:UTC|GMT|[ECMP][SD]T|[a-z]{4,10}/[a-z_]{3,20})\b)?"
)
# ( 1m 12s )   [0.6s]   [0.60s -> 2.50s]   [12.5 - 14.0]
_SECONDS = r"(?:(?:\d{1,6}(?:\.\d{1,3})?(?:ms|[hms]) ?){1,3}|\d{1,6}\.\d{1,3} ?)"
_ELAPSED = rf"[\[(] ?{_SECONDS}(?:(?:-+>?|~|,) ?{_SECONDS})?[\])]"
_TIME = (
    rf"(?:[\[(（【]? ?(?:{_DATE}(?:[ T,]{{0,2}}| - |,? at ))?{_CLOCK}(?: ?(?:-+>?|~) ?{_CLOCK})?"
    rf"(?: ?[\])）】])?|{_ELAPSED})"
)
_LABEL = r"(?:(?-i:[A-Z][\w'-]{1,20}, (?=[A-Z]))?[^\s:：，。？！,?!；;][^:：，。？！,?!；;]{0,39}?)"
_COLON = r"(?:：|(?<=\D):|:(?!\d\d))"


def _compile(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_STAMP = _compile(rf"(?:\d{{1,4}}[.、)] ?(?=\D))?(?:({_TIME})[\s\-–|]{{0,8}})?")
# 客服：您好   客服(10:00:01)：您好   客服 2024-05-01 10:00:01   【客服】您好
_TIMED = _compile(
    rf"({_LABEL}(?:[:：]\w{{1,12}}?)?)(\s{{0,8}})({_TIME})\s{{0,8}}(?:{_COLON}\s*(.*)|$)"
)
_SAID = _compile(rf"({_LABEL})\s{{0,8}}[:：](?!//)\s*(.*)")
_BRACKETED = re.compile(r"[\[【<]([^\]】>]{1,40})[\]】>]\s*[:：]?\s*(.*)")
_BARE = re.compile(rf"{_LABEL}(?:<[^<>]{{1,60}}>)?")
_CLERK = re.compile(r"(\w{1,12})[:：]\s*(.*)")
# Tencent's recognizer: [0:0.020,0:2.380,1]  您好
_RANGE = re.compile(r"(\[\d+:[\d.]+,\d+:[\d.]+),(\d)\]\s*(.*)")
_HAS_TIME = re.compile(r"\d(?::\d\d|[hms.])")
_TIME_OF_DAY = re.compile(r"\d:\d\d")
_HAS_DATE = _compile(rf"{_DATE}[ T,]")
# 客服：您好。客户：查话费   [客服]您好[客户]查话费
_ROLE = f"(?:{'|'.join(word_lists('speakers')['inline'])})"
_NEXT = rf"(?={_ROLE}[:：]|[\[【]{_ROLE}[\]】])"
_AFTER_PAUSE = _compile(rf"(?<=[\s。？！?!.；;|，,])(?:{_NEXT}|(?=[AB][:：]))")
_ANYWHERE = _compile(rf"(?<=.){_NEXT}")
_BEFORE_STAMP = _compile(rf"(?<=\s)(?=[\[(])(?={_TIME} ?{_LABEL}[:：])")
_HTML_BREAK = _compile(r"<br ?/?>|</?(?:p|div)(?: [^<>]{0,200})?>")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[A-Za-z]")
_PERSON = re.compile(r"[A-ZÀ-Þ][^\W\d_]*[.,]?(?:[ '-][A-ZÀ-Þ][^\W\d_]*\.?){1,3}")

Roles = Mapping[str, Role]


class Line(NamedTuple):
    """A line that may start a turn. `label` is empty where it cannot."""

    whole: str
    label: str = ""
    text: str = ""
    time: str = ""


@lru_cache(maxsize=4096)
def is_field(label: str) -> bool:
    if read_label(label).removal:
        return False
    if label.isascii():
        words = re.findall("[a-z]+", label.lower())
        return bool(words) and words[-1] in listed("fields")
    return fold(label).endswith(tuple(listed("fields"))) and not re.search(r"\d[^\W\da-z]$", label)


def tidy(line: str) -> str:
    """Without a terminal's colours, and the marks that messengers put in front."""
    return (_COLOUR.sub("", line) if "\x1b" in line else line).lstrip("\ufeff\u200e\u200f").strip()


@lru_cache(maxsize=4096)
def _is_role_word(label: str) -> bool:
    return label.isalpha() and bool(role_of(label)) and not is_field(label)


def _label_then_time(whole: str, rest: str) -> Line | None:
    found = _TIMED.match(rest) if _HAS_TIME.search(rest, 0, 100) else None
    if not found:
        return None
    label, space, time, text = found.groups("")
    first, colon, _ = label.replace("：", ":").partition(":")
    if colon and not (
        read_label(first).firm or (text and time[-1] in ")）" and not role_of(first))
    ):
        return None
    set_apart = len(space) > 1 or space == "\t" or time[-1] in ")）]】" or _PERSON.fullmatch(label)
    sure = _is_speaker(label, {}) or len(time) >= SHORTEST_SURE_TIME or set_apart
    return Line(whole, label, text, time.strip()) if sure else None


def _label_then_colon(whole: str, rest: str, time: str) -> Line | None:
    found = _SAID.match(rest)
    if not found:
        return None
    label, text = found.groups()
    if re.match(r".*\d:\d", rest[: found.end(1) + 2]) and not _is_speaker(label, {}):
        return None
    if not label.isascii() and read_label(label).firm and (clerk := _CLERK.match(text)):
        return Line(whole, f"{label}:{clerk[1]}", clerk[2], time)
    return Line(whole, label, text, time)


def _role_then_colon(whole: str, rest: str, time: str) -> Line | None:
    """The commonest form, which needs no pattern."""
    label, colon, text = rest.partition("：" if "：" in rest[:8] else ": ")
    known = colon and len(label) < LONGEST_ROLE and _is_role_word(label)
    return Line(whole, label, text.lstrip(), time) if known else None


def read_line(whole: str) -> Line:
    if whole[:1].isalpha() and (line := _role_then_colon(whole, whole, "")):
        return line
    stamp = _STAMP.match(whole)
    assert stamp
    rest, time = whole[stamp.end() :], stamp[1] or ""
    if line := _role_then_colon(whole, rest, time):
        return line
    if found := _RANGE.match(whole):
        return Line(whole, found[2], found[3], found[1] + "]")
    if (found := _BRACKETED.match(rest)) and _is_speaker(found[1], {}):
        return Line(whole, found[1], found[2], time)
    label, tab, text = rest.partition("\t")
    if tab and "\t" not in text and role_of(label) and not role_of(text):
        return Line(whole, label, text.strip(), time)
    if line := (not time and _label_then_time(whole, rest)) or _label_then_colon(whole, rest, time):
        return line
    # 2025-03-04 9:10:05 陆小满, with the text on the lines below
    if time and _BARE.fullmatch(rest) and len(rest.split()) <= LONGEST_NAME and not is_event(rest):
        return Line(whole, rest, "", time)
    return Line(whole, "", rest if time else "", time)


def is_event(line: str) -> bool:
    """Of a line that has no speaker."""
    forms = (pattern("events"), pattern("event lines"))
    return len(line) < LONGEST_LINE and any(each.fullmatch(line.strip("\u200e")) for each in forms)


def _introduces(line: Line, speakers: set[str]) -> bool:
    """Salesforce writes `Agent Odile M` when she takes the chat."""
    role, _, name = line.whole.partition(" ")
    return name in speakers and bool(role_of(role))


@lru_cache(maxsize=4096)
def _is_known(label: str) -> bool:
    role, name, numbered, _, removal, _ = read_label(label)
    if not (role and name):
        return bool(role or numbered or removal) and not is_field(label)
    short = len(name.split()) < LONGEST_NAME if name.isascii() else len(name) <= LONGEST_NAME
    run_on = label.startswith(name) and label[len(name) :][:1].isalpha() and len(name) > 2
    return short and not run_on and not is_field(label)


def _is_speaker(label: str, roles: Roles) -> bool:
    """Whether a label is surely a speaker's. `请联系客服` and `客服电话` are not."""
    return _is_known(label) or (bool(roles) and fold(label) in map(fold, roles))


def _is_person(label: str) -> bool:
    """Whether a label has the form of a full name."""
    if not is_han(label) or not 1 < len(label) < LONGEST_NAME:
        return bool(_PERSON.fullmatch(label))
    from turnmill.language.names import lexicon

    return label[0] in lexicon().surnames and label[:2] not in lexicon().words


def _unstamped_speakers(counts: Counter[str], known: set[str]) -> set[str]:
    """Bare names start turns only where known labels leave a side open."""
    speaking = {label for label in known if not read_label(label).removal}
    named = {label for label in speaking if read_label(label).role}
    if len({read_label(label).role for label in named}) == 2:
        # Between 客服 and 客户, "1：查话费" is an item of a menu.
        return {label for label in known if len(label) > 1 or not read_label(label).numbered}
    if len(speaking - named) + bool(named) >= 2:
        return known
    others = [label for label in counts if label not in known]
    # Mark Price is no field, if he keeps speaking.
    others = [e for e in others if not is_field(e) or (counts[e] > 1 and _PERSON.fullmatch(e))]
    others.sort(key=lambda label: (is_field(label), -counts[label]))
    leads, rest = others[: 1 if speaking else 2], others[1 if speaking else 2 :]
    more = (e for e in rest if not is_field(e) and (counts[e] > 1 or _is_person(e)))
    return known | {*leads, *more}


def speaker_labels(lines: list[Line], roles: Roles) -> set[str]:
    counts = Counter(line.label for line in lines if line.label and (line.text or not line.time))
    known = {line.label for line in lines if line.label and _is_speaker(line.label, roles)}
    return _unstamped_speakers(counts, known)


def _form(line: Line) -> tuple[bool, ...]:
    """How a line is stamped. A log stamps all its turns alike, and "10:30 出发" otherwise."""
    time = line.time
    leads = line.whole.startswith(time[:-1])
    return leads, time[-1] in ")）]】", bool(_HAS_DATE.search(time)), time.count(":") > 1


def _stamped_turns(lines: list[Line], roles: Roles) -> tuple[set[int], set[int]]:
    """In a log that stamps its turns: the stamped lines with a speaker, and those with none."""
    stamped = [(place, line) for place, line in enumerate(lines) if line.time]
    heads = [
        (place, line)
        for place, line in stamped
        if line.label
        and (line.whole.startswith(line.time) or line.text or not is_field(line.label))
        if line.text or any(not following.time for following in lines[place + 1 : place + 2])
    ]
    plain = sum(not e.time and bool(e.label) and _is_speaker(e.label, roles) for e in lines)
    if len(heads) <= plain or len(heads) < 2:
        return set(), set()
    usual = Counter(_form(line) for _, line in heads).most_common(1)[0][0]
    # Where the text follows on the same line, a stamp and a few words are no heading.
    inline = sum(bool(line.text) for _, line in heads) * 2 > len(heads)
    labels = {e.label for _, e in heads if _form(e) == usual and (e.text or not inline)}
    others = (e for _, e in heads if e.label not in labels and _form(e)[:3] == usual[:3])
    labels |= {e.label for e in others if _is_person(e.label)}
    turns = {place for place, line in stamped if line.label in labels}
    return turns, {place for place, line in stamped if _form(line) == usual} - turns


def _is_like_a_turn(line: Line, speakers: set[str], stamped: bool, is_title: bool) -> bool:
    """Of a line that was not understood as one."""
    if stamped:
        start = line.whole[:LONGEST_HEAD]
        return bool(_TIME_OF_DAY.search(start)) and start.startswith(tuple(speakers))
    return bool(line.label) and not (is_title or is_field(line.label)) and _is_person(line.label)


def gather_turns(lines: list[Line], roles: Roles) -> tuple[list[Line], list[Line]]:
    """The lines before the first turn, and the turns with their continuation lines.

    Among the turns, an event has the label `EVENT`, and `DOUBT` follows what was not understood.
    """
    if all(line.text and _is_role_word(line.label) for line in lines):
        return [], lines
    starts, strays = _stamped_turns(lines, roles)
    speakers = {lines[place].label for place in starts} or speaker_labels(lines, roles)
    # Among stamped turns, "Model: K2" is text, though "model" is a word for a role.
    sure = speakers | {
        line.label for line in lines if line.label and read_label(line.label).removal
    }
    preamble, entries = list[Line](), list[tuple[Line, list[str]]]()
    said: list[str] | None = None
    for place, line in enumerate(lines):
        if line.label in sure or (line.time and line.label and _is_speaker(line.label, roles)):
            entries.append((line, said := [line.text]))
            continue
        if said is None:
            preamble.append(line)
        bare = line.text if line.time and not line.label else line.whole.strip("-=#_~—─ ")
        if is_event(bare) or (said is not None and _introduces(line, speakers)):
            entries.append((Line(line.whole, EVENT), [line.whole]))
        elif place in strays:
            entries.append((line._replace(label=""), said := [f"{line.label} {line.text}".strip()]))
            entries.append((Line(line.whole, DOUBT), [line.whole]))
        else:
            if said is not None:
                said.append(line.whole)
            if _is_like_a_turn(line, speakers, bool(starts), said is None):
                entries.append((Line(line.whole, DOUBT), [line.whole]))
    joined = (head._replace(text="\n".join(filter(None, parts))) for head, parts in entries)
    return preamble, [] if said is None else [turn for turn in joined if turn.text]


def unfolded(text: str) -> str:
    """With line feeds for HTML's breaks."""
    return _HTML_BREAK.sub("\n", text) if "<" in text else text


def _cell_lines(text: str) -> list[str]:
    lines = [line for each in re.split(r"[\r\n]+", unfolded(text)) if (line := tidy(each))]
    if len(lines) != 1:
        return lines
    line = lines[0].replace("\\n", " ")
    if len(parts := _BEFORE_STAMP.split(line)) == 1:
        # Only a call that is written without pauses is also cut at "请联系客服：".
        paused, anywhere = _AFTER_PAUSE.split(line), _ANYWHERE.split(line)
        parts = paused if len(paused) * 2 > len(anywhere) else anywhere
        escaped = [each for part in lines[0].split("\\n") if (each := part.strip())]
        parts = escaped if len(escaped) > len(parts) else parts
    return [part.strip(" \t|") for part in parts]


def split_transcript(text: str, roles: Roles) -> list[Segment]:
    """The label and text of each turn of one call."""
    turns = gather_turns(list(map(read_line, _cell_lines(text))), roles)[1]
    return [(turn.label, turn.text) for turn in turns]


def is_log(head: str, roles: Roles) -> bool:
    lines = [read_line(text) for line in head.splitlines()[:200] if (text := tidy(line))]
    turns = [e for e in gather_turns(lines, roles)[1] if e.label not in (EVENT, DOUBT)]
    if any(_is_speaker(turn.label, roles) for turn in turns):
        return True
    regular = len(turns) * 2 > len(lines) or all(turn.time for turn in turns)
    return regular and len({turn.label for turn in turns}) > 1
