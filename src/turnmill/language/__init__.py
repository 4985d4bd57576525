"""Everything that depends on a language. Each language is one folder, with its words in `data/`.

Start with `lexicon.py`, which loads word lists, and `grammar.py`, which makes patterns of them.
`text.py` says what a token and a sentence are, and `numbers.py` which reader of numbers to use.
"""
