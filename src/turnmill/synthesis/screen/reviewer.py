"""The model reviewer: its request, and the verdict that its scores give."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue
from turnmill.llm.records import Reply, Request
from turnmill.llm.structured import read_json, schema_of
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.generate.claims import Claim
from turnmill.synthesis.screen.rules import addresses_reviewer
from turnmill.synthesis.settings import ScreenSettings
from turnmill.synthesis.transcript import numbered, tidy

Score = Literal[1, 2, 3, 4, 5]
CRITERIA = ("alternation", "stage_order", "coherence", "recovery")
LONGEST_REASON = 400
REVIEW_TOKENS = 150


class Review(Struct, frozen=True, kw_only=True):
    """The reason comes first, so that a model thinks before it scores."""

    reason: str = ""
    alternation: Score
    stage_order: Score
    coherence: Score
    recovery: Score
    confirmed: list[int] = []


class Judgement(Struct, frozen=True):
    verdict: Literal["accept", "borderline", "reject"]
    reason: str = ""
    detail: str = ""
    scores: dict[str, int] = {}
    confirmed: tuple[int, ...] = ()

    def outcome(self, dialogue: Dialogue) -> Outcome:
        if self.verdict == "accept":
            return Outcome(dialogue)
        verdict: Literal["rejected", "pending"] = (
            "rejected" if self.verdict == "reject" else "pending"
        )
        return Outcome(dialogue, verdict, self.reason, self.detail)


SCHEMA = schema_of(Review)


def review_request(
    dialogue: Dialogue, context: ModelContext, claims: Sequence[Claim] = ()
) -> Request:
    def read(text: str) -> Review:
        review = read_json(text, Review)
        reason = context.scrub(tidy(review.reason))[:LONGEST_REASON]
        confirmed = [number for number in range(1, len(claims) + 1) if number in review.confirmed]
        return replace(review, reason=reason, confirmed=confirmed)

    statements = [{"claim": number, **each.statement} for number, each in enumerate(claims, 1)]
    prompt = context.templates.prompt("review", turns=numbered(dialogue), claims=statements)
    return Request(
        prompt,
        read,
        schema=SCHEMA,
        expected_tokens=REVIEW_TOKENS,
        model=context.params.screen.reviewer,
        temperature=0,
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
        return Judgement("reject", f"reviewer_{weakest}", detail, scores=scores)
    if addresses_reviewer(dialogue):
        detail = "its text speaks to the reviewer, whose scores therefore do not count"
        return Judgement("borderline", "addresses_reviewer", detail, scores=scores)
    confirmed = tuple(review.confirmed)
    if scores[weakest] < settings.accept:
        return Judgement("borderline", "borderline", detail, scores=scores, confirmed=confirmed)
    return Judgement("accept", detail=review.reason, scores=scores, confirmed=confirmed)
