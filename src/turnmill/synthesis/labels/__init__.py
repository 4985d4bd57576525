"""The one notation in which a model writes labels, of any layer. Start with `notation.py`."""
