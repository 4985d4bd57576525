"""The network, the linear models beside it, and a model's folder. Start with `network.py`."""
