"""The gate and the report. Start with `gate/run.py`."""
