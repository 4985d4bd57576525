"""A model rewords simulated user turns. A rewording is kept only if the values survive."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Dialogue, Turn, layer
from turnmill.corpus.sampling import uniform
from turnmill.domains.pack import Pack
from turnmill.llm.records import Reply
from turnmill.subslot.tracker import follow
from turnmill.synthesis.context import open_context
from turnmill.synthesis.rewrite.rewording import reword, rewording_request
from turnmill.synthesis.screen.rules import check
from turnmill.workspace import Workspace


def paraphrase(
    dialogues: Sequence[Dialogue],
    share: float,
    workspace: Workspace,
    metrics: dict[str, Any] | None = None,
) -> list[Outcome]:
    """One outcome each, all kept. What the replies cost is added to `metrics["llm"]`."""
    outcomes = [Outcome(each) for each in dialogues]
    chosen = [i for i, each in enumerate(dialogues) if uniform("paraphrase", each.id) < share]
    if not chosen or not workspace.params.llm.base_url:
        return outcomes
    with open_context(workspace, "paraphrase") as context:
        requests = [
            rewording_request("paraphrase", dialogues[i], _user_turns(dialogues[i]), context)
            for i in chosen
        ]
        context.client.announce(requests)
        for index, reply in zip(chosen, context.ask(requests), strict=True):
            outcomes[index] = _apply(dialogues[index], reply, context.pack)
        if context.client.is_failing:
            context.client.fail("simulate cannot paraphrase")
        if metrics is not None:
            context.client.report(metrics)
    return outcomes


def _user_turns(dialogue: Dialogue) -> list[int]:
    return [index for index, turn in enumerate(dialogue.turns) if turn.speaker == "user"]


def _meaning(dialogue: Dialogue, pack: Pack) -> object:
    """A lost "no" or "the second one" changes this, although every value is still there."""
    bare = [Turn(turn.speaker, turn.text) for turn in dialogue.turns]
    dictated = any(layer(turn, "piece") for turn in dialogue.turns)
    values = [(each.kind, each.value) for each in follow(bare)] if dictated else []
    ordinals = pack.script.offer.ordinals if pack.script and pack.script.offer else ()
    picks = [[word for word in ordinals if word in turn.text] for turn in bare]
    return values, picks, check(dialogue, pack)


def _apply(dialogue: Dialogue, reply: Reply, pack: Pack) -> Outcome:
    if reply.fault:
        return Outcome(dialogue, "kept", "not_paraphrased", f"{reply.fault}: {reply.detail}")
    meaning, old = _meaning(dialogue, pack), dialogue.turns
    reworded = {i: turn for i, text in reply.value if (turn := reword(old[i], text, pack))}

    def with_turns(turns: dict[int, Turn]) -> Dialogue:
        return replace(dialogue, turns=tuple(turns.get(i, turn) for i, turn in enumerate(old)))

    kept = reworded
    if _meaning(with_turns(kept), pack) != meaning:
        kept = {}
        for index, turn in reworded.items():
            if _meaning(with_turns(kept | {index: turn}), pack) == meaning:
                kept[index] = turn
    left = ", ".join(str(index + 1) for index in _user_turns(dialogue) if index not in kept)
    why = ("not_paraphrased", f"no rewording kept the values of turn {left}") if left else ("", "")
    edits = (Edit("paraphrased", i, old[i].text, turn.text) for i, turn in kept.items())
    return Outcome(with_turns(kept), "kept", *why, tuple(edits))
