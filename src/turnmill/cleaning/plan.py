"""The decisions that need the whole corpus: which copy stays, and each dialogue's id and split."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace

from turnmill.cleaning.duplicates.scripts import over_the_cap
from turnmill.cleaning.duplicates.search import closest, firsts, is_close
from turnmill.cleaning.filters import FAULTS
from turnmill.cleaning.history import OPEN, SCHEMA, History
from turnmill.cleaning.relatives import links_between
from turnmill.cleaning.settings import CleanSettings
from turnmill.cleaning.splits import assign_splits
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import SPLITS

OVER_THE_CAP = "script_share", "calls with its script have their share of the corpus"


class Plan(Struct, frozen=True):
    """What becomes of one shard's rows. It stays the same when later files come."""

    splits: bytes
    rejections: dict[int, tuple[str, str]]
    ids: dict[int, str]

    def conclude(self, row: int, outcome: Outcome) -> Outcome:
        dialogue, edits = outcome.dialogue, outcome.edits
        if row in self.ids:
            edits += (Edit("repeated_id", detail=dialogue.id),)
        name = self.ids.get(row, dialogue.id)
        dialogue = replace(dialogue, id=name, split=SPLITS[self.splits[row]])
        if row in self.rejections:
            return Outcome(dialogue, "rejected", *self.rejections[row], edits)
        return Outcome(dialogue, edits=edits)


def _keepers_among(members: Sequence[int], facts: np.ndarray) -> Iterator[int]:
    """For each member of a group with labels or excerpts, the member that stands for it.

    Each distinct labelling stays. An excerpt stands only for the very same words, since the
    whole dialogue goes on after it.
    """
    copies = facts[["text", "labels", "excerpt"]][list(members)].tolist()
    first_with: dict[tuple[int | None, int | None], int] = {}
    for row, (text, labels, excerpt) in zip(members, copies, strict=True):
        for words in [text] if excerpt else [text, None]:
            first_with.setdefault((words, labels), row)
            if labels:
                first_with.setdefault((words, None), row)

    def keeper(text: int, labels: int, excerpt: bool) -> int:
        scopes = [text] if excerpt else [None, text]
        wanted = [labels] if labels else [None, 0]
        keys = ((scope, labelling) for labelling in wanted for scope in scopes)
        return next(first_with[key] for key in keys if key in first_with)

    chosen = {row: keeper(*copy) for row, copy in zip(members, copies, strict=True)}
    for row in members:
        while chosen[row] != row:
            row = chosen[row]
        yield row


def _first_rows(values: pa.Array) -> np.ndarray:
    """The row at which each row's value first occurs."""
    codes = pc.dictionary_encode(values).indices.to_numpy()
    return np.unique(codes, return_index=True)[1][codes]


def _distinct_ids(ids: pa.Array) -> dict[int, str]:
    """A new id for each row whose id an earlier one has: the second `a7` is `a7-2`."""
    rows = np.flatnonzero(_first_rows(ids) != np.arange(len(ids)))
    if not len(rows):
        return {}
    taken = set(ids.filter(pc.match_substring(ids, "-")).to_pylist())
    counts, renamed = Counter[str](), {}
    for row, name in zip(rows.tolist(), ids.take(rows).to_pylist(), strict=True):
        counts[name] += 1
        while (new := f"{name}-{counts[name] + 1}") in taken:
            counts[name] += 1
        renamed[row] = new
    return renamed


class Planner:
    """Names the `suspects`, whose texts must be compared, and then makes the `plans`."""

    def __init__(
        self,
        facts: Sequence[np.ndarray],
        names: pa.Table,
        near: np.ndarray,
        history: History,
        settings: CleanSettings,
        restored: Sequence[str] = (),
    ) -> None:
        """`facts` are by shard, and `names` has each dialogue's `id` and source `file`.

        Those that a reviewer has `restored` are dropped only if another has the very same words.
        """
        self.bounds = np.cumsum([0, *map(len, facts)])
        self.facts, self.history, self.settings = np.concatenate(facts), history, settings
        self.rows = np.arange(len(self.facts))
        self.file_starts = _first_rows(names["file"].combine_chunks())
        self.ids = names["id"].combine_chunks()
        self.renamed = _distinct_ids(self.ids)
        if self.renamed:
            chosen = pa.array(np.isin(self.rows, list(self.renamed)))
            self.ids = pc.replace_with_mask(self.ids, chosen, pa.array(self.renamed.values()))
        is_restored = pc.is_in(self.ids, pa.array(restored, pa.string()))
        self.restored = self.rows[is_restored.to_numpy(zero_copy_only=False)]
        self.facts["fault"][self.restored] = 0
        self.recalled = history.recall(self.ids, settings)
        # What was kept before stays before its copies, wherever its file has moved.
        self.by_seniority = np.argsort(~self.recalled.kept, kind="stable")
        self.same_bytes, self.same_words = firsts(self.facts, "bytes"), firsts(self.facts, "text")
        self.near = near

    def suspects(self) -> np.ndarray:
        """Pairs of rows that are copies unless they differ in meaning, by their first row."""
        rows, words, before = self.rows, self.same_words, self.recalled.copy_of
        variants = rows[(words != rows) & (self.same_bytes == rows)]
        near = closest(self.near[is_close(self.near, self.facts, self.settings.similarity)], 1)
        # The search pairs by the order of the files, so a moved file could part two copies.
        known = rows[(before != OPEN) & (words != words[before]) & (self.facts["fault"] == 0)]
        known = known[self.facts["fault"][before[known]] == 0]
        known = known if self.history.has_similarity(self.settings) else known[:0]
        one = np.concatenate([variants, near["later"], known])
        other = np.concatenate([words[variants], near["earlier"], before[known]])
        keys = np.unique(np.maximum(one, other) * len(rows) + np.minimum(one, other))
        return np.stack(np.divmod(keys, len(rows)), axis=1)

    def _leaders(self, copies: np.ndarray) -> np.ndarray:
        """The most senior dialogue of each one's group of copies.

        Only a leader gains members. Otherwise a chain of small differences would join calls that
        have nothing in common.
        """
        is_variant = self.same_words[copies[:, 0]] == copies[:, 1]
        group = self.rows.copy()
        group[copies[is_variant, 0]] = copies[is_variant, 1]
        group = group[self.same_bytes]
        best = np.full(len(group), len(group))
        np.minimum.at(best, group, np.argsort(self.by_seniority))
        ranks = best[group]
        joined: dict[int, int] = {}
        for junior, senior in sorted(np.sort(ranks[copies[~is_variant]])[:, ::-1].tolist()):
            if junior not in joined and senior not in joined:
                joined[junior] = senior
        leaders = self.rows.copy()
        leaders[list(joined)] = list(joined.values())
        return np.asarray(self.by_seniority[leaders[ranks]])

    def _keepers(self, leaders: np.ndarray) -> np.ndarray:
        special = np.zeros(len(leaders), bool)
        special[leaders[(self.facts["labels"] != 0) | self.facts["excerpt"]]] = True
        chosen = special[leaders] & (np.bincount(leaders)[leaders] > 1)
        rows = self.by_seniority[chosen[self.by_seniority]]
        groups = defaultdict(list)
        for row, leader in zip(rows.tolist(), leaders[rows].tolist(), strict=True):
            groups[leader].append(row)
        keepers = leaders.copy()
        for members in groups.values():
            keepers[members] = list(_keepers_among(members, self.facts))
        return keepers

    def _splits(self, kept: np.ndarray, related: np.ndarray) -> np.ndarray:
        # The gate refuses a corpus that has the same words in two splits.
        rows = self.rows[kept]
        twins = links_between(rows, rows[firsts(self.facts[rows], "text")])
        given = self.facts["split"]
        settled = np.where(given == OPEN, self.recalled.splits, given)
        related = np.concatenate([twins, related])
        return assign_splits(self.facts, settled, related, self.file_starts, self.settings)

    def _capped(self, kept: np.ndarray, scripts: np.ndarray | None) -> np.ndarray:
        """Labelled dialogues count towards their script's share, and all stay."""
        capped, labelled = np.zeros(len(kept), bool), self.facts["labels"] != 0
        if scripts is not None:
            rows = self.by_seniority[kept[self.by_seniority]]
            rows = rows[np.argsort(~labelled[rows], kind="stable")]
            capped[over_the_cap(scripts, rows, self.settings.max_script_share)] = True
        return np.asarray(capped & ~labelled)

    def plans(
        self, copies: np.ndarray, related: np.ndarray, scripts: np.ndarray | None
    ) -> tuple[Iterator[Plan], History]:
        """A plan for each shard, given those of the `suspects` that are copies, and links."""
        keepers = self._keepers(self._leaders(copies))
        for row in self.restored.tolist():
            twins = (self.same_words == self.same_words[row]) & (keepers == self.rows)
            keepers[row] = keepers[row] if twins.any() else row
        usable, is_own = self.facts["fault"] == 0, keepers == self.rows
        splits, capped = self._splits(is_own, related), self._capped(usable & is_own, scripts)
        capped[self.restored] = False
        columns = [
            self.ids,
            pa.array(SPLITS).take(splits),
            pa.array(is_own & ~capped),
            self.ids.take(pa.array(keepers, mask=is_own)),
        ]
        history = self.history.updated(pa.table(columns, SCHEMA).filter(usable), self.settings)
        shards = (slice(*each) for each in pairwise(self.bounds.tolist()))
        return (
            self._plan(each, keepers[each], splits[each], capped[each]) for each in shards
        ), history

    def _plan(
        self, shard: slice, keepers: np.ndarray, splits: np.ndarray, capped: np.ndarray
    ) -> Plan:
        facts, own = self.facts[shard], self.rows[shard]
        faults = facts["fault"]
        rejections = {row: FAULTS[faults[row]] for row in np.flatnonzero(faults).tolist()}
        rejections |= dict.fromkeys(np.flatnonzero(capped).tolist(), OVER_THE_CAP)
        rows = np.flatnonzero(keepers != own)
        exact = self.facts["text"][keepers[rows]] == facts["text"][rows]
        kept = self.ids.take(keepers[rows]).to_pylist()
        for row, name, same in zip(rows.tolist(), kept, exact, strict=True):
            rejections[row] = "duplicate" if same else "near_duplicate", name
        ids = {at: self.renamed[row] for at, row in enumerate(own.tolist()) if row in self.renamed}
        return Plan(splits.tobytes(), rejections, ids)
