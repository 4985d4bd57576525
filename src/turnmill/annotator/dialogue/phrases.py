"""Names for groups of requests, made of the phrases that set each group apart."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from math import log

import rjieba

from turnmill.language.lexicon import word_lists
from turnmill.language.text import clauses, is_han

LONGEST = 3
PHRASES = 3
FEWEST_USES = 2
"""What only one customer said is no key phrase, and may be personal."""

Phrase = tuple[str, ...]


def _phrases(text: str) -> set[Phrase]:
    function, found = set(word_lists("requests")["function"]), set()
    for clause in clauses(text.lower()):
        runs = re.findall(r"\w+", clause)
        words = [w for run in runs for w in (rjieba.cut(run) if any(map(is_han, run)) else [run])]
        for start in range(len(words)):
            for end in range(start + 1, min(start + LONGEST, len(words)) + 1):
                phrase = tuple(words[start:end])
                if function.isdisjoint((phrase[0], phrase[-1])) and "".join(phrase).isalpha():
                    found.add(phrase)
    return found


def _written(phrase: Phrase) -> str:
    return ("" if all(map(is_han, phrase)) else " ").join(phrase)


def name_groups(groups: Sequence[Sequence[str]], taken: Collection[str] = ()) -> list[str]:
    """A different name for each group, and none of those that are taken."""
    uses = [Counter(phrase for text in group for phrase in _phrases(text)) for group in groups]
    overall, total = Counter[Phrase](), sum(map(len, groups))
    for counts in uses:
        overall.update(counts)
    names: list[str] = []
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
        name = base = ", ".join(map(_written, chosen)) or "other"
        number = 1
        while name in names or name in taken:
            number += 1
            name = f"{base} ({number})"
        names.append(name)
    return names
