"""How the real dialogues are written, and making a model's dialogue keep to that."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean, median
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.edits import Replacement, edit_turn
from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import Dialogue, Label, Speaker, Turn, layer
from turnmill.language.text import HAN, PAUSES, STOPS, clauses, tokens
from turnmill.language.zh.script import to_simplified, to_traditional
from turnmill.synthesis.cues import cue

FEWEST_DIALOGUES = 3
"""A habit, a phrase or a value is the corpus's only if this many dialogues show it."""
FEWEST_TURNS = 20
NEVER = 0.04
STOCK_SHARE, STOCK_PHRASES, STOCK_TOKENS = 0.05, 6, range(4, 25)
STATES = layers_with(describes="state")

# Not the marks in 4.5, 1,200, 9:30 or a.b@c.org.
INNER = r"(?:[，。；：！？、]|[,.;:!?](?![A-Za-z\d]))+ *(?=\S)"
HABITS = {
    "a final full stop": re.compile(r"[。.]+$"),
    "a final question mark": re.compile(r"[？?]+$"),
    "exclamation marks": re.compile(r"[！!]+"),
    "inner punctuation": re.compile(INNER),
    "capital letters": re.compile(r"[A-Z]"),
    "full-width marks": re.compile(r"[，；：！？]"),
}
STOP, QUESTION, EXCLAMATION, PUNCTUATION, CAPITALS, WIDE = HABITS
BETWEEN_NUMBERS = re.compile(rf"(?<=\d){INNER}(?=\d)")

Change = tuple[re.Pattern[str], Callable[[str], str]]


class Voice(Struct, frozen=True):
    """One speaker's way of writing."""

    shares: dict[str, float]
    """For each habit that tells something of this corpus, the share of turns that have it."""
    tokens: int
    """The median length of a turn, in words or Chinese characters."""
    spaces: bool
    """Whether a space stands where others would put a comma."""

    def never(self, habit: str) -> bool:
        return self.shares.get(habit, 1) < NEVER


class Style(Struct, frozen=True):
    opens: Speaker = "system"
    traditional: bool = False
    voices: dict[Speaker, Voice] = {}
    stock: tuple[str, ...] = ()
    """What the agents say again and again."""


def style_of(real: Sequence[Dialogue]) -> Style:
    if len(real) < FEWEST_DIALOGUES:
        return Style(real[0].turns[0].speaker if real else "system")
    turns = [turn for each in real for turn in each.turns]
    letters = Counter("".join(turn.text for turn in turns))
    old, new = (sum(letters[c] for c in pairs) for pairs in (to_simplified(), to_traditional()))
    texts = {who: [t.text for t in turns if t.speaker == who] for who in get_args(Speaker)}
    return Style(
        opens=Counter(each.turns[0].speaker for each in real).most_common(1)[0][0],
        traditional=old > new,
        voices={who: _voice(own) for who, own in texts.items() if len(own) >= FEWEST_TURNS},
        stock=_stock(real),
    )


def _voice(texts: Sequence[str]) -> Voice:
    def share(pattern: str | re.Pattern[str]) -> float:
        return round(fmean(re.search(pattern, text) is not None for text in texts), 2)

    shares = {name: share(pattern) for name, pattern in HABITS.items()}
    is_chinese = share(f"[{HAN}]") > 1 / 2
    del shares[CAPITALS if is_chinese else WIDE]
    if shares[STOP] >= NEVER:
        # Such a speaker punctuates, and has merely had no cause for these.
        shares = {k: v for k, v in shares.items() if v >= NEVER or k not in (QUESTION, PUNCTUATION)}
    if is_chinese and share(f"[{HAN}][,;:!?]") < NEVER:
        del shares[WIDE]
    spaces = not is_chinese or share(f"[{HAN}] [{HAN}]") >= NEVER
    return Voice(shares, round(median(len(tokens(text)) for text in texts)), spaces)


def _stock(real: Sequence[Dialogue]) -> tuple[str, ...]:
    def phrases(turn: Turn) -> list[str]:
        unfit = [each.value for each in layer(turn, "surrogate")]
        text = cue("blank").sub(",", turn.text)
        parts = (each.rstrip(STOPS + PAUSES) for each in clauses(text))
        return [p for p in parts if not any(each in p for each in unfit)]

    counts = Counter(
        phrase
        for each in real
        for phrase in dict.fromkeys(
            p for turn in each.turns if turn.speaker == "system" for p in phrases(turn)
        )
    )
    least = max(FEWEST_DIALOGUES, STOCK_SHARE * len(real))
    common = (phrase for phrase, count in counts.most_common() if count >= least)
    fit = [p for p in common if len(tokens(p)) in STOCK_TOKENS]
    return tuple(fit[:STOCK_PHRASES])


def conform(turn: Turn, style: Style) -> Turn:
    """The turn without what its real counterparts never have. Models cannot help punctuating."""

    def restyled(label: Label) -> Label:
        if label.layer not in STATES:
            return label
        return replace(label, value=conform(Turn(turn.speaker, label.value), style).text)

    if not turn.text:
        return turn
    new = replace(turn, labels=tuple(map(restyled, turn.labels)))
    for pattern, change in _changes(style, style.voices.get(turn.speaker)):
        found = pattern.finditer(new.text)
        edited = edit_turn(new, [Replacement(*each.span(), change(each[0])) for each in found])
        new = edited if edited.text else new
    return new


def _changes(style: Style, voice: Voice | None) -> Iterator[Change]:
    if style.traditional:
        yield re.compile(f"[{HAN}]"), lambda letter: to_traditional().get(letter, letter)
    if voice is None:
        return
    if voice.never(EXCLAMATION):
        yield HABITS[EXCLAMATION], lambda marks: "." if marks.isascii() else "。"
    yield from ((HABITS[each], lambda _: "") for each in (STOP, QUESTION) if voice.never(each))
    if voice.never(PUNCTUATION):
        yield BETWEEN_NUMBERS, lambda _: " "
        yield HABITS[PUNCTUATION], lambda _: " " * voice.spaces
    if voice.never(CAPITALS):
        yield HABITS[CAPITALS], str.lower
    if voice.never(WIDE):
        yield HABITS[WIDE], lambda mark: unicodedata.normalize("NFKC", mark)
