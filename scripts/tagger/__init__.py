"""Rebuilds the tagger that the anonymizer ships. Start with `__main__.py`."""

import turnmill  # noqa: F401  (switches telemetry off before any library loads)
