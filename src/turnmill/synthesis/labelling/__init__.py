"""Has a model label a sample of the user's dialogues, for `train`. Start with `labeller.py`."""
