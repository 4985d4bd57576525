"""Labelled dialogues, played out by rule.

`scripted.py` plays a domain pack's script. `dictation/` plays the giving of one value in pieces.
"""
