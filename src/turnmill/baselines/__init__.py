"""The papers' dialogue systems, to measure what a corpus is worth. Start with `experiments.py`."""
