"""Drafting a domain pack from dialogues. Start at `draft.py`."""
