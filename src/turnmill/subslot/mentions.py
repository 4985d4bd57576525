"""What the tracker finds: values, and every place where a dialogue mentions a part of one."""

from typing import Literal, NamedTuple

from turnmill.language.text import Span

Role = Literal["piece", "mistake", "anchor", "readback", "description"]


class Mention(NamedTuple):
    """Symbols of a value in one turn. An anchor only locates an edit: the 9 of 9后面少个4."""

    turn: int
    role: Role
    text: str
    """The symbols as they were said, folded. For a description, the character described."""
    spans: tuple[Span, ...]
    """Where each symbol is in the turn. For a description, the whole of it."""
    positions: tuple[int | None, ...]
    """The index in the final value that each symbol stands for, or None if it was taken out."""

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


class Tracked(NamedTuple):
    kind: str
    """`phone`, `id`, `plate`, `name`, or `number` for a card, an account or an order."""
    value: str
    mentions: tuple[Mention, ...]
    states: dict[int, str]
    """The value so far after each turn that mentioned or changed it, by the turn's index."""
