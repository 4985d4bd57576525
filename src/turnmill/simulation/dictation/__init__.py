"""Simulated calls that collect a value in pieces. Start with `simulator.py`."""
