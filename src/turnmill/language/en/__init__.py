"""English: its word lists and its names. Start with `data/`."""
