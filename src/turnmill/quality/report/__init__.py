"""The quality report, in HTML. Start with `page.py`."""
