"""What is particular to plates: the province's character, and symbols explained by others."""

from collections.abc import Iterator

from turnmill.language.grammar import Grammar
from turnmill.language.lexicon import meanings, word_lists
from turnmill.language.spoken import DIGIT, Run
from turnmill.language.zh.characters import character, homophones
from turnmill.personal.values import PROVINCES

_GRAMMAR = Grammar(word_lists("plates", "zh"), digit=DIGIT, short=f"[{PROVINCES}]")
_BY_PLACE = meanings(_GRAMMAR.lists, "provinces")
GLOSS, PLATE_PIECE = _GRAMMAR["gloss"], _GRAMMAR["piece"]


def find_provinces(text: str) -> Iterator[tuple[int, Run]]:
    """Each first character of a plate, with where the words that identify it start."""
    for match in _GRAMMAR["province"].finditer(text):
        group = match.lastgroup or ""
        group = "place" if group == "short" and not match["short"] else group
        said = _BY_PLACE[match["place"]] if match["place"] else match[group]
        if group == "misheard":
            alike = [each for each in homophones(said) if each in PROVINCES]
            tone = character(said).readings[:1]
            said = max(alike, key=lambda each: character(each).readings[:1] == tone, default="")
        if said:
            yield match.start(), Run(said, (match.span(group),))
