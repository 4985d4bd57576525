"""Writes dialogues from plans, screens each one, and tops up until enough are accepted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from string import ascii_lowercase
from typing import Any

import msgspec
from msgspec.structs import replace

from turnmill.cleaning.duplicates.search import DuplicateIndex
from turnmill.corpus.ledger import Outcome
from turnmill.corpus.records import Dialogue, Origin, Turn
from turnmill.corpus.sampling import stable_hash
from turnmill.language.text import is_han, language_of
from turnmill.llm.records import FREE, Reply, Request, Unusable, Usage
from turnmill.llm.structured import schema_of
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.generate.claims import claims_of, labelled, untagged
from turnmill.synthesis.generate.plans import DialoguePlan, Planner
from turnmill.synthesis.generate.trace import as_json
from turnmill.synthesis.screen.reviewer import Judgement, judge, review_request
from turnmill.synthesis.screen.rules import check
from turnmill.synthesis.transcript import WrittenDialogue, read_turns

SCHEMA = schema_of(WrittenDialogue)
TOKENS_PER_EXCHANGE = 100
# So many tries without one usable dialogue show that more would only cost more.
HOPELESS = 20
ROUND = 32
"""Tries made at a time, for each request that may be in flight."""
COPIED_SHARE = 0.6
# The length of a run that shows copying, in letters and in Chinese characters.
SHINGLE_LETTERS, SHINGLE_HAN = 12, 5
ID_LETTERS = 13


@dataclass
class Attempt:
    """One try at one dialogue, filled in as it is written, checked and reviewed."""

    plan: DialoguePlan
    exemplars: list[Dialogue]
    request: Request
    dialogue: Dialogue
    judgement: Judgement | None = None
    usage: Usage = FREE

    def reject(self, reason: str, detail: str) -> None:
        self.judgement = Judgement("reject", reason, detail)


class Generation:
    """The attempts made are the shortest run of plans, from the first, that meets the target.

    So asking for one more dialogue repeats every request, from the cache, and adds to them.
    """

    def __init__(self, context: ModelContext, real: Sequence[Dialogue], target: int) -> None:
        self._context, self._target = context, target
        self._settings = context.params.generate
        self._planner = Planner(real, context.pack, self._settings.seed)
        self._seen = DuplicateIndex(real)
        self._verdicts: Counter[str] = Counter()
        self._reasons: Counter[str] = Counter()
        self._out_of_money = False

    def results(self) -> Iterator[tuple[Outcome, dict[str, Any]]]:
        """Each attempt's outcome and trace row. A borderline one is kept, for `screen` to hold."""
        while self._verdicts["accept"] < self._target and not self._stop():
            start = self._verdicts.total()
            attempts = [self._attempt(start + each) for each in range(self._round_size())]
            if not start:
                self._announce(attempts)
            attempts = self._write(attempts)
            self._review([each for each in attempts if not each.judgement])
            yield from map(self._conclude, attempts)

    def metrics(self) -> dict[str, Any]:
        accepted, borderline = self._verdicts["accept"], self._verdicts["borderline"]
        counts = {"asked": self._target, "accepted": accepted, "borderline": borderline}
        stopped = {"stopped": self.shortfall()} if self.shortfall() else {}
        return counts | {"attempts": self._verdicts.total()} | stopped

    def shortfall(self) -> str:
        if self._verdicts["accept"] >= self._target:
            return ""
        reasons = ", ".join(f"{count} {reason}" for reason, count in self._reasons.most_common(3))
        got = f"{self._verdicts['accept']:,} of {self._target:,} dialogues accepted"
        return f"{got}, as {self._stop()}" + (f" ({reasons})" if reasons else "")

    def _stop(self) -> str:
        tried = self._verdicts.total()
        if self._out_of_money:
            return "llm.budget is spent"
        if tried >= self._target * self._settings.attempts:
            return f"generate.attempts allows {tried:,} tries"
        if tried >= HOPELESS and not self._verdicts["accept"]:
            return f"none of the first {tried} tries was accepted"
        return ""

    def _round_size(self) -> int:
        client, tried = self._context.client, self._verdicts.total()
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
        context, plan = self._context, self._planner.plan(number)
        exemplars = self._planner.exemplars(number, self._settings.exemplars)
        prompt = context.templates.prompt(
            "generate",
            number=f"{self._settings.seed}-{number + 1}",
            plan=plan,
            exemplars=[
                [{"speaker": t.speaker, "text": t.text} for t in d.turns] for d in exemplars
            ],
        )
        request = Request(
            prompt,
            lambda text: context.anonymize(read_turns(text, context.pack)),
            schema=SCHEMA,
            expected_tokens=plan.exchanges * TOKENS_PER_EXCHANGE,
            temperature=self._settings.temperature,
        )
        # Letters only: a run of digits in an id would look like personal data.
        digest = stable_hash(context.params.llm.model, prompt)
        name = "gen-" + "".join(ascii_lowercase[digest // 26**i % 26] for i in range(ID_LETTERS))
        origin = Origin(file="generate", row=number + 1, id=name)
        dialogue = Dialogue(name, (), kind="llm", origin=origin, split="train")
        return Attempt(plan, exemplars, request, dialogue)

    def _announce(self, attempts: list[Attempt]) -> None:
        first = attempts[0]
        review = review_request(first.dialogue, self._context).estimate()
        review += Usage(0, first.request.expected_tokens)
        self._context.client.announce(
            [each.request for each in attempts],
            self._target / len(attempts),
            review,
        )

    def _write(self, attempts: list[Attempt]) -> list[Attempt]:
        replies = self._context.ask([each.request for each in attempts])
        for place, (attempt, reply) in enumerate(zip(attempts, replies, strict=True)):
            if reply.fault == "over_budget":
                self._out_of_money = True
                return attempts[:place]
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
        turns = self._context.anonymize(msgspec.convert(reply.value, list[Turn]))
        attempt.dialogue = dialogue = replace(attempt.dialogue, turns=turns)
        if copied := next((each for each in attempt.exemplars if copies(dialogue, each)), None):
            return attempt.reject("copied_exemplar", copied.id)
        language = self._context.pack.language
        if language_of(" ".join(turn.text for turn in turns), language) != language:
            return attempt.reject("wrong_language", f"not in {language}")
        if fault := check(untagged(dialogue), self._context.pack):
            return attempt.reject(*fault)
        if original := self._seen.find(dialogue):
            return attempt.reject("near_duplicate", original)
        return self._seen.add(dialogue)

    def _review(self, attempts: list[Attempt]) -> None:
        claims = [claims_of(each.dialogue, each.plan) for each in attempts]
        for each in attempts:
            each.dialogue = untagged(each.dialogue)
        pairs = list(zip(attempts, claims, strict=True))
        requests = [review_request(each.dialogue, self._context, said) for each, said in pairs]
        for (attempt, said), reply in zip(pairs, self._context.ask(requests), strict=True):
            attempt.usage += reply.usage
            attempt.judgement = judge(attempt.dialogue, reply, self._context.params.screen)
            attempt.dialogue = labelled(attempt.dialogue, said, attempt.judgement.confirmed)
            self._out_of_money |= reply.fault == "over_budget"

    def _conclude(self, attempt: Attempt) -> tuple[Outcome, dict[str, Any]]:
        params, judgement = self._context.params, attempt.judgement
        assert judgement
        self._verdicts[judgement.verdict] += 1
        self._reasons.update(filter(None, [judgement.reason]))
        row = {
            "id": attempt.dialogue.id,
            "model": params.llm.model,
            "prompt": str(attempt.request.prompt),
            "plan": as_json(attempt.plan),
            "exemplars": [each.id for each in attempt.exemplars],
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


def copies(dialogue: Dialogue, exemplar: Dialogue) -> bool:
    """Whether most of what the user says is the exemplar's. Agents may well share a script."""

    def shingles(each: Dialogue) -> set[str]:
        texts = [
            "".join(filter(str.isalpha, t.text.lower())) for t in each.turns if t.speaker == "user"
        ]
        width = SHINGLE_HAN if any(map(is_han, "".join(texts))) else SHINGLE_LETTERS
        return {text[i : i + width] for text in texts for i in range(max(1, len(text) - width + 1))}

    own = shingles(dialogue)
    return len(own & shingles(exemplar)) > COPIED_SHARE * len(own)
