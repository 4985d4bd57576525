"""Joining the pieces, read-backs and later mentions of one value. Start with `overlaps.py`."""
