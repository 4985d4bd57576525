"""What the annotator asks of the table of label layers."""

from turnmill.corpus.layers import LAYERS, layers_with

LEARNT = layers_with(learnt=True)
CATEGORY_LAYERS = layers_with(learnt=True, form="category", many=False)
"""One category a turn."""
CLAUSE_LAYERS = layers_with(learnt=True, clauses=True)
"""They divide a turn between them."""
LINKED_LAYERS = layers_with(learnt=True, groups="dialogue")
"""Their groups run through a whole dialogue."""
STATE_LAYERS = layers_with(learnt=True, describes="state")
SLOT_VALUE_LAYERS = layers_with(learnt=True, slot_values=True)
"""The state layers that hold slots' values."""


def taught_by(labelled: set[str]) -> set[str]:
    """The layers that labels of these layers teach, themselves among them."""
    return labelled | {name for name in LEARNT if LAYERS[name].learnt_from in labelled}
