"""Labelled dialogues, played out by rule. Start with `scripted.py`."""
