"""Purging the shard cache. An entry is dropped whole, and made again if it is needed."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from turnmill.erasure.contents import Holds, file_holds
from turnmill.workspace import Workspace


def _files(entry: Path) -> Iterator[Path]:
    return (each for each in entry.rglob("*") if each.is_file())


def purge_shard_cache(workspace: Workspace, holds: Holds, derived: bool = False) -> int:
    """Drop the entries that hold something, and count them.

    With `derived`, those go too that list no dialogues, such as a model or a shard's vectors:
    nothing shows whose they are.
    """
    entries = sorted((workspace.private / "cache").glob("*"))
    doomed = [
        entry
        for entry in entries
        if (derived and not (entry / "dialogues").is_file())
        or any(file_holds(each.read_bytes(), holds) for each in _files(entry))
    ]
    for entry in doomed:
        shutil.rmtree(entry)
    return len(doomed)


def purge_dask_store(url: str, holds: Holds) -> int:
    """Drop the copies of shards that were made for a cluster's workers."""
    import fsspec

    store, folder = fsspec.url_to_fs(url)
    marks = store.glob(f"{folder.rstrip('/')}/*.done")
    copies = (each.removesuffix(".done") for each in marks)
    doomed = [x for x in copies if any(file_holds(store.cat_file(y), holds) for y in store.find(x))]
    for copy in doomed:
        store.rm([f"{copy}.done", copy], recursive=True)
    return len(doomed)
