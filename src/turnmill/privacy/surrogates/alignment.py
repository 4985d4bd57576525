"""Surrogates for digits and letters that agree across pieces, mistakes and read-backs."""

from collections.abc import Iterable, Sequence
from itertools import islice

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import partial_ratio_alignment

from turnmill.privacy.find.numerals import LONG
from turnmill.privacy.surrogates.draws import Source, seeded
from turnmill.privacy.surrogates.symbols import COMPARED, alphabet, grams, invent, kept_start

# How many earlier values a piece is compared with. It keeps the work linear.
RECALLED = 24
# The share of its symbols in which a misheard value agrees with the true one.
ALIKE = 0.75
# How often a surrogate is drawn anew for echoing another original.
REDRAWS = 20


class Aligner:
    """The surrogates of one dialogue's values. A mention follows the value that it is like."""

    def __init__(self, source: Source, originals: Iterable[str] = (), attempt: int = 0) -> None:
        self._source, self._attempt = source, attempt
        self._known: dict[str, tuple[str, str]] = {}
        self._cursor = "", 0
        self._orders: set[str] = set()
        self._originals = list(islice(dict.fromkeys(originals), RECALLED))
        self._avoided = " ".join([each[-20:] for each in self._originals])

    def learn(self, value: str, surrogate: str) -> None:
        self._known[value] = surrogate, value

    def rewrite(self, said: str, kind: str) -> tuple[str, str]:
        """The surrogate of some symbols, and the value that they are part of."""
        if said in self._known and len(said) >= LONG:
            return self._known[said]
        recent = list(islice(reversed(self._known), RECALLED))[::-1]
        # A value that was said whole is surer than one that was put together.
        recent.sort(key=lambda value: value not in self._originals or len(value) < LONG)
        # Order numbers run in series, so one that is like another is no mistake for it.
        alike = recent if kind != "order" else []
        if kind == "order":
            recent = [each for each in recent if each in self._orders]
            self._orders.add(said)
        if found := recent and (self._inside(said, recent) or self._alike(said, alike)):
            value, positions = found
            answer = self.at(said, value, positions), self._known[value][1]
        else:
            answer = self._fresh(said, kind), said
        self._known.setdefault(said, answer)
        return answer

    def at(self, said: str, value: str, positions: Sequence[int | None]) -> str:
        """The surrogate of symbols that stand at these places of a known value, or fail to."""
        surrogate = self._known[value][0]
        if said == value:
            return surrogate
        return "".join(
            surrogate[at]
            if at is not None and value[at : at + 1] == symbol
            else self._mistake(symbol, value, at)
            for symbol, at in zip(said, positions, strict=True)
        )

    def _mistake(self, symbol: str, value: str, at: int | None) -> str:
        """A mistake stays a mistake, and the same one each time that it is quoted."""
        surrogate, owner = self._known[value]
        at = len(value) if at is None else at
        options = seeded(self._source.key, "mistake", owner, symbol).sample(alphabet(symbol), 10)
        options = [each for each in options if each not in (symbol, surrogate[at : at + 1])]
        before, after = surrogate[max(0, at - 3) : at], surrogate[at + 1 : at + 4]
        safe = (each for each in options if not self.echoes(before + each + after))
        return next(safe, options[0])

    def echoes(self, symbols: str) -> bool:
        """Whether four symbols in a row are those of an original."""
        return any(each in self._avoided for each in grams(symbols[:COMPARED], 4))

    def _fresh(self, value: str, kind: str) -> str:
        key, salt, language = self._source
        if kind == "order":
            return invent(key, "", value, kind, language)
        salt, kept = salt if len(value) < LONG else "", len(kept_start(value, kind, language))
        for attempt in range(REDRAWS * self._attempt, REDRAWS * (self._attempt + 1)):
            new = invent(key, salt, value, kind, language, attempt)
            if self._originals == [value] or not (
                new in self._originals or self.echoes(new[kept:])
            ):
                break
        return new

    def _inside(self, said: str, values: list[str]) -> tuple[str, Sequence[int]] | None:
        # Pieces come in order, so of two places that fit, the one after the last piece is meant.
        for value, after in (self._cursor, *((value, 0) for value in values)):
            if (start := value.find(said, after)) >= 0:
                self._cursor = value, start + len(said)
                return value, range(start, start + len(said))
        return None

    def _alike(self, said: str, values: list[str]) -> tuple[str, list[int | None]] | None:
        for value in values if 3 < len(said) < COMPARED else ():
            if not 3 < len(value) < COMPARED:
                continue
            match = partial_ratio_alignment(said, value, score_cutoff=100 * ALIKE)
            if match is None:
                continue
            start, end = (match.dest_start, match.dest_end) if len(said) < LONG else (0, len(value))
            positions: list[int | None] = [None] * len(said)
            for op in Levenshtein.opcodes(said, value[start:end]):
                for step in range(min(op.src_end - op.src_start, op.dest_end - op.dest_start)):
                    positions[op.src_start + step] = start + op.dest_start + step
            # Two numbers of one town share their first digits, and are still two numbers.
            agreeing = sum(
                at is not None and value[at] == s for s, at in zip(said, positions, strict=True)
            )
            if agreeing >= ALIKE * min(len(said), len(value)) and positions.count(None) <= 4:
                return value, positions
        return None
