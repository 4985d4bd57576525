"""How near the audit's estimate is to the true recall, and how many true misses it lists.

python -m benchmarks.audit [--development] [SET...]
"""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import yaml

from benchmarks.data import public_data
from benchmarks.privacy import KEY, UNSEEN
from devtools.leaks import score, tokens
from devtools.privacy_data import is_development, is_held_out, read_cases
from turnmill.audit.measure import Miss, audit
from turnmill.corpus.records import Dialogue
from turnmill.corpus.shards import stream
from turnmill.domains.pack import pack_file
from turnmill.privacy.find import tagged
from turnmill.tasks.runner import run_stage
from turnmill.workspace import Workspace

SETS = ("evi", "restaurants", "multidogo", "unseen-zh", "unseen-en")
RAISED = 0.99
ANONYMIZERS: dict[str, dict[str, Any]] = {
    "default": {},
    "no tagger": {"statistical_names": False},
    "threshold 0.99": {},
    "skips phone, address": {"skip": ["phone", "address"]},
    "skips name": {"skip": ["name"]},
}


def cases_of(name: str, development: bool) -> list[dict]:
    """Half of the unseen calls served in developing the audit."""
    if name.startswith("unseen"):
        own = [each for each in read_cases(UNSEEN) if name.endswith(each["lang"])]
        return own[0 if development else 1 :: 2]
    rows = enumerate(read_cases(public_data() / f"privacy/{name}.jsonl"))
    return [case for row, case in rows if (is_development if development else is_held_out)(row)]


@contextmanager
def anonymized(cases: list[dict], settings: dict[str, Any]) -> Iterator[Workspace]:
    with TemporaryDirectory() as folder:
        root = Path(folder)
        lines = (json.dumps({"id": str(n), "turns": c["turns"]}) for n, c in enumerate(cases))
        source = {"path": "calls.jsonl", "roles": {"user": "user", "system": "system"}}
        params = {"sources": [source], "anonymize": settings, "run": {"workers": 1}}
        (root / "calls.jsonl").write_text("\n".join(lines))
        (root / "params.yaml").write_text(yaml.safe_dump(params))
        (root / "domain.yaml").write_bytes(pack_file("generic").read_bytes())
        (root / ".turnmill").mkdir()
        (root / ".turnmill/key").write_bytes(KEY)
        run_stage(Workspace(root), "anonymize")
        yield Workspace(root)


def is_listed(secret: dict, dialogue: Dialogue, misses: list[Miss]) -> bool:
    """A likely miss in its turn must share a word or a character of the secret's."""
    text, parts = dialogue.turns[secret["turn"]].text, set(tokens(secret["text"]))
    own = (x for x in misses if x.id == dialogue.id and x.turn == secret["turn"])
    return any(parts & set(tokens(text[each.start : each.end])) for each in own)


def measure(cases: list[dict], settings: dict[str, Any]) -> str:
    with anonymized(cases, settings) as workspace:
        result, gone, listed = audit(workspace), [], []
        for dialogue in stream(workspace.shards("anonymize")):
            case = cases[dialogue.origin.row - 1]
            own = score(case, [turn.text for turn in dialogue.turns]).gone
            left = [
                x for x, is_gone in zip(case.get("secrets", []), own, strict=True) if not is_gone
            ]
            gone += own
            listed += [is_listed(each, dialogue, result.likely_misses) for each in left]
    found, true = result.recall, sum(gone) / len(gone)
    assert found
    return (
        f"{true:.1%} | {found.estimate:.1%} ({found.low:.1%} to {found.high:.1%}) | "
        f"{100 * (found.estimate - true):+.1f} | {sum(listed)} of {len(listed)} | "
        f"{len(result.likely_misses)} | {result.planted.overall.share:.1%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--development", action="store_true", help="the rows that it was tuned on")
    arguments = parser.parse_args()
    print("| Set | Anonymizer | True | Estimate | Off by | True misses listed | Listed | Planted |")
    for name in arguments.sets:
        cases = cases_of(name, arguments.development)
        for title, settings in ANONYMIZERS.items():
            raised = dict.fromkeys(("FOUND", "FOUND_IN_CHINESE"), RAISED)
            with patch.dict(vars(tagged), raised if title.startswith("threshold") else {}):
                print(f"| {name} | {title} | {measure(cases, settings)} |", flush=True)


if __name__ == "__main__":
    main()
