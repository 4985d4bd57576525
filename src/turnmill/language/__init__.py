"""Word lists, characters, numbers and dates, in each language. Start with `lexicon.py`."""
