"""Finding copies of dialogues from small signatures. Start with `search.py`."""
