"""Findings that overlap become findings that do not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from turnmill.personal.kinds import KINDS
from turnmill.privacy.findings import MASK, RANKS, Finding, Talk

FREE, MASKED = -1, -2
# These know exactly where a value ends.
EXACT = ("listed", "certain")
# What these find is replaced even where a part of it has gone to another finding.
WHOLE = (*EXACT, "column", "tagger", "model", "likely")


def _family(finding: Finding) -> tuple[str, bool]:
    return KINDS[finding.kind].surrogate if finding.kind in KINDS else finding.kind, finding.spelled


def _extends(finding: Finding, owner: Finding) -> bool:
    """Whether a finding shows another of its family to go on further."""
    is_guess = finding.kind == "name" and finding.finder in ("cue", "tracker")
    return _family(finding) == _family(owner) and owner.finder not in EXACT and not is_guess


def _stands_alone(finding: Finding, rest: str, neighbours: list[Finding]) -> bool:
    """Whether what is left of a finding is one still: not the word before a link, say."""
    is_overrun = any(each.finder in EXACT and each.kind == finding.kind for each in neighbours)
    is_telling = any(map(str.isdigit if is_overrun and rest.isascii() else str.isalnum, rest))
    return finding.finder in WHOLE and is_telling


def _free(owners: list[int], finding: Finding) -> Iterator[tuple[int, int]]:
    at = finding.start
    for owner, run in groupby(owners[finding.start : finding.end]):
        size = len(list(run))
        yield from [(at, at + size)] if owner == FREE else []
        at += size


def _in_turn(text: str, findings: list[Finding]) -> list[Finding]:
    if len(findings) == 1 and findings[0].start < findings[0].end and MASK not in text:
        return findings
    owners, kept = [MASKED if each == MASK else FREE for each in text], list[Finding]()
    for finding in sorted(findings, key=lambda each: (RANKS[each.finder], each.start - each.end)):
        for start, end in list(_free(owners, finding)):
            beside = [owners[at] for at in (start - 1, end) if finding.start <= at < finding.end]
            owner = next((n for n in beside if n >= 0 and _extends(finding, kept[n])), len(kept))
            said = text[start:end]
            if owner < len(kept):
                first, last = min(start, kept[owner].start), max(end, kept[owner].end)
                kept[owner] = kept[owner]._replace(start=first, end=last, piece=None)
            elif not beside:
                kept.append(finding)
            elif _stands_alone(finding, said, [kept[n] for n in beside if n >= 0]):
                start, end = end - len(said.lstrip()), start + len(said.rstrip())
                kept.append(finding._replace(start=start, end=end, piece=None))
            else:
                continue
            owners[start:end] = [owner] * (end - start)
    return sorted(kept, key=lambda each: each.start)


def disjoint(talk: Talk, findings: Iterable[Finding]) -> list[Finding]:
    """In the order of the dialogue. None covers what is a surrogate already."""
    by_turn = defaultdict(list)
    for each in findings:
        by_turn[each.turn].append(each)
    return [each for turn in sorted(by_turn) for each in _in_turn(talk.texts[turn], by_turn[turn])]
