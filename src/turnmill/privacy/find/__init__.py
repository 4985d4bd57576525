"""The finders. Each returns findings, and none edits text. Start with `patterns.py`."""
