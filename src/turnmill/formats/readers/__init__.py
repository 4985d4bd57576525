"""From rows, lines and objects to turns. Start with `tables.py`."""
