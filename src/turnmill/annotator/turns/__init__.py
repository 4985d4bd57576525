"""Categories of turns, learnt in seconds from a few examples. Start with `classifier.py`."""
