"""How long an erasure takes, and what it finds once the sources have gone.

python -m benchmarks.erasure time [DIALOGUES]    three pushed releases, of that many in the end
python -m benchmarks.erasure finding             on the anonymizer's unseen calls
"""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.corpus import write_corpus
from benchmarks.privacy import KEY, UNSEEN
from benchmarks.processes import measure
from devtools.commands import configure, run
from devtools.privacy_data import read_cases
from turnmill.corpus.arrow import to_parquet, to_table
from turnmill.corpus.records import Dialogue, Turn
from turnmill.erasure.blobs import Blob
from turnmill.erasure.finding import Tables, find_values
from turnmill.erasure.sought import Heard, Sought
from turnmill.erasure.surrogates import stand_ins
from turnmill.language.numbers import digits
from turnmill.privacy.anonymizer import Anonymizer
from turnmill.privacy.settings import AnonymizeSettings

CALLERS = {"a number": "13822614759", "a name": "Dana Whitlock"}
WEEKS = 3


def releases(home: Path, size: int) -> Path:
    """With no tagger and no models, which would only make the builds slower."""
    root = home / "corpus"
    for week in range(WEEKS):
        raw = write_corpus(home / "calls", size // WEEKS, seed=week)
        with (raw / f"calls-{week}-0.jsonl").open("a") as file:
            for number, value in enumerate(CALLERS.values()):
                said = f"第{week}次问我那把{number}号紫色大提琴，联系方式是{value}"
                turns = [{"speaker": "system", "text": "请讲"}, {"speaker": "user", "text": said}]
                print(json.dumps({"id": f"caller-{week}{number}", "turns": turns}), file=file)
        if not week:
            run(home, "turnmill", "init", "corpus", "--domain", "generic", "--source", raw)
            run(root, "dvc", "remote", "add", "--default", "store", home / "store")
            settings = {"anonymize": {"statistical_names": False}, "topics": {"enabled": False}}
            configure(root, run={"workers": 1}, **settings)
        run(root, "turnmill", "build", "--tag", "--push")
    return root


def time(size: str = "30000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = releases(Path(folder), int(size))
        run(root, "turnmill", "export", "messages")
        for title, value in CALLERS.items():
            print(f"{title:12}{measure(root, 'turnmill', 'erase', value, '--yes')}", flush=True)


def _values(case: dict) -> dict[str, str]:
    """As a request would have them: the fullest form of each kind, and a number in figures."""
    said = defaultdict(list)
    for secret in case["secrets"]:
        said[secret["kind"]].append(secret["text"])
    values = {kind: max(said[kind], key=len) for kind in ("name", "email", "address") if said[kind]}
    return values | ({"phone": max(map(digits, said["phone"]), key=len)} if said["phone"] else {})


def finding() -> None:
    cases, private = read_cases(UNSEEN), Anonymizer(AnonymizeSettings(), KEY, None)
    calls = [
        Dialogue(f"{n:020x}", tuple(Turn(**turn) for turn in case["turns"]))
        for n, case in enumerate(cases)
    ]
    stored = to_parquet(to_table([each.dialogue for each in private.anonymize(calls)]))
    tables = Tables([("data/anonymize/dialogues/all.parquet", Blob("all", lambda: stored))])
    heard, counts = list(map(Heard, calls)), defaultdict(lambda: [0, 0, 0, 0])
    for case, call in zip(cases, calls, strict=True):
        for kind, text in _values(case).items():
            if (value := Sought(text)).is_value:
                raw = {each.dialogue.id for each in heard if value.verdict(each) == "found"}
                found = find_values(tables, {value: stand_ins(value, private)[1]}, set())
                row = 1, call.id in raw, call.id in found, len(found.keys() - raw)
                counts[kind] = [sum(each) for each in zip(counts[kind], row, strict=True)]
    print("kind: values, found in the source, found without it, other dialogues found without it")
    for kind, row in counts.items():
        print(f"{kind}: {row}")


if __name__ == "__main__":
    {"time": time, "finding": finding}[sys.argv[1]](*sys.argv[2:])
