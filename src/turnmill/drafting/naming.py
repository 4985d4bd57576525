"""Names and descriptions for groups of utterances, from the workspace's endpoint."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from turnmill.annotator.dialogue.phrases import distinct
from turnmill.annotator.dialogue.topic_reviews import LONGEST_NAME
from turnmill.annotator.dialogue.topics import Topic, by_topic
from turnmill.console import say
from turnmill.errors import PassingError, TurnmillError
from turnmill.language.text import language_of
from turnmill.llm.records import Request, Unusable
from turnmill.llm.structured import read_json, schema_of
from turnmill.synthesis.context import ModelContext, open_context
from turnmill.workspace import Workspace

SHOWN = 8
LONGEST_SHOWN = 300
LONGEST_DESCRIPTION = 300

Kind = Literal["business", "topic", "intent", "act", "slot"]


class Group(NamedTuple):
    kind: Kind
    examples: Sequence[str]
    dialogues: Sequence[str]
    """The ids of those that the examples come from."""


class Naming(msgspec.Struct, frozen=True):
    name: str
    description: str


def _request(group: Group, context: ModelContext) -> Request:
    def read(text: str) -> Naming:
        given = read_json(text, Naming)
        name, description = (" ".join(each.split()) for each in (given.name, given.description))
        if not any(map(str.isalpha, name)) or len(name) > LONGEST_NAME:
            raise Unusable("it gives no short name")
        return Naming(context.scrub(name), context.scrub(description[:LONGEST_DESCRIPTION]))

    shown = [each[:LONGEST_SHOWN] for each in group.examples[:SHOWN]]
    language = context.pack.in_language(language_of("\n".join(shown))).about_language("written")
    prompt = context.templates.prompt("name", kind=group.kind, examples=shown, language=language)
    about = tuple(group.dialogues)
    return Request(prompt, read, schema_of(Naming), 60, temperature=0, about=about)


def ask_names(workspace: Workspace, title: str, groups: Sequence[Group]) -> list[Naming | None]:
    """None for each group that has no usable reply, and for all if there is no endpoint."""
    if not (workspace.params.llm.base_url and groups):
        return [None] * len(groups)
    with open_context(workspace, title) as context:
        requests = [_request(each, context) for each in groups]
        try:
            context.client.announce(requests)
            replies = context.ask(requests)
        except PassingError:
            raise
        except TurnmillError as error:
            say(f"The endpoint gave no names, so key phrases serve. {error}")
            return [None] * len(groups)
    if faults := [each.fault for each in replies if each.fault]:
        say(f"The endpoint named only {len(groups) - len(faults)} of {len(groups)}: {faults[0]}.")
    return [None if each.fault else msgspec.convert(each.value, Naming) for each in replies]


def named_topics(
    workspace: Workspace,
    title: str,
    new: Sequence[Topic],
    earlier: Sequence[Topic],
    requests: Mapping[str, str],
    encoder: str,
) -> list[Topic]:
    """The new topics, named by the endpoint. `requests` has the id of each one's dialogue."""
    own = by_topic(list(requests), [*earlier, *new], encoder, workspace.params.annotate.device)
    shown = [
        texts[:: len(texts) // SHOWN + 1] or [topic.typical]
        for topic, texts in zip(new, own[len(earlier) :], strict=True)
    ]
    groups = [Group("topic", texts, [requests[each] for each in texts]) for texts in shown]
    given = zip(ask_names(workspace, title, groups), new, strict=True)
    names = distinct(((naming or topic).name for naming, topic in given), {t.name for t in earlier})
    return [replace(topic, name=name) for topic, name in zip(new, names, strict=True)]
