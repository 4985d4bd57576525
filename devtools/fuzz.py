"""Damages real files at random, and checks that no reader crashes, hangs or quotes its input.

python -m devtools.fuzz [--seconds 600] [--seed 0] [PARSER]...
"""

import argparse
import io
import json
import re
import signal
import tempfile
import time
import traceback
import zipfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from turnmill.corpus.arrow import to_table
from turnmill.corpus.records import Dialogue
from turnmill.errors import TurnmillError
from turnmill.formats.conditions import condition
from turnmill.formats.read import read_source
from turnmill.formats.settings import Source

EXPORTS = Path(__file__).parents[1] / "tests" / "formats" / "exports"
SECRET = "Zq7Secret"
CPU_SECONDS_A_CASE = 5
MAIL = (
    'ticket id,role,text\n1,customer,It leaks\n1,agent,"Hi {{name}},<br>Sent.\nBest regards,\nOdile'
    '\nOn 4 March 2025, T <t@x.example> wrote:\n> It leaks\nFrom: T\nSent: now\nTo: x"\n'
)
TOKENS = [
    *'\n\r\t ,;|"\'：:[]{}()<>\\-*#.0\x00\x1b\x1f\ufeff²٣',
    *("客服：", "Agent: ", "10:00:01 ", "2024-05-01 ", "99/99/9999 ", "-->", "<br>", "{{", "1e999"),
    *("null", "\\ud83d", "-----\n", "<v ", "On ", "A ", "Aa, ", "( 1s ) ", "\n> a", SECRET),
]  # fmt: skip
VALUES: list[Any] = [
    None,
    True,
    0,
    -1,
    1e308,
    10**30,
    "",
    "²",
    SECRET,
    [],
    {},
    [None],
    [[]],
    [{}],
    {"a": {}},
]
SETTINGS: list[dict[str, Any]] = [
    {},
    {},
    {"roles": {"bot": "drop", "1": "user"}},
    {"where": "id > 1"},
]

Mutate = Callable[[bytes, Random], bytes]


def mutate_bytes(content: bytes, rng: Random) -> bytes:
    for _ in range(rng.randint(1, 5)):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice([0, 0, 1, 8, 80])
        token, other = rng.choice(TOKENS).encode(), rng.randrange(len(content) + 1)
        # A long run shows a pattern that takes quadratic time.
        run = (token if rng.random() < 0.7 else content[start : start + 6]) * 20_000
        new = rng.choices(
            [token, b"", content[other : other + 60], rng.randbytes(1), run], [40, 20, 20, 5, 1]
        )
        content = content[:start] + new[0] + content[end:]
    return content


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    keys = (
        list(value)
        if isinstance(value, dict)
        else range(len(value))
        if isinstance(value, list)
        else ()
    )
    for key in keys:
        yield value, key
        yield from _places(value[key])


def mutate_json(content: bytes, rng: Random) -> bytes:
    """Keeps it valid, so that it reaches the layouts."""
    lines = content.startswith(b'{"') and content.count(b"\n{") > 0
    records = list(map(json.loads, content.splitlines() if lines else [content]))
    for _ in range(rng.randint(1, 3)):
        holder, key = rng.choice(places := list(_places(records)))
        other, name = rng.choice(places)
        if isinstance(holder, dict) and rng.random() < 0.3:
            holder[rng.choice([SECRET, str(name)])] = holder.pop(key)
        else:
            holder[key] = json.loads(json.dumps(rng.choice([*VALUES, other[name]])))
    return "\n".join(json.dumps(each, ensure_ascii=False) for each in records).encode()


def _files(*patterns: str) -> list[bytes]:
    return [
        each.read_bytes()
        for pattern in patterns
        for each in sorted(EXPORTS.rglob(pattern))
        if each.stem != "expected"
    ]


def mutate_archive(content: bytes, rng: Random) -> bytes:
    if rng.random() < 0.7:
        at = rng.randrange(len(content))
        return content[:at] + rng.randbytes(2) + content[at + rng.choice([1, 2, 2, 2]) :]
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(f"{SECRET}/{rng.choice(TOKENS)}.zip", content)
    return buffer.getvalue()


PARSERS: dict[str, tuple[Callable[[], list[bytes]], Mutate]] = {
    "table": (lambda: _files("*.csv", "*.tsv", "jddc*"), mutate_bytes),
    "log": (lambda: _files("*.txt"), mutate_bytes),
    "subtitles": (lambda: _files("*.srt", "*.vtt"), mutate_bytes),
    "json": (lambda: _files("*.json", "*.jsonl"), mutate_bytes),
    "layouts": (lambda: _files("*.json", "*.jsonl"), mutate_json),
    "mail": (lambda: [MAIL.encode()], mutate_bytes),
    "archive": (lambda: _files("*.zip"), mutate_archive),
    "where": (lambda: [b"not (a b >= 4 or `c` in [x, 'y']) and d is not empty"], mutate_bytes),
}


class Hang(BaseException):
    pass


def _read(path: Path, settings: dict[str, Any]) -> list[str]:
    """All that a user would be told."""
    try:
        records = list(read_source(Source(path=str(path), **settings)))
    except TurnmillError as error:
        return [str(error)]
    to_table([each for each in records if isinstance(each, Dialogue)])
    return [each.detail for each in records if not isinstance(each, Dialogue)]


def _check(parser: str, content: bytes, path: Path, rng: Random) -> None:
    if parser == "where":
        try:
            holds = condition(content.decode(errors="replace")).holds
        except ValueError:
            return
        holds(lambda _: [rng.choice(TOKENS)])
        return
    path.write_bytes(content)
    said = " ".join(_read(path, rng.choice(SETTINGS)))
    assert not re.search(f"{SECRET}|Tobias|Odile|kettle|[\u4e00-\u9fff]", said), said


def fuzz(
    parser: str, seed: int, seconds: float = 0, cases: int = 0
) -> tuple[int, dict[str, bytes]]:
    """For so many CPU seconds, or cases. Gives their number, and an input for each failure."""

    def stop(*_: object) -> None:
        raise Hang

    samples, mutate = PARSERS[parser]
    seeds, failures, end = samples(), dict[str, bytes](), time.process_time() + seconds
    earlier = signal.signal(signal.SIGVTALRM, stop)
    with tempfile.TemporaryDirectory() as folder:
        for number in count():
            if number >= cases and time.process_time() >= end:
                break
            rng = Random(f"{seed} {number}")
            content = mutate(rng.choice(seeds), rng)
            signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS_A_CASE)
            try:
                _check(
                    parser,
                    content,
                    Path(folder, rng.choice(["in", "in", "in.csv", "in.jsonl"])),
                    rng,
                )
            except (Exception, Hang) as error:
                frames = traceback.extract_tb(error.__traceback__)
                own = [each for each in frames if "turnmill" in each.filename] or frames
                failures.setdefault(
                    f"{type(error).__name__} at {own[-1].filename}:{own[-1].lineno}", content
                )
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, earlier)
    return number, failures


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parsers", nargs="*", default=list(PARSERS), help=", ".join(PARSERS))
    options.add_argument("--seconds", type=float, default=600, help="CPU time for each parser")
    options.add_argument("--seed", type=int, default=0)
    given, failed = options.parse_args(), False
    for parser in given.parsers:
        cases, failures = fuzz(parser, given.seed, given.seconds)
        print(f"{parser}: {cases:,} cases, {len(failures)} kinds of failure", flush=True)
        for place, content in failures.items():
            with tempfile.NamedTemporaryFile(prefix=f"fuzz-{parser}-", delete=False) as file:
                file.write(content)
            print(f"  {place}, on {file.name}", flush=True)
            failed = True
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
