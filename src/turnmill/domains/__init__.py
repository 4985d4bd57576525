"""Domain packs: what Turnmill knows of a line of business. Start with `pack.py`."""
