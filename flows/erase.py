"""An erasure: finding a person's dialogues, and taking them out of every version, in a safe order.

New objects are stored before any commit names them, and old ones go only when none does. So every
tag can be pulled at every moment, and each step can be done again.
"""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import json

from turnmill.console import progress, say
from turnmill.corpus.records import Dialogue, Turn
from turnmill.erasure import finding
from turnmill.erasure.blobs import Blob, Files, distinct, md5
from turnmill.erasure.caches import purge_dask_store, purge_shard_cache
from turnmill.erasure.contents import file_holds
from turnmill.erasure.disk import OWN, Spared, files_on_disk
from turnmill.erasure.finding import KEYED_ID, Found, Place, Tables
from turnmill.erasure.journal import (
    FOLDER,
    Journal,
    change_files,
    close_journal,
    new_files,
    save_journal,
    tidy,
)
from turnmill.erasure.receipt import OUT_OF_REACH, Receipt
from turnmill.erasure.rewriting import Rewriter
from turnmill.erasure.sought import Heard, Sought
from turnmill.erasure.surrogates import stand_ins
from turnmill.erasure.traces import Traces
from turnmill.errors import TurnmillError
from turnmill.flows.history import History, require_plain_repository
from turnmill.flows.locked import Data, is_lock
from turnmill.flows.objects import cache_of, remote_of
from turnmill.flows.prepare import BUSY
from turnmill.flows.versions import open_dvc
from turnmill.formats.sources import source_base
from turnmill.identity import erased
from turnmill.identity.erased import (
    OWN_DIGITS,
    Erased,
    ErasedRecord,
    id_tag,
    read_erased,
    value_tag,
)
from turnmill.identity.marks import Marker
from turnmill.identity.stored import check_key
from turnmill.key import key_check
from turnmill.llm.store import forget
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.runner.locks import hold
from turnmill.storage import encode_json, replace_file
from turnmill.tasks.seeking import present_sources, search_sources
from turnmill.tasks.table import STAGES
from turnmill.workspace import Workspace

REPLIES = ".turnmill/replies"


@contextmanager
def erasing(workspace: Workspace) -> Iterator[None]:
    """Hold the workspace against builds, stages and other erasures."""
    check_key(workspace.root, workspace.key)
    with hold(workspace.private / "build.lock", BUSY), hold(workspace.private / "stage.lock", BUSY):
        try:
            yield
        finally:
            tidy(workspace.root)


class Stores:
    """Every place that holds a version of the workspace, as it is now."""

    def __init__(self, workspace: Workspace, leave: set[str], stack: ExitStack) -> None:
        self.workspace, root = workspace, workspace.root
        sources = present_sources(workspace)
        self.absent_sources = sum(not files for _, files in sources)
        paths = [
            x for s, files in sources for x in (source_base(s, root), *(f.path for f in files))
        ]
        self.spared = Spared(workspace, paths)
        self.history, self.dvc, shelves, names = None, None, [], set[str]()
        if (root / ".dvc").is_dir():
            require_plain_repository(root)
            self.history, self.dvc = History(root, leave), stack.enter_context(open_dvc(root))
            remotes = list(self.dvc.config["remote"])
            names = {*remotes, *self.history.remote_names}
            shelves = [
                cache_of(self.dvc),
                *(remote_of(self.dvc, x) for x in remotes if x not in leave),
            ]
        if unknown := sorted(leave - names):
            raise TurnmillError(f"--leave: neither git nor DVC has a remote '{unknown[0]}'.")
        self.left = sorted(leave)
        self.data = Data(shelves, root / FOLDER / "fetched", self.spared)

    def on_disk(self, folders: Sequence[str]) -> Files:
        return files_on_disk(self.workspace.root, self.spared, folders)

    def files(self, disk: Files) -> list[tuple[str, Blob]]:
        """Each distinct file of any version, and of the workspace's own cache."""

        def versions() -> Iterator[Files]:
            yield disk
            yield self.data.with_data(disk)
            yield from map(self.data.with_data, self.history.versions() if self.history else ())
            yield from (dict(self.data.strays(x)) for x in self.data.shelves if x.is_own)

        return distinct(versions())


@contextmanager
def open_stores(workspace: Workspace, leave: set[str]) -> Iterator[Stores]:
    with ExitStack() as stack:
        yield Stores(workspace, leave, stack)


class Plan(NamedTuple):
    found: Found
    namesakes: list[str]
    places: dict[str, Place]
    raw_places: list[str]
    """Where the sources have them, for a terminal alone."""
    other_files: list[str]
    """The user's own files that quote the dialogues, and will change."""
    is_done: bool
    """An earlier erasure has done all that this one would."""
    journal: Journal


def _keyed(ids: Iterable[str]) -> Traces:
    return Traces(filter(KEYED_ID.match, ids))


def _listed(
    key: bytes, values: Sequence[Sought], names: set[str], records: set[ErasedRecord]
) -> Erased:
    spellings = {each for value in values for each in value.spellings}
    numbers = {each for value in values for each in value.numbers}
    return Erased(
        key_check(key),
        sorted(records),
        sorted({value_tag(key, each) for each in spellings} | {id_tag(key, x) for x in names}),
        sorted({len(each) for each in numbers if len(each) >= OWN_DIGITS}),
        sorted(set(map(len, spellings - numbers))),
    )


def _receipt(asked: int, found: Found, listed: Erased) -> Receipt:
    now = datetime.now(UTC)
    reasons = (re.sub(r" (of|from) \S+$", r" \1 another", why) for why in found.values())
    return Receipt(
        name=f"{now:%Y%m%d-%H%M%S}-{md5(json.encode(listed))[:6]}",
        started=now.isoformat(timespec="seconds"),
        asked=asked,
        dialogues=dict(Counter(reasons)),
    )


def _doubts(stores: Stores, values: Sequence[Sought], unread: set[str]) -> Iterator[str]:
    """What the search could not settle."""
    if count := sum(bool(values and KEYED_ID.match(id)) for id in unread):
        yield (
            f"The sources no longer hold {count:,} of the stored dialogues whole. In those, a "
            "value is found only if it was missed, or if it has the surrogate that it would get "
            "now. An --id finds any of them."
        )
    denied = anonymizer_of(stores.workspace).settings.deny
    lines = (Heard(Dialogue("", (Turn("user", each),))) for each in denied)
    if any(value.verdict(line) == "found" for line in lines for value in values):
        yield "Your deny list holds one of the values, and is left as it is."
    for shelf in (each for each in stores.data.shelves[1:] if not each.held):
        yield f"There is nothing on {shelf.name}. If it is only not mounted, it is not reached."


def _is_done(workspace: Workspace, listed: Erased, found: Found, tables: Tables) -> bool:
    earlier = read_erased(workspace.root, workspace.key)
    return (
        (bool(found) or set(listed.values) <= set(earlier.values))
        and {each.words for each in listed.records} <= {each.words for each in earlier.records}
        and not tables.holds_any(found)
    )


def plan(stores: Stores, given: Sequence[str], ids: Sequence[str], folders: Sequence[str]) -> Plan:
    """Any value may be an id too. Nothing is changed."""
    workspace = stores.workspace
    anonymizer, marker = anonymizer_of(workspace), Marker(workspace.key)
    values = [each for each in map(Sought, given) if each.is_value]
    names = {x for each in map(Sought, (*given, *ids)) for x in (each.given, each.as_id)}
    surrogates: dict[Sought, list[Sought]] = {}
    for value in values:
        streets, surrogates[value] = stand_ins(value, anonymizer)
        surrogates |= {each: [] for each in streets}
    sources = search_sources(workspace, list(surrogates), sorted(names))

    say("Searching every version.")
    disk = stores.on_disk(folders)
    tables = Tables(files := stores.files(disk))
    found = finding.find_values(tables, surrogates, sources.covered) | sources.found
    found |= finding.find_ids(tables, names | set(map(anonymizer.name, names)), marker)
    if strays := stores.data.strays_naming(_keyed(found)):
        tables = Tables(files + strays)
    found = finding.with_relatives(tables, found)
    if twins := finding.find_twins(tables, found, sources.covered):
        found = finding.with_relatives(tables, found | twins)

    traces = finding.traces_of(tables, found, given)
    records = sources.records | finding.records_of(tables, found, marker)
    listed = _listed(workspace.key, values, names, records)
    receipt = _receipt(len(given) + len(ids), found, listed)
    receipt.not_reached = list(_doubts(stores, values, tables.ids() - sources.covered))
    others = distinct([{path: blob for path, blob in disk.items() if not path.startswith(OWN)}])
    known = sorted(traces.ids), sorted(traces.phrases), traces.outlines
    return Plan(
        found,
        [each for each in sources.namesakes if each not in found],
        sources.places | finding.places_of(tables, {*found, *sources.namesakes}),
        sources.raw_places,
        [path for path, blob in others if file_holds(blob.read(), traces.found_in)],
        _is_done(workspace, listed, found, tables),
        Journal(*known, listed, receipt, list(folders)),
    )


def _rewrite(stores: Stores, journal: Journal, traces: Traces) -> set[str]:
    """Store all that is new, and move the references. Return the strays that are not ours."""
    root, receipt, data, history = (
        stores.workspace.root,
        journal.receipt,
        stores.data,
        stores.history,
    )
    rewriter = Rewriter(traces, new_files(root), [each.name for each in STAGES if each.is_entry])
    # Every rewritten commit gets the list, so that a build of an old release leaves them out too.
    name = f"{erased.FOLDER}/{erased.LISTS.replace('*', receipt.name)}"
    added = {name: rewriter.keep(encode_json(journal.listed))}
    change_files(root, journal, dict(added))
    disk = stores.on_disk(journal.folders)
    # What dvc.lock names need not be what is on disk, where a clone has nothing.
    in_git = {x: y for x, y in disk.items() if not x.startswith(("data/", "reports/"))}
    changes = data.changes(in_git, rewriter)
    changes |= {
        x: y for x, y in rewriter.changes(disk).items() if not (is_lock(x) and x in changes)
    }
    others: set[str] = set()
    if history and stores.dvc:
        with progress("versions") as advance:

            def changes_of(files: Files) -> dict[str, Blob | None]:
                advance(1)
                return data.changes(files, rewriter)

            receipt.commits = max(
                receipt.commits, history.rewrite(changes_of, added, traces.redacted)
            )
        data.doomed |= journal.doomed
        others = data.judge_strays(traces, _keyed(traces.ids))
        with stores.dvc.lock:
            data.store(rewriter.folder)
        journal.doomed = data.doomed
        for refs in (history.local, *history.remotes.values()):
            moved = history.moved(refs).items()
            receipt.tags |= {
                x.removeprefix("refs/tags/"): y for x, y in moved if x.startswith("refs/tags/")
            }
    receipt.files += len(changes)
    change_files(root, journal, changes)
    if history:
        history.move_references()
        for remote in history.remotes:
            if history.push(remote) and remote not in receipt.git_remotes:
                receipt.git_remotes.append(remote)
                save_journal(root, journal)
    return others


def _delete(stores: Stores, journal: Journal, traces: Traces) -> None:
    workspace, receipt = stores.workspace, journal.receipt
    if stores.history and stores.dvc:
        with stores.dvc.lock:
            for shelf in stores.data.shelves:
                count = receipt.objects.get(shelf.name, 0)
                receipt.objects[shelf.name] = count + shelf.delete(journal.doomed)
                save_journal(workspace.root, journal)
        stores.history.drop_old_objects()
    shutil.rmtree(workspace.private / "draft", ignore_errors=True)
    receipt.cache_entries += purge_shard_cache(workspace, traces.found_in, derived=True)
    if store := workspace.params.run.dask_store:
        receipt.cache_entries += purge_dask_store(store, _keyed(traces.ids).names)
    receipt.replies += forget(workspace.root, traces.ids, traces.phrases)
    save_journal(workspace.root, journal)


def _verify(stores: Stores, journal: Journal, traces: Traces) -> None:
    """Look again at all that is there, knowing nothing of what was changed."""
    root, receipt = stores.workspace.root, journal.receipt
    private = (x for name in (REPLIES, ".turnmill/cache") for x in (root / name).rglob("*"))
    cached = {os.path.relpath(x, root): Blob(str(x), x.read_bytes) for x in private if x.is_file()}
    files = stores.files(stores.on_disk(journal.folders) | cached)
    if stores.history:
        files += stores.history.unnamed()
    held = {path for path, blob in files if file_holds(blob.read(), traces.found_in)}
    held |= {f"{x.name}: {hash}" for x in stores.data.shelves for hash in x.held & journal.doomed}
    receipt.checked = len(files)
    receipt.still_held = sorted(map(anonymizer_of(stores.workspace).name, held))


def _limits(stores: Stores, journal: Journal, others: set[str]) -> Iterator[str]:
    yield from OUT_OF_REACH
    for name in stores.left:
        yield f"The remote {name}, which was left as it is and still has the old versions."
    for name in journal.receipt.git_remotes:
        yield (
            f"The old commits on the git remote {name}, with their reviews. No branch or tag leads "
            "to them, but they stay until `git gc --prune=now` is run there."
        )
    if count := len(stores.data.missing):
        yield f"{count:,} objects that a commit names, but that DVC has nowhere here."
    if others:
        yield (
            "Objects of a shared remote or cache that quote the dialogues, but that nothing shows "
            f"to be this workspace's: {', '.join(sorted(others))}."
        )


def carry_out(stores: Stores, journal: Journal) -> Receipt:
    workspace, traces, receipt = stores.workspace, journal.traces(), journal.receipt
    save_journal(workspace.root, journal)
    say("Rewriting every version.")
    others = _rewrite(stores, journal, traces)
    say("Deleting the old data.")
    _delete(stores, journal, traces)
    say("Checking what is left.")
    with open_stores(workspace, set(stores.left)) as afterwards:
        _verify(afterwards, journal, traces)
        receipt.not_reached = [*_limits(afterwards, journal, others), *receipt.not_reached]
    receipt.finished = datetime.now(UTC).isoformat(timespec="seconds")
    replace_file(workspace.root / receipt.path, encode_json(receipt))
    close_journal(workspace.root)
    return receipt
