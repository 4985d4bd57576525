"""Finds a price that is picked or confirmed although nobody offered it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from turnmill.corpus.records import Turn
from turnmill.domains.pack import Pack
from turnmill.language.lexicon import meanings, word_lists
from turnmill.language.numbers import NUMERALS, amount
from turnmill.language.text import FIGURE, PAUSES, STOPS, clauses
from turnmill.synthesis.cues import cue, is_question, says, stages_of

MOST_ITEMS = 14
"""Of one price, in a multiple."""
MOST_ITEMS_IN_A_SUM = 4
MOST_REMEMBERED = 40
ROUNDING = 0.005


@cache
def amount_pattern() -> re.Pattern[str]:
    """The number is the first group or the second."""
    before, after = cue("currency_before").pattern, cue("currency_after").pattern
    units = "".join(each for each in meanings(word_lists("numbers"), "units") if each in NUMERALS)
    figures = rf"(?<![\d.:]){FIGURE}"
    # A count and its unit, as in 八百五: 一块 alone may well mean "together".
    words = rf"(?<![\d.])(?![{units}])[{NUMERALS}][{units}][{NUMERALS}]{{0,8}}"
    return re.compile(rf"(?:{before}) ?({figures})|({figures}|{words}) ?(?:{after})", re.I)


def amounts(text: str) -> Iterator[float]:
    values = (amount(match[1] or match[2]) for match in amount_pattern().finditer(text))
    return (each for each in values if each is not None)


def _follows(price: float, known: Sequence[float], is_total: bool, several: bool) -> bool:
    """Whether it is a known price, that of several items, or a total of two known prices."""
    if price in known:
        return True
    counts, recent = range(1, MOST_ITEMS + 1), known[-MOST_REMEMBERED:]
    multiples = (each * count for each, count in product(recent, counts))
    if (several or is_total) and any(abs(price - each) < ROUNDING for each in multiples):
        return True
    return is_total and any(
        abs(price - total) < ROUNDING
        for first, second, count in product(recent, recent, counts[:MOST_ITEMS_IN_A_SUM])
        for total in (count * first + second, count * (first + second), count * first - second)
    )


def _is_binding(turn: Turn, pack: Pack, offered: bool, is_last: bool, answers: bool) -> bool:
    """Whether the turn picks or confirms a price, as opposed to offering one or naming a limit."""
    text = turn.text
    if turn.speaker == "user":
        return offered and says("picks", text) and not says("limit", text)
    in_last_stage = len(pack.stages) > 1 and len(pack.stages) - 1 in stages_of(turn, pack)
    is_late = (is_last and not is_question(text)) or in_last_stage
    settles = says("confirms", text) or (is_late and not answers)
    return says("done", text) or (offered and settles and not says("offer", text))


def _prices(text: str) -> Iterator[tuple[float, str]]:
    """Each amount, with the words of its clause."""
    for clause in clauses(text):
        yield from ((each, clause.rstrip(STOPS + PAUSES)) for each in amounts(clause))


def unoffered_price(turns: Sequence[Turn], pack: Pack) -> tuple[int, float] | None:
    """The first such price, and the index of its turn."""
    known = [each for fact in pack.knowledge for each in amounts(fact)]
    offered, several = False, any(says("several", turn.text) for turn in turns)
    last = max((i for i, turn in enumerate(turns) if turn.speaker == "system"), default=0)
    for index, turn in enumerate(turns):
        if not amount_pattern().search(turn.text):
            continue
        answers = index > 0 and is_question(turns[index - 1].text)
        binding = _is_binding(turn, pack, offered, index == last, answers)
        offered |= turn.speaker == "system"
        for price, clause in _prices(turn.text):
            # A fee or a discount is a new price, not a repeat of one.
            repeats = binding and not says("surcharge", clause)
            if repeats and not _follows(price, known, says("total", turn.text), several):
                return index, price
            if not says("limit", clause) or turn.speaker == "system":
                known.append(price)
    return None
