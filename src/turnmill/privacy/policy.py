"""What is replaced: the user's exceptions, and answers that are hidden for want of certainty."""

import re
from collections.abc import Iterator, Sequence

from turnmill.domains.pack import Pack
from turnmill.language.lexicon import any_of
from turnmill.language.names import lexicon
from turnmill.language.spoken import fold
from turnmill.language.text import clauses, tokens
from turnmill.personal.kinds import is_symbolic
from turnmill.privacy import view
from turnmill.privacy.find.numerals import ANNOUNCED, numbers
from turnmill.privacy.find.tagged import in_turn, is_public, threshold
from turnmill.privacy.findings import MASK, SURE, SUSPECT, WEAK, Finding, Sign, Talk
from turnmill.privacy.settings import AnonymizeSettings
from turnmill.privacy.wording import FILLER, WORD, announced, cues, has_title, listed, lower

# The most tokens in an answer that is nothing but the thing asked for.
BARE_ANSWER, BARE_NAME = 14, 4
# How many characters of a question may follow the thing that it asks for.
AFTER_CUE = 24
SHORTEST_NAME = 3

_ASKING, _ASIDE = listed("asking"), listed("asides")
_AROUND = rf"(?:{FILLER.pattern}|[^\w])*+"
_OPENING, _CLOSING = re.compile(_AROUND), re.compile(rf"(?:{FILLER.pattern}|[^\w])+\Z")


def requested(question: str) -> str:
    """The kind of personal data that the last clause of an agent's turn asks for."""
    low = lower(question[-200:])
    *before, clause = clauses(low) or [""]
    # "And your address, please?"
    clause = f"{before[-1]} {clause}" if before and len(tokens(clause)) < 2 else clause
    named = cues(clause)
    if not named or len(clause) - named[-1][0] > AFTER_CUE:
        return ""
    is_bare = len(tokens(clause)) <= BARE_NAME and named[-1][0] >= len(clause) - 1
    return named[-1][1] if is_bare or _ASKING.search(clause) else ""


def _bare_answer(text: str, turn: int, kind: str) -> Finding | None:
    """A short reply that is no refusal or aside, less the words around it."""
    low = lower(text)
    opening, closing = _OPENING.match(low), _CLOSING.search(low)
    start, end = opening.end() if opening else 0, closing.start() if closing else len(low)
    size = len(tokens(low[start:end]))
    if not 0 < size <= (BARE_NAME if kind == "name" else BARE_ANSWER) or _ASIDE.search(low):
        return None
    has_digits = len(fold(low[start:end])) >= (ANNOUNCED if kind != "postcode" else 1)
    words = [each for each in WORD.findall(low[start:end]) if each[3:] and not fold(each)]
    if is_symbolic(kind) and (not has_digits or words[1:] or numbers(text).harmless):
        return None
    is_place = not lexicon().places.isdisjoint(re.findall(r"\w+", low))
    if kind == "name" and (has_digits or is_place):
        return None
    return Finding(turn, start, end, kind, "policy")


def unanswered(talk: Talk, found: Sequence[Finding]) -> Iterator[Finding]:
    """It fails closed: the reply to an identifying question does not stand as it was said."""
    answered = {each.turn for each in found}
    for asking, question in talk.having(Sign.CUE):
        if list(talk.speakers[asking : asking + 2]) != ["system", "user"]:
            continue
        turn, text = asking + 1, talk.texts[asking + 1]
        is_short = len(text) < 10 * BARE_ANSWER and not _ASIDE.search(lower(text))
        is_suspect = talk.evidence(turn, 0, len(text)) >= SUSPECT
        if turn in answered or MASK in text or not (is_short or is_suspect):
            continue
        if kind := requested(question):
            suspects = in_turn(talk, turn, SUSPECT, "policy")
            yield from (each for each in suspects if not _ASIDE.fullmatch(lower(talk.said(each))))
            if not is_suspect and (answer := _bare_answer(text, turn, kind)):
                yield answer


def _names_by_lexicon(talk: Talk, turn: int, found: Sequence[Finding]) -> Iterator[Finding]:
    """A given name that is no word, or the other half of a name that was found."""
    text, model = talk.texts[turn], lexicon()
    edges = {at for each in found if each.kind == "name" for at in (each.start - 1, each.end + 1)}
    for match in WORD.finditer(text):
        word, beside = match[0].lower(), not edges.isdisjoint(match.span())
        is_word, score = word in model.english_words, talk.evidence(turn, *match.span())
        is_listed = word in model.first_names or (beside and word in model.last_names)
        if beside and not is_word:
            is_name = score >= WEAK
        else:
            is_name = score >= SUSPECT and is_listed and (beside or not is_word)
        if is_name and len(word) >= SHORTEST_NAME and word not in model.english_places:
            yield Finding(turn, *match.span(), "name", "policy", score)


def corroborated(talk: Talk) -> Iterator[Finding]:
    """What the tagger only suspects, where a cue, a title or the name lexicon says so too."""
    for turn in talk.scores or ():
        found = threshold(talk)
        text, suspects = talk.texts[turn], list(in_turn(talk, turn, SUSPECT, "policy"))
        for each in suspects:
            is_titled = each.kind == "name" and has_title(text, each.start, each.end)
            if each.score < found and (is_titled or announced(text, each.start)):
                yield each
        names = _names_by_lexicon(talk, turn, [each for each in suspects if each.score >= found])
        yield from (each for each in names if not is_public(text, each))


class Policy:
    def __init__(self, settings: AnonymizeSettings, pack: Pack | None) -> None:
        self._skip, self._skip_agent = settings.skip, settings.skip_agent
        entries = [view.fold(each.strip()) for each in settings.allow if each.strip()]
        literal = [f"(?i:{any_of(map(re.escape, entries))})"] if entries else []
        self._allowed = [re.compile(each) for each in (*literal, *settings.allow_patterns)]
        self._numbers = {fold(each) for each in entries if not re.search("[A-Za-z]", each)} - {""}
        slots = (each for each in (pack.slots.values() if pack else ()) if not each.personal)
        self._values = frozenset(value for slot in slots for value in slot.values)

    def is_slot_value(self, text: str) -> bool:
        return text in self._values

    def allowed_spans(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for pattern in self._allowed for match in pattern.finditer(text)]

    def not_allowed(self, talk: Talk, findings: Sequence[Finding]) -> list[Finding]:
        """An allowed text does not shield a longer name or number that holds it."""
        turns = {each.turn for each in findings} if self._allowed else ()
        spans = {turn: self.allowed_spans(talk.texts[turn]) for turn in turns}

        def is_allowed(each: Finding) -> bool:
            said = talk.said(each)
            if each.finder in ("tagger", "model") and said in self._values and each.score < SURE:
                return True
            if self._numbers and is_symbolic(each.kind) and fold(said) in self._numbers:
                return True
            return any(a <= each.start and each.end <= b for a, b in spans.get(each.turn, ()))

        return [each for each in findings if not is_allowed(each)]

    def replaced(
        self, talk: Talk, findings: Sequence[Finding], known: Sequence[str]
    ) -> list[Finding]:
        """Less skipped kinds, the agent's own values of some, and `known` surrogates."""

        def content(each: Finding) -> str:
            return each.piece.run.text if each.piece else lower(talk.said(each))

        def is_agents(each: Finding) -> bool:
            return each.turn < len(talk.speakers) and talk.speakers[each.turn] == "system"

        theirs = {content(each) for each in findings if self._skip_agent and not is_agents(each)}
        customers = "\n".join(theirs)
        words = "\n".join(lower(view.view(each).text) for each in known)
        digits = "".join(fold(each, letters=True) for each in known)

        def stays(each: Finding) -> bool:
            said = content(each)
            if each.finder == "listed":
                return said in words
            if each.kind in self._skip_agent and is_agents(each):
                is_read_back = said in customers or any(part in said for part in theirs if part[2:])
                if not is_read_back:
                    return True
            return each.kind in self._skip or said in (digits if each.piece else words)

        return [each for each in findings if not stays(each)]
