"""The checks that a corpus must pass to be released. Start with `run.py`."""
