"""The user's own kinds, deny list and marks."""

import re
from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick, MatchKind

from turnmill.language.names import lexicon
from turnmill.language.text import Span, is_han
from turnmill.language.zh.names import surname_at
from turnmill.privacy.find.marked import Marked
from turnmill.privacy.findings import Finding, Talk
from turnmill.privacy.settings import AnonymizeSettings, MarkedSettings
from turnmill.privacy.view import fold
from turnmill.privacy.wording import lower

DENIED = "denied"


def occurrences(matcher: AhoCorasick, entries: list[str], low: str) -> Iterator[tuple[Span, str]]:
    """Where the entries stand as whole words: Ann is not in Annual."""
    for index, start, end in matcher.find_matches_as_indexes(low):
        edges = low[max(0, start - 1) : start + 1], low[end - 1 : end + 1]
        if not any(re.fullmatch("[a-z]{2}", each) for each in edges):
            yield (start, end), entries[index]


def _kind_of(said: str) -> str:
    """A denied name or number is followed through its dialogue, as any other is."""
    if is_han(said) and len(said) < 4 and surname_at(said, 0):
        return "name"
    if said.istitle() and said.split()[0].lower() in lexicon().first_names:
        return "name"
    return "number" if said.isdigit() else DENIED


class Listed:
    def __init__(self, settings: AnonymizeSettings, key: bytes) -> None:
        self._marked = Marked(settings.marks if isinstance(settings, MarkedSettings) else (), key)
        self._patterns = {kind: re.compile(each) for kind, each in settings.patterns.items()}
        self._entries = [lower(fold(each.strip())) for each in settings.deny if each.strip()]
        self._denied = AhoCorasick(self._entries, matchkind=MatchKind.LeftmostLongest)

    def __bool__(self) -> bool:
        return bool(self._patterns or self._entries or self._marked)

    def in_text(self, text: str) -> Iterator[tuple[Span, str]]:
        for kind, pattern in self._patterns.items():
            yield from ((each.span(), kind) for each in pattern.finditer(text) if each[0])
        for span, _ in occurrences(self._denied, self._entries, lower(fold(text))):
            yield span, DENIED
        yield from ((span, DENIED) for span in self._marked.spans(text))

    def find(self, talk: Talk) -> Iterator[Finding]:
        for turn, text in enumerate(talk.texts):
            for (start, end), kind in self.in_text(text):
                kind = _kind_of(text[start:end]) if kind == DENIED else kind
                yield Finding(turn, start, end, kind, "listed")
