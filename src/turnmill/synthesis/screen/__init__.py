"""Judging dialogues by rule and by a model reviewer. Start with `screening.py`."""
