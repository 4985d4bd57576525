"""The page on which people correct dialogues, and their decisions. Start with `session.py`."""
