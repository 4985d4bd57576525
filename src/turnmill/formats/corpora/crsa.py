"""CRSA: raw dialogues, annotated records, and records with the system's response."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from turnmill.corpus.records import (
    Dialogue,
    Label,
    Speaker,
    Turn,
    exchanges,
    has_any,
    is_labelled,
    layer,
    note,
    notes,
)
from turnmill.formats.readers.lines import split_transcript
from turnmill.formats.spans import given, or_blank
from turnmill.formats.speakers import read_label
from turnmill.formats.words import as_text

if TYPE_CHECKING:
    from turnmill.domains.pack import Pack

STEPS = ("basic_information", "ticket_selection", "booking_information")
SPEAKERS = {"system": "系统", "user": "用户"}
RAW_KEY = re.compile(r"(system|user)_\d+")
_OFFER = re.compile(r"[^；;。\n]+")

Json = dict[str, Any]


def is_record(record: Json) -> bool:
    if "Context" in record and "Dialogue" in record:
        return True
    if "input" in record and "output" in record:
        return any(_is_annotation(record[key]) for key in ("input", "output"))
    return bool(record) and all(map(RAW_KEY.fullmatch, record))


def _is_annotation(value: object) -> bool:
    return "Context" in value if isinstance(value, dict) else '"Context"' in str(value)


def _annotation(value: Any) -> Json:
    return json.loads(value, strict=False) if isinstance(value, str) else value


def read(record: Json) -> Dialogue:
    if "Context" in record:
        return _read_annotation(record, response=record.get("Response", ""))
    if "output" not in record:
        return Dialogue("", tuple(Turn(_role(key), as_text(record[key])) for key in record))
    if _is_annotation(record["input"]):
        return _read_annotation(_annotation(record["input"]), response=record["output"])
    return _read_annotation(_annotation(record["output"]), transcript=record["input"])


def _role(label: str) -> Speaker:
    if role := read_label(label).role:
        return role
    raise ValueError("not a role")


def _read_annotation(record: Json, transcript: str = "", response: str = "") -> Dialogue:
    context, agenda, user = record["Context"], *map(record["Dialogue"].get, ("agenda", "user"))
    step = agenda.get("current_step", "")
    last = [Turn("system", agenda["utterances"]), Turn("user", user["utterances"])]
    last = [turn for turn in last if turn.text]
    history = _history(context, last, transcript)
    turns = [turn for turn, _ in history] + last
    labels: list[list[Label]] = [[] for _ in turns]
    if step:
        for own, (_, stage) in zip(labels, history, strict=False):
            own += [given("stage", stage)] if stage else []
        # The annotators' `Context` can lag behind the agenda's step.
        current = next((name for name in context if context[name].get("current_step")), step)
        for own in labels[len(history) :]:
            own.append(given("stage", step, context=current if current != step else ""))
    _label_context(context, history, labels)
    _label_options(context, turns, labels)
    if last and last[0].speaker == "system":
        labels[len(history)] += _analysis(agenda.get("analysis", {}), last[0].text)
    if last and last[-1].speaker == "user":
        labels[-1] += _user_labels(record, complete=bool(step))
    turns = [Turn(t.speaker, t.text, tuple(own)) for t, own in zip(turns, labels, strict=True)]
    turns += [Turn("system", as_text(response))] if response else []
    return Dialogue("", tuple(turns), notes=notes(excerpt="true" if step else ""))


def _history(context: Json, last: list[Turn], transcript: str) -> list[tuple[Turn, str]]:
    """The turns before the last exchange, each with its stage.

    The annotation's wording is the one that its labels quote. The transcript beside it only
    mends a `Context` that skips an exchange or repeats the last one.
    """
    history = [
        (Turn(_role(each["speaker"]), as_text(each["text"])), stage)
        for stage, block in context.items()
        for each in block.get("utterances", ())
    ]
    full = split_transcript(transcript.strip("'"), {})
    if len(full) > len(history) + len(last):
        stages = [stage for _, stage in history] + [""] * len(full)
        earlier = (Turn(_role(label), text) for label, text in full[: len(full) - len(last)])
        return list(zip(earlier, stages, strict=False))
    if full and len(full) == len(history) and [turn for turn, _ in history[-2:]] == last:
        return history[:-2]
    return history


def _values(layer_name: str, fields: Mapping[str, Any]) -> Iterator[Label]:
    for name, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if text := as_text(value):
                yield given(layer_name, name, text)


def _label_context(
    context: Json, history: list[tuple[Turn, str]], labels: list[list[Label]]
) -> None:
    """A stage's `slots` are the state after the last user turn listed under it."""
    for stage, block in context.items():
        users = [i for i, (turn, of) in enumerate(history) if (turn.speaker, of) == ("user", stage)]
        if users and "slots" in block:
            labels[users[-1]] += or_blank("state", _values("state", block["slots"]))


def _label_options(context: Json, turns: list[Turn], labels: list[list[Label]]) -> None:
    """Put each option on the clause, of a system turn, that has the most of its values."""
    clauses = [
        (index, clause)
        for index, turn in enumerate(turns)
        if turn.speaker == "system"
        for clause in _OFFER.finditer(turn.text)
    ]
    options = [each for block in context.values() for each in block.get("ticket_options", ())]
    cursor, numbers = -1, [0] * len(turns)
    for option in options if clauses else ():
        fields = list(_values("option", option))
        scores = [sum(f.value in clause[0] for f in fields) for _, clause in clauses]
        # Of equal clauses take the next one, and only failing that the one just used.
        candidates = [*range(cursor + 1, len(clauses)), max(cursor, 0)]
        cursor = max(candidates, key=scores.__getitem__)
        index, clause = clauses[cursor]
        numbers[index] += 1
        for field in fields:
            text = turns[index].text
            inside = clause[0].find(field.value)
            text = text if inside >= 0 or text.count(field.value) == 1 else ""
            near, group = clause.start() + max(inside, 0), str(numbers[index])
            labels[index].append(
                given("option", field.name, field.value, text=text, near=near, group=group)
            )
    # Not every record lists the earlier offers, so only some turns are known to have none.
    for index, turn in enumerate(turns):
        stages = [label.name for label in labels[index] if label.layer == "stage"]
        known = stages and (stages[0] == next(iter(context)) or index >= len(turns) - 2)
        if turn.speaker == "system" and known and not numbers[index]:
            labels[index].append(given("option"))


def _analysis(analysis: Json, text: str) -> Iterator[Label]:
    for name, key in (("question", "question"), ("statement", "statements")) if analysis else ():
        parts = (each.value for each in _values(name, {key: analysis.get(key)}))
        yield from or_blank(name, (given(name, "", part, text=text) for part in parts))


def _user_labels(record: Json, complete: bool) -> Iterator[Label]:
    """In a complete record, what is left out is known to be empty."""
    analysis = record["Dialogue"]["user"].get("anomaly_analysis", {})
    if analysis.get("has_anomaly"):
        reason = as_text(analysis.get("anomaly_reason"))
        kind, _, rest = reason.partition("_")
        slot = rest.partition("demand_")[2]
        yield given("anomaly", kind.lower() or "unknown", reason, slot=slot)
    elif "has_anomaly" in analysis:
        yield given("anomaly")
    blocks = record["Context"].values()
    layers = {
        "state": record.get("Slots") or {},
        "choice": {k: v for block in blocks for k, v in block.get("user_choice", {}).items()},
        "personal": {k: v for b in blocks for k, v in b.get("personal_information", {}).items()},
    }
    for name, fields in layers.items():
        labels = list(_values(name, fields))
        yield from or_blank(name, labels) if complete else labels


def _fields(labels: Iterable[Label]) -> Json:
    fields: dict[str, list[str]] = {}
    for label in labels:
        fields.setdefault(label.name, []).append(label.value)
    return {name: values[0] if len(values) == 1 else values for name, values in fields.items()}


def _latest(turns: Iterable[Turn], name: str) -> Json | None:
    """A layer's fields on the last turn that has the layer."""
    labelled = [turn for turn in turns if is_labelled(turn, name)]
    return _fields(layer(labelled[-1], name)) if labelled else None


def _stage(turns: Iterable[Turn]) -> Label | None:
    return next((label for turn in turns for label in layer(turn, "stage")), None)


def _options(turns: Iterable[Turn]) -> Iterator[Json]:
    for turn in turns:
        labels = layer(turn, "option")
        for group in dict.fromkeys(label.group for label in labels):
            yield _fields(label for label in labels if label.group == group)


def _context(history: list[Turn], last: list[Turn], pack: "Pack") -> Json:
    turns = history + last
    named = [label.name for turn in turns for label in layer(turn, "stage")]
    order = list(STEPS if set(named) <= set(STEPS) else pack.stages)
    order += dict.fromkeys(name for name in named if name not in order)
    # A turn never goes under an earlier stage than the one before it, which keeps their order.
    reached, blocks = 0, dict[str, list[Turn]]()
    for turn in history:
        stage = _stage([turn])
        reached = max(reached, order.index(stage.name) if stage else 0)
        blocks.setdefault(order[reached], []).append(turn)
    stage = _stage(last)
    current = (note(stage, "context") or stage.name) if stage else order[reached]
    reached = max(reached, order.index(current) if current in order else 0)
    context: Json = {name: {"current_step": name == current} for name in order[: reached + 1]}
    for name, block in blocks.items():
        context[name]["utterances"] = [
            {"speaker": SPEAKERS[turn.speaker], "text": turn.text} for turn in block
        ]
    if slots := _latest(blocks.get(order[0], ()), "state"):
        context[order[0]]["slots"] = slots
    for step, key, value in (
        (STEPS[1], "ticket_options", list(_options(turns))),
        (STEPS[1], "user_choice", _latest(turns, "choice")),
        (STEPS[2], "personal_information", _latest(turns, "personal")),
    ):
        if value:
            name = step if step in order else current
            context.setdefault(name, {"current_step": False})[key] = value
    return context


def to_record(dialogue: Dialogue, pack: "Pack") -> Json:
    """`Context`, `Dialogue` and `Slots` at the last user turn, and any `Response` after it."""
    pairs = list(exchanges(dialogue))
    pair = next((each for each in reversed(pairs) if each[1] is not None), pairs[-1])
    places = [index for index in pair if index is not None]
    turns = list(dialogue.turns)
    history, last = turns[: places[0]], turns[places[0] : places[-1] + 1]
    system, user = (Turn("user", "") if index is None else turns[index] for index in pair)
    stage = _stage(last)
    analysis = {
        key: "".join(label.value for label in layer(system, name))
        for name, key in (("question", "question"), ("statement", "statements"))
        if layer(system, name) or (name == "question" and is_labelled(system, name))
    }
    anomalies, has_anomaly = layer(user, "anomaly"), has_any(user, "anomaly")
    anomaly: Json = {} if has_anomaly is None else {"has_anomaly": has_anomaly}
    if anomalies:
        anomaly["anomaly_reason"] = anomalies[0].value or anomalies[0].name
    record = {
        "Context": _context(history, last, pack),
        "Dialogue": {
            "agenda": {
                "current_step": stage.name if stage else "",
                "utterances": system.text,
                "analysis": analysis,
            },
            "user": {"utterances": user.text, "anomaly_analysis": anomaly},
        },
        "Slots": _latest(history + last, "state") or {},
    }
    response = "\n".join(turn.text for turn in turns[places[-1] + 1 :])
    return record | ({"Response": response} if response else {})
