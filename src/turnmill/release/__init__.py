"""The files of a release, with its data card. Start with `files.py`."""
