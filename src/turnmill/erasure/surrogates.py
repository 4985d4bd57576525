"""What the anonymizer makes of a value, by which it is found once its source has gone."""

from turnmill.corpus.records import Dialogue, Label, Turn, layer
from turnmill.erasure.sought import Sought, plain
from turnmill.language.lexicon import LANGUAGES, word_lists
from turnmill.privacy.anonymizer import Anonymizer

# A street and a number, with no city, are an address from this length on.
SHORTEST_ADDRESS = 6


def _answers(value: Sought, anonymizer: Anonymizer, opening: int) -> list[list[Label]]:
    """Its surrogates in answer to each question, since what is asked can bear on them."""
    spellings = dict.fromkeys([value.given, *value.numbers, *filter(None, [value.email])])
    if not (value.numbers or value.email):
        text = plain(value.given)
        spellings[text.title() if text.isascii() else "".join(text.split())] = None
    calls = [
        (Turn("user", lists["openings"][opening]), Turn("system", question), Turn("user", spelling))
        for lists in (word_lists("erasure", language) for language in LANGUAGES)
        for question in lists["questions"]
        for spelling in spellings
    ]
    done = anonymizer.anonymize([Dialogue("", turns) for turns in calls])
    return [layer(x.dialogue.turns[-1], "surrogate") for x in done if x.verdict == "kept"]


def stand_ins(value: Sought, anonymizer: Anonymizer) -> tuple[list[Sought], list[Sought]]:
    """An address without its city, as a caller may give it; and the value's surrogates.

    A surrogate that differs between two calls, as a lone surname's does, would find only strangers.
    """
    calls = [list(filter(None, _answers(value, anonymizer, opening))) for opening in (0, 1)]
    firsts = (each[0] for each in calls[0] if each[0].name == "address")
    streets = {value.given[each.start :] for each in firsts if each.start}
    one, other = ({" ".join(x.value for x in each) for each in answers} for answers in calls)
    lasting = (
        each for each in sorted(one & other) if 2 * len(each) >= len("".join(value.spellings[:1]))
    )
    return (
        [Sought(each) for each in sorted(streets) if len(each) >= SHORTEST_ADDRESS],
        [each for each in map(Sought, lasting) if each.is_value],
    )
