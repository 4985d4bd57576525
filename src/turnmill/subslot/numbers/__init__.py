"""Following a value that is dictated symbol by symbol. Start with `dictation.py`."""
