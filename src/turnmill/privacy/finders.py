"""The finders in their order, and the cheap signs in a text that say which are worth running."""

from collections.abc import Sequence
from functools import lru_cache

from turnmill.language.spoken import Span
from turnmill.privacy import chinese_names, english_names
from turnmill.privacy.addresses import addresses, replace_addresses
from turnmill.privacy.births import BIRTH, replace_births
from turnmill.privacy.cues import LETTERED, cues
from turnmill.privacy.dictation import REVISION
from turnmill.privacy.draft import Draft, Sign, blank
from turnmill.privacy.english_renaming import replace_english_names
from turnmill.privacy.handles import UNASKED, emails, replace_emails, replace_handles
from turnmill.privacy.numerals import numbers
from turnmill.privacy.odds import SIGHTS, guess
from turnmill.privacy.patterns import LATIN, REMEMBERED, is_han, plain
from turnmill.privacy.renaming import replace_chinese_names
from turnmill.privacy.renumbering import replace_numbers
from turnmill.privacy.spelling import spells


def find_all(draft: Draft) -> None:
    """Earlier finders go first: 13800138000@example.com is no phone, nor 1990年3月5日 a number."""
    seen = draft.seen
    handles = replace_emails(draft) if seen & Sign.EMAIL else {}
    if seen & Sign.HANDLE or (
        seen & Sign.LATIN and (handles or seen & (Sign.CODE_CUE | Sign.EMAIL_CUE))
    ):
        replace_handles(draft, handles)
    if seen & (Sign.BIRTH_CUE | Sign.ID_CUE):
        replace_births(draft)
    if seen & Sign.ADDRESS:
        replace_addresses(draft)
    if seen & (Sign.WHOLE | Sign.NUMBER | Sign.CODE_CUE) or (
        seen & Sign.FIGURE and seen & (Sign.CUE | Sign.ADDRESS)
    ):
        replace_numbers(draft)
    if seen & Sign.ENGLISH_NAME or (seen & Sign.LATIN and seen & Sign.NAME_CUE):
        replace_english_names(draft)
    if seen & (Sign.NAME | Sign.NAME_CUE):
        draft.touring = len(draft.showing(Sign.SIGHTS)) > 2
        replace_chinese_names(draft)


def guess_names(text: str, touring: bool) -> list[Span]:
    spans = [(each.start, each.end) for each in guess(text, touring)]
    return spans + english_names.guess_words(text) if LATIN.search(text) else spans


def _number_signs(text: str) -> int:
    seen = 0
    for _, kind in cues(text):
        seen |= Sign.CUE | (Sign.CODE_CUE if kind in LETTERED else 0)
        seen |= Sign.ID_CUE if kind == "id" else Sign.EMAIL_CUE if kind == "email" else 0
    wholes, others, bare, _ = numbers(text)
    # 7天酒店 cannot be a piece, and a lone symbol is one only in an answer or a correction.
    sizes = [len(each.run.text) for each in others if each.apart or len(each.run.text) > 3]
    if (
        bare
        or (sizes and (max(sizes) > 1 or REVISION.search(text)))
        or any(each.kind for each in others)
    ):
        seen |= Sign.FIGURE | (
            Sign.NUMBER
            if bare or any(each.kind for each in others) or (max(sizes) > 2 and len(text) < 16)
            else 0
        )
    return seen | Sign.WHOLE if wholes else seen


@lru_cache(REMEMBERED)
def signs(text: str) -> int:
    seen = 0
    for match in emails(text):
        seen, text = Sign.EMAIL, blank(text, *match.span())
    if LATIN.search(text):
        seen |= Sign.LATIN | (Sign.HANDLE if UNASKED.search(plain(text)) else 0)
        if english_names.cued_words(text) or english_names.REQUEST.search(text):
            seen |= Sign.ENGLISH_NAME
    if BIRTH.search(plain(text)):
        seen |= Sign.BIRTH_CUE
    if addresses(text):
        seen |= Sign.ADDRESS
    if not text.isascii():
        seen |= Sign.NAME if chinese_names.cued_names(text) else 0
        seen |= Sign.NAME | Sign.SPELLING if spells(text) else 0
        seen |= Sign.NAME_CUE if chinese_names.REQUEST.search(text) else 0
    return seen | _number_signs(text)


def signs_of_names(text: str, guessed: Sequence[Span]) -> int:
    names = {Sign.NAME if is_han(text[start]) else Sign.ENGLISH_NAME for start, _ in guessed}
    return sum(names) | (Sign.SIGHTS if SIGHTS.search(text) else 0)
