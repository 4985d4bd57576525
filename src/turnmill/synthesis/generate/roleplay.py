"""Protocols and goal cards for people who play the agent and the customer."""

from collections.abc import Sequence

from turnmill.corpus.records import Dialogue
from turnmill.llm.templates import Templates
from turnmill.synthesis.generate.plans import Planner


def material(
    templates: Templates, real: Sequence[Dialogue], cards: int, seed: int
) -> dict[str, str]:
    """Markdown files by name, in the pack's language if there are templates for it.

    The cards are plans like `generate`'s.
    """
    planner = Planner(real, templates.pack, seed)
    plans = [planner.plan(number) for number in range(cards)]

    def page(name: str) -> str:
        own = f"roleplay/{name}.{templates.pack.language}"
        return templates.text(own if templates.has(own) else f"roleplay/{name}.en", plans=plans)

    return {f"{name}.md": page(name) + "\n" for name in ("agent", "customer", "cards")}
