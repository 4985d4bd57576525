"""Writes dialogues from plans, screens each one, and tops up until enough are accepted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from string import ascii_lowercase
from typing import Any

import msgspec
from msgspec.structs import replace

from turnmill.annotator.dialogue.topics import TOPIC
from turnmill.cleaning.duplicates.search import DuplicateIndex
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import SYNTHETIC, Dialogue, Label, Origin, notes
from turnmill.corpus.sampling import stable_hash
from turnmill.llm.records import FREE, Reply, Request, Unusable, Usage
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.generate.briefs import Brief, Briefs
from turnmill.synthesis.generate.resemblance import MOST, told_from_real
from turnmill.synthesis.generate.style import conform
from turnmill.synthesis.generate.trace import Result, as_json
from turnmill.synthesis.generate.writer import sure_fault, writing_request
from turnmill.synthesis.labels.scheme import Scheme, scheme_of
from turnmill.synthesis.screen.reviewer import Judgement, judge, review_request

# So many tries without one usable dialogue show that more would only cost more.
HOPELESS = 20
ROUND = 32
"""Tries made at a time, for each request that may be in flight."""
ID_LETTERS = 13
UNANSWERED = (
    "unreadable_reply",
    "truncated_reply",
    "empty_reply",
    "endpoint_error",
    "not_reviewed",
)


@dataclass
class Attempt:
    """One try at one dialogue, filled in as it is written, checked and reviewed."""

    brief: Brief
    request: Request
    dialogue: Dialogue
    scheme: Scheme
    judgement: Judgement | None = None
    usage: Usage = FREE

    def reject(self, reason: str, detail: str) -> None:
        self.judgement = Judgement("reject", reason, detail)


class Generation:
    """The attempts made are the shortest run of plans, from the first, that meets the target.

    So asking for one more dialogue repeats every request, from the cache, and adds to them.
    """

    def __init__(
        self,
        context: ModelContext,
        briefs: Briefs,
        real: Sequence[Dialogue],
        target: int,
        inherited: Sequence[Result] = (),
    ) -> None:
        self._context, self._briefs, self._real, self._target = context, briefs, real, target
        self._inherited = inherited
        self._settings = context.params.generate
        self._scheme = scheme_of(context.pack)
        self._seen = DuplicateIndex(real)
        self._accepted: list[Dialogue] = []
        self._verdicts: Counter[str] = Counter()
        self._reasons: Counter[str] = Counter()
        self._details: dict[str, str] = {}
        self._out_of_money = False

    def results(self) -> Iterator[Result]:
        """Each attempt's outcome and trace row. A borderline one is kept, for `screen` to hold."""
        for outcome, row in self._inherited:
            self._seen.add(outcome.dialogue)
            self._count(outcome.dialogue, Judgement(row["verdict"], row["reason"], row["detail"]))
            yield outcome, row
        while self._verdicts["accept"] < self._target and not self._stop():
            start = self._tried
            attempts = [self._attempt(start + each) for each in range(self._round_size())]
            if not start:
                self._announce(attempts)
            attempts = self._write(attempts)
            self._review([each for each in attempts if not each.judgement])
            yield from map(self._conclude, attempts)

    def metrics(self) -> dict[str, Any]:
        real = [each for each in self._real if each.kind not in SYNTHETIC]
        figures = {
            "asked": self._target,
            "accepted": self._verdicts["accept"],
            "borderline": self._verdicts["borderline"],
            "attempts": self._verdicts.total(),
        }
        occasional = {
            "stopped": self.shortfall(),
            "told_from_real": told_from_real(self._accepted, real),
        }
        return figures | {name: value for name, value in occasional.items() if value}

    def shortfall(self) -> str:
        if self._verdicts["accept"] >= self._target:
            return ""
        reasons = ", ".join(f"{count} {reason}" for reason, count in self._reasons.most_common(3))
        got = f"{self._verdicts['accept']:,} of {self._target:,} dialogues accepted"
        return f"{got}, as {self._stop()}" + (f" ({reasons})" if reasons else "")

    def has_failed(self) -> bool:
        """Not if the budget, which is the user's own limit, ended it, or if people can make up."""
        usable = self._verdicts["accept"] + self._reasons["borderline"]
        return usable < self._target and not (self._out_of_money and usable)

    def advice(self) -> str:
        commonest = next((self._details[each] for each, _ in self._reasons.most_common(1)), "")
        example = f"For example: {commonest.rstrip('.')}. " if commonest else ""
        if self._out_of_money:
            return f"{example}Raise llm.budget."
        if self._verdicts["accept"]:
            return f"{example}Raise generate.attempts, or ask for fewer. Replies so far are saved."
        return f"{example}Try a more capable llm.model."

    def was_never_answered(self) -> bool:
        """Whether no reply held a dialogue, or no dialogue got a review."""
        return sum(self._reasons[each] for each in UNANSWERED) == self._tried > 0

    @property
    def _tried(self) -> int:
        return self._verdicts.total() - len(self._inherited)

    def _stop(self) -> str:
        tried = self._tried
        if self._out_of_money:
            return "llm.budget is spent"
        if tried >= self._target * self._settings.attempts:
            return f"generate.attempts allows {tried:,} tries"
        if tried >= HOPELESS and not self._verdicts["accept"]:
            return f"none of the first {tried} tries was accepted"
        return ""

    def _round_size(self) -> int:
        client, tried = self._context.client, self._tried
        accepted = self._verdicts["accept"]
        sizes = [
            self._target - accepted,
            self._target * self._settings.attempts - tried,
            ROUND * client.settings.concurrency if accepted else HOPELESS - tried,
        ]
        if client.settings.budget is not None:
            # Money for a dialogue is wasted unless some is left for its review.
            each = 2 * client.budget.likely_cost(self._attempt(tried).request.estimate())
            sizes.append(max(1, ceil(client.budget.left / each / 2)))
        return min(sizes)

    def _attempt(self, number: int) -> Attempt:
        brief = self._briefs.brief(number)
        request = writing_request(number, brief, self._scheme, self._context)
        # Letters only: a run of digits in an id would look like personal data.
        digest = stable_hash(self._context.params.llm.model, request.prompt)
        name = "gen-" + "".join(ascii_lowercase[digest // 26**i % 26] for i in range(ID_LETTERS))
        origin = Origin(file="generate", row=number + 1, id=name)
        dialogue = Dialogue(name, (), kind="llm", origin=origin, split="train")
        return Attempt(brief, request, dialogue, self._scheme)

    def _announce(self, attempts: list[Attempt]) -> None:
        first = attempts[0]
        review = review_request(first.dialogue, self._context, self._scheme).estimate()
        review += Usage(0, first.request.expected_tokens)
        self._context.client.announce(
            [each.request for each in attempts],
            (self._target - self._verdicts["accept"]) / len(attempts),
            review,
        )

    def _write(self, attempts: list[Attempt]) -> list[Attempt]:
        replies = self._context.ask([each.request for each in attempts])
        for place, (attempt, reply) in enumerate(zip(attempts, replies, strict=True)):
            if reply.fault == "over_budget":
                self._out_of_money = True
                return attempts[:place]
            self._briefs.keep(attempt.dialogue.origin.row - 1, attempt.brief)
            attempt.usage = reply.usage
            try:
                self._check(attempt, reply)
            except Unusable as error:
                attempt.reject("unreadable_reply", str(error))
        return attempts

    def _check(self, attempt: Attempt, reply: Reply) -> None:
        if reply.fault:
            return attempt.reject(reply.fault, reply.detail)
        # Again, since the anonymizer's settings may have changed since the reply was cached.
        written = self._context.anonymize_dialogue(msgspec.convert(reply.value, Dialogue))
        turns = tuple(conform(turn, attempt.brief.style) for turn in written.turns)
        attempt.dialogue = dialogue = replace(attempt.dialogue, turns=turns, labels=written.labels)
        if fault := sure_fault(dialogue, attempt.brief, self._context):
            return attempt.reject(fault.reason, fault.detail)
        if original := self._seen.find(dialogue):
            return attempt.reject("near_duplicate", original)
        self._seen.add(dialogue)
        return self._add_subject(attempt)

    def _add_subject(self, attempt: Attempt) -> None:
        """A source's own layer is unknown to the writer. Topics are left to `annotate`."""
        layer, _, name = attempt.brief.plan.subject.partition(":")
        if layer and layer not in (*self._scheme, TOPIC):
            attempt.scheme = scheme_of(self._context.pack, names={layer: [name]})
            labels = (*attempt.dialogue.labels, Label(layer, "llm", name))
            attempt.dialogue = replace(attempt.dialogue, labels=labels)

    def _review(self, attempts: list[Attempt]) -> None:
        requests = [
            review_request(each.dialogue, self._context, each.scheme, each.brief.plan.demands())
            for each in attempts
        ]
        for attempt, reply in zip(attempts, self._context.ask(requests), strict=True):
            attempt.usage += reply.usage
            attempt.judgement = judge(attempt.dialogue, reply, self._context.params.screen)
            dialogue = attempt.judgement.labelled(attempt.dialogue, attempt.scheme)
            if (review := attempt.judgement.review) and review.side_question:
                dialogue = replace(dialogue, notes=notes(subtask=attempt.brief.plan.subtask))
            attempt.dialogue = dialogue
            self._out_of_money |= reply.fault == "over_budget"

    def _count(self, dialogue: Dialogue, judgement: Judgement) -> None:
        self._verdicts[judgement.verdict] += 1
        self._reasons.update(filter(None, [judgement.reason]))
        self._details.setdefault(judgement.reason, judgement.detail)
        if judgement.verdict == "accept" and len(self._accepted) < MOST:
            self._accepted.append(dialogue)

    def _conclude(self, attempt: Attempt) -> Result:
        params, judgement = self._context.params, attempt.judgement
        assert judgement
        self._count(attempt.dialogue, judgement)
        row = {
            "id": attempt.dialogue.id,
            "model": params.llm.model,
            "prompt": str(attempt.request.prompt),
            "plan": as_json(attempt.brief.plan),
            "exemplars": list(attempt.brief.shown()),
            "verdict": judgement.verdict,
            "reason": judgement.reason,
            "detail": judgement.detail,
            "reviewer": (params.screen.reviewer or params.llm.model) if judgement.scores else "",
            "scores": as_json(judgement.scores),
            "prompt_tokens": attempt.usage.prompt_tokens,
            "completion_tokens": attempt.usage.completion_tokens,
        }
        rejected = judgement.verdict == "reject"
        return judgement.outcome(attempt.dialogue) if rejected else Outcome(attempt.dialogue), row
