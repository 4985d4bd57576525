"""What a message holds besides its own words: quoted mail, a signature and unfilled macros."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from turnmill.formats.words import finder, pattern
from turnmill.language.lexicon import word_lists
from turnmill.language.text import HAN

LONGEST_LINE = 400
SIGNATURE_LINES = 8
SIGNATURE_LINE = 80
MAIL_HEAD_LINES = 3

_BREAK = re.compile(r"\n|<br ?/?>|</(?:p|div|li|tr)>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9:]{0,12}(?:\s[^<>]{0,400})?/?>")
_HTML_PARTS = {
    "quoted_mail": re.compile(
        r"<blockquote[^<>]{0,200}(?:cite|quote)|<div[^<>]{0,200}(?:gmail_quote|yahoo_quoted|RplyFwd)"
    ),
    "signature": re.compile(r"<(?:div|span|table)[^<>]{0,200}[\"'_ -][sS]ignature"),
}
# {{ticket.requester.first_name}}, {% if vip %}, {!Contact.Name}, ${name} and %{name}
_MACRO = re.compile(
    r" ?(?:\{\{ ?[\w.]{1,80} ?(?:\|[^{}]{1,80})?\}\}|\{%[^{}]{1,80}%\}|(?:\{!|[$%]\{)[\w.]{1,80}\})"
)
_NAME = re.compile(
    rf"[-–—~ ]*((?:[A-ZÀ-Þ][^\W\d_]*[.'’-]? ?){{1,4}}+|[{HAN}]{{2,4}})(?: ?[,|(].*)?"
)
_SENTENCE = re.compile(r"[?？。！]|^[Pp]\.? ?[Ss]\b|(?: [a-z']+){4}")


class Trimmed(NamedTuple):
    text: str
    reasons: list[str]
    name: str = ""
    """The name in the signature."""


class _Line(NamedTuple):
    start: int
    end: int
    text: str


# Where it finds nothing, a text is no event and no note, and has nothing to trim.
may_hold_more = finder(("\n", "<", "{", *word_lists("messages")["hints"]))


def bare(text: str) -> str:
    """Without markup."""
    return html.unescape(_TAG.sub("", text)).strip()


def _lines(text: str) -> list[_Line]:
    """Those that show something."""
    ends = [*(each.end() for each in _BREAK.finditer(text)), len(text)]
    spans = zip([0, *ends], ends, strict=False)
    return [_Line(a, b, shown[:LONGEST_LINE]) for a, b in spans if (shown := bare(text[a:b]))]


def _quote_head(lines: list[_Line], place: int) -> int:
    """How many lines from here on introduce a quoted mail."""
    line, following = lines[place].text, lines[place + 1 : place + 1 + MAIL_HEAD_LINES]
    if pattern("mail from").fullmatch(line):
        # "From: Boston" and "To: Denver" are a route.
        heads = sum(bool(pattern("mail head").fullmatch(each.text)) for each in following)
        return int(heads > 1 and any("@" in e.text or ":" in e.text[12:] for e in lines[place:]))
    if pattern("quoting").fullmatch(line.lstrip("> ")):
        return 1
    # Mail programs wrap a long introduction.
    second = following[0].text if following and line.isascii() else ""
    return 2 if "@" in line + second and pattern("quoting").fullmatch(f"{line} {second}") else 0


def _without_quote(text: str, earlier: str) -> str:
    lines = _lines(text)
    for place, line in enumerate(lines):
        if head := _quote_head(lines, place):
            rest = lines[place + head :]
            # Below or between marked lines, the writer goes on.
            marked = rest and rest[0].text.startswith(">")
            own = [each for each in rest if not each.text.startswith(">")] if marked else []
            return text[: line.start] + "".join(text[each.start : each.end] for each in own)
    # With no introduction, "> Billing" can be a step in a menu.
    quoted = [e for e in lines if e.text[0] == ">" and e.text.lstrip("> ") in earlier]
    if not any(len(each.text) > 12 for each in quoted):
        return text
    return "".join(text[each.start : each.end] for each in lines if each not in quoted)


def _signature(lines: list[_Line]) -> tuple[int, str] | None:
    """Where it starts, and the name in it."""
    for place in range(max(1, len(lines) - SIGNATURE_LINES), len(lines)):
        line, rest = lines[place], [each.text for each in lines[place + 1 :]]
        if pattern("footers").fullmatch(line.text):
            return (_signature(lines[:place]) or (line.start, "")) if len(rest) < 3 else None
        name = _NAME.fullmatch(rest[0]) if rest else None
        signs_off = name and pattern("sign-offs").fullmatch(line.text.rstrip(",.!，！ "))
        says_more = any(
            (len(each) > SIGNATURE_LINE or _SENTENCE.search(each))
            and not pattern("footers").fullmatch(each)
            for each in rest
        )
        if rest and (line.text == "--" or signs_off) and not says_more:
            return line.start, name[1].strip() if name else ""
    return None


def trim(text: str, by_agent: bool, earlier: Sequence[str]) -> Trimmed:
    """A cut that would leave nothing is not made, except that of a macro."""
    reasons, name = [], ""

    def shorten(reason: str, shorter: str) -> None:
        nonlocal text
        if shorter != text and (bare(shorter) or reason == "macro"):
            text = shorter.strip()
            reasons.append(reason)

    for reason, start in _HTML_PARTS.items():
        if "<" in text and (found := start.search(text)):
            shorten(reason, text[: found.start()])
    if _BREAK.search(text):
        shorten("quoted_mail", _without_quote(text, "\n".join(earlier) if ">" in text else ""))
        if signature := _signature(_lines(text)):
            shorten("signature", text[: signature[0]])
            name = signature[1]
    if by_agent and "{" in text:
        # One that was mentioned before is what the two are talking about.
        def fill(macro: re.Match[str]) -> str:
            return macro[0] if any(macro[0].strip() in each for each in earlier) else ""

        shorten("macro", _MACRO.sub(fill, text))
    return Trimmed(text, reasons, name)
