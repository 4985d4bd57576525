"""The intents, acts and slots that dialogues show, each with a name and examples."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from turnmill.annotator.dialogue.passages import request_turns
from turnmill.annotator.dialogue.phrases import key_phrases
from turnmill.annotator.dialogue.words import words
from turnmill.corpus.records import Dialogue
from turnmill.corpus.sampling import stable_hash
from turnmill.drafting.moves import Utterance, find_moves
from turnmill.drafting.slots import FEWEST_MENTIONS, FoundSlot, implied
from turnmill.drafting.values import Value, empty_words, open_question, without_values
from turnmill.language.grammar import Grammar
from turnmill.language.lexicon import word_lists
from turnmill.language.text import sentence_spans
from turnmill.synthesis.cues import is_question

OMITTED = "…"
EXAMPLES = 15
SLOT_EXAMPLES = 20
WITHOUT_VALUES = 30
LONGEST_EXAMPLE = 160
TYPICAL = 0.85
"""Examples come from this share of a group: the rest may be there by chance."""
MOST_MOVES = 20
"""Of the agents' questions, and as many of their statements."""
MOST_REPLIES = 14
MOSTLY = 0.5

Marked = Sequence[tuple[Dialogue, Sequence[Sequence[Value]]]]
"""Dialogues, each with the values of each turn."""


@dataclass
class Entry:
    kind: Literal["topic", "intent", "act", "slot"]
    name: str
    examples: dict[str, str]
    """Each with the id of its dialogue."""
    count: int
    title: str = ""
    description: str = ""
    act: str = ""
    target: "Entry | None" = field(default=None, repr=False)
    """The slot that an act asks for."""


def identifier(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text.lower()).strip("_")


def choose(ranked: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Examples, of texts and their dialogues in order of how typical they are."""
    owners = dict(ranked)
    texts = list(owners)[: max(EXAMPLES, round(TYPICAL * len(owners)))]

    def awkwardness(text: str) -> tuple[bool, bool, int]:
        return len(text) > LONGEST_EXAMPLE, OMITTED in text, stable_hash(text)

    chosen = set(sorted(texts, key=awkwardness)[:EXAMPLES])
    return {text: owners[text] for text in texts if text in chosen}


def _bracketed(values: Sequence[Value]) -> str:
    text = values[0].text
    for each in sorted({(each.start, each.end) for each in values}, reverse=True):
        text = f"{text[: each[0]]}[{text[each[0] : each[1]]}]{text[each[1] :]}"
    return text


def slot_entries(slots: Sequence[FoundSlot], marked: Marked) -> dict[Value, Entry]:
    """The slot of each mention. A turn that is an example of one is so of all that it has."""
    entries = [Entry("slot", identifier(e.title), {}, len(e.mentions), e.title) for e in slots]
    places = {value: place for place, slot in enumerate(slots) for value in slot.mentions}
    turns = {
        values[0].text: (values, dialogue.id)
        for dialogue, own in marked
        for values in own
        # An unmarked value would teach that it is none.
        if values and all(each in places for each in values)
        if not re.search(rf"[\[\]{OMITTED}]", values[0].text)
    }

    def awkwardness(text: str) -> tuple[bool, bool, int]:
        several = len({places[each] for each in turns[text][0]}) > 2
        return len(text) > LONGEST_EXAMPLE, several, stable_hash(text)

    order = sorted(turns, key=awkwardness)
    misleading = {each.text for slot in slots for each in implied(slot)}
    for place in range(len(entries)):
        seen, ranked = Counter[str](), []
        for text in order:
            if said := [each.said.lower() for each in turns[text][0] if places[each] == place]:
                seen[said[0]] += 1
                ranked.append((seen[said[0]], text))
        texts = [text for _, text in sorted(ranked, key=lambda each: each[0])]
        clear = [text for text in texts if text not in misleading]
        for text in (clear if len(clear) >= FEWEST_MENTIONS else texts)[:SLOT_EXAMPLES]:
            values, owner = turns[text]
            for other in {places[each] for each in values}:
                own = [each for each in values if places[each] == other]
                entries[other].examples[_bracketed(own)] = owner
    return {value: entries[place] for value, place in places.items() if entries[place].examples}


def turns_without_values(marked: Marked) -> list[str]:
    """Of the customers. An answer to an open question may well hold a value that was not found."""
    texts = {
        turn.text
        for dialogue, values in marked
        for before, turn, own in zip(dialogue.turns, dialogue.turns[1:], values[1:], strict=False)
        if turn.speaker == "user" and not own and not open_question(before.text)
        if len(turn.text) <= LONGEST_EXAMPLE and OMITTED not in turn.text
    }
    return sorted(texts, key=stable_hash)[:WITHOUT_VALUES]


def _usual_slot(move: Sequence[Utterance], slots: Mapping[Value, Entry]) -> Entry | None:
    found = {each.name: each for u in move for v in u.values if (each := slots.get(v))}
    counts = Counter(n for u in move for n in {slots[v].name for v in u.values if v in slots})
    best = max(sorted(counts), key=counts.__getitem__, default="")
    return found[best] if counts[best] >= MOSTLY * len(move) else None


def _courtesy(move: Sequence[Utterance], speaker: str) -> str:
    """The name of the everyday move, such as a greeting, that most of these are."""
    grammar = Grammar(word_lists("moves"), re.IGNORECASE)
    counts = Counter(grammar.meaning(speaker, each.text) or "" for each in move)
    name, count = counts.most_common(1)[0]
    return name if count >= MOSTLY * len(move) else ""


def _subjects(moves: Sequence[Sequence[Utterance]]) -> Iterator[str]:
    for move, phrases in zip(moves, key_phrases([[u.bare for u in m] for m in moves]), strict=True):
        telling = (each for each in phrases if not empty_words().issuperset(words(each)))
        yield identifier(next(telling, " ".join(words(move[0].bare)[:3])))


def _examples(move: Sequence[Utterance]) -> dict[str, str]:
    return choose((each.text, each.dialogue) for each in move)


def act_entries(
    marked: Marked, slots: Mapping[Value, Entry], encoder: str, device: str
) -> Iterator[Entry]:
    """The agents' moves, sentence by sentence."""
    said = defaultdict[bool, list[Utterance]](list)
    for dialogue, values in marked:
        for turn, own, answer in zip(dialogue.turns, values, [*values[1:], ()], strict=True):
            for start, end in sentence_spans(turn.text) if turn.speaker == "system" else ():
                text, bare = turn.text[start:end], without_values(turn.text, own, start, end)
                said[is_question(text)].append(Utterance(text, bare, dialogue.id, answer))
    for asks in (True, False):
        moves = find_moves(said[asks], MOST_MOVES, len(marked), encoder, device)
        for move, subject in zip(moves, _subjects(moves), strict=True):
            slot = _usual_slot(move, slots) if asks else None
            act, verb = ("request", "ask") if asks else ("inform", "tell")
            name = f"{verb}_{slot.name if slot else subject}"
            if courtesy := _courtesy(move, "system"):
                name, act, slot = courtesy, courtesy, None
            yield Entry("act", name, _examples(move), len(move), act=act, target=slot)


def _later_turns(marked: Marked) -> Iterator[Utterance]:
    """The customers' turns, but for those of the opening request."""
    for dialogue, values in marked:
        opening = min(request_turns(dialogue), default=None)
        for place, (turn, own) in enumerate(zip(dialogue.turns, values, strict=True)):
            if turn.speaker == "user" and place != opening:
                bare = without_values(turn.text, own, 0, len(turn.text))
                # A bare value is a move too, and stays as it is.
                bare = bare if any(map(str.isalpha, bare)) else turn.text
                yield Utterance(turn.text, bare, dialogue.id, own)


def reply_entries(
    marked: Marked, slots: Mapping[Value, Entry], encoder: str, device: str
) -> Iterator[Entry]:
    """The customers' moves, turn by turn."""
    moves = find_moves(_later_turns(marked), MOST_REPLIES, len(marked), encoder, device)
    for move, subject in zip(moves, _subjects(moves), strict=True):
        asks = sum(is_question(each.text) for each in move) >= MOSTLY * len(move)
        slot = None if asks else _usual_slot(move, slots)
        name = f"give_{slot.name}" if slot else f"{'ask' if asks else 'say'}_{subject}"
        name = name if slot or asks else _courtesy(move, "user") or name
        yield Entry("intent", name, _examples(move), len(move))
