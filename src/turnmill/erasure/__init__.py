"""Removing a person's dialogues from all that a workspace stores. Start with `traces.py`.

`sought.py` and `finding.py` say which dialogues are the person's. `contents.py` looks into a file
of any type, `scrubbing.py` rewrites one, and `rewriting.py` a whole version of the workspace.
`flows/erase.py` does that to every version that git and DVC hold.
"""
