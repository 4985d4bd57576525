"""User names and chat handles that the tagger may miss, or take for a name alone."""

import re
from collections.abc import Iterator, Sequence

from turnmill.privacy.findings import Finding, Sign, Talk
from turnmill.privacy.wording import announced

# Letters with a digit or an underscore among them: frostbyte99, hao_ran.
_HANDLE = re.compile(r"(?<![\w.-])(?=[\w.-]{,30}[\d_])[A-Za-z]{3}[\w.-]{,30}[A-Za-z\d]", re.ASCII)
# A new name alone would leave most of lucy2020xx standing.
_AFTER_NAME = re.compile(r"(?<=[A-Za-z])(?:_|\d{2})\w{,30}", re.ASCII)


def handles(talk: Talk, found: Sequence[Finding]) -> Iterator[Finding]:
    for turn, text in talk.having(Sign.ANNOUNCED):
        for match in _HANDLE.finditer(text):
            # Capitals and digits are a number, which may be dictated in pieces.
            if not match[0].isupper() and announced(text, match.start()) == "account":
                yield Finding(turn, *match.span(), "account", "likely")
    for turn, start, end, kind, *_ in found:
        if kind == "name" and (rest := _AFTER_NAME.match(talk.texts[turn], end)):
            yield Finding(turn, start, rest.end(), "account", "likely")
