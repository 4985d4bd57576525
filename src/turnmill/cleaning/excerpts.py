"""How an edit of a turn is shown in the ledger."""

from turnmill.corpus.ledger import Edit

LEDGER_CHARACTERS = 200


def edit(reason: str, turn: int, before: str, after: str = "", detail: str = "") -> Edit:
    """An edit for the ledger. Of a long text it shows the part where the change begins."""
    start = 0
    if max(len(before), len(after)) > LEDGER_CHARACTERS:
        changed = (i for i, (old, new) in enumerate(zip(before, after, strict=False)) if old != new)
        start = max(0, next(changed, min(len(before), len(after))) - LEDGER_CHARACTERS // 4)
    end = start + LEDGER_CHARACTERS
    before, after = (
        "…" * (start > 0) + text[start:end] + "…" * (len(text) > end) for text in (before, after)
    )
    return Edit(reason, turn, before, after, detail)
