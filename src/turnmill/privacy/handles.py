"""E-mail addresses, and account and chat handles."""

import re
from collections.abc import Iterator
from functools import lru_cache

from turnmill.language.names import lexicon
from turnmill.language.spoken import DIGIT, concatenate, find_runs
from turnmill.privacy.cues import announced, cues
from turnmill.privacy.draft import Change, Draft, Sign, chance
from turnmill.privacy.lexicon import table
from turnmill.privacy.numerals import kind_by_shape
from turnmill.privacy.patterns import REMEMBERED, either, plain
from turnmill.privacy.symbols import fours, invent, voice

# How many turns after a request a lone word is taken for its answer.
PATIENCE = 5
ASKED_FOR = ("account", "order", "email")

_WORDS = table("contacts")
_DOT = r"(?:\.|\s?[点。]\s?|\sdot\s)"
_PART = f"[a-z{DIGIT[1:-1]}]"
# A word, or one that is spelled out.
_SEGMENT = rf"(?:(?:{_PART}[ ](?={_PART}(?!{_PART})|\d)){{1,30}}+)?{_PART}{{1,64}}+"
_JOINT = r"(?:[._%+-]{1,3}|'(?=[a-z]{3})|\s(?:dot|underscore|dash)\s|\s?(?:下划线|[点杠])\s?)"
_AT = re.compile(r"@|[艾爱]特|圈a|at\W")
# lwei_88@example.org, "dana dot k at gmail dot com", 幺二三四艾特qq点com
_EMAIL = re.compile(
    rf"""(?<![a-z0-9'])(?P<local>{_SEGMENT}(?:{_JOINT}{_SEGMENT}){{0,8}}[._-]?
    )(?P<at>\s?@\s?|\sat\s|\s?[(\[]at[)\]]\s?|[\s,，]?(?:艾特|爱特|圈a)[\s,，]?)
    (?P<domain>(?:[a-z0-9-]{{1,40}}|{DIGIT}{{3}})(?:{_DOT}[a-z0-9-]{{1,40}}){{0,3}}?
        (?:{_DOT}(?:com|cn|net|org|edu|gov|co|io|uk|me)\b){{1,2}}
      | (?<=\S@)[a-z0-9-]{{1,40}}(?:\.[a-z0-9-]{{2,40}}){{0,3}}
      | (?<=特)(?:qq|{DIGIT}{{3}})
    )""",
    re.VERBOSE | re.ASCII,
)
# A handle wherever it stands: @dana, wxid_k82hs7, lwei_88, lilei1990.
UNASKED = re.compile(
    rf"@\w|wxid_|(?<![a-z])(?!{either(_WORDS['products'])}\d)"
    r"(?:[a-z]{2,20}_\d\d|[a-z]{4,20}\d{2,6}(?!\d))"
)
_TOKEN = re.compile(
    r"(?:(?<=加v)|(?<=加我v)|(?<![a-z0-9_.'/-])(?!(?<=[加我])v))@?[a-z0-9_][a-z0-9_.-]{1,38}[a-z0-9_](?![a-z0-9_'(])"
)
_FULL_NAME = re.compile("[A-Z][a-z]+ [A-Z][a-z]")
_PROVIDER = re.compile(
    rf"(?:vip\.)?(?:{either(_WORDS['providers'])}|{DIGIT}{{3}})(?:{_DOT}[a-z]{{2,3}}){{0,2}}"
)
_REDRAWN = re.compile(r"(?P<kept>\s(?:dot|underscore|dash)\s|^wxid_)|[a-z]+|[0-9]+")
# An amount, a site, a spelling, or letters before a long number, which may be dictated.
_NO_HANDLE = re.compile(
    rf"{either(_WORDS['not_handles'])}|[^a-z]+|\d+[a-z]{{1,4}}|@.*\..*|[a-z.-]+\.(?:com|cn|net|org)"
    r"|(?:[a-z][.-])+[a-z]|[a-z]{0,3}\d{7,}[a-z]?"
)


@lru_cache(REMEMBERED)
def _stand_in(key: bytes, handle: str) -> str:
    """A handle of the same shape that can be pronounced."""
    if handle.isascii() and handle.isdigit():
        return invent(key, "", handle, kind_by_shape(handle) or "account")
    rng = chance(key, "handle", handle)

    def redraw(match: re.Match[str]) -> str:
        old = new = match[0]
        while not match["kept"] and (new == old or fours(new) & fours(old)):
            if old.isdigit():
                new = f"{rng.randrange(10 ** len(old)):0{len(old)}}"
            else:
                pools = ("bcdfghjklmnprstwyz", "aeiou")
                new = "".join([rng.choice(pools[at % 2]) for at in range(len(old))])
        return new

    new = _REDRAWN.sub(redraw, handle)
    if spoken := not new.isascii() and [
        r for r in find_runs(new) if not new[r.start : r.end].isascii()
    ]:
        run = concatenate(spoken)
        said = voice(new, run, invent(key, handle, run.text, "account"))
        return new[: run.start] + said + new[run.end :]
    return new


def _cased(new: str, old: str) -> str:
    pairs = zip(new, old.ljust(len(new)), strict=False)
    return new if old.islower() else "".join(a.upper() if b.isupper() else a for a, b in pairs)


@lru_cache(REMEMBERED)
def emails(text: str) -> tuple[re.Match[str], ...]:
    if not _AT.search(text := plain(text)):
        return ()
    return tuple(
        match
        for match in _EMAIL.finditer(text)
        # "Find us at example.com" names no mailbox.
        if match["at"] != " at "
        or " dot " in match["domain"]
        or match["local"] not in lexicon().english_words
    )


def replace_emails(draft: Draft) -> dict[str, str]:
    """Returns the mailboxes' names, which are often handles too, each with its kind."""
    handles = {}
    for index, text in draft.showing(Sign.EMAIL):
        for match in emails(text):
            local, domain = match["local"], match["domain"]
            new = _cased(_stand_in(draft.key, local), text[match.start() : match.end()])
            new += text[match.end("local") : match.start("domain")]
            example = "example dot com" if " dot " in domain else "example.com"
            new += (
                text[match.start("domain") : match.end()]
                if _PROVIDER.fullmatch(domain)
                else example
            )
            draft.claim(index, Change(*match.span(), new, "email", local))
            is_word = local.isalpha() and local in lexicon().english_words
            if len(local) > 3 and not is_word and not local.isdigit():
                handles[local] = "account"
    return handles


def _is_handle(said: str, expected: bool) -> bool:
    token = plain(said)
    # A code in capitals is a number with letters.
    if _NO_HANDLE.fullmatch(token) or (said.isupper() and token.isalnum()):
        return False
    if re.search(r"[\d_@]", token):
        return expected or (len(token) > 5 and bool(re.search(r"[a-z]{3}.*\d\d|_\d", token)))
    is_prose = all(each in lexicon().english_words or len(each) < 4 for each in token.split("-"))
    return expected and len(token) > 3 and not is_prose


def _in_text(text: str, waiting: str, answer: bool) -> Iterator[tuple[str, str]]:
    """The handles of a text, given the kind that was asked for and whether it may be the answer."""
    tokens = list(_TOKEN.finditer(plain(text)))
    for match in tokens:
        start, said = match.start(), text[match.start() : match.end()]
        if _FULL_NAME.match(text, start):
            continue
        cue = announced(text, start)
        # In English a word that merely follows "account" is prose.
        is_prose = said.isalpha() and re.search(r"(?<!\bis)(?<!'s)(?<=[a-z]) $", text[:start][-5:])
        is_lone = answer and len(tokens) == 1 and len(text) - len(said) < 9 and not said.istitle()
        if cue in ASKED_FOR and not is_prose and _is_handle(said, True):
            yield match[0].lstrip("@"), cue
        elif UNASKED.match(match[0]) and _is_handle(said, True):
            yield match[0].lstrip("@"), "account"
        elif waiting and _is_handle(said, is_lone):
            yield match[0], waiting


def replace_handles(draft: Draft, handles: dict[str, str]) -> None:
    kind, until = "", -1
    relevant = Sign.LATIN | Sign.CODE_CUE | Sign.EMAIL_CUE
    for index, text in draft.showing(relevant) if not draft.strict else ():
        if asked := [each for _, each in cues(text) if each in ASKED_FOR]:
            kind, until = asked[-1], index + PATIENCE
        answer = not asked and index <= min(until, len(draft.speakers) - 1)
        if draft.signs[index] & Sign.HANDLE or (
            draft.signs[index] & Sign.LATIN and (asked or answer)
        ):
            handles |= dict(_in_text(text, kind if asked or answer else "", answer))
    for index, text in draft.showing(Sign.LATIN) if handles else ():
        for match in _TOKEN.finditer(plain(text)):
            start, handle = match.start() + match[0].startswith("@"), match[0].lstrip("@")
            if handle in handles:
                new = _cased(_stand_in(draft.key, handle), text[start : match.end()])
                kind = "order" if handles[handle] == "order" else "account"
                draft.claim(index, Change(start, match.end(), new, kind, handle))
