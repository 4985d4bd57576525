"""Saying new symbols in the way that the old ones were said."""

import re
from itertools import groupby

from turnmill.language.lexicon import any_of, group, word_lists
from turnmill.language.numbers import say
from turnmill.language.spoken import Run
from turnmill.language.text import is_han
from turnmill.privacy.surrogates.draws import cased

# How much of a phrase is searched for its manner.
LONGEST = 200
_CODE_WORDS = {word[0].upper(): word for word in word_lists("spoken")["alphabet"]}
_LINKED = re.compile(rf"[a-z](,? {any_of(word_lists('spoken')['as_in'])} )\w+", re.I)


def _in_words(digits: str, language: str, phrase: str) -> str:
    """Where a digit has several words, as 一 and 幺 or zero and oh, the phrase's own is used."""
    said = say(digits, language)
    for words in group(word_lists("numbers", language), "digits").values():
        used = [each for each in words[:2] if re.search(rf"(?i)(?<![a-z]){each}(?![a-z])", phrase)]
        said = said.replace(words[0], used[0]) if used else said
    return said


def _spelled(symbols: str, like: str) -> str:
    """Letters with their code words, for "K as in kilo" or "kilo"."""
    if symbols not in _CODE_WORDS:
        return " ".join(symbols.lower() if like.islower() else symbols)
    word, linked = _CODE_WORDS[symbols], _LINKED.fullmatch(like)
    return f"{cased(symbols, like[0])}{linked[1]}{word}" if linked else cased(word, like)


def _said(symbols: str, like: str, phrase: str) -> str:
    """Symbols in the manner of `like`, which is a part of `phrase`."""
    if like[0].isascii() and like[0].isdigit() and like[-1].isdigit():
        return symbols
    if not like.isascii():
        if re.search("[0-9]", like) or not symbols.isdigit():
            return like if symbols == "X" and is_han(like[-1]) else symbols
        is_amount = (
            len(like) == 3 and re.fullmatch("[2-9][1-9]", symbols) and like[1] == say(10, "zh")
        )
        return say(int(symbols), "zh") if is_amount else _in_words(symbols, "zh", phrase)
    if len(like) == 1:
        return symbols.lower() if like.islower() else symbols
    if not symbols.isdigit():
        return _spelled(symbols, like)
    return cased(_in_words(symbols, "en", phrase), like)


def voice(text: str, run: Run, symbols: str) -> str:
    """The text of a run with other symbols, said as the old ones were and with the same pauses."""
    phrase = text[run.start : run.end]
    if phrase == run.text:
        return symbols
    if phrase.replace("-", "") == run.text:
        drawn = iter(symbols)
        return "".join([each if each == "-" else next(drawn) for each in phrase])
    parts, cursor = [], run.start
    for (start, end), pairs in groupby(zip(run.spans, symbols, strict=True), lambda each: each[0]):
        said = "".join(symbol for _, symbol in pairs)
        parts += [text[cursor:start], _said(said, text[start:end], phrase[:LONGEST])]
        cursor = end
    return "".join(parts)
