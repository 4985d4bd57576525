"""Where surrogates come from."""

from hashlib import blake2b
from random import Random
from typing import NamedTuple


def seeded(key: bytes, *seeds: str) -> Random:
    """Draws that the key and the seeds fix, and that nobody without the key can predict."""
    message = "\0".join(seeds).encode(errors="surrogatepass")
    return Random(int.from_bytes(blake2b(message, key=key, digest_size=16).digest()))


class Source(NamedTuple):
    """What one dialogue's surrogates are drawn with."""

    key: bytes
    salt: str
    """Seeds the surrogates of short values, which a corpus-wide mapping would give away."""
    language: str


def cased(new: str, old: str) -> str:
    return new.upper() if old.isupper() else new.lower() if old.islower() else new.capitalize()
