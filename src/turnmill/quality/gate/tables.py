"""The flat tables that the suites check. `docs/quality.md` lists their columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import get_args

import pyarrow as pa
import pyarrow.compute as pc

from turnmill.cleaning.duplicates.search import content_keys
from turnmill.corpus.records import MADE, SPLITS, SYNTHETIC, Dialogue, Kind, Turn, note
from turnmill.corpus.spans import span_holds
from turnmill.domains.pack import Pack
from turnmill.privacy.anonymizer import Anonymizer
from turnmill.quality.gate.distributions import Comparison, explain
from turnmill.quality.profile import is_finished
from turnmill.quality.rows import are_withheld, label_rows, turn_rows

DIALOGUES = pa.schema(
    {
        **dict.fromkeys(["id", "file", "kind", "split", "date"], pa.string()),
        **dict.fromkeys(["from_source", "excerpt", "finished"], pa.bool_()),
        **dict.fromkeys(["turns", "user_turns", "characters", "repeats", "anomalies"], pa.int32()),
        "leftovers": pa.string(),
        "content": pa.string(),
    }
)


LABEL_FIELDS = ("layer", "origin", "name", "value", "start", "end", "confidence")
# No column kept from a source may take one of these names.
OWN_COLUMNS = (
    *DIALOGUES.names,
    *LABEL_FIELDS,
    *("leaks", "reviewed", "turn", "speaker", "text", "span_matches", "in_pack"),
    "withheld",
)


def dialogue_table(
    table: pa.Table, dialogues: Sequence[Dialogue], pack: Pack, anonymizer: Anonymizer
) -> pa.Table:
    """A row for each dialogue, with no text: the gate holds these for the whole corpus."""
    rows = [
        {
            "id": each.id,
            "file": each.origin.file,
            "kind": each.kind,
            "split": each.split,
            "date": each.date,
            "from_source": each.kind not in SYNTHETIC or each.origin.file not in MADE,
            "excerpt": bool(note(each, "excerpt")),
            "finished": is_finished(each, pack),
            "turns": len(each.turns),
            "user_turns": sum(turn.speaker == "user" for turn in each.turns),
            "characters": sum(len(turn.text) for turn in each.turns),
            "repeats": sum(a.speaker == b.speaker for a, b in pairwise(each.turns)),
            "anomalies": sum(map(_has_anomaly, each.turns)),
            "leftovers": ", ".join(sorted(set(anonymizer.leftovers(each)))),
            "content": content,
        }
        for each, content in zip(dialogues, content_keys(table), strict=True)
    ]
    return pa.Table.from_pylist(rows, DIALOGUES)


def _has_anomaly(turn: Turn) -> bool:
    return any(each.layer == "anomaly" and each.name for each in turn.labels)


def with_leaks(dialogues: pa.Table) -> pa.Table:
    """Add `leaks`: whether a dialogue with the same content is in another split."""
    splits = dialogues.group_by("content").aggregate([("split", "count_distinct")])
    shared = splits.filter(pc.field("split_count_distinct") > 1)["content"]
    return dialogues.append_column("leaks", pc.is_in(dialogues["content"], shared))


def corpus_table(dialogues: pa.Table, source_records: int) -> pa.Table:
    """One row, on the mix of sources."""
    kinds = Counter(dialogues["kind"].to_pylist())
    splits = Counter(dialogues["split"].to_pylist())
    from_sources = dialogues.filter(pc.field("from_source")).num_rows
    generated = dialogues.filter(~pc.field("from_source") & (pc.field("kind") == "llm")).num_rows
    size = dialogues.num_rows
    row: dict[str, float | None] = {
        "dialogues": size,
        "source_records": source_records,
        "from_sources": from_sources,
        "kept_share": from_sources / source_records if source_records else None,
        "generated": generated,
        "generated_share": generated / (generated + from_sources or 1),
        **{f"{kind}_share": kinds[kind] / (size or 1) for kind in get_args(Kind)},
        **{str(split): splits[split] for split in SPLITS},
    }
    return pa.Table.from_pylist([row])


def distribution_table(comparisons: Sequence[Comparison]) -> pa.Table:
    """A row for each measure of each comparison. `within` is null where nothing was judged."""
    within = {"passed": True, "shifted": True, "gone": True, "accepted": True, "differs": False}
    texts = ("subject", "reference", "measure", "status")
    columns = {
        "id": pa.array(map(explain, comparisons), pa.string()),
        **{n: pa.array([getattr(c, n) for c in comparisons], pa.string()) for n in texts},
        "distance": pa.array([each.distance for each in comparisons], pa.float64()),
        "allowed": pa.array([each.allowed for each in comparisons], pa.float64()),
        "within": pa.array([within.get(each.status) for each in comparisons], pa.bool_()),
    }
    return pa.table(columns)


def turn_table(dialogues: pa.Table, kept: Mapping[str, pa.Array]) -> pa.Table:
    """A row for each turn. `kept` holds the columns kept from the source, by dialogue."""
    turns, parents, places = turn_rows(dialogues)
    return pa.table(
        {
            **{name: dialogues[name].take(parents) for name in ("id", "kind", "split")},
            "turn": places,
            "speaker": turns.field("speaker"),
            "text": turns.field("text"),
            "characters": pc.utf8_length(pc.utf8_trim_whitespace(turns.field("text"))),
            **{name: values.take(parents) for name, values in kept.items()},
        }
    )


def label_table(dialogues: pa.Table, kept: Mapping[str, pa.Array], pack: Pack) -> pa.Table:
    """A row for each label of a turn, then for each of a dialogue, with no turn or speaker."""
    turns, _, places = turn_rows(dialogues)
    labels, parents, owners = label_rows(dialogues)
    table = pa.table(
        {
            **{name: dialogues[name].take(parents) for name in ("id", "kind")},
            "turn": places.take(owners),
            "speaker": turns.field("speaker").take(owners),
            **{name: labels.field(name) for name in LABEL_FIELDS},
            "withheld": are_withheld(labels),
            "span_matches": _spans_match(labels, owners, turns.field("text")),
            **{name: values.take(parents) for name, values in kept.items()},
        }
    )
    return table.append_column("in_pack", _in_pack(table, pack))


def _spans_match(labels: pa.StructArray, owners: pa.Array, text: pa.Array) -> pa.Array:
    """Null for a label with no span. `owners` gives each label's place in `text`, if it has one."""
    spanned = pc.or_(labels.field("start").is_valid(), labels.field("end").is_valid())
    texts = text.to_pylist()
    columns = (owners, labels.field("start"), labels.field("end"), labels.field("value"))
    matches = [
        turn is not None and span_holds(start, end, value, texts[turn])
        for turn, start, end, value in zip(
            *(each.filter(spanned).to_pylist() for each in columns), strict=True
        )
    ]
    nulls = pa.nulls(len(labels), pa.bool_())
    return pc.replace_with_mask(nulls, spanned, pa.array(matches, pa.bool_()))


def _in_pack(labels: pa.Table, pack: Pack) -> pa.ChunkedArray:
    """Null for a blank, a label of a free layer, and a user's act, which packs do not list."""
    layer, name, known = labels["layer"], labels["name"], pack.vocabulary()
    pairs = [f"{each}:{word}" for each, words in known.items() for word in words]
    listed = pc.is_in(pc.binary_join_element_wise(layer, name, ":"), pa.array(pairs, pa.string()))
    bound = pc.and_(pc.is_in(layer, pa.array(known, pa.string())), pc.not_equal(name, ""))
    user_act = pc.and_(pc.equal(layer, "act"), pc.equal(labels["speaker"].fill_null(""), "user"))
    return pc.if_else(pc.and_not(bound, user_act), listed, None)
