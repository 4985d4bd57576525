"""Whether the middle of three turns is redundant, judged from their words.

A turn goes only if it has no words of its own, or if `wording.py` finds them all in what stays.
"""

from turnmill.cleaning.prune.cues import (
    CLAUSE_CHARACTERS,
    CUES,
    MARK,
    Context,
    MarkedTurn,
    ends_in_digits,
    is_dictation,
    is_piece,
    opens_with,
    proposes_action,
    says,
    waits_for_answer,
)
from turnmill.cleaning.prune.wording import (
    VALUES,
    WORDS,
    Word,
    Wording,
    contradicts,
    covers,
    fills_in,
    is_subsequence,
    overlap,
    says_back,
    swaps_words,
    wording,
)
from turnmill.corpus.records import Turn
from turnmill.language.text import clauses, tokens

SHORT_TURN_TOKENS = 12
LEAST_OVERLAP = 0.5
"""How much two wordings have in common where one repeats the other."""
LEAST_EXPANSION = 2
"""A wording this much longer explains the first. With less, a changed word may correct it."""
LONGEST_ECHO = 200

_ASKING = CUES.compile("{repeat_requests}|{hearing}|{puzzlement}")
_ECHO_OPENING = CUES.compile(rf"(?:{MARK}|{{echo_openings}})*")
_ECHO_TAG = CUES.compile(rf"{{tags}}(?:{MARK}|{{tags}})*+$")


def _repeated(turn: Turn) -> Wording:
    """What a turn says, apart from an opening "I said"."""
    announced = opens_with(turn.text, "repeating")
    text = CUES["repeating"].sub(" ", turn.text, count=1) if announced else turn.text
    return wording(text, turn.speaker)


def fullest(first: Turn, second: Turn) -> Turn | None:
    """The one of a speaker's two wordings that says all that the other does, if either does."""
    one, other = _repeated(first), _repeated(second)
    asks = [says(each.text, "questions", "open_questions") for each in (first, second)]
    if covers(other, one) and asks[1] >= asks[0]:
        return second
    # The later wording is the speaker's last word, so it goes only if it is there unbroken.
    return first if says_back(other, one) and asks[0] >= asks[1] else None


def _own_words(request: Turn) -> Wording:
    """What a request to repeat says besides."""
    return wording(_ASKING.sub(" ", request.text), request.speaker)


def _are_known(words: list[Word], first: MarkedTurn, request: MarkedTurn, context: Context) -> bool:
    """Whether a request has these words from what it did not catch, or from its own question."""
    if is_subsequence(words, _repeated(first.turn).words):
        return True
    return request.asks_again and is_subsequence(
        words, wording(context.asked, request.turn.speaker).words
    )


def _may_correct(first: Turn, second: Turn, one: Wording, other: Wording) -> bool:
    if says(second.text, "corrections") and not says(first.text, "corrections"):
        return True
    explains = len(other.words) - len(one.words) >= LEAST_EXPANSION
    return contradicts(one, other) or (swaps_words(one, other) and not explains)


def _was_answered(question: str, one: Wording, other: Wording) -> bool:
    """哪儿？ and 多少？ are real questions, unless the first wording had the answer already."""
    values = one.of(*VALUES)
    if values and values == other.of(*VALUES) and says(question, "quantities"):
        return overlap(one, other) >= LEAST_OVERLAP
    return covers(one, other)


def is_repetition(
    first: MarkedTurn, request: MarkedTurn, second: MarkedTurn, context: Context
) -> bool:
    """Whether `request` only asks to hear `first` again, and `second` says it again."""
    puzzled = request.puzzled and not first.passive
    if not (request.asks_again or puzzled) or first.passive != second.passive:
        return False
    own = _own_words(request.turn).words
    if own and not _are_known(own, first, request, context):
        return False
    if is_dictation(first.latest, context) or is_dictation(second.text, context):
        return False
    one, other = _repeated(first.turn), _repeated(second.turn)
    if _may_correct(first.turn, second.turn, one, other):
        return False
    announced = opens_with(second.text, "repeating")
    if not (request.asks_again or announced) and (own or says(request.text, "particulars")):
        return _was_answered(request.text, one, other)
    return overlap(one, other) >= LEAST_OVERLAP or (announced and request.asks_again)


def _may_be_reply(first: MarkedTurn, statement: MarkedTurn, answer: MarkedTurn) -> bool:
    """Known words with no question in them can still answer one, or take up an offer."""
    chooses = statement.turn.speaker == "user" and not says(answer.text, "yes")
    return chooses or says(first.latest, "open_questions")


def _asks_consent(echo: Turn) -> bool:
    proposes = echo.speaker == "system" and proposes_action(echo.text)
    return proposes or says(echo.text, "consents", "permissions")


def _is_bare_yes(answer: MarkedTurn) -> bool:
    """好的 and "sure" agree to a proposal, and 是吗 doubts."""
    return answer.passive and says(answer.text, "yes", "hums") and not says(answer.text, "doubts")


def _says_no_more(first: Turn, echo: Turn, context: Context) -> bool:
    opening, tag = _ECHO_OPENING.match(echo.text), _ECHO_TAG.search(echo.text)
    body = echo.text[opening.end() if opening else 0 : tag.start() if tag else None]
    back, said = wording(body, echo.speaker), wording(first.text, first.speaker)
    if says_back(back, said):
        return back.words == said.words or not WORDS["alternatives"].search(first.text.lower())
    if not tag or not says(context.asked, "open_questions") or says(context.asked, "welcomes"):
        return False
    return fills_in(back, said, wording(context.asked, echo.speaker))


def is_echo(first: MarkedTurn, echo: MarkedTurn, answer: MarkedTurn, context: Context) -> bool:
    """Whether `echo` says back what `first` said and no more, and `answer` is a bare yes."""
    if first.passive or echo.passive or echo.asks_again or not _is_bare_yes(answer):
        return False
    if len(echo.text) > LONGEST_ECHO or waits_for_answer(first) or _asks_consent(echo.turn):
        return False
    if is_dictation(first.latest, context) or is_dictation(echo.text, context):
        return False
    if not _ECHO_TAG.search(echo.text) and _may_be_reply(first, echo, answer):
        return False
    return _says_no_more(first.turn, echo.turn, context)


def _may_confirm(first: MarkedTurn, noise: Turn, second: Turn, context: Context) -> bool:
    """Whether a 对 or a 嗯 may be a yes to a statement, as in 哪天出发 / 后天 / 3月8日 / 对."""
    if says(noise.text, "invitations") or not says(noise.text, "yes", "hums"):
        return False
    if says(first.latest, "checks"):
        return True
    goes_on = opens_with(second.text, "continuations")
    if says(noise.text, "yes") and not says(noise.text, "doubts"):
        return not goes_on or (noise.speaker == "user" and says(first.latest, "second_person"))
    inquired = says(context.own, "questions", "prompts") and not says(context.own, "welcomes")
    return inquired and not goes_on and first.turn.speaker == "system"


def _may_consent(first: MarkedTurn, noise: Turn, second: Turn) -> bool:
    # A user's 嗯 can be a consent. An agent accepts a request with a clearer word.
    if noise.speaker == "system":
        return says(noise.text, "agreement") and proposes_action(first.latest)
    if says(first.latest, "consents"):
        return True
    if proposes_action(first.latest):
        return not opens_with(second.text, "reservations")
    # Whatever was said, it was agreed to if the agent then sets about it, or asks the next thing.
    opening = next(iter(clauses(second.text)), "")
    asks = says(noise.text, "hums", "agreement") and says(opening, "questions", "prompts")
    return asks or says(opening, "carried_out") or proposes_action(opening)


def _comes_in_pieces(first: MarkedTurn, second: Turn, context: Context) -> bool:
    if is_dictation(first.latest, context) or is_piece(second.text):
        return True
    if is_piece(first.latest) and ends_in_digits(first.latest):
        return True
    # So does an address or a name, whose pieces look like any words.
    answering = first.turn.speaker == "user" and says(context.asked, "dictated")
    return answering and len(tokens(first.latest)) < SHORT_TURN_TOKENS


def _starts_anew(first: MarkedTurn, second: MarkedTurn) -> bool:
    """Whether `second` is a turn of its own, and not the rest of `first`."""
    if second.passive or second.asks_again or opens_with(second.text, "replies"):
        return True
    # 好的 after 不是，人民路 takes the correction in.
    if opens_with(first.latest, "corrections") and len(tokens(first.latest)) < SHORT_TURN_TOKENS:
        return True
    return says(second.text[:CLAUSE_CHARACTERS], "closings")


def is_interjection(
    first: MarkedTurn, noise: MarkedTurn, second: MarkedTurn, context: Context
) -> bool:
    """Whether `noise` only shows that its speaker listens, while the other talks on."""
    if not noise.passive or (first.passive and not opens_with(first.text, "openers")):
        return False
    return not (
        _starts_anew(first, second)
        or waits_for_answer(first)
        or _may_consent(first, noise.turn, second.turn)
        or _may_confirm(first, noise.turn, second.turn, context)
        or _comes_in_pieces(first, second.turn, context)
    )
