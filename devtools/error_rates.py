"""Word and character error rates, whichever way a recognizer writes numbers and spellings."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

_DIGITS = ("zero one two three four five six seven eight nine", "零 一 二 三 四 五 六 七 八 九")
_SAME = {word: str(n) for words in _DIGITS for n, word in enumerate(words.split())} | {"ok": "okay"}


def units(text: str) -> list[str]:
    """Words, single digits and single Chinese characters."""
    text = re.sub(r"(?<=\w)\.(?=[a-z]{2})", " dot ", text).replace("@", " at ").lower()
    return [_SAME.get(each, each) for each in re.findall(r"[a-z']+|\d|[\u4e00-\u9fff]", text)]


def error_rate(pairs: Iterable[tuple[str, str]]) -> float:
    """Of pairs of what was said and what was heard."""
    errors = total = 0
    for said, heard in pairs:
        errors += Levenshtein.distance(units(said), units(heard))
        total += len(units(said))
    return errors / total
