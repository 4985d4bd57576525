"""Reading sources and writing exports. Start with `read.py` and `writers/export.py`."""
