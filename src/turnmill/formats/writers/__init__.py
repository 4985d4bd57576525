"""Exports for trainers and for people. Start with `export.py`."""
