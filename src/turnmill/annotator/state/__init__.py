"""Following slots through a dialogue. Start with `tracking.py`."""
