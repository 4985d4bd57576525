"""The steps that ask a language model: generate, screen and rewrite. Start with `context.py`."""
