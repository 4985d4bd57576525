"""Surrogates for the findings that are names, in either script."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from turnmill.language.lexicon import word_lists
from turnmill.language.text import HAN, is_han
from turnmill.privacy.findings import Finding, Talk
from turnmill.privacy.surrogates.chinese_names import ChineseNames, described
from turnmill.privacy.surrogates.draws import Source, cased
from turnmill.privacy.surrogates.latin_names import LatinNames
from turnmill.privacy.surrogates.voice import voice
from turnmill.privacy.wording import WORD, phrases, symbols

# A description is of a name that is said within this many turns, and of at most so many characters.
NEAR, KNOWN = 6, 24
_SLASH = phrases(
    each for each in word_lists("surrogates", "zh")["connectors"] if each[1:2].isalpha()
)
_PART = re.compile(rf"(?P<kept>{_SLASH})|(?:(?!{_SLASH})[{HAN}])+|{WORD.pattern}")


def _parts(said: str) -> list[str]:
    return [each[0] for each in _PART.finditer(said) if not each["kept"]]


def _is_described(finding: Finding, said: str) -> bool:
    return finding.spelled and not re.search("[A-Za-z]", said)


def names(source: Source, talk: Talk, findings: Sequence[Finding]) -> Iterator[tuple[str, str]]:
    """For each finding, its new text and the whole name that it is part of."""
    stated = [(each, _parts(talk.said(each))) for each in findings if not each.spelled]
    near: dict[int, list[str]] = defaultdict(list)
    for each, parts in stated:
        near[each.turn] += filter(is_han, parts)
    descriptions, spellings = {}, {}
    for each in (each for each in findings if each.spelled):
        if _is_described(each, said := talk.said(each)):
            turns = sorted(
                range(each.turn - NEAR, each.turn + NEAR), key=lambda n: -abs(n - each.turn)
            )
            known = "".join(name for turn in turns for name in near.get(turn, [])[:KNOWN])
            descriptions[each] = described(said, "".join(dict.fromkeys(known))[-KNOWN:])
        else:
            spellings[each] = symbols(talk.texts[each.turn], each.start, each.end, lettered=True)

    han = [name for each in near.values() for name in each]
    han += [character for each in descriptions.values() for character, _ in each]
    chinese = ChineseNames(source, set(han))
    for name in sorted(dict.fromkeys(han), key=lambda each: -len(each)):
        chinese.add(name)
    worded = [tuple(each.lower() for each in parts if not is_han(each)) for _, parts in stated]
    letters = [run.text.lower() for run in spellings.values() if run.text.isalpha()]
    latin = LatinNames(source, list(dict.fromkeys(filter(None, worded))), letters)

    def swap(part: re.Match[str]) -> str:
        if part["kept"]:
            return part[0]
        return (
            chinese.add(part[0])
            if is_han(part[0])
            else cased(latin.words[part[0].lower()], part[0])
        )

    for each in findings:
        text, said = talk.texts[each.turn], talk.said(each)
        if each in descriptions:
            new = "，".join(chinese.describe(*part, said) for part in descriptions[each])
            yield new, chinese.owners[descriptions[each][0][0]]
        elif each.spelled and (run := spellings[each]).text:
            new, owner = latin.spell(run.text)
            yield (
                text[each.start : run.start] + voice(text, run, new) + text[run.end : each.end],
                owner,
            )
        elif not each.spelled and (parts := _parts(said)):
            owners = chinese.owners if is_han(parts[0]) else latin.owners
            yield _PART.sub(swap, said), owners[parts[0].lower()]
        else:
            yield said, said
