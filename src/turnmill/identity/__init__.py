"""Which dialogue a source's record is, from one week to the next. Start with `register.py`.

`marks.py` says what is remembered of a record, `tickets.py` when two are parts of one dialogue,
`upgrade.py` what a workspace of release 0.1.0 brings along, and `stored.py` where it is all kept.
"""
