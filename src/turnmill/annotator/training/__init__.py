"""Learning from labelled dialogues. Start with `train.py`."""
