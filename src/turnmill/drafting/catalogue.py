"""A workspace's topics, which a build and a draft find in the same way."""

from collections.abc import Callable, Iterable
from functools import partial
from heapq import nsmallest
from pathlib import Path

from turnmill.annotator.dialogue.embedding import default_encoder
from turnmill.annotator.dialogue.passages import request_of
from turnmill.annotator.dialogue.topics import (
    MOST_CLUSTERED,
    START_OVER,
    Catalogue,
    Rename,
    label_topics,
    new_topics,
    reworded,
    sample_requests,
)
from turnmill.corpus.records import SYNTHETIC, Dialogue
from turnmill.corpus.sampling import stable_hash
from turnmill.errors import TurnmillError
from turnmill.privacy.anonymizer import anonymizer_of
from turnmill.privacy.find.listed import DENIED, Listed
from turnmill.settings import Params
from turnmill.workspace import Workspace


def located(root: Path, encoder: str) -> str:
    """An encoder's folder in the workspace, or else its name."""
    return str(root / encoder) if encoder and (root / encoder).is_dir() else encoder


def _rename(workspace: Workspace, title: str) -> Rename:
    from turnmill.drafting.naming import named_topics

    return partial(named_topics, workspace, title)


def topic_labeller(params: Params, root: Path) -> Callable[[Iterable[Dialogue]], list[Dialogue]]:
    """For `apply`. The endpoint names topics if `params` are those of a workspace at `root`."""
    workspace = Workspace(root.resolve())
    asks = (
        params.llm.base_url and workspace.key_file.exists() and workspace.params.llm == params.llm
    )
    return partial(
        label_topics,
        encoder=located(root, params.topics.encoder),
        device=params.annotate.device,
        rename=_rename(workspace, "apply topics") if asks else None,
    )


def _hidden(workspace: Workspace, names: Iterable[str]) -> set[str]:
    """Those with a word that has been marked or denied since."""
    listed = Listed(anonymizer_of(workspace).settings, workspace.key)
    return {name for name in names if any(kind == DENIED for _, kind in listed.in_text(name))}


def extended(
    workspace: Workspace, title: str, dialogues: Iterable[Dialogue], earlier: Catalogue
) -> Catalogue:
    """The catalogue with the new topics of these dialogues. `title` is for what is spent."""
    chosen = workspace.params.topics.encoder
    if earlier.topics and chosen and chosen != earlier.encoder:
        raise TurnmillError(f"The topics were found with another `topics.encoder`. {START_OVER}")
    real = (each for each in dialogues if each.kind not in SYNTHETIC)
    sample = nsmallest(2 * MOST_CLUSTERED, real, lambda each: stable_hash(each.id))
    owners = {request_of(each): each.id for each in sample}
    requests = sample_requests(owners)
    digest = f"{stable_hash(chosen, *requests):016x}"
    hidden = _hidden(workspace, (each.name for each in earlier.topics))
    if not requests or (digest == earlier.requests and not hidden):
        return earlier
    name = earlier.encoder if earlier.topics else chosen or default_encoder(requests)
    encoder, device = located(workspace.root, name), workspace.params.annotate.device
    old = reworded(requests, earlier.topics, hidden, encoder, device)
    new = new_topics(requests, old, encoder, device)
    if new and workspace.params.llm.base_url:
        owners = {each: owners[each] for each in requests}
        new = _rename(workspace, title)(new, old, owners, encoder)
    return Catalogue(name, digest, [each.name for each in new], [*old, *new])
