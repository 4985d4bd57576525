"""The small network that marks personal data in a whole dialogue. Start with `model.py`."""
