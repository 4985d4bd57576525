"""What the list shows of each dialogue in a table, and what it can be filtered by."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from turnmill.annotator.dialogue.topics import TOPIC
from turnmill.corpus.records import MARKS

_TURN = "turns.list.element"
COLUMNS = (
    *("id", "kind", "origin", "split", "labels", "notes", f"{_TURN}.speaker", f"{_TURN}.text"),
    *(f"{_TURN}.labels.list.element.{x}" for x in ("layer", "name", "confidence", "notes")),
)
"""The parts of a shard that a summary needs. The rest is most of its size."""
LABEL, COLUMN = "label:", "column:"
"""What the facet of a layer, and of a kept column, begins with."""
OPENING = 120
# A greeting says less about a call than the customer's first turn of this many bytes.
TELLING = 20


def _parents(lists: pa.Array) -> np.ndarray:
    return np.asarray(pc.list_parent_indices(lists).to_numpy())


def _openings(turns: pa.ListArray) -> pa.Array:
    flat, rows = turns.flatten(), _parents(turns)
    is_user = pc.equal(flat.field("speaker"), "user").to_numpy(zero_copy_only=False)
    sizes = np.minimum(pc.binary_length(flat.field("text")).to_numpy(), TELLING)
    order = np.lexsort((-sizes, ~is_user, rows))
    holders, first = np.unique(rows[order], return_index=True)
    places = np.full(len(turns), -1)
    places[holders] = order[first]
    texts = flat.field("text").take(pa.array(places, mask=places < 0))
    return pc.utf8_slice_codeunits(texts, 0, OPENING).fill_null("")


def _noted(labels: pa.StructArray, name: str) -> pa.Array:
    """Each label's note of this name, or null."""
    notes = labels.field("notes")
    flat, places = notes.flatten(), np.full(len(labels), -1)
    found = pc.indices_nonzero(pc.equal(flat.field("name"), name)).to_numpy()
    places[_parents(notes)[found]] = found
    return flat.field("value").take(pa.array(places, mask=places < 0))


def _described(labels: pa.StructArray, rows: np.ndarray) -> pa.Table:
    """A withheld label has its guess and the chance of that in its notes."""
    # A source's own label may have a note of that name, with anything in it.
    number = pc.extract_regex(_noted(labels, "chance"), r"^(?P<number>[01]\.\d+)$")
    chance = pc.struct_field(number, "number").cast(labels.field("confidence").type)
    columns = {
        "row": rows,
        **{name: labels.field(name) for name in ("layer", "name")},
        **{name: _noted(labels, name) for name in ("guess", TOPIC)},
        "confidence": pc.coalesce(labels.field("confidence"), chance),
    }
    return pa.table(columns)


def _first_of_each(labels: pa.Table, size: int) -> pa.Table:
    """A row for each dialogue: its first among these labels, or nulls."""
    holders, first = np.unique(labels["row"].to_numpy(), return_index=True)
    places = np.full(size, -1)
    places[holders] = first
    return labels.take(pa.array(places, mask=places < 0))


def _labels(table: pa.Table) -> pa.Table:
    """The labels of the turns and of the dialogues, each with its dialogue's row."""
    turns, own = table["turns"].combine_chunks(), table["labels"].combine_chunks()
    of_turns = turns.flatten().field("labels")
    both = (of_turns, _parents(turns)[_parents(of_turns)]), (own, _parents(own))
    return pa.concat_tables(_described(lists.flatten(), rows) for lists, rows in both)


def _doubts(labels: pa.Table, size: int, layers: Collection[str], below: float) -> pa.Table:
    """How much doubt a reviewer could settle in each dialogue, and its least sure label."""
    unsure = labels.filter(pc.field("confidence") < below)
    unsure = unsure.filter(pc.field("layer").isin(pa.array(layers, pa.string())))
    unsure = unsure.sort_by("confidence")
    rows, confidence = unsure["row"].to_numpy(), unsure["confidence"].to_numpy()
    least = _first_of_each(unsure, size).drop_columns(["row", TOPIC])
    doubt = np.bincount(rows, 1 - confidence, size).astype(float)
    return least.append_column("doubt", pa.array(doubt))


def _grouped(pairs: pa.Table, prefix: str = "") -> pa.Table:
    """From columns of rows, facets and values: the rows that have each facet's each value."""
    pairs = pairs.rename_columns(["row", "facet", "value"])
    groups = pairs.group_by(["facet", "value"], use_threads=False).aggregate([("row", "distinct")])
    groups = groups.filter(pc.field("value") != "")
    facets = pc.binary_join_element_wise(prefix, groups["facet"], "")
    return pa.table({"facet": facets, "value": groups["value"], "rows": groups["row_distinct"]})


def _facets(table: pa.Table, rows: pa.Table, labels: pa.Table, start: int) -> pa.Table:
    numbers, lists = np.arange(start, start + len(rows)), table["notes"].combine_chunks()
    notes = pa.table(
        [_parents(lists) + start, *lists.flatten().flatten()], ["row", "name", "value"]
    )
    labels = labels.filter(pc.field(TOPIC).is_null())
    named = [pc.add(labels["row"], start), labels["layer"], labels["name"]]
    return pa.concat_tables(
        [
            *(
                _grouped(pa.table([numbers, pa.repeat(name, len(rows)), rows[name]], [*"abc"]))
                for name in ("split", "kind", "source", "reason")
            ),
            _grouped(pa.table(named, [*"abc"]), LABEL),
            _grouped(notes.filter(~pc.field("name").isin(MARKS)), COLUMN),
        ]
    )


def summarize(
    table: pa.Table, fates: pa.Table, start: int, layers: Collection[str], confidence: float
) -> tuple[pa.Table, pa.Table]:
    """A row for each dialogue, beside its row of `fates`, and facets that count from `start`."""
    turns, origin = table["turns"].combine_chunks(), table["origin"].combine_chunks()
    texts = pa.ListArray.from_arrays(
        pc.subtract(turns.offsets, turns.offsets[0]), turns.flatten().field("text")
    )
    labels = _labels(table)
    doubts = _doubts(labels, len(table), layers, confidence)
    columns = {
        **{name: table[name] for name in ("id", "kind", "split")},
        "source": origin.field("file"),
        "turns": pc.list_value_length(turns),
        "opening": _openings(turns),
        TOPIC: _first_of_each(labels.filter(pc.field(TOPIC).is_valid()), len(table))[TOPIC],
        "text": pc.binary_join_element_wise(
            table["id"], origin.field("id"), pc.binary_join(texts, "\n"), "\n"
        ),
        **{name: each[name] for each in (fates, doubts) for name in each.column_names},
    }
    rows = pa.table(columns)
    return rows, _facets(table, rows, labels, start)
