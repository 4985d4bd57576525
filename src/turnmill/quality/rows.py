"""The turns and the labels of a table of dialogues, as flat arrays."""

import pyarrow as pa
import pyarrow.compute as pc

from turnmill.corpus.records import DOUBTS

Rows = tuple[pa.StructArray, pa.Array, pa.Array]


def unnest(lists: pa.ListArray) -> Rows:
    """The items of all lists, with the list that each is in, and its place there."""
    items, parents = lists.flatten(), pc.list_parent_indices(lists)
    starts = pc.subtract(lists.offsets, lists.offsets[0]).take(parents)
    return items, parents, pc.subtract(pa.arange(0, len(items)), starts)


def turn_rows(dialogues: pa.Table) -> Rows:
    return unnest(dialogues["turns"].combine_chunks())


def label_rows(dialogues: pa.Table) -> Rows:
    """The labels of turns, then of dialogues, with each one's dialogue and row in `turn_rows`."""
    turns, turn_parents, _ = turn_rows(dialogues)
    of_turns, owners, _ = unnest(turns.field("labels"))
    of_dialogues, parents, _ = unnest(dialogues["labels"].combine_chunks())
    return (
        pa.concat_arrays([of_turns, of_dialogues]),
        pa.concat_arrays([turn_parents.take(owners), parents]),
        pa.concat_arrays([owners, pa.nulls(len(of_dialogues), owners.type)]),
    )


def are_withheld(labels: pa.StructArray) -> pa.Array:
    """As `records.is_withheld` says of each."""
    notes, owners, _ = unnest(labels.field("notes"))
    doubted = owners.filter(pc.is_in(notes.field("name"), pa.array(DOUBTS)))
    blank = pc.and_(pc.equal(labels.field("name"), ""), pc.equal(labels.field("value"), ""))
    return pc.and_(blank, pc.is_in(pa.arange(0, len(labels)), doubted))
