"""From bytes to rows and objects: archives, CSV, JSON, workbooks. Start with `archives.py`."""
