"""What takes the place of each finding. Start with `replace.py`."""
