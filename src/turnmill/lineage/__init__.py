"""Where a dialogue came from, and what differs between releases. Start with `trace.py`."""
