"""From recordings to transcripts. Start at `folder.py`; `speakers.py` finds who speaks when."""
