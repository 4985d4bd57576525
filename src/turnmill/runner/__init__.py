"""Cached work on shards, in processes or on Dask. Start with `job.py`."""
