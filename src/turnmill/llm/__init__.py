"""The client for model endpoints, with its cache and budget. Start with `client.py`."""
