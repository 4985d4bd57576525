"""How much a source may hold. `docs/sources.md` states each limit."""

from collections.abc import Sequence

from turnmill.corpus.records import Turn
from turnmill.formats.chunks import BadRecord

# A turn has no limit of its own, since `clean` and the exports join a speaker's turns into one.
DIALOGUE_CHARACTERS = 100_000
DIALOGUE_TURNS = 2_000
RECORD_BYTES = 8_000_000
ARCHIVE_DEPTH = 3
EXPANSION_RATIO = 200
EXPANSION_ALLOWANCE = 64_000_000
# A spreadsheet's cell holds 32,767 UTF-16 units. Longer text is written in parts of this length.
CELL_UNITS = 32_767
CELL_PART = 16_000

LONG_RECORD = f"the record is longer than {RECORD_BYTES // 1_000_000} MB"
LONG_DIALOGUE = f"the dialogue has more than {DIALOGUE_CHARACTERS:,} characters"
MANY_TURNS = f"the dialogue has more than {DIALOGUE_TURNS:,} turns"
DEEP_NESTING = "the JSON is nested about 1,000 levels deep, or more"


def check_size(turns: Sequence[Turn]) -> None:
    if not turns:
        raise BadRecord("empty", "the dialogue has no turns")
    if len(turns) > DIALOGUE_TURNS:
        raise BadRecord("too_long", MANY_TURNS)
    if sum([len(turn.text) for turn in turns]) > DIALOGUE_CHARACTERS:
        raise BadRecord("too_long", LONG_DIALOGUE)
