"""The kinds of personal data, and what their values look like. Start with `kinds.py`."""
