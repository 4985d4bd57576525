"""What an edit changed in a text, in runs that a page or a terminal can mark."""

from typing import Literal

from rapidfuzz.distance import Indel

from turnmill.language.text import tokens

# Texts with more tokens than this, and less in common, are two different sentences.
SHORT_TOKENS, LEAST_SIMILARITY = 8, 0.4

Run = tuple[Literal["same", "removed", "added"], str]


def runs(before: str, after: str) -> list[Run]:
    old, new = tokens(before, spaces=True), tokens(after, spaces=True)
    found: list[Run] = []
    if new and old[-len(new) :] == new:
        found = [("removed", before.removesuffix(after)), ("same", after)]
    elif (
        min(len(old), len(new)) > SHORT_TOKENS
        and Indel.normalized_similarity(old, new) < LEAST_SIMILARITY
    ):
        # The few characters that two different sentences share only get in the way.
        found = [("removed", before), ("added", after)]
    else:
        i = j = 0
        for a, b, size in Indel.opcodes(old, new).as_matching_blocks():
            found += [("removed", "".join(old[i:a])), ("added", "".join(new[j:b]))]
            i, j = a + size, b + size
            found.append(("same", "".join(old[a:i])))
    return [each for each in found if each[1]]
