"""What every model step needs at hand: settings, prompts, the client and the anonymizer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from turnmill.console import say
from turnmill.corpus.records import Dialogue, Turn
from turnmill.domains.pack import Pack
from turnmill.llm.client import Client
from turnmill.llm.records import Reply, Request, Unusable
from turnmill.llm.templates import Templates, unread_prompts
from turnmill.privacy.anonymizer import Anonymizer, anonymizer_of
from turnmill.settings import Params
from turnmill.workspace import Workspace

QUOTING = ("refused", "endpoint_error")


@dataclass(frozen=True, kw_only=True)
class ModelContext:
    params: Params
    pack: Pack
    templates: Templates
    client: Client
    anonymizer: Anonymizer

    def anonymize(self, turns: Sequence[Turn]) -> tuple[Turn, ...]:
        return self.anonymize_dialogue(Dialogue("", tuple(turns))).turns

    def anonymize_dialogue(self, written: Dialogue) -> Dialogue:
        """A model can echo or invent personal data, so its text comes here before it is stored."""
        [outcome] = self.anonymizer.anonymize([replace(written, id="reply", kind="llm")])
        if outcome.verdict != "kept":
            raise Unusable(f"it cannot be anonymized: {outcome.reason}")
        return outcome.dialogue

    def ask(self, requests: Sequence[Request]) -> list[Reply]:
        """A server's error can quote the model, and goes into the ledger."""
        return [
            replace(reply, detail=self.scrub(reply.detail)) if reply.fault in QUOTING else reply
            for reply in self.client.ask(requests)
        ]

    def scrub(self, text: str) -> str:
        return self.anonymize([Turn("user", text)])[0].text if text else ""


@contextmanager
def open_context(workspace: Workspace, title: str, language: str = "") -> Iterator[ModelContext]:
    """The model writes in `language`, by default the pack's."""
    pack = workspace.pack.in_language(language or workspace.pack.language)
    folder = workspace.root / "prompts"
    if unread := unread_prompts(folder):
        say(
            f"{title}: no step reads {', '.join(unread)} in prompts/. Move any edits of yours to "
            "the prompts that docs/models.md lists, and delete these files."
        )
    with Client(workspace.params.llm, workspace.root, title) as client:
        yield ModelContext(
            params=workspace.params,
            pack=pack,
            templates=Templates(pack, folder),
            client=client,
            anonymizer=anonymizer_of(workspace),
        )
