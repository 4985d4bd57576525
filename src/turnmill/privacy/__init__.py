"""The anonymizer: view, find, link, decide and replace. Start with `anonymizer.py`."""
