"""Names for groups of requests, made of the phrases that set each group apart."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from math import log

from turnmill.annotator.dialogue.words import words
from turnmill.language.lexicon import word_lists
from turnmill.language.text import clauses, is_han

LONGEST = 3
PHRASES = 3
FEWEST_USES = 2
"""What only one customer said is no key phrase, and may be personal."""

Phrase = tuple[str, ...]


def _phrases(text: str) -> set[Phrase]:
    function, found = set(word_lists("requests")["function"]), set()
    for clause in clauses(text):
        said = words(clause)
        for start in range(len(said)):
            for end in range(start + 1, min(start + LONGEST, len(said)) + 1):
                phrase = tuple(said[start:end])
                if function.isdisjoint((phrase[0], phrase[-1])) and "".join(phrase).isalpha():
                    found.add(phrase)
    return found


def _written(phrase: Phrase) -> str:
    return ("" if all(map(is_han, phrase)) else " ").join(phrase)


def key_phrases(groups: Sequence[Sequence[str]]) -> list[list[str]]:
    """For each group, the few phrases that set it apart, the best first."""
    uses = [Counter(phrase for text in group for phrase in _phrases(text)) for group in groups]
    overall, total = Counter[Phrase](), sum(map(len, groups))
    for counts in uses:
        overall.update(counts)
    found = []
    for counts in uses:
        weights = {
            phrase: count * log(1 + total / overall[phrase]) * len(phrase) ** 0.5
            for phrase, count in sorted(counts.items())
            if count >= FEWEST_USES and len(_written(phrase)) > 1
        }
        chosen: list[Phrase] = []
        for phrase in sorted(weights, key=weights.__getitem__, reverse=True):
            if len(chosen) < PHRASES and all(set(phrase).isdisjoint(each) for each in chosen):
                chosen.append(phrase)
        found.append(list(map(_written, chosen)))
    return found


def distinct(names: Iterable[str], taken: Collection[str] = (), form: str = "{} ({})") -> list[str]:
    """The names, with a number for any that is taken or comes again."""
    found: list[str] = []
    for base in names:
        name, number = base, 1
        while name in found or name in taken:
            number += 1
            name = form.format(base, number)
        found.append(name)
    return found


def name_groups(groups: Sequence[Sequence[str]], taken: Collection[str] = ()) -> list[str]:
    """A different name for each group, and none of those that are taken."""
    return distinct((", ".join(each) or "other" for each in key_phrases(groups)), taken)
