"""Surrogates for one dialogue's names in Latin letters, and for their spellings."""

from collections.abc import Sequence
from functools import cache

from turnmill.language.lexicon import word_lists
from turnmill.language.names import lexicon
from turnmill.language.zh.characters import character
from turnmill.privacy.surrogates.alignment import Aligner
from turnmill.privacy.surrogates.draws import Source, seeded
from turnmill.privacy.surrogates.words import pronounceable

# How many names are compared with each other. It keeps the work linear.
RECALLED = 50
# The fewest names of one length that are worth drawing from.
ENOUGH = 12


@cache
def _pool(kind: str, length: int) -> list[str]:
    model = lexicon()
    if kind == "pinyin":
        characters = sorted(model.male | model.female)
        sounds = sorted({each[:-1] for c in characters for each in character(c).readings[:1]})
        names = sounds + [one + other for one in sounds[::3] for other in sounds[1::3]]
    else:
        unfit = model.english_words | set(word_lists("surrogates")["not_drawn"])
        names = sorted(getattr(model, kind) - unfit)
    return [each for each in names if len(each) == length and each.isascii()]


class LatinNames:
    """A word's surrogate is as long as it, so that a spelling in pieces still fits."""

    def __init__(
        self, source: Source, names: Sequence[tuple[str, ...]], spelled: Sequence[str]
    ) -> None:
        self._source = source
        self._taken = {word for name in names[:RECALLED] for word in name}
        self.words: dict[str, str] = {}
        self.owners: dict[str, str] = {}
        heard = "".join(word for name in names[:RECALLED] for word in name)
        # A name that is only spelled, perhaps in pieces, gets a surrogate that reads as one too.
        pieces = [
            each for each in dict.fromkeys(spelled[:RECALLED]) if each[1:] and each not in heard
        ]
        for name in sorted([*names, *((each,) for each in pieces)], key=len, reverse=True):
            for word in name:
                if word not in self.words:
                    self.words[word], self.owners[word] = self._draw(word, name), " ".join(name)
        self._aligner = Aligner(source)
        for name in [*names[:RECALLED], *((word,) for word in self.words)]:
            self._aligner.learn(
                "".join(name).upper(), "".join(map(self.words.__getitem__, name)).upper()
            )

    def _draw(self, word: str, name: tuple[str, ...]) -> str:
        model, (key, salt, language) = lexicon(), self._source
        first = word == name[0] and (len(name) > 1 or word in model.first_names)
        kind = "families" if not first else "men" if word in model.men else "women"
        rng = seeded(key, "english name", word, *(name if len(name) > 1 else [salt]))
        is_pinyin = language == "zh" and (word not in model.first_names or len(word) < 4)
        pool = _pool("pinyin" if is_pinyin else kind, len(word))
        if len(pool) < ENOUGH:
            pool = _pool("first_names" if first else "last_names", len(word))
        for option in rng.sample(pool, min(len(pool), ENOUGH)):
            if not any(
                each in option or option in each for each in (word, *self._taken) if each[1:]
            ):
                return option
        return pronounceable(word, rng)

    def spell(self, letters: str) -> tuple[str, str]:
        """The surrogate of some capitals, and the name that they are part of."""
        new, value = self._aligner.rewrite(letters, "name")
        return new, self.owners.get(value.lower(), value)
