"""Having a model reword turns without losing a fact. Start with `rewording.py`."""
