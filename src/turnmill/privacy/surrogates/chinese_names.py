"""Surrogates for the Chinese names of one dialogue, for their parts and for their descriptions."""

from functools import cache, lru_cache
from itertools import islice

from turnmill.language.lexicon import word_lists
from turnmill.language.names import lexicon
from turnmill.language.text import is_han
from turnmill.language.zh.characters import homophones, sounds_like
from turnmill.language.zh.describing import describe
from turnmill.language.zh.descriptions import Style, find_descriptions
from turnmill.language.zh.knowledge import guess, resolve
from turnmill.language.zh.names import surname_at
from turnmill.privacy.surrogates.draws import Source, seeded

# How many of the commonest surnames are drawn from, and the cost below which one reads as a word.
SURNAMES, COMMON_WORD = 120, 8.5
# How many names are compared with each other. It keeps the work linear.
RECALLED = 50
# The evidence from which a description that names no character is of one of the dialogue's.
CONVINCING = 3


@cache
def _pools() -> dict[str, list[str]]:
    model = lexicon()
    ranked = sorted(model.surnames, key=lambda each: (model.surnames[each], each))
    # A surrogate surname should not read as a word, as 于 and 方 do.
    plain = [each for each in ranked[:SURNAMES] if model.words.get(each, 99) > COMMON_WORD]
    usable = {
        each
        for each in model.female | model.male
        if each not in word_lists("surrogates")["not_drawn"]
    }
    return {
        "surname": plain,
        "compound": [each for each in ranked if len(each) == 2],
        "female": sorted(model.female & usable),
        "male": sorted(model.male & usable),
    }


@lru_cache(4096)
def _candidates(key: bytes, seed: str, pool: str, place: int) -> list[str]:
    options = _pools()[pool]
    return seeded(key, "name", seed, pool, str(place)).sample(options, min(24, len(options)))


class ChineseNames:
    """The surrogates of one dialogue's names, character by character."""

    def __init__(self, source: Source, originals: set[str]) -> None:
        self._key, self._salt = source.key, source.salt
        self._originals = set("".join(originals))
        self._taken = set(self._originals)
        self._characters: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.owners: dict[str, str] = {}

    def _draw(self, seed: str, pool: str, place: int) -> str:
        options = _candidates(self._key, seed, pool, place)
        fresh = (each for each in options if self._taken.isdisjoint(each))
        new = next(fresh, None) or next(each for each in options if each not in seed)
        self._taken.update(new)
        return new

    def _misheard(self, character: str, like: str) -> str:
        """A character that sounds like the surrogate of `like`, so that a mistake stays one."""
        if character not in self._characters:
            options = homophones(self._characters[like])[:8]
            if character in lexicon().surnames:
                options = (*(each for each in options if each in lexicon().surnames), *options)
            new = next((each for each in options if each not in self._taken), None)
            self._characters[character] = new or self._draw(self._salt + character, "male", 0)
            self._taken.update(self._characters[character])
        return self._characters[character]

    def add(self, name: str) -> str:
        if name not in self.names:
            self.names[name] = self._variant(name) or self._invent(name)
            self.owners.setdefault(name, name)
            for old, new in zip(name, self.names[name], strict=True):
                self._characters.setdefault(old, new)
        return self.names[name]

    def _variant(self, name: str) -> str:
        """The surrogate of a part of a known name, or of one that sounds the same."""
        known = list(islice(self.names, RECALLED))
        for whole in known:
            if (at := whole.find(name)) >= 0:
                self.owners[name] = self.owners[whole]
                return self.names[whole][at : at + len(name)]
        for whole in known:
            for at in range(len(whole) - len(name) + 1):
                pairs = list(zip(name, whole[at:], self.names[whole][at:], strict=False))
                if all(sounds_like(said, meant) for said, meant, _ in pairs):
                    self.owners[name] = self.owners[whole]
                    return "".join(new if a == b else self._misheard(a, b) for a, b, new in pairs)
        return ""

    def _invent(self, name: str) -> str:
        surname = surname_at(name, 0) if len(name) < 5 else ""
        seed = name if len(name) > max(1, len(surname)) else self._salt + name
        model = lexicon()
        women, men = (sum(each in pool for each in name[1:]) for pool in (model.female, model.male))
        # People of one family still share a surname.
        new = "".join(self._characters.get(each, "") for each in surname)
        if len(new) != len(surname):
            new = self._draw(seed, "surname" if len(surname) == 1 else "compound", 0)
        for place, character in enumerate(name[len(surname) :], 1):
            pool = "female" if women > men or (len(name) == 1 and name in model.female) else "male"
            pool = "surname" if not surname and place == 1 and len(name) > 2 else pool
            new += self._draw(seed, pool, place) if is_han(character) else character
        return new

    def describe(self, characters: str, style: Style, old: str) -> str:
        """A description of the surrogates of some characters that echoes nothing of the old one."""
        new = self.add(characters)
        rng = seeded(self._key, "description", new)
        for attempt in range(8):
            said = "，".join(describe(each, style if attempt < 4 else "word", rng) for each in new)
            echoes = old[:2] in said or old[-3:] in said
            if self._originals.isdisjoint(said) and not echoes:
                return said
        return new


def described(said: str, known: str) -> list[tuple[str, Style]]:
    """The characters that some words describe. They need not be right, as any gets a surrogate."""
    parts = [
        (said[start:end], style, heard)
        for start, end, style, heard in find_descriptions(said, known)
    ]
    held = next((each for each in reversed(said) if each in known), "")
    found: list[tuple[str, Style]] = []
    for words, style, heard in parts or [(said, "word", held)]:
        if not (heard and (heard in known or heard[1:])):
            guesses = [guess(words, each) for each in known[-4:]] if not heard else []
            best = max(guesses, key=lambda each: each.evidence, default=None)
            is_known = best and best.evidence >= CONVINCING
            heard = best.char if best and is_known else resolve(words, heard) or heard or words[-1]
        found.append((heard, style))
    return found
