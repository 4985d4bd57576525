"""Finding copies of dialogues.

`signatures.py` reduces each dialogue to a few hundred bytes, `search.py` finds the pairs that are
alike from those, and `differences.py` reads a pair to say whether it can differ in meaning.
"""
