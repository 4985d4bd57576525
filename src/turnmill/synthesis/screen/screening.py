"""Screens a shard: rule checks, then the reviewer's judgements, then people's decisions."""

from collections.abc import Iterator, Sequence

import pyarrow.compute as pc

from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue, note
from turnmill.corpus.shards import Shard
from turnmill.domains.pack import Pack
from turnmill.privacy.anonymizer import anonymizer
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.review.decisions import Decisions, apply_decision, is_decided
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.screen.reviewer import Judgement, judge, review_request
from turnmill.synthesis.screen.rules import check
from turnmill.synthesis.settings import ScreenSettings


def by_rule(dialogue: Dialogue, settings: ScreenSettings, pack: Pack, reviewed: bool) -> Outcome:
    """A doubt is the reviewer's to settle if the dialogue is `reviewed`, and else a person's."""
    if note(dialogue, "unclear_roles"):
        return Outcome(dialogue, "pending", "unclear_roles", "it is not clear who the agent is")
    if dialogue.kind in settings.check and (fault := check(dialogue, pack)):
        if fault.is_sure:
            return Outcome(dialogue, "rejected", fault.reason, fault.detail)
        if not reviewed:
            return Outcome(dialogue, "pending", fault.reason, fault.detail)
    return Outcome(dialogue)


def is_untouched(shard: Shard, settings: ScreenSettings) -> bool:
    """Whether no check concerns the shard. Two small columns tell, so real data passes quickly."""
    table = shard.table(["kind", "notes"])
    names = pc.struct_field(pc.list_flatten(table["notes"]), "name")
    checked = {*table["kind"].unique().to_pylist()} & {*settings.check}
    return not checked and "unclear_roles" not in names.unique().to_pylist()


def review_shard(shard: Shard, decisions: Decisions, context: ModelContext) -> dict[str, Judgement]:
    """Ask the reviewer about what no rule rejects and no person has decided."""
    settings = context.params.screen
    if {*shard.table(["kind"])["kind"].unique().to_pylist()}.isdisjoint(settings.review):
        return {}
    waiting = [
        each
        for each in shard.dialogues()
        if each.kind in settings.review
        and by_rule(each, settings, context.pack, reviewed=True).verdict == "kept"
        and not is_decided(each, decisions)
    ]
    requests = [review_request(each, context) for each in waiting]
    context.client.announce(requests)
    replies = zip(waiting, context.ask(requests), strict=True)
    return {each.id: judge(each, reply, settings) for each, reply in replies}


def screen(
    dialogues: Sequence[Dialogue],
    judgements: dict[str, Judgement],
    decisions: Decisions,
    settings: ScreenSettings,
    pack: Pack,
    anonymize: AnonymizeSettings,
    key: bytes,
) -> Iterator[Outcome]:
    for dialogue in dialogues:
        outcome = by_rule(dialogue, settings, pack, dialogue.id in judgements)
        if outcome.verdict == "kept" and dialogue.id in judgements:
            outcome = judgements[dialogue.id].outcome(dialogue)
        if decisions.history(dialogue.id):
            outcome = apply_decision(outcome, decisions, anonymizer(anonymize, key, pack))
        yield outcome
