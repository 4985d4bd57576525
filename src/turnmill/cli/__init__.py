"""The commands, which parse arguments and call the library. Start with `app.py`."""
