"""The model reviewer: its request, and the verdict that its scores give."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import Literal

import msgspec
from msgspec import Struct

from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue
from turnmill.llm.records import Reply, Request
from turnmill.llm.structured import read_json, schema_of
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.labels.completion import complete
from turnmill.synthesis.labels.notation import write
from turnmill.synthesis.labels.scheme import Scheme
from turnmill.synthesis.labels.vetting import Objection, Remark, objections, unvetted, vetted
from turnmill.synthesis.screen.rules import addresses_reviewer, faults
from turnmill.synthesis.settings import ScreenSettings
from turnmill.synthesis.transcript import tidy

Score = Literal[1, 2, 3, 4, 5]
CRITERIA = ("alternation", "stage_order", "coherence", "recovery")
LONGEST_REASON = 400
REVIEW_TOKENS = 150
MOST_DOUBTS = 3


class Scores(Struct, frozen=True, kw_only=True):
    """The reason comes first, so that a model thinks before it scores."""

    reason: str = ""
    alternation: Score
    stage_order: Score
    coherence: Score
    recovery: Score


class Vetting(Scores, frozen=True, kw_only=True):
    """The reply for a dialogue that is shown with labels. Silence on them vouches for none."""

    side_question: bool = False
    wrong: list[Remark] | None = None
    missing: list[Remark] = []


class VettingForm(Scores, frozen=True, kw_only=True):
    side_question: bool
    wrong: list[Remark]
    missing: list[Remark]


class Review(Scores, frozen=True, kw_only=True):
    """What is kept of a reply."""

    side_question: bool = False
    objections: list[Objection] | None = None


class Judgement(Struct, frozen=True):
    verdict: Literal["accept", "borderline", "reject"]
    reason: str = ""
    detail: str = ""
    scores: dict[str, int] = {}
    review: Review | None = None
    """Only a review that can be trusted."""

    def outcome(self, dialogue: Dialogue) -> Outcome:
        if self.verdict == "accept":
            return Outcome(dialogue)
        verdict: Literal["rejected", "pending"] = (
            "rejected" if self.verdict == "reject" else "pending"
        )
        return Outcome(dialogue, verdict, self.reason, self.detail)

    def labelled(self, written: Dialogue, scheme: Scheme) -> Dialogue:
        if self.review is None or self.review.objections is None:
            return unvetted(written, scheme)
        return vetted(written, self.review.objections, scheme)


SCHEMAS = schema_of(Scores), schema_of(VettingForm)


def review_request(
    dialogue: Dialogue,
    context: ModelContext,
    scheme: Scheme = MappingProxyType({}),
    told: Sequence[str] = (),
) -> Request:
    """With a `scheme`, it vets the labels as written too. `told` is what the plan asked for."""

    def read(text: str) -> Review:
        reply = read_json(text, Vetting)
        has_vetted = scheme and reply.wrong is not None
        found = objections(dialogue, reply.wrong or (), reply.missing, scheme)
        return Review(
            **{name: getattr(reply, name) for name in CRITERIA},
            reason=context.scrub(tidy(reply.reason))[:LONGEST_REASON],
            side_question=reply.side_question,
            objections=found if has_vetted else None,
        )

    doubts = dict.fromkeys(each.detail for each in faults(complete(dialogue, scheme), context.pack))
    prompt = context.templates.prompt(
        "reviewer",
        scheme=scheme,
        turns=[
            {"speaker": each.speaker, "text": each.text, "labels": write(each.labels, scheme)}
            for each in dialogue.turns
        ],
        labels=write(dialogue.labels, scheme),
        told=told,
        doubts=list(doubts)[:MOST_DOUBTS],
    )
    return Request(
        prompt,
        read,
        schema=SCHEMAS[bool(scheme)],
        expected_tokens=REVIEW_TOKENS,
        model=context.params.screen.reviewer,
        temperature=0,
        about=(dialogue.id,),
    )


def judge(dialogue: Dialogue, reply: Reply, settings: ScreenSettings) -> Judgement:
    """Only valid scores accept a dialogue. Whatever else happens, a person decides."""
    if reply.fault:
        return Judgement("borderline", "not_reviewed", f"{reply.fault}: {reply.detail}")
    review = msgspec.convert(reply.value, Review)
    scores: dict[str, int] = {name: getattr(review, name) for name in CRITERIA}
    weakest = min(scores, key=scores.__getitem__)
    detail = f"{weakest} {scores[weakest]} of 5. {review.reason}".strip()
    if scores[weakest] <= settings.reject:
        return Judgement("reject", f"reviewer_{weakest}", detail, scores)
    if addresses_reviewer(dialogue):
        detail = "its text speaks to the reviewer, whose scores therefore do not count"
        return Judgement("borderline", "addresses_reviewer", detail, scores)
    if scores[weakest] < settings.accept:
        return Judgement("borderline", "borderline", detail, scores, review)
    return Judgement("accept", "", review.reason, scores, review)
