"""Anonymize whole dialogues: turns, labels, notes and ids together.

turns -> view -> finders -> link -> policy -> surrogates -> turns
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from hashlib import blake2b
from itertools import chain
from typing import TYPE_CHECKING

from msgspec.structs import replace

from turnmill.corpus.edits import Replacement, edit_turn, splice
from turnmill.corpus.ledger import Edit, Outcome
from turnmill.corpus.records import Dialogue, Label, Origin, Turn
from turnmill.domains.pack import Pack
from turnmill.privacy import metadata
from turnmill.privacy.counting import counted
from turnmill.privacy.find import name_model, patterns
from turnmill.privacy.find.handles import handles
from turnmill.privacy.find.listed import Listed
from turnmill.privacy.find.tagged import tagged, with_scores
from turnmill.privacy.find.tracked import tracked
from turnmill.privacy.findings import Change, Finding, Sign
from turnmill.privacy.identifiers import conceal, find_in, find_known, worth_seeking
from turnmill.privacy.link.mentions import mentions
from turnmill.privacy.link.overlaps import disjoint
from turnmill.privacy.link.pieces import with_pieces
from turnmill.privacy.policy import Policy, corroborated, unanswered
from turnmill.privacy.preflight import preflight
from turnmill.privacy.reading import Reading, read
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.privacy.surrogates.draws import Source
from turnmill.privacy.surrogates.placeholders import as_placeholders
from turnmill.privacy.surrogates.replace import changes as surrogates
from turnmill.privacy.view import fold

if TYPE_CHECKING:
    from turnmill.workspace import Workspace

LONGEST_TURN, LONGEST_DIALOGUE = 100_000, 500_000
# The dialogues that the models read at a time.
BATCH = 256
# How much of the customer's first turn sets a dialogue's short surrogates apart from another's.
SALT = 500
# The patterns and the tracker find nothing in a dialogue that has none of these.
TELLING = ~(Sign.UNTIDY | Sign.NUMBER | Sign.DIGITS | Sign.SPOKEN | Sign.MENDING)


class Anonymizer:
    def __init__(self, settings: AnonymizeSettings, key: bytes, pack: Pack | None) -> None:
        self.settings = settings
        self._key = blake2b(key, person=b"turnmill-key-v1").digest()
        self._listed = Listed(settings, key)
        self._policy = Policy(settings, pack)
        slots = pack.slots if pack else {}
        self._personal = {name: slot.personal for name, slot in slots.items() if slot.personal}
        self._concealed = lru_cache(4096)(self._conceal)

    def anonymize(self, dialogues: Sequence[Dialogue]) -> list[Outcome]:
        """One outcome for each dialogue. A rejected one holds nothing but its file and row."""
        batches = (dialogues[at : at + BATCH] for at in range(0, len(dialogues), BATCH))
        return [outcome for batch in batches for outcome in self._guarded(batch)]

    def name(self, text: str) -> str:
        """A file name or an id with whatever is personal in it replaced."""
        return self._concealed(text)

    def leftovers(self, dialogue: Dialogue) -> list[str]:
        """The kinds of personal data that a dialogue certainly holds outside known surrogates."""
        reading = read(dialogue, metadata.fields(dialogue, self._personal, derived=False))
        found = list(self._certain(reading))
        return sorted({each.kind for each in self._decided(reading, found)}) if found else []

    def _certain(self, reading: Reading) -> Iterator[Finding]:
        yield from patterns.certain(reading.talk)
        yield from self._listed.find(reading.talk) if self._listed else ()

    def _decided(
        self, reading: Reading, found: Sequence[Finding], pieces: Sequence[Finding] = ()
    ) -> list[Finding]:
        talk = reading.talk
        found = self._policy.not_allowed(talk, disjoint(talk, reading.in_values(found)))
        return self._policy.replaced(talk, with_pieces(talk, found, pieces), reading.known)

    def findings(self, reading: Reading, named: Sequence[Finding] = ()) -> list[Finding]:
        """What is to be replaced, in order. `named` is what the user's own model found."""
        talk = reading.talk
        if not (talk.scores or named or reading.fields or self._listed or talk.having(TELLING)):
            return []
        found = [*self._certain(reading), *patterns.likely(talk), *tagged(talk), *named]
        found += metadata.declared(talk, reading.fields or ())
        pieces = list(tracked(talk, found))
        found += pieces
        found += [*corroborated(talk), *unanswered(talk, found)]
        found += list(handles(talk, found))
        if not found:
            return []
        found = disjoint(talk, reading.in_values(found))
        found += mentions(talk, self._policy.not_allowed(talk, found))
        return self._decided(reading, found, pieces)

    def _guarded(self, batch: Sequence[Dialogue]) -> list[Outcome]:
        """A dialogue on which the anonymizer fails costs that dialogue alone."""
        try:
            if not any(map(_too_long, batch)):
                return self._batch(batch)
            reason = "too_long"
            detail = f"Over {LONGEST_TURN:,} characters in a turn, or {LONGEST_DIALOGUE:,} in all."
        except Exception as error:
            # Only its type: the message might quote the text.
            reason, detail = "anonymizer_failed", type(error).__name__
        if len(batch) > 1:
            return [outcome for each in batch for outcome in self._guarded([each])]
        origin = Origin(self.name(batch[0].origin.file), batch[0].origin.row)
        return [Outcome(Dialogue("", (), batch[0].kind, origin), "rejected", reason, detail)]

    def _batch(self, batch: Sequence[Dialogue]) -> list[Outcome]:
        return [self._anonymized(*each) for each in self.find(batch)]

    def find(self, batch: Sequence[Dialogue]) -> list[tuple[Reading, list[Finding]]]:
        """Each dialogue as it was read, with what is to be replaced in it."""
        readings = [read(each, metadata.fields(each, self._personal)) for each in batch]
        readings = with_scores(readings) if self.settings.statistical_names else readings
        model = self.settings.name_model
        named = name_model.find(model, [each.talk for each in readings]) if model else None
        return [
            (reading, self.findings(reading, named[at] if named else ()))
            for at, reading in enumerate(readings)
        ]

    def _changes(self, reading: Reading, found: Sequence[Finding]) -> dict[int, list[Change]]:
        """What is to change in each turn and then in each field, in the order of the text."""
        talk, realistic = reading.talk, self.settings.style == "surrogate"
        salt = talk.texts[talk.speakers.index("user")] if "user" in talk.speakers else ""
        changes = surrogates(Source(self._key, salt[:SALT], talk.language), talk, found)
        changes = changes if realistic else as_placeholders(changes, reading.dialogue)
        return {turn: reading.in_source(turn, each, realistic) for turn, each in changes.items()}

    def _anonymized(self, reading: Reading, found: Sequence[Finding]) -> Outcome:
        dialogue, fields = reading.dialogue, reading.fields
        changes = self._changes(reading, found) if found else {}
        name: Callable[[str], str] = self.name
        count, edits = len(dialogue.turns), list[Edit]()
        if changes:
            turns = list(dialogue.turns)
            for index in (each for each in changes if each < count):
                turns[index] = _edited(turns[index], changes[index])
                edits += [Edit(each.kind, index, "", each.text) for each in changes[index]]
            dialogue = replace(dialogue, turns=tuple(turns))
            name = partial(self._conceal, known=worth_seeking(chain(*changes.values())))
        if fields is not None:
            changed = {
                field: changes[at] for at, field in enumerate(fields, count) if at in changes
            }
            dialogue, more = metadata.rewrite(dialogue, changed, self._personal, name)
            edits += more
        if edits[1:]:
            edits = list(counted(edits, chain(*changes.values()), reading.talk.language))
        return self._identified(dialogue, name, edits)

    def _identified(
        self, dialogue: Dialogue, name: Callable[[str], str], edits: list[Edit]
    ) -> Outcome:
        # A file has one name for all its dialogues, so their own values do not bear on it.
        origin, file = dialogue.origin, self.name(dialogue.origin.file)
        ids = dialogue.id, origin.id
        new = tuple(map(name, ids))
        if new != ids:
            edits.append(Edit("identifier", after=new[0]))
        if new != ids or file != origin.file:
            dialogue = replace(dialogue, id=new[0], origin=Origin(file, origin.row, new[1]))
        return Outcome(dialogue, edits=tuple(edits))

    def _conceal(self, text: str, known: Sequence[tuple[str, str]] = ()) -> str:
        read = fold(text)
        found = [*find_in(read), *find_known(read, known)]
        found += self._listed.in_text(text) if self._listed else ()
        kept, allowed = self.settings.skip, self._policy.allowed_spans(read)
        found = [
            each
            for each in found
            if each[1] not in kept
            and not any(a <= each[0][0] and each[0][1] <= b for a, b in allowed)
            if not self._policy.is_slot_value(text[slice(*each[0])])
        ]
        return conceal(text, found, self._key) if found else text


def _too_long(dialogue: Dialogue) -> bool:
    sizes = [len(turn.text) for turn in dialogue.turns]
    return sum(sizes) > LONGEST_DIALOGUE or max(sizes, default=0) > LONGEST_TURN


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
