"""One epoch's calls: each source with other values, other manners and a recognizer's errors."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from random import Random

import rjieba

from devtools.privacy_cases import load
from scripts.tagger.markup import PERSONAL, Call, Line, Segment, from_spans, is_chinese, read_calls
from scripts.tagger.public import public_calls
from scripts.tagger.values import Values
from turnmill.corpus.records import layer, note
from turnmill.language.zh.characters import homophones
from turnmill.simulation.dictation.settings import SubslotSettings
from turnmill.simulation.dictation.simulator import simulate

CALLS, GREETINGS = Path(__file__).with_name("calls"), Path(__file__).with_name("greetings.txt")
# The share of each public set that one epoch draws.
SHARES = {
    "evi": 0.6,
    "restaurants": 0.35,
    "multidogo": 0.6,
    "banking77": 0.25,
    "insurance": 0.5,
    "aishell": 0.45,
    "crosswoz": 0.15,
    "crsa": 0.25,
}
# Simulated dictations of each kind in an epoch. Benchmarks and tests use lower seeds.
DICTATIONS, FIRST_SEED = 60, 10**6
# jieba's parts of speech for nouns, verbs, adjectives, idioms, set phrases and abbreviations.
REWORDED = ("n", "v", "vn", "nz", "a", "i", "l", "j", "z", "b", "d")
# Exchanges of each sort that an epoch makes up from parts.
ANSWERS, LOOK_ALIKES, MESSAGES, GREETED = 1400, 2600, 1600, 700
# What a platform leaves where it has masked a value itself.
MASKS = {
    True: ("[{}]", "[{}x]", "<{}>", "【{}】"),
    False: ("[{}]", "<{}_1>", "{{{{{}}}}}", "[REDACTED]"),
}
MASKED = {
    True: {"name": "姓名", "address": "地址", "phone": "电话", "place": "地址", "+": "数字"},
    False: {},
}
FILLERS = {True: ["嗯", "呃", "那个", "啊", "就是"], False: ["uh ", "um ", "er ", "like "]}


def _each_text(call: Call, change: Callable[[Segment], str]) -> Call:
    return [
        Line(line.speaker, [Segment(each.tag, change(each)) for each in line.segments])
        for line in call
    ]


def _has_name(call: Call) -> bool:
    return any(each.tag == "name" for line in call for each in line.segments)


def _cases() -> Iterator[Call]:
    """The development cases mark what is personal, but not its kind."""
    for case in load("development"):
        marks = {"«": "personal", "‹": "unknown"}
        yield [
            Line(
                "user" if number % 2 else "system",
                [
                    Segment(marks[part[0]], part[1:-1]) if part[0] in marks else Segment("", part)
                    for part in filter(None, re.split("(«[^»]*»|‹[^›]*›)", text))
                ],
            )
            for number, text in enumerate(case.marked)
        ]


class Corpus:
    def __init__(self, data: Path, rng: Random) -> None:
        self.rng = rng
        self.written = [call for file in sorted(CALLS.glob("*.txt")) for call in read_calls(file)]
        self.cases, self.public = list(_cases()), public_calls(data)
        self.greetings = read_calls(GREETINGS)
        self.values = Values(self.written, rng)
        # What agents said before an answer of each kind, and exchanges that hold no secret.
        self.questions, self.asides = defaultdict(list), defaultdict(list)
        for call in self.written:
            for before, line in pairwise(call):
                secrets = [each for each in line.segments if each.tag in PERSONAL]
                if (before.speaker, line.speaker) != ("system", "user"):
                    continue
                if any(each.tag in PERSONAL for each in before.segments):
                    continue
                if len(secrets) == 1 and len(secrets[0].text) > 0.7 * len(line.text):
                    self.questions[secrets[0].tag, is_chinese(call)].append(before)
                elif not secrets:
                    self.asides[is_chinese(call)].append([before, line])

        # The sentences of which a customer's first message is made up.
        self.telling, self.requests = defaultdict(list), defaultdict(list)
        for call in (*self.written, *self.public["insurance"], *self.public["banking77"][::10]):
            for line in (each for each in call if each.speaker == "user"):
                size = sum(len(each.text) for each in line.segments if each.tag in PERSONAL)
                if 0 < size < 0.5 * len(line.text):
                    self.telling[is_chinese(call)].append(line)
                elif not size and line is call[0]:
                    self.requests[is_chinese(call)].append(line)

        self.look_alikes = [
            exchange
            for exchange in (*self.asides[True], *self.asides[False])
            if any(
                each.tag in ("brand", "place", "code")
                for line in exchange
                for each in line.segments
            )
        ]

    def _dictation(self, kind: str) -> Call:
        dialogue = simulate(kind, FIRST_SEED + self.rng.randrange(10**9), SubslotSettings())
        call = []
        for turn in dialogue.turns[:14]:
            spans = [
                (each.start, each.end, "spell" if note(each, "role") == "description" else kind)
                for each in layer(turn, "piece")
            ]
            call.append(Line(turn.speaker, from_spans(turn.text, spans)))
        return call

    def _reasked(self, call: Call) -> Call:
        """The public sets word each question in one way only."""
        call = list(call)
        for at, line in enumerate(call[1:]):
            tags = {each.tag for each in line.segments if each.tag in PERSONAL}
            if call[at].speaker != "system" or self.rng.random() < 0.25:
                continue
            if len(tags) == 1 and not call[at].text.startswith(("How can", "Okay")):
                call[at] = self.rng.choice(self.questions[tags.pop(), False] or [call[at]])
            elif call[at].text.startswith(("How can", "Okay")):
                call[at] = Line("system", []) if self.rng.random() < 0.6 else call[at]
        return [line for line in call if line.segments]

    def _reworded(self, segment: Segment) -> str:
        """Other nouns and verbs, so that a word that was never seen does not look like a name."""
        rng, words = self.rng, self.values.words
        if segment.tag:
            return segment.text
        if segment.text.isascii():
            return re.sub(
                r"\b[a-z]{5,}\b",
                lambda old: rng.choice(self.values.english) if rng.random() < 0.12 else old[0],
                segment.text,
            )
        return "".join(
            self.values.skewed(words[part], 2.5)
            if part in REWORDED and len(word) > 1 and rng.random() < 0.15
            else word
            for word, part in rjieba.tag(segment.text)
        )

    def _misheard(self, segment: Segment) -> str:
        rng, chinese = self.rng, not segment.text.isascii()

        def slip(old: re.Match[str]) -> str:
            draw = rng.random()
            if draw < 0.02 and chinese:
                return rng.choice(homophones(old[0])[:3] or [old[0]])
            if draw < 0.06 and len(word := old[0]) > 3:
                at = rng.randrange(1, len(word) - 1)
                pair = word[at : at + 2]
                typed = rng.choice(
                    [pair[1], pair[::-1], pair[0] + pair, rng.choice("aeiou") + pair[1]]
                )
                return word[:at] + typed + word[at + 2 :]
            return rng.choice(FILLERS[chinese]) + old[0] if draw > 0.985 else old[0]

        if segment.tag not in ("", "brand", "place"):
            return segment.text
        return re.sub("[一-鿿]" if chinese else "[a-z]+", slip, segment.text)

    def _restyled(self, call: Call, chinese: bool) -> Call:
        draw = self.rng.random()
        if draw < 0.2:
            gap = self.rng.choice(["", "", " "]) if chinese else ""
            marks = r"[，。？！、：]|[,.?!:](?= |$)"
            return _each_text(call, lambda e: e.text if e.tag else re.sub(marks, gap, e.text))
        if draw < 0.35:
            return _each_text(call, lambda e: re.sub(r"[,.?!](?= |$)", "", e.text.lower()))
        if draw < 0.38:
            return _each_text(call, lambda each: each.text.upper())
        if draw < 0.5 and not chinese:
            proper = ("name", "brand", "place", "address")
            return _each_text(call, lambda e: e.text.title() if e.tag in proper else e.text)
        return call

    def _rearranged(self, call: Call, chinese: bool) -> Call:
        """With an aside, with both sides in one line, or with the roles unknown or swapped."""
        rng, draw = self.rng, self.rng.random()
        if draw < 0.15:
            starts = [at for at, line in enumerate(call) if line.speaker == "system"]
            at = rng.choice([*starts, len(call)])
            return call[:at] + rng.choice(self.asides[chinese]) + call[at:]
        if draw < 0.25:
            joint = Segment("", rng.choice([",", ",", " ", "，"] if chinese else [" ", ". "]))
            return [Line("user", [each for line in call for each in (joint, *line.segments)][1:])]
        if draw < 0.3:
            swap = {"user": rng.choice(["system", "user"]), "system": "user"}
            return [Line(swap[line.speaker], line.segments) for line in call]
        return call

    def _masked(self, call: Call, chinese: bool) -> Call:
        form = self.rng.choice(MASKS[chinese])

        def mask(segment: Segment) -> Segment:
            if segment.tag not in (*PERSONAL, *MASKED[chinese]) or self.rng.random() < 0.15:
                return segment
            word = MASKED[chinese].get(segment.tag, "数字" if chinese else segment.tag.upper())
            return Segment("", form.format(word))

        return [Line(line.speaker, list(map(mask, line.segments))) for line in call]

    def _varied(self, call: Call, rearrange: bool = True) -> Call:
        rng, chinese = self.rng, is_chinese(call)
        call = self._rearranged(call, chinese) if rearrange else call
        call = _each_text(call, lambda e: self.values.other(e, chinese) if e.tag else e.text)
        call = self._masked(call, chinese) if rearrange and rng.random() < 0.04 else call
        call = _each_text(call, self._reworded) if rng.random() < 0.35 else call
        call = _each_text(call, self._misheard) if rng.random() < 0.25 else call
        return self._restyled(call, chinese)

    def _answered(self) -> Call:
        """A question, with any answer of its kind or with other talk."""
        rng = self.rng
        call = rng.choice(self.written)
        chinese = is_chinese(call)
        secrets = [each for line in call for each in line.segments if each.tag in PERSONAL]
        lines = []
        for secret in rng.sample(secrets, min(2, len(secrets))):
            if asked := self.questions[secret.tag, chinese]:
                aside = rng.choice(self.asides[chinese])[1]
                is_evasive = rng.random() < 0.25 and not any(each.tag for each in aside.segments)
                lines += [rng.choice(asked), aside if is_evasive else Line("user", [secret])]
        return lines + rng.choice(self.asides[chinese]) if rng.random() < 0.5 else lines

    def _message(self) -> Call:
        """A ticket: personal data amid a request, with no question before it and nothing after."""
        rng, chinese = self.rng, self.rng.random() < 0.3
        lines = rng.sample(self.telling[chinese], rng.choice([0, 1, 1, 2]))
        lines += rng.sample(self.requests[chinese], rng.choice([1, 1, 2]))
        rng.shuffle(lines)
        joint = Segment("", "，" if chinese else " ")
        return [Line("user", [each for line in lines for each in (joint, *line.segments)][1:])]

    def _greeted(self) -> Call:
        """A line that names the company, or a person in its place, beside other talk."""
        rng = self.rng
        greeting = rng.choice(self.greetings)
        chinese = is_chinese(greeting)
        if not chinese and greeting[0].text[0].islower():
            greeting = _each_text(greeting, lambda each: each.text.lower())
        before = rng.sample(self.requests[chinese], rng.randint(0, 1))
        return [*before, *greeting, *rng.sample(self.telling[chinese], rng.randint(0, 1))]

    def epoch(self) -> list[Call]:
        rng = self.rng
        calls = [self._varied(each) for each in self.written]
        calls += [self._varied(each) for _ in range(ANSWERS) if (each := self._answered())]
        calls += [self._varied(each) for each in rng.choices(self.look_alikes, k=LOOK_ALIKES)]
        calls += [self._varied(self._message(), False) for _ in range(MESSAGES)]
        calls += [self._varied(self._greeted(), False) for _ in range(GREETED)]
        calls += self.cases
        calls += [self._dictation(k) for k in ("phone", "id", "plate", "name") * DICTATIONS]
        for name, share in SHARES.items():
            drawn = rng.sample(self.public[name], int(share * len(self.public[name])))
            if name in ("aishell", "restaurants", "crsa"):
                drawn += filter(_has_name, self.public[name])
            if name in ("evi", "restaurants", "multidogo"):
                drawn = [self._reasked(each) for each in drawn]
            calls += [self._varied(each, False) if rng.random() < 0.6 else each for each in drawn]
        return calls
