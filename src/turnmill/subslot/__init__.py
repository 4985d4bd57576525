"""Tracking values that people give in pieces. Start with `tracker.py`.

It finds which kind of value a turn is about (`announcements.py`), and hands the turn to a collector
in `numbers/` or `names/`. They read it through `cues.py`, and report `mentions.py`.
"""
