"""Surrogates for values that are made-up words: passwords, user names, mailboxes and links."""

import re
from functools import cache
from random import Random
from string import ascii_lowercase

from turnmill.corpus.edits import Replacement, splice
from turnmill.language.lexicon import word_lists
from turnmill.language.names import lexicon
from turnmill.language.spoken import DIGIT, find_runs
from turnmill.language.text import HAN, LETTER, is_han
from turnmill.personal.kinds import KINDS
from turnmill.privacy.find.emails import AT, DOT
from turnmill.privacy.surrogates.draws import Source, seeded
from turnmill.privacy.surrogates.symbols import ATTEMPTS, grams, invent
from turnmill.privacy.surrogates.voice import voice
from turnmill.privacy.wording import lower, phrases

_WORDS = word_lists("surrogates")
_CONNECTOR = phrases(_WORDS["connectors"])
_WORD = re.compile(rf"(?P<kept>{_CONNECTOR})|{LETTER}+|[{HAN}]|[^\W\d_]")
_ANY_WORD = re.compile(rf"(?P<kept>(?!))|{LETTER}+|[^\W\d_]")
_PROVIDER = re.compile(
    rf"(?:vip\.)?(?:{phrases(_WORDS['providers'])}|{DIGIT}{{3}})(?:{DOT}[a-z]{{2,3}}){{0,2}}"
)
_URL = re.compile(r"(?P<scheme>\w+://)?(?P<user>[^/@]*@)?(?P<host>[\w.:-]*)(?P<rest>.*)", re.DOTALL)
_SPELLED = re.compile(rf"\b[a-z] {phrases(word_lists('spoken')['as_in'])} ")
_SOUNDS = "bcdfghjklmnprstwyz", "aeiou"


def pronounceable(old: str, rng: Random) -> str:
    new = old
    while new == old or grams(new[:40], 4) & grams(old[:40], 4):
        new = "".join([rng.choice(_SOUNDS[at % 2]) for at in range(len(old))])
    return new


@cache
def _characters() -> list[str]:
    return sorted(lexicon().male - set(_WORDS["not_drawn"]))


def _word(key: bytes, whole: str, old: str) -> str:
    rng = seeded(key, "word", whole[:100], old.lower())
    if is_han(old):
        return next(each for each in rng.sample(_characters(), 30) if each not in whole[:25] + old)
    new = (
        pronounceable(lower(old), rng)
        if old[1:]
        else rng.choice(ascii_lowercase.replace(lower(old), ""))
    )
    return "".join(a.upper() if b.isupper() else a for a, b in zip(new, old, strict=True))


def words(source: Source, said: str, connectors: bool = True) -> str:
    """Other words and numbers, with the same marks between them and the words for those marks."""
    whole, changes, rest = lower(said), [], list(lower(said))
    for run in find_runs(said, letters=bool(_SPELLED.search(whole))):
        new = invent(source.key, "" if len(run.text) > 6 else whole[:100], run.text, "account")
        changes.append(Replacement(run.start, run.end, voice(said, run, new)))
        rest[run.start : run.end] = " " * (run.end - run.start)
    found = list((_WORD if connectors else _ANY_WORD).finditer("".join(rest)))
    # A password can be the very word for a mark.
    loose = [each for each in found if not each["kept"]] or ([] if changes else found)
    changes += [
        Replacement(*m.span(), _word(source.key, whole, said[slice(*m.span())])) for m in loose
    ]
    return splice(said, sorted(changes))[0]


def email(source: Source, said: str) -> str:
    """A domain that is no public provider's may be a person's own."""
    low = lower(said)
    if not (ats := list(AT.finditer(low))):
        return words(source, said)
    local, domain = said[: ats[-1].start()], said[ats[-1].end() :]
    if domain and not _PROVIDER.fullmatch(lower(domain)):
        dot = re.search(DOT, domain)
        domain = f"example{dot[0] if dot else '.'}com"
    return words(source, local) + said[slice(*ats[-1].span())] + domain


def url(source: Source, said: str) -> str:
    """The site stays, and so do the names of the query's values."""
    match = _URL.fullmatch(said)
    if not match or " " in said:
        return words(source, said)
    scheme, user, host, rest = match.groups("")
    if not re.search(r"\w", rest) and not user:
        name, dot, site = host.partition(".")
        host = words(source, name, False) + dot + site
    rest = re.sub(r"[^/?&#=]++(?!=)", lambda each: words(source, each[0], False), rest)
    return scheme + words(source, user, False) + host + rest


def written(source: Source, said: str, kind: str) -> str:
    """Other digits until the kind's written form holds again, as for an IP address."""
    pattern = next((each for each in KINDS[kind].written if re.fullmatch(each, said)), None)
    if pattern is None:
        return words(source, said)
    rng, is_hex = seeded(source.key, "written", lower(said)), bool(re.search("(?i)[a-f]|:", said))
    pool = "0123456789" + ("abcdef" if re.search("[a-f]", said) else "ABCDEF") * is_hex

    def redraw(part: re.Match[str]) -> str:
        # Three digits between dots begin with 1, or few draws would be valid.
        first = "1" * (len(part[0]) == 3 and not is_hex)
        return first + "".join(rng.choices(pool, k=len(part[0]) - len(first)))

    for _ in range(ATTEMPTS):
        new = re.sub(f"[{pool}]+", redraw, said, flags=re.IGNORECASE)
        if re.fullmatch(pattern, new) and not grams(new, 4) & grams(said, 4):
            break
    return new
