"""Retrieval of character knowledge by a mix of character and pinyin TF-IDF, as in the SSD paper."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from heapq import nlargest
from math import hypot, log

from turnmill.language.zh.characters import character

ALPHA = 0.09
"""The weight of characters. The rest goes to pinyin."""
# A term is common if more texts than this, and more than a quarter of them, hold it.
COMMON_TERM = 500


def _pinyin(text: str) -> list[str]:
    return [(character(char).readings or (char + "5",))[0][:-1] for char in text]


class _Space:
    """Unit TF-IDF vectors of some texts, stored by term."""

    def __init__(self, texts: list[str], terms: Callable[[str], Iterable[str]]) -> None:
        self._terms, self._size = terms, len(texts)
        self._frequency = Counter(term for text in texts for term in set(terms(text)))
        self._postings: dict[str, dict[int, float]] = defaultdict(dict)
        for number, text in enumerate(texts):
            for term, weight in self._vector(text).items():
                self._postings[term][number] = weight

    def _vector(self, text: str) -> dict[str, float]:
        weights = {
            term: count * (1 + log((1 + self._size) / (1 + self._frequency[term])))
            for term, count in Counter(self._terms(text)).items()
        }
        length = hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def add_cosines(self, text: str, share: float, totals: dict[int, float]) -> None:
        weights = self._vector(text)
        for term in sorted(weights, key=self._frequency.__getitem__):
            posting, weight = self._postings.get(term, {}), share * weights[term]
            # A term that most texts hold, such as 的, adds to a match but does not make one.
            is_common = len(posting) > max(COMMON_TERM, self._size // 4)
            for number in totals.keys() & posting.keys() if is_common else posting:
                totals[number] += weight * posting[number]


class Index:
    """Descriptions of characters, given as (character, description), to search by a snippet."""

    def __init__(self, entries: Iterable[tuple[str, str]], alpha: float = ALPHA) -> None:
        self._entries = list(entries)
        texts = [text for _, text in self._entries]
        self._spaces = ((_Space(texts, _pinyin), 1 - alpha), (_Space(texts, list), alpha))

    def search(self, snippet: str, limit: int = 20) -> list[tuple[str, float]]:
        """The characters of the closest descriptions, each with its best score, from 1 down."""
        totals: dict[int, float] = defaultdict(float)
        for space, share in self._spaces:
            space.add_cosines(snippet, share, totals)
        best: dict[str, float] = {}
        for number in nlargest(limit, totals, key=totals.__getitem__):
            best.setdefault(self._entries[number][0], totals[number])
        return list(best.items())
