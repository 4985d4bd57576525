"""Finds a price that is picked or confirmed although nobody offered it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from turnmill.corpus.records import Turn
from turnmill.domains.pack import Pack
from turnmill.language.dates import standard_amount
from turnmill.synthesis.cues import cue, is_question, says, stages_of

DIGITS = r"(?<![\d.:])(?:\d{1,3}(?:,\d{3})+|\d{1,9})(?:\.\d\d?)?"
NUMERALS = r"(?<![\d.])[一二两三四五六七八九][十百千万][零一二两三四五六七八九十百千]{0,8}"
CLAUSE = re.compile(r"[，。；！？;!?]|[,.](?!\d)")
MOST_ITEMS = 14
MOST_REMEMBERED = 40


@cache
def amount_pattern() -> re.Pattern[str]:
    before, after = cue("currency_before").pattern, cue("currency_after").pattern
    return re.compile(rf"(?:{before}) ?({DIGITS})|({DIGITS}|{NUMERALS}) ?(?:{after})", re.I)


def amounts(text: str) -> Iterator[float]:
    for match in amount_pattern().finditer(text):
        number = (match[1] or match[2]).replace(",", "")
        if found := re.search(
            r"\d+(?:\.\d+)?", number if number[0].isdigit() else standard_amount(number)
        ):
            yield float(found[0])


def _follows(amount: float, known: Sequence[float], is_total: bool, several: bool) -> bool:
    """Whether it is a known price, that of several items, or a total of two known prices."""
    if amount in known:
        return True
    counts, recent = range(1, MOST_ITEMS + 1), known[-MOST_REMEMBERED:]
    multiples = (price * count for price, count in product(recent, counts))
    if (several or is_total) and any(abs(amount - each) < 0.005 for each in multiples):
        return True
    return is_total and any(
        abs(amount - total) < 0.005
        for first, second, count in product(recent, recent, counts[:4])
        for total in (count * first + second, count * (first + second), count * first - second)
    )


def unoffered_price(turns: Sequence[Turn], pack: Pack) -> tuple[int, float] | None:
    """The first such price, and the index of its turn."""
    known = [each for fact in pack.knowledge for each in amounts(fact)]
    offered, several = False, any(says("several", turn.text) for turn in turns)
    last = max((i for i, turn in enumerate(turns) if turn.speaker == "system"), default=0)
    for index, turn in enumerate(turns):
        text = turn.text
        if not amount_pattern().search(text):
            continue
        if turn.speaker == "user":
            binding = offered and says("picks", text) and not says("limit", text)
        else:
            booking = len(pack.stages) > 1 and len(pack.stages) - 1 in stages_of(turn, pack)
            settles = (index == last and not is_question(text)) or booking or says("confirms", text)
            binding = says("done", text) or (offered and settles and not says("offer", text))
            offered = True
        for clause in CLAUSE.split(text):
            for amount in amounts(clause):
                # A fee or a discount is a new price, not a repeat of one.
                strict = binding and not says("surcharge", clause)
                if strict and not _follows(amount, known, says("total", text), several):
                    return index, amount
                if not says("limit", clause) or turn.speaker == "system":
                    known.append(amount)
    return None
