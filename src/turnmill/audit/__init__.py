"""Evidence of what the anonymizer missed. Start with `measure.py`; `queue.py` serves the review."""
