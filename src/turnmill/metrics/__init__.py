"""Measures of labels, texts and dialogue flow. Start with `labels.py`."""
