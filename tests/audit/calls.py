"""Small workspaces of calls with known secrets."""

from random import Random

from tests.quality.builds import build, write_source
from turnmill.personal.values import random_value

PEOPLE = ["Odalys Brightwater", "Tamsin Okafor", "Ignacio Wexler", "Marjorie Quill", "Anil Dacosta"]
WISHES = ["move my table", "add two guests", "cancel dinner", "ask about parking", "get a receipt"]


def bookings(count):
    """Each has a phone number, which patterns find, and two words of a name, which they do not."""
    random = Random(0)
    return {
        f"call-{n}": [
            "How can I help?",
            f"I'd like to {WISHES[n % 5]} for {n + 2} people, it is under {PEOPLE[n // 5 % 5]}.",
            "What is your phone number?",
            random_value("phone", random),
        ]
        for n in range(count)
    }


def built(root, calls, until="anonymize", **params):
    write_source(root / "calls/week.jsonl", calls)
    return build(root, until, **params)
