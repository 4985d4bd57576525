"""Tracking values that people give in pieces. Start with `tracker.py`."""
