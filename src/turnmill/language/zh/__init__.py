"""Chinese: characters, how people describe them, and names. Start with `characters.py`."""
