"""The formats of published corpora, and Turnmill's own. Start with `plain.py`."""
