"""What a character, a sentence and a token are."""

Span = tuple[int, int]

# The insides of character classes, which both Python and RE2 accept.
HAN = "㐀-䶿一-鿿\U00020000-\U0003134f"
INVISIBLE = "\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"


def is_han(text: str) -> bool:
    """Whether a text begins with a Chinese character."""
    return "㐀" <= text[:1] <= "鿿" or text >= "\U00020000"


def mask(text: str, start: int, end: int, mark: str = "█") -> str:
    """The text with a span blanked, so that offsets hold."""
    return text[:start] + mark * (end - start) + text[end:]
