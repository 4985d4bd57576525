"""The receipt of an erasure: counts and places, and no value, id or word of the person's."""

from collections.abc import Iterator

from msgspec import Struct

from turnmill.identity.erased import FOLDER

FORMAT_VERSION = 1

OUT_OF_REACH = (
    "The sources, with their recordings and the transcripts of those. Turnmill never changes them.",
    "Other clones, with their caches, and all copies and backups, such as a bucket's old versions.",
    "Releases and exports that were published, or that lie outside the workspace.",
    "Models that learnt from the dialogues: each earlier release's annotator, the topics' centres, "
    "baselines, and your own. "
    "If the workspace's annotator learnt from their calls, the next build retrains it.",
    "What an endpoint was sent, and what reviewers' browsers keep of unsaved changes.",
)


class Receipt(Struct, kw_only=True):
    format: int = FORMAT_VERSION
    name: str
    started: str
    finished: str = ""
    asked: int
    """How many values and ids were given."""
    dialogues: dict[str, int]
    """By how they were found."""
    commits: int = 0
    tags: dict[str, str] = {}
    """The new commit of each tag that was rewritten."""
    git_remotes: list[str] = []
    files: int = 0
    objects: dict[str, int] = {}
    """Those deleted from DVC's cache and from each remote."""
    cache_entries: int = 0
    replies: int = 0
    checked: int = 0
    """How many distinct files were searched afterwards."""
    still_held: list[str] = []
    """Files that could not be rewritten."""
    not_reached: list[str] = []

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.name}.receipt.json"


def describe(receipt: Receipt) -> Iterator[str]:
    done = {
        "Dialogues erased": sum(receipt.dialogues.values()),
        "Commits rewritten": receipt.commits,
        "Tags moved": len(receipt.tags),
        "Git remotes updated": len(receipt.git_remotes),
        "Files changed or deleted": receipt.files,
        **{f"Objects deleted from {place}": count for place, count in receipt.objects.items()},
        "Entries of the shard cache deleted": receipt.cache_entries,
        "Cached replies deleted": receipt.replies,
        "Files searched afterwards": receipt.checked,
    }
    yield from (f"{count:>9,}  {title}" for title, count in done.items())
    for title, lines in (
        ("Not reached", receipt.not_reached),
        ("Still held by", receipt.still_held),
    ):
        if lines:
            yield f"\n{title}"
            yield from (f"  - {line}" for line in lines)
