"""Normalizing, filtering, removing duplicates and assigning splits. Start with `steps.py`."""
