"""Says why a plan cannot be followed. It reads the prompt and the pack, not the planner."""

import json
import re
from collections.abc import Iterator

from turnmill.domains.pack import Pack
from turnmill.llm.records import Prompt


def impossibilities(prompt: Prompt, pack: Pack) -> Iterator[str]:
    plan = prompt.user.partition("# Plan ")[2]

    def lines(pattern: str) -> list[str]:
        return re.findall(f"^{pattern}", plan, re.M)

    goal: dict[str, str] = json.loads(next(iter(lines(r"Goal.*?: (\{.*)")), "{}"))
    anomalies = re.findall(r"^Anomaly: (\w+)(?:, about (\S+))?\.$", plan, re.M)
    slots = [slot for _, slot in anomalies if slot]
    back = re.findall(r"^During (\w+),.* back to (\w+)\.", plan, re.M)
    manner = dict(re.findall(r"(\w+)=([\w-]+)", "".join(lines("The agent's manner.*"))))
    order = "".join(lines(r"The agent's manner.*in the order (.*)\)")).replace(",", " ").split()

    stages = [name for pair in back for name in pair]
    used = [*goal, *slots, *order, *stages, *manner, *manner.values(), *(a for a, _ in anomalies)]
    defined = set(re.findall(r"[\w-]+", prompt.system))
    yield from (f"the prompt does not define {each}" for each in used if each not in defined)
    if "flow" in manner and not order:
        yield "the flow is not spelt out"

    # An exchange for each stage and for the end, two to go back and forth, and one for each event.
    events = len(anomalies) + len(lines("Side question")) + len(lines("One turn shows"))
    required = {name for name, slot in pack.slots.items() if slot.required and goal}
    passing = max(len(pack.stages), len({*goal, *required}) / 2)
    if int(lines(r"Length: about (\d+)")[0]) < 2 * (passing + 1 + events + 2 * len(back)):
        yield "it is too short"

    values = [each for each in goal.values() if each]
    if len(set(values)) < len(values):
        yield "two slots have one value"
    if any(value and not pack.slots[name].required for name, value in goal.items()):
        yield "an optional value is fixed, whether or not it fits the others"
    if len(set(slots)) < len(slots):
        yield "two anomalies are about one slot"
    if any(goal.get(slot) != "" for slot in slots):
        yield "an anomaly is about a slot that is fixed, or not wanted"
    if not {*order} <= goal.keys():
        yield "the agent asks for a slot that is not wanted"
    if "deviation" in manner and anomalies:
        yield "the manner overrules a recovery"
    if "query" in manner and (anomalies or lines("Side question")):
        yield "the manner overrules an answer"
    for later, earlier in back:
        if list(pack.stages).index(earlier) >= list(pack.stages).index(later):
            yield "going back goes forward"
        if goal and earlier not in {pack.slots[name].stage for name in goal}:
            yield "there is nothing to go back for"
