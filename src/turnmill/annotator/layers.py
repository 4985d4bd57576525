"""What the annotator asks of the table of label layers."""

from turnmill.corpus.layers import LAYERS, layers_with

LEARNT = layers_with(learnt=True)
CATEGORY_LAYERS = tuple(n for n in layers_with(learnt=True, many=False) if LAYERS[n].form != "span")
"""One category a turn."""
CLAUSE_LAYERS = layers_with(learnt=True, clauses=True)
"""They divide a turn between them."""
LINKED_LAYERS = layers_with(learnt=True, groups="dialogue")
"""Their groups run through a whole dialogue."""
STATE_LAYERS = layers_with(learnt=True, describes="state")
SLOT_VALUE_LAYERS = layers_with(learnt=True, slot_values=True)
"""The state layers that hold slots' values."""

# These have targets and decoding of their own. Any other layer gets a head that suits its form.
_SPECIAL = {"act", "intent", "slot", "option", *CLAUSE_LAYERS, *STATE_LAYERS}
_PLAIN = [name for name in LEARNT if name not in _SPECIAL and name not in CATEGORY_LAYERS]
SPAN_LAYERS = tuple(name for name in _PLAIN if LAYERS[name].form == "span")
MULTI_LABEL_LAYERS = tuple(name for name in _PLAIN if name not in SPAN_LAYERS)
"""Any number of categories a turn."""


def is_learnt(name: str) -> bool:
    """Whether labels of this layer are learnt, as those of a user's own layer are."""
    return name not in LAYERS or LAYERS[name].learnt


def taught_by(labelled: set[str]) -> set[str]:
    """The layers that labels of these layers teach, themselves among them."""
    return labelled | {name for name in LEARNT if LAYERS[name].learnt_from in labelled}
