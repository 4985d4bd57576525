"""Whether a turn is redundant, judged from its words and its neighbours' words."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from turnmill.cleaning.lexicon import NUMERALS
from turnmill.cleaning.prune.wording import (
    Token,
    content,
    cue,
    news,
    numbers,
    share_a_phrase,
    tokens,
)
from turnmill.corpus.records import Turn

SPOKEN_DIGIT = "0-9０-９零〇一幺二两三四五六七八九洞拐"
# 0013, 幺三八, 京A, X, four one five, J-O-H-N
PIECE = re.compile(
    rf"[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼]?(?:[{SPOKEN_DIGIT}杠个\W_]"
    r"|(?<![a-z])(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double|triple|[a-z])(?![a-z])"
    r"|(?-i:[A-Z]))++",
    re.IGNORECASE,
)
ENDS_IN_DIGITS = re.compile(rf"(?:[{SPOKEN_DIGIT}][ -]?){{3}}\W*$")
LONG_NUMBER = re.compile(rf"(?:[{SPOKEN_DIGIT}][ -]?){{7}}(?:[是对没错吗吧的\W]|right|correct)*$")
# 伟大的伟, 建设的建
DESCRIBED = re.compile(r"([一-鿿])[一-鿿]{0,3}的(?:那个)?\1(?:字|[，。, ]|$)")
OPENING = re.compile(r"(?:[\W_嗯呃啊哦噢唉哎]|(?:oh|uh|um|well)\b)*", re.IGNORECASE)
SENTENCE_END = re.compile(r"[。！；;!]|\. ")
# 靠窗的座位是吗: a short noun after 的 only names the kind of thing that was said.
CATEGORY = re.compile(rf"(?<=的)[^\W{NUMERALS}是对]{{2}}(?=[，, ]?[是对][吗吧不])")
ROUTE = re.compile(r"([一-鿿]{2})[到去飞至]([一-鿿]{2})")
SHORT_TURN = 12
CLAUSE = 48
# The most words of its own that a request to repeat may have, such as an excuse.
ASIDE = 8


@dataclass(frozen=True)
class Heard:
    """A turn, with what its words alone say about it."""

    turn: Turn
    index: int
    latest: str
    """Its last part, where it was joined from several."""
    passive: bool = False
    asks_again: bool = False
    puzzled: bool = False

    @property
    def text(self) -> str:
        return self.turn.text


class Context(NamedTuple):
    """What was said before the three turns that are judged."""

    asked: str
    """The last words of the middle turn's speaker."""
    own: str
    """The last words of the other speaker."""
    recent: str


def _opens_with(name: str, text: str) -> bool:
    opening = OPENING.match(text)
    return bool(cue(name).match(text, opening.end() if opening else 0))


def _is_piece(text: str) -> bool:
    rest = cue("piece_leads").sub("", text).strip()
    return any(map(str.isalnum, rest)) and bool(PIECE.fullmatch(rest))


def _is_dictation(text: str, context: Context) -> bool:
    """Whether it gives a number, a code or the characters of a name."""
    if LONG_NUMBER.search(text) or DESCRIBED.search(text) or cue("spelling").search(text):
        return True
    subject = cue("dictated")
    if ENDS_IN_DIGITS.search(text) and (subject.search(text) or subject.search(context.asked)):
        return True
    return _is_piece(text) and bool(subject.search(context.recent) or _is_piece(context.own))


def _waits_for_answer(said: Heard) -> bool:
    lists = ["questions", "prompts"] if said.turn.speaker == "system" else ["questions"]
    return said.asks_again or bool(cue(*lists).search(said.latest))


def _proposes_action(text: str) -> bool:
    """那我帮您取消了, but not 已经帮您取消了 or 我帮您查一下."""
    for sentence in SENTENCE_END.split(text):
        done = cue("done").search(sentence)
        for offer in cue("offers").finditer(sentence, 0, done.start() if done else len(sentence)):
            clause = re.split("[，,]", sentence[offer.end() : offer.end() + CLAUSE])[0]
            if cue("actions").search(clause) and not cue("inquiries").search(clause):
                return True
    return False


def _corrects(first: str, second: str) -> bool:
    one, other = numbers(tokens(first)) - {"1"}, numbers(tokens(second)) - {"1"}
    announced = cue("corrections").search(second) and not cue("corrections").search(first)
    return bool(announced or (one - other and other - one))


def _is_bare(question: str, said: str) -> bool:
    """Whether it has no words of its own, like 提前多久？ after 提前两个小时, unlike 从哪出发."""
    rest = cue("hearing", "puzzlement", "particles").sub(" ", question.lower())
    return all(word in said.lower() for word in re.findall(r"[a-z]+|\w", rest))


def _known(words: list[Token], among: list[Token]) -> float:
    """The share of the content that is known."""
    return 1 - len(news(words, among)) / size if (size := len(content(words))) else 0


def is_repetition(first: Heard, request: Heard, second: Heard, context: Context) -> bool:
    """Whether `request` only asks to hear `first` again, and `second` says it again."""
    if not (request.asks_again or request.puzzled) or first.passive != second.passive:
        return False
    if not (request.asks_again or _is_bare(request.text, first.text)):
        return False
    if _is_dictation(first.latest, context) or _is_dictation(second.text, context):
        return False
    one, other = tokens(first.text, "repeating"), tokens(second.text, "repeating")
    asking = tokens(request.text, "repeat_requests", "hearing", "puzzlement")
    if _corrects(first.latest, second.text) or numbers(asking) - numbers(one) - {"1"}:
        return False
    aside, kept, old = len(news(asking, one)), _known(one, other), _known(other, one)
    announced = _opens_with("repeating", second.text)
    if request.asks_again:
        # The plainer the repetition, the more the request may say besides.
        overlap = 1 if announced or first.passive else max(kept, old)
        return aside <= ASIDE if overlap >= 0.6 else aside <= 2 and overlap >= 1 / 3
    if announced:
        return max(kept, old) >= 0.4
    # 什么套餐？ and 哪天？ are real questions if the answer tells something new.
    if numbers(other) - numbers(one) - {"1"}:
        return False
    if cue("particulars").search(request.text):
        return old == 1 or (kept >= 0.8 and old >= 0.4 and bool(numbers(one) - {"1"}))
    return max(kept, old) >= 0.7 and old >= 0.25


def _turns_around(said: str, echo: str) -> bool:
    """The same words with another meaning: a negation dropped, or from and to exchanged."""
    if not cue("negations").search(echo):
        for negation in cue("negations").finditer(said):
            denied = said[negation.end() : negation.end() + 2]
            if len(denied) == 2 and denied.isalnum() and denied in echo:
                return True
    return any((to, start) in ROUTE.findall(said) for start, to in ROUTE.findall(echo))


def _may_be_reply(first: Heard, statement: Heard, answer: Heard) -> bool:
    """Known words with no question in them can still answer, report, or choose among offers."""
    if _waits_for_answer(first) or cue("open_questions").search(first.latest):
        return True
    if any(each not in first.latest for each in cue("claims").findall(statement.text)):
        return True
    return statement.turn.speaker == "user" and not cue("yes").search(answer.text)


def is_echo(first: Heard, echo: Heard, answer: Heard, context: Context) -> bool:
    """Whether `echo` says back what `first` said and no more, and `answer` is a bare yes."""
    if not answer.passive or first.passive or echo.passive or echo.asks_again:
        return False
    if _is_dictation(first.latest, context) or _is_dictation(echo.text, context):
        return False
    if cue("consents", "permissions").search(echo.text) or _turns_around(first.latest, echo.text):
        return False
    if echo.turn.speaker == "system" and _proposes_action(echo.text):
        return False
    if not cue("tags").search(echo.text) and _may_be_reply(first, echo, answer):
        return False
    said, words = tokens(first.latest), tokens(CATEGORY.sub("", echo.text))
    if not share_a_phrase(words, said) or numbers(words) - numbers(said) - {"1"}:
        return False
    # 从哪里出发 / 南京 / 从南京出发是吗: its other words are those of the speaker's own question.
    question = [] if cue("alternatives").search(context.asked) else tokens(context.asked)
    return not news(words, said + question + tokens(context.own))


def _yes_confirms(first: Heard, second: Heard, context: Context) -> bool:
    """Whether a 对 after a statement confirms it, as in 哪天出发 / 后天 / 3月8日 / 对."""
    if cue("checks").search(first.latest):
        return True
    if first.turn.speaker == "user" or _opens_with("continuations", second.text):
        return False
    inquired = cue("questions", "prompts").search(context.own)
    return bool(inquired) and not cue("welcomes").search(context.own)


def _is_consent(first: Heard, noise: Heard, second: Heard) -> bool:
    # A user's 嗯 can be a consent. An agent accepts a request with a clearer word.
    if first.turn.speaker == "user":
        return bool(cue("agreement").search(noise.text)) and _proposes_action(first.latest)
    if cue("consents").search(first.latest):
        return True
    if _proposes_action(first.latest):
        return not _opens_with("reservations", second.text)
    # Whatever was said, it was agreed to if the agent then carries it out.
    opening = re.split("[，。,.]", second.text)[0]
    informs = cue("done", "inquiries", "waiting").search(first.latest)
    return bool(cue("carried_out").search(opening) and not informs)


def is_interjection(first: Heard, noise: Heard, second: Heard, context: Context) -> bool:
    """Whether `noise` only shows that its speaker listens, while the other talks on."""
    begun = not first.passive or _opens_with("openers", first.text)
    if not noise.passive or not begun or second.passive or second.asks_again:
        return False
    if _waits_for_answer(first) or _is_consent(first, noise, second):
        return False
    # 好的 after 不是，人民路 takes the correction in.
    if _opens_with("corrections", first.latest) and len(tokens(first.latest)) < SHORT_TURN:
        return False
    if _opens_with("replies", second.text) or cue("closings").search(second.text[:CLAUSE]):
        return False
    if _is_dictation(first.latest, context) or _is_piece(second.text):
        return False
    if _is_piece(first.latest) and ENDS_IN_DIGITS.search(first.latest):
        return False
    # An address or a name comes in pieces too, which look like any words.
    answering = cue("dictated").search(context.asked) and first.turn.speaker == "user"
    if answering and len(tokens(first.latest)) < SHORT_TURN:
        return False
    if cue("confirmations").search(noise.text):
        return False
    return not (cue("yes").search(noise.text) and _yes_confirms(first, second, context))
