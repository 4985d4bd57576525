"""Removing redundant turns. Start with `removal.py`."""
