"""Lines like `客服：…`, and the turns that they make: in a log, a cell or a subtitle."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from turnmill.corpus.records import Speaker
from turnmill.formats.roles import read_label, role_of
from turnmill.formats.words import fold, listed

_DATE = r"(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?(?:[-/.]\d{2,4})?)"
_CLOCK = r"(?:[上下]午 ?)?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AaPp][Mm]\b)?(?:Z|[+-]\d\d:\d\d)?"
_TIME = rf"[\[(（【]?(?:{_DATE}[ T,]{{0,2}})?{_CLOCK}(?: ?(?:-+>?|~) ?{_CLOCK})?[\])）】]?"
_LABEL = r"[^\s:：，。？！,?!；;][^:：，。？！,?!；;]{0,39}?"
_STAMP = re.compile(rf"(?:\d{{1,4}}[.、)] ?(?=\D))?(?:({_TIME})[\s\-|]*)?")
# 客服：您好   客服(10:00:01)：您好   客服 2024-05-01 10:00:01   【客服】您好
_TIMED = re.compile(rf"({_LABEL})\s*({_TIME})\s*(?:(?:：|(?<=\D):|:(?!\d\d))\s*(.*)|$)")
_SAID = re.compile(rf"({_LABEL})\s*[:：](?!//)\s*(.*)")
_BRACKETED = re.compile(r"[\[【<]([^\]】>]{1,40})[\]】>]\s*[:：]?\s*(.*)")
# 客服：您好。客户：查话费   [客服]您好[客户]查话费
_ROLE = (
    r"(?:客服|坐席|座席|客户|用户|访客|系统|机器人|agent|customer|user"
    r"|(?:说话人|speaker|spk)[ _]?\d\d?)"
)
_NEXT = rf"(?={_ROLE}[:：]|[\[【]{_ROLE}[\]】])"
_AFTER_PAUSE = re.compile(rf"(?<=[\s。？！?!.；;|，,])(?:{_NEXT}|(?=[AB][:：]))", re.IGNORECASE)
_ANYWHERE = re.compile(rf"(?<=.){_NEXT}", re.IGNORECASE)


class Line(NamedTuple):
    """A line that may start a turn. `label` is empty where it cannot."""

    whole: str
    label: str = ""
    text: str = ""
    time: str = ""


@lru_cache(maxsize=4096)
def is_field(label: str) -> bool:
    words = re.findall("[a-z]+", label.lower())
    if label.isascii():
        return bool(words) and words[-1] in listed("fields")
    return fold(label).endswith(tuple(listed("fields"))) and not re.search(r"\d号", label)


def read_line(whole: str) -> Line:
    stamp = _STAMP.match(whole)
    assert stamp
    rest, time = whole[stamp.end() :], stamp[1] or ""
    if (found := _BRACKETED.match(rest)) and _is_speaker(found[1], {}):
        return Line(whole, found[1], found[2], time)
    label, tab, text = rest.partition("\t")
    if tab and "\t" not in text and role_of(label) and not role_of(text):
        return Line(whole, label, text.strip(), time)
    if (found := _TIMED.match(rest)) and (_is_speaker(found[1], {}) or len(found[2]) > 7):
        return Line(whole, found[1], found[3] or "", found[2])
    if (found := _SAID.match(rest)) and not re.match(r".*\d:\d", rest[: found.end(1) + 2]):
        return Line(whole, found[1], found[2], time)
    if found and _is_speaker(found[1], {}):
        return Line(whole, found[1], found[2], time)
    return Line(whole)


def _is_speaker(label: str, roles: Mapping[str, Speaker]) -> bool:
    """Whether a label is surely a speaker's. `请联系客服` and `客服电话` are not."""
    if roles and fold(label) in map(fold, roles):
        return True
    role, name, numbered = read_label(label)
    if not (role and name):
        return bool(role or numbered) and not is_field(label)
    short = len(name.split()) <= 3 if name.isascii() else len(name) <= 4
    run_on = label.startswith(name) and label[len(name) :][:1].isalpha() and len(name) > 2
    return short and not run_on and not is_field(label)


def speaker_labels(lines: list[Line], roles: Mapping[str, Speaker]) -> set[str]:
    """The labels that start turns. Bare names do only where known labels leave a side open."""
    counts = Counter(line.label for line in lines if line.label)
    known = {label for label in counts if _is_speaker(label, roles)}
    named = {label for label in known if read_label(label).role}
    if len({read_label(label).role for label in named}) == 2:
        # Between 客服 and 客户, "1：查话费" is an item of a menu.
        return {label for label in known if len(label) > 1 or not read_label(label).numbered}
    if len(known - named) + bool(named) >= 2:
        return known
    others = [label for label in counts if label not in known and not is_field(label)]
    others.sort(key=lambda label: -counts[label])
    wanted = 1 if known else 2
    return known | {*others[:wanted], *(label for label in others if counts[label] > 1)}


def gather_turns(lines: list[Line], roles: Mapping[str, Speaker]) -> tuple[list[Line], list[Line]]:
    """The lines before the first turn, and the turns with their continuation lines."""
    speakers = speaker_labels(lines, roles)
    starts = [index for index, line in enumerate(lines) if line.label in speakers]
    turns = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        parts = [lines[start].text, *(line.whole for line in lines[start + 1 : end])]
        turns.append(lines[start]._replace(text="\n".join(filter(None, parts))))
    return lines[: starts[0]] if starts else lines, [turn for turn in turns if turn.text]


def split_transcript(text: str, roles: Mapping[str, Speaker]) -> list[tuple[str, str]]:
    """The label and text of each turn of one call."""
    lines = [line for each in re.split(r"[\r\n]+", text) if (line := each.strip())]
    if len(lines) == 1:
        line = re.sub(r"\\n|<br ?/?>", " ", lines[0])
        # Only a call that is written without pauses is also cut at "请联系客服：".
        paused, anywhere = _AFTER_PAUSE.split(line), _ANYWHERE.split(line)
        parts = paused if len(paused) * 2 > len(anywhere) else anywhere
        lines = [part.strip(" \t|") for part in parts]
    return [(turn.label, turn.text) for turn in gather_turns(list(map(read_line, lines)), roles)[1]]


def is_log(head: str, roles: Mapping[str, Speaker]) -> bool:
    lines = [read_line(line.strip()) for line in head.splitlines()[:200] if line.strip()]
    turns = gather_turns(lines, roles)[1]
    if any(_is_speaker(turn.label, roles) for turn in turns):
        return True
    regular = len(turns) * 2 > len(lines) or all(turn.time for turn in turns)
    return regular and len({turn.label for turn in turns}) > 1
