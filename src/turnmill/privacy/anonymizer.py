"""Anonymize whole dialogues: turns, labels, notes and ids together."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial, reduce
from hashlib import blake2b
from itertools import chain
from operator import or_
from typing import TYPE_CHECKING

from msgspec.structs import replace

from turnmill.corpus.edits import Replacement, edit_turn, splice
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Dialogue, Label, Origin, Turn
from turnmill.domains.pack import Pack
from turnmill.language.spoken import Span
from turnmill.privacy import metadata, name_model
from turnmill.privacy.draft import Change, Draft
from turnmill.privacy.finders import find_all, guess_names, signs, signs_of_names
from turnmill.privacy.identifiers import conceal, find_in, find_known, worth_seeking
from turnmill.privacy.known import forgive, hide_surrogates
from turnmill.privacy.lexicon import standard
from turnmill.privacy.listed import Listed
from turnmill.privacy.patterns import REMEMBERED, either
from turnmill.privacy.placeholders import as_placeholders
from turnmill.privacy.preflight import preflight
from turnmill.privacy.settings import AnonymizeSettings

if TYPE_CHECKING:
    from turnmill.workspace import Workspace

LONGEST_TURN, LONGEST_DIALOGUE = 20_000, 500_000


class Anonymizer:
    def __init__(self, settings: AnonymizeSettings, key: bytes, pack: Pack | None) -> None:
        self.settings = settings
        self._key = blake2b(key, person=b"turnmill-key-v1").digest()
        self._listed = Listed(settings) if settings.deny or settings.patterns else None
        self._allowed = _any_of(standard(list(settings.allow)))
        slots = pack.slots if pack else {}
        self._personal = {name: slot.personal for name, slot in slots.items() if slot.personal}
        values = (value for slot in slots.values() if not slot.personal for value in slot.values)
        self._vocabulary = frozenset((*values, *settings.allow))
        self._tagged: dict[str, list[Span]] = {}
        self._guess = lru_cache(REMEMBERED)(self._guessed)
        self._signs = lru_cache(REMEMBERED)(self._signs_of)
        self._concealed = lru_cache(4096)(self._conceal)

    def anonymize(self, dialogues: Sequence[Dialogue]) -> list[Outcome]:
        """One outcome for each dialogue. A rejected one holds nothing but its file and row."""
        if model := self.settings.name_model:
            texts = (turn.text for each in dialogues if not _too_long(each) for turn in each.turns)
            self._tagged = name_model.tag(model, list(texts))
        return [self._guarded(each) for each in dialogues]

    def name(self, text: str) -> str:
        """A file name or an id with whatever is personal in it replaced."""
        return self._concealed(text)

    def leftovers(self, dialogue: Dialogue) -> list[str]:
        """The kinds of personal data that a dialogue certainly holds outside known surrogates."""
        fields = metadata.fields(dialogue, self._personal, derived=False)
        changes = self._changes(dialogue, fields, strict=True)
        return sorted({each.kind for each in chain(*changes.values())})

    def _guessed(self, text: str, touring: bool) -> Sequence[Span]:
        if model := self.settings.name_model:
            spans = (
                self._tagged[text] if text in self._tagged else name_model.tag(model, [text])[text]
            )
        else:
            spans = guess_names(text, touring)
        return [span for span in spans if text[slice(*span)] not in self._vocabulary]

    def _signs_of(self, text: str) -> int:
        return signs(text) | signs_of_names(text, self._guess(text, False))

    def _changes(
        self, dialogue: Dialogue, fields: list[metadata.Field] | None, strict: bool = False
    ) -> dict[int, list[Change]]:
        """What is to change in each turn and then in each field, in the order of the text."""
        settings = self.settings
        texts = [turn.text for turn in dialogue.turns]
        speakers = [turn.speaker for turn in dialogue.turns]
        salt = texts[speakers.index("user")] if "user" in speakers else ""
        texts += [cue + value for cue, value in fields or ()]
        guesses = (settings.statistical_names or settings.name_model) and not strict
        guess = self._guess if guesses else None
        draft = Draft(texts[:], speakers, self._key, salt, self._allowed, strict, guess)
        known = [] if fields is None else hide_surrogates(draft, dialogue)
        if self._listed:
            self._listed.replace(draft, last=False)
        draft.texts = standard(draft.texts)
        draft.signs = list(map(self._signs if guesses else signs, draft.texts))
        draft.seen = reduce(or_, draft.signs, 0)
        find_all(draft)
        if self._listed:
            self._listed.replace(draft, last=True)
        if not draft.changes:
            return {}
        if known or settings.skip or settings.allow or self._listed:
            forgive(draft, texts, known, settings)
        return {index: sorted(each) for index, each in sorted(draft.changes.items())}

    def _guarded(self, dialogue: Dialogue) -> Outcome:
        if _too_long(dialogue):
            reason = "too_long"
            detail = f"Over {LONGEST_TURN:,} characters in a turn, or {LONGEST_DIALOGUE:,} in all."
        else:
            try:
                return self._anonymized(dialogue)
            except Exception as error:
                # Only its type: the message might quote the text.
                reason, detail = "anonymizer_failed", type(error).__name__
        origin = Origin(self.name(dialogue.origin.file), dialogue.origin.row)
        return Outcome(Dialogue("", (), dialogue.kind, origin), "rejected", reason, detail)

    def _anonymized(self, dialogue: Dialogue) -> Outcome:
        fields = metadata.fields(dialogue, self._personal)
        changes = self._changes(dialogue, fields)
        if self.settings.style == "placeholder":
            changes = as_placeholders(changes, dialogue)
        name: Callable[[str], str] = self.name
        count, edits = len(dialogue.turns), list[Edit]()
        if changes:
            turns = list(dialogue.turns)
            for index in (each for each in changes if each < count):
                turns[index] = _edited(turns[index], changes[index])
                edits += [Edit(each.kind, index, "", each.text) for each in changes[index]]
            dialogue = replace(dialogue, turns=tuple(turns))
            if fields is not None or not _is_serial(dialogue):
                name = partial(self._conceal, known=worth_seeking(chain(*changes.values())))
        if fields is not None:
            found = {field: changes[at] for at, field in enumerate(fields, count) if at in changes}
            dialogue, more = metadata.rewrite(dialogue, found, self._personal, name)
            edits += more
        return self._identified(dialogue, name, edits)

    def _identified(
        self, dialogue: Dialogue, name: Callable[[str], str], edits: list[Edit]
    ) -> Outcome:
        # A file has one name for all its dialogues, so their own values do not bear on it.
        origin, file = dialogue.origin, self.name(dialogue.origin.file)
        ids = dialogue.id, origin.id
        new = ids if _is_serial(dialogue) and not self._listed else tuple(map(name, ids))
        if new != ids:
            edits.append(Edit("identifier", after=new[0]))
        if new != ids or file != origin.file:
            dialogue = replace(dialogue, id=new[0], origin=Origin(file, origin.row, new[1]))
        return Outcome(dialogue, edits=tuple(edits))

    def _conceal(self, text: str, known: Sequence[tuple[str, str]] = ()) -> str:
        [read] = standard([text])
        found = [*find_in(read), *find_known(read, known)]
        found += self._listed.find(text) if self._listed else ()
        kept = self.settings.skip
        found = [
            each
            for each in found
            if each[1] not in kept and text[slice(*each[0])] not in self._vocabulary
        ]
        return conceal(text, found, self._key) if found else text


def _is_serial(dialogue: Dialogue) -> bool:
    """Whether its ids are too short and plain to hold anything."""
    return (
        dialogue.origin.id in (dialogue.id, "") and len(dialogue.id) < 6 and dialogue.id.isdigit()
    )


def _too_long(dialogue: Dialogue) -> bool:
    sizes = [len(turn.text) for turn in dialogue.turns]
    return (total := sum(sizes)) > LONGEST_TURN and (
        total > LONGEST_DIALOGUE or max(sizes) > LONGEST_TURN
    )


def _any_of(entries: Iterable[str]) -> re.Pattern[str] | None:
    escaped = [re.escape(each.strip()) for each in entries if each.strip()]
    return re.compile(either(escaped), re.IGNORECASE) if escaped else None


def _edited(turn: Turn, changes: list[Change]) -> Turn:
    replacements = [Replacement(each.start, each.end, each.text) for each in changes]
    text, places = splice(turn.text, replacements)
    marks = tuple(
        Label("surrogate", "rule", each.kind, each.text, *place)
        for each, place in zip(changes, places, strict=True)
    )
    labels = edit_turn(turn, replacements).labels if turn.labels else ()
    return Turn(turn.speaker, text, labels + marks)


_BUILT: dict[tuple[str, bytes, str], Anonymizer] = {}


def anonymizer(settings: AnonymizeSettings, key: bytes, pack: Pack | None) -> Anonymizer:
    """The process's anonymizer for these settings, which must have been through `preflight`."""
    identity = settings.model_dump_json(), key, repr(pack.slots) if pack else ""
    if identity not in _BUILT:
        _BUILT.clear()
        _BUILT[identity] = Anonymizer(settings, key, pack)
    return _BUILT[identity]


def anonymizer_of(workspace: "Workspace") -> Anonymizer:
    """A worker gets the same from `anonymizer`, given this one's `settings`."""
    settings = preflight(workspace.params.anonymize, workspace.root)
    return anonymizer(settings, workspace.key, workspace.pack)
