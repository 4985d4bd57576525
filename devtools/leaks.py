"""Scores an anonymized dialogue, counting a partial leak as a leak.

Beside `turns`, a case has any of: `secrets`, each with a `kind`, a `turn` and a `text` of which no
telling part may be left; `keep`, each with a `turn` and a `text` that must still stand; and
`harmless`, if nothing may change. A surrogate can match by chance, about once in 200 secrets.
"""

import re
import unicodedata
from difflib import SequenceMatcher
from typing import NamedTuple

# Words that tell nothing of whose a value is.
_PLAIN = """
mr mrs ms miss mister dr jr as in at dot com co uk io net org cn www http https gmail yahoo
hotmail outlook icloud qq protonmail btinternet email of the and flat unit apt apartment number
floor block room p o box st street road rd lane avenue ave blvd drive way close court north
south east west county uid 艾 特 点
"""
PLAIN = set(_PLAIN.split())
NUMBER = re.compile(
    r"\d|oh|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|"
    r"twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand"
)
TITLE = re.compile("先生|女士|小姐|师傅|老师|经理|医生|大夫|阿姨")


def tokens(text: str) -> list[str]:
    return re.findall(
        r"[a-zà-ɏ]+|\w", unicodedata.normalize("NFKC", text).lower().replace("_", " ")
    )


def leaked(kind: str, secret: str, before: str, after: str) -> bool:
    whole, was, now = tokens(secret), tokens(before), tokens(after)
    core = [token for token in whole if token not in PLAIN] or whole
    if kind.startswith(("name", "address")):
        words = [w for w in core if len(w) > 2 and not NUMBER.fullmatch(w)]
        if any(now.count(w) >= was.count(w) for w in words):
            return True
    if kind.startswith("name") and TITLE.search(secret):
        return secret in after
    rest = now if core == whole else [token for token in now if token not in PLAIN]
    run = SequenceMatcher(None, core, rest, autojunk=False).find_longest_match().size
    return run >= max(
        min(len(core), 2 if kind.startswith("name") else 3), 0.7 * len(core) if len(core) > 3 else 0
    )


class Score(NamedTuple):
    gone: list[bool]
    kept: list[bool]
    unchanged: bool
    faults: list[str]
    """The secrets that leaked, and the phrases that were lost."""


def score(case: dict, after: list[str]) -> Score:
    before, secrets, keep = (
        [t["text"] for t in case["turns"]],
        case.get("secrets", []),
        case.get("keep", []),
    )
    gone = [not leaked(s["kind"], s["text"], before[s["turn"]], after[s["turn"]]) for s in secrets]
    kept = [each["text"] in after[each["turn"]] for each in keep]
    faults = [
        each["text"] for each, fine in zip(secrets + keep, gone + kept, strict=True) if not fine
    ]
    return Score(gone, kept, before == after, faults)
