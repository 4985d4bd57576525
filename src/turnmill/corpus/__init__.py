"""The records that every stage reads and writes, and their storage. Start with `records.py`."""
