"""What the anonymizer makes of a value, by which it is found once its source has gone."""

from turnmill.corpus.records import Dialogue, Label, Turn, layer
from turnmill.erasure.sought import Sought, plain
from turnmill.language.lexicon import LANGUAGES, word_lists
from turnmill.privacy.anonymizer import Anonymizer

# A street and a number, with no city, are an address from this length on.
SHORTEST_ADDRESS = 6


def _surrogate_labels(value: Sought, anonymizer: Anonymizer) -> list[list[Label]]:
    """In answer to each question. Who asks for what can bear on a surrogate."""
    spellings = dict.fromkeys([value.given, *value.numbers, *filter(None, [value.email])])
    if not (value.numbers or value.email):
        text = plain(value.given)
        spellings[text.title() if text.isascii() else "".join(text.split())] = None
    calls = [
        Dialogue("", (Turn("system", question), Turn("user", spelling)))
        for language in LANGUAGES
        for question in word_lists("erasure", language)["questions"]
        for spelling in spellings
    ]
    done = (each.dialogue for each in anonymizer.anonymize(calls) if each.verdict == "kept")
    return [layer(each.turns[1], "surrogate") for each in done]


def stand_ins(value: Sought, anonymizer: Anonymizer) -> tuple[list[Sought], list[Sought]]:
    """An address without its city, as a caller may give it; and the value's surrogates."""
    answers = [each for each in _surrogate_labels(value, anonymizer) if each]
    firsts = (each[0] for each in answers if each[0].name == "address")
    streets = {value.given[each.start :] for each in firsts if each.start}
    whole = {" ".join(label.value for label in each) for each in answers}
    return (
        [Sought(each) for each in sorted(streets) if len(each) >= SHORTEST_ADDRESS],
        [each for each in map(Sought, sorted(whole)) if each.is_value],
    )
