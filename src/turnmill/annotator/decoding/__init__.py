"""From the network's scores to labels. Start with `labels.py`."""
