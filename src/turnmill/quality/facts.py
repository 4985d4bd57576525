"""What each dialogue is about: its labels that are categories, and its kept columns."""

import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.layers import LAYERS, layers_with
from turnmill.corpus.records import MARKS
from turnmill.quality.rows import are_withheld, label_rows, turn_rows, unnest

FACTS = pa.schema(
    {
        "row": pa.int64(),
        "is_column": pa.bool_(),
        "name": pa.string(),
        "value": pa.string(),
        "withheld": pa.bool_(),
    }
)
"""`name` is the layer or the column. `value` is empty for a blank, and null for running text."""
LONGEST_VALUE = 100
REQUESTS = "intent"
"""The library's one layer of turns that tells what customers want."""
# The library's other layers describe the talk, and have measures of their own.
OF_THE_TALK = [
    name for name in LAYERS if name not in layers_with(level="dialogue", form="category")
]


def _of_labels(dialogues: pa.Table) -> pa.Table:
    labels, rows, turns = label_rows(dialogues)
    layer, speaker = labels.field("layer"), turn_rows(dialogues)[0].field("speaker").take(turns)
    is_request = pc.and_(pc.equal(layer, REQUESTS), pc.equal(speaker.fill_null("user"), "user"))
    wanted = pc.or_(is_request, pc.invert(pc.is_in(layer, pa.array(OF_THE_TALK))))
    labels, rows = labels.filter(wanted), rows.filter(wanted)
    columns = rows, pa.repeat(False, len(rows)), labels.field("layer"), labels.field("name")
    return pa.table([*columns, are_withheld(labels)], schema=FACTS)


def _of_columns(dialogues: pa.Table) -> pa.Table:
    notes, rows, _ = unnest(dialogues["notes"].combine_chunks())
    name, value, no = notes.field("name"), notes.field("value"), pa.repeat(False, len(rows))
    short = pc.if_else(pc.less_equal(pc.utf8_length(value), LONGEST_VALUE), value, None)
    is_kept = pc.and_not(pc.not_equal(value, ""), pc.is_in(name, pa.array(["", *MARKS])))
    return pa.table([rows, pc.invert(no), name, short, no], schema=FACTS).filter(is_kept)


def facts_of(dialogues: pa.Table) -> pa.Table:
    facts = pa.concat_tables([_of_labels(dialogues), _of_columns(dialogues)])
    return facts.group_by(FACTS.names, use_threads=False).aggregate([])
