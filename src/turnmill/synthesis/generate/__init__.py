"""Having a model write dialogues from plans. Start with `generation.py`."""
