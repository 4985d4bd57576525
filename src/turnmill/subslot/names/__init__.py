"""Following a name that is said, spelled and corrected. Start with `chinese.py`."""
