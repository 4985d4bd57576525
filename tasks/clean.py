"""Normalizes, drops unusable and duplicate dialogues, and assigns splits."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
from msgspec import Raw, msgpack

from turnmill.cleaning import steps
from turnmill.cleaning.duplicates.signatures import Stored
from turnmill.cleaning.history import SCHEMA, History
from turnmill.cleaning.plan import Planner
from turnmill.cleaning.relatives import links
from turnmill.console import say
from turnmill.corpus.arrow import read_parquet, to_parquet
from turnmill.corpus.shards import Shard
from turnmill.identity import stored
from turnmill.identity.upgrade import former_corpus
from turnmill.review.decisions import RESTORED, load_decisions
from turnmill.runner.cache import Entry
from turnmill.runner.job import Job, shard_of
from turnmill.tasks.relating import read_relatives, search_all

OTHER_SHARES = (
    "Dialogues keep their splits, so the new shares apply to new ones only. "
    "To draw all splits again, change clean.split_seed."
)


def run(job: Job) -> None:
    shards, history = job.inputs(), _history(job)
    if history.has_other_shares(job.params.clean):
        say(OTHER_SHARES)
    if shards:
        history = _clean(job, shards, history)
    folder = job.output(stored.SPLITS)
    (folder / stored.HISTORY).write_bytes(to_parquet(history.table))
    stored.check_rebuilt(job.workspace.root, stored.SPLITS, folder)


def _history(job: Job) -> History:
    root = job.workspace.root
    if (file := root / stored.SPLITS / stored.HISTORY).is_file():
        return History(read_parquet(file))
    return History(former_corpus(root, job.workspace.key).select(SCHEMA.names))


def _clean(job: Job, shards: list[Shard], history: History) -> History:
    settings = job.params.clean
    surveys = list(job.compute(steps.survey_shard, [(shard, settings) for shard in shards]))
    signatures = [Stored(shard_of(each, "signatures", "signatures")) for each in surveys]
    names = pa.concat_tables(read_parquet(each.folder / "names") for each in surveys)
    related = read_relatives(job, names["id"])
    prefixes, near = search_all(job, surveys, len(names), prefixes=related is None)
    restored = list(load_decisions(job.workspace.root / RESTORED).by_id)
    planner = Planner([x["facts"] for x in signatures], names, near, history, settings, restored)
    copies = _copies(job, shards, surveys, planner)
    related = links(planner.facts, near, prefixes) if related is None else related
    plans, history = planner.plans(copies, related, steps.scripts_to_cap(signatures, settings))

    edits = (each.read("edits") for each in surveys)
    work = zip(shards, edits, map(msgpack.encode, plans), strict=True)
    for shard, entry in zip(shards, job.compute(steps.finish_shard, work), strict=True):
        job.adopt(shard.name, entry)
    return history


def _copies(
    job: Job, shards: list[Shard], surveys: Sequence[Entry], planner: Planner
) -> np.ndarray:
    """Those of the suspects whose texts do not differ in meaning."""
    suspects, bounds = planner.suspects(), planner.bounds
    rows = np.unique(suspects)
    cuts = pairwise(np.searchsorted(rows, bounds))
    wanted = [(rows[a:b] - start).tolist() for (a, b), start in zip(cuts, bounds, strict=False)]
    calls = (
        (shard, survey.read("edits"), own)
        for shard, survey, own in zip(shards, surveys, wanted, strict=True)
        if own
    )
    read = (each.read("wordings") for each in job.compute(steps.read_wordings, calls))
    said = (each for part in read for each in msgpack.decode(part, type=list[Raw]))
    wordings = dict(zip(rows.tolist(), said, strict=True))
    by_shard = np.split(suspects, np.searchsorted(suspects[:, 0], bounds[1:-1]))
    pairs = ((steps.pairs_to_compare(each, wordings),) for each in by_shard if len(each))
    verdicts = b"".join(each.read("copies") for each in job.compute(steps.compare, pairs))
    return np.asarray(suspects[np.frombuffer(verdicts, bool)])
