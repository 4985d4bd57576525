"""The user's own kinds and deny list."""

import re
from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick, MatchKind

from turnmill.language.names import lexicon
from turnmill.language.spoken import Span
from turnmill.privacy.draft import Change, Draft, chance
from turnmill.privacy.lexicon import standard
from turnmill.privacy.odds import surname_at
from turnmill.privacy.patterns import is_han, plain
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.privacy.symbols import invent


def _same_shape(draft: Draft, said: str) -> str:
    value = plain(said).upper()
    symbols = "".join(re.findall("[0-9A-Z]", value))
    drawn = iter(invent(draft.key, "", symbols, "listed") if symbols else "")
    rng, pool = chance(draft.key, "listed", value), sorted(lexicon().male - set(value))

    def swap(old: str) -> str:
        if re.match("[0-9a-z]", plain(old)):
            return next(drawn).lower() if old.islower() else next(drawn)
        return rng.choice(pool) if old.isalnum() else old

    return "".join(map(swap, said))


class Listed:
    def __init__(self, settings: AnonymizeSettings) -> None:
        self._patterns = {kind: re.compile(each) for kind, each in settings.patterns.items()}
        entries = [plain(each.strip()) for each in standard(list(settings.deny)) if each.strip()]
        longest = MatchKind.LeftmostLongest
        self._denied = AhoCorasick(entries, matchkind=longest) if entries else None

    def find(self, text: str) -> Iterator[tuple[Span, str]]:
        for kind, pattern in self._patterns.items():
            yield from ((each.span(), kind) for each in pattern.finditer(text) if each[0])
        low = plain(standard([text])[0])
        for _, start, end in self._denied.find_matches_as_indexes(low) if self._denied else ():
            # Ann is not in Annual.
            edges = low[max(0, start - 1) : start + 1], low[end - 1 : end + 1]
            if not any(re.fullmatch("[a-z]{2}", each) for each in edges):
                yield (start, end), "denied"

    def replace(self, draft: Draft, last: bool) -> None:
        """Before the other finders, hand them the entries that they know better. Last, take all."""
        for index, text in enumerate(draft.texts[:]):
            for (start, end), kind in self.find(text):
                said = text[start:end]
                is_name = (is_han(said) and len(said) < 4 and surname_at(said, 0)) or (
                    said.split()[0].lower() in lexicon().first_names and said.istitle()
                )
                if kind == "denied" and not last and (is_name or said.isdigit()):
                    draft.texts.append(f"{'姓名' if is_name else '号码'}：{said}")
                else:
                    draft.claim(index, Change(start, end, _same_shape(draft, said), kind, said))
