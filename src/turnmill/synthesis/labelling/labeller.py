"""Keeps a sample of dialogues labelled from build to build, and pays only for what it lacks."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from turnmill.console import say
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import SYNTHETIC, Dialogue
from turnmill.corpus.sampling import stable_hash
from turnmill.corpus.shards import Shard, stream
from turnmill.domains.pack import Pack
from turnmill.llm.client import FEWEST_FAULTS, NO_ENDPOINT
from turnmill.llm.records import Reply
from turnmill.synthesis.context import ModelContext
from turnmill.synthesis.labelling.paid import Paid, Said
from turnmill.synthesis.labelling.requests import instructions, label_request
from turnmill.synthesis.labelling.wanted import declaration, draw, lacking, wanted_scheme
from turnmill.synthesis.labels.completion import with_labels
from turnmill.synthesis.settings import LabelSettings


def _ids(shard: Shard) -> set[str]:
    return set(shard.table(["id"])["id"].to_pylist())


def _wording(dialogue: Dialogue) -> str:
    return f"{stable_hash(*(f'{turn.speaker} {turn.text}' for turn in dialogue.turns)):016x}"


class Labeller:
    """The sample is the dialogues drawn earlier that are still there, and then new ones."""

    def __init__(
        self, shards: Sequence[Shard], earlier: Sequence[Paid], settings: LabelSettings, pack: Pack
    ) -> None:
        self._shards, self._size = shards, settings.dialogues
        present = set().union(*map(_ids, shards)) if earlier else set()
        self.rows = {each.id: each for each in earlier if each.id in present}
        """Also those beyond `label.dialogues`, in case it is raised again."""
        self._scheme = wanted_scheme(pack, settings.layers, shards) if self._size else {}
        self._declared = {name: declaration(name, pack) for name in self._scheme}
        self._faults: dict[str, str] = {}
        self.sample = self._earlier_sample()

    def ask(self, context: ModelContext) -> None:
        """Fill the sample up, and have the model label what has not been paid for."""
        old = set(self.sample)
        self._fill()
        wanted = {id: layers for id, each in self.sample.items() if (layers := self._unpaid(each))}
        system = instructions(context.templates, self._scheme)
        requests = [
            label_request(self.sample[id], layers, self._scheme, system, context.templates)
            for id, layers in wanted.items()
        ]
        client = context.client
        client.count_kept([row.usage for id in self.sample if (row := self.rows[id]).layers])
        client.announce(requests)
        replies = dict(zip(wanted, context.ask(requests), strict=True))
        # A dialogue that failed in an earlier build says nothing of the endpoint today.
        first = [each for id, each in replies.items() if id not in old or self.rows[id].layers]
        for id, reply in replies.items():
            self._take(id, reply)
        faults = [each.fault for each in first if each.fault != "over_budget"]
        usable, labelled = faults.count(""), self.metrics()["labelled"]
        if not self._faults:
            return
        shortfall = f"{labelled:,} of {len(self.sample):,} dialogues are labelled"
        if len(faults) - usable >= (max(usable, FEWEST_FAULTS) if labelled else 1):
            client.fail(f"Only {shortfall}")
        is_spent = any(each.fault == "over_budget" for each in replies.values())
        say(f"standardize: {shortfall}{', as llm.budget is spent' * is_spent}.")

    def concerns(self, shard: Shard) -> bool:
        return bool(self.sample) and not _ids(shard).isdisjoint(self.sample)

    def label(self, dialogue: Dialogue) -> Outcome:
        """The dialogue with the labels that were paid for, in the layers that it lacks."""
        if dialogue.id not in self.sample:
            return Outcome(dialogue)
        outcome, said = Outcome(dialogue), self._current(dialogue.id)
        if said:
            scheme = {name: asked for name, asked in self._scheme.items() if name in said}
            own = "; ".join(filter(None, (said[n][0] for n in scheme if not scheme[n].speaker)))
            of_turns = [
                "; ".join(filter(None, (said[n][index] for n in scheme if scheme[n].speaker)))
                for index in range(len(dialogue.turns))
            ]
            labelled = with_labels(dialogue, of_turns, own, scheme)
            outcome = Outcome(labelled, edits=(Edit("model_labelled"),) * (labelled != dialogue))
        if self._unpaid(dialogue):
            detail = self._faults.get(dialogue.id, NO_ENDPOINT)
            return replace(outcome, reason="not_labelled", detail=detail)
        return outcome

    def metrics(self) -> dict[str, Any]:
        return {"labelled": sum(not self._unpaid(each) for each in self.sample.values())}

    def _earlier_sample(self) -> dict[str, Dialogue]:
        ids = dict.fromkeys(list(self.rows)[: self._size])
        shards = [each for each in self._shards if ids and not _ids(each).isdisjoint(ids)]
        found = {each.id: each for each in stream(shards) if each.id in ids}
        for id, dialogue in found.items():
            if self.rows[id].wording != _wording(dialogue):
                self.rows[id] = Paid(id, _wording(dialogue))
        return {id: found[id] for id in ids}

    def _fill(self) -> None:
        if room := self._size - len(self.sample):
            is_real = any(each.kind not in SYNTHETIC for each in self.sample.values())
            others = (each for each in stream(self._shards) if each.id not in self.rows)
            for each in draw(others, room, self._scheme):
                if not (is_real and each.kind in SYNTHETIC):
                    self.sample[each.id], self.rows[each.id] = each, Paid(each.id, _wording(each))

    def _current(self, id: str) -> dict[str, list[str]]:
        layers = self.rows[id].layers.items()
        return {n: each.labels for n, each in layers if each.declaration == self._declared.get(n)}

    def _unpaid(self, dialogue: Dialogue) -> list[str]:
        lacked = lacking(dialogue, self._scheme)
        needed = {*lacked, *(self._scheme[name].follows for name in lacked)}
        paid = self._current(dialogue.id)
        return [name for name in self._scheme if name in needed and name not in paid]

    def _take(self, id: str, reply: Reply) -> None:
        if reply.fault:
            self._faults[id] = f"{reply.fault}: {reply.detail}"
            return
        row = self.rows[id]
        new = {name: Said(self._declared[name], labels) for name, labels in reply.value.items()}
        self.rows[id] = replace(row, layers=row.layers | new, usage=row.usage + reply.usage)
