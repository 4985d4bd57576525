"""How fast the review page is on a large corpus.

python -m benchmarks.review [DIALOGUES]

The corpus is one shard of simulated dialogues with all their labels, repeated under other ids.
`turnmill review` serves it to Chromium, and each step is timed until its result is on the page.
The CPU time is that of the server and the browser together: on a busy machine, go by that.
"""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import psutil
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace
from playwright.sync_api import Page, sync_playwright

from devtools.commands import SCRIPTS
from devtools.pages import OFFLINE
from turnmill.corpus.arrow import to_parquet, to_table
from turnmill.corpus.records import Dialogue
from turnmill.corpus.shards import Counts, Manifest, ShardEntry
from turnmill.domains.pack import load_pack, pack_file
from turnmill.key import create_key
from turnmill.simulation.scripted import simulate
from turnmill.storage import write_json
from turnmill.workspace import Workspace

SHARD, DISTINCT = 2000, 200
REPEATS, READING_MS = 5, 2000


def predicted(dialogue: Dialogue) -> Dialogue:
    turns = (
        replace(
            turn, labels=tuple(replace(x, origin="model", confidence=sure) for x in turn.labels)
        )
        for number, turn in enumerate(dialogue.turns)
        for sure in [0.4 if number == 1 else 0.9]
    )
    return replace(dialogue, kind="real", split="train", turns=tuple(turns))


def unlabelled(dialogue: Dialogue) -> Dialogue:
    return replace(dialogue, turns=tuple(replace(turn, labels=()) for turn in dialogue.turns))


def write_stage(workspace: Workspace, stage: str, dialogues: list[Dialogue], size: int) -> None:
    folder = workspace.folder(stage) / "dialogues"
    folder.mkdir(parents=True)
    table = pa.concat_tables([to_table(dialogues)] * (SHARD // DISTINCT))
    shards = [ShardEntry(f"part-{number:05}", "", SHARD) for number in range(size // SHARD)]
    numbers = pa.array(map(str, range(SHARD)))
    for each in shards:
        named = table.set_column(0, "id", pc.binary_join_element_wise(each.name, numbers, "-"))
        (folder / f"{each.name}.parquet").write_bytes(to_parquet(named))
    manifest = Manifest(stage, "", "", {}, {}, Counts(size, size), shards)
    write_json(folder.parent / "manifest.json", manifest)


def large_workspace(root: Path, size: int) -> Workspace:
    workspace = Workspace(root)
    (root / "params.yaml").write_text("{}")
    (root / "domain.yaml").write_bytes(pack_file("airline").read_bytes())
    create_key(workspace.key_file)
    pack = load_pack("airline")
    dialogues = [predicted(simulate(pack, seed)) for seed in range(DISTINCT)]
    write_stage(workspace, "standardize", list(map(unlabelled, dialogues)), size)
    write_stage(workspace, "screen", list(map(unlabelled, dialogues)), size)
    write_stage(workspace, "annotate", dialogues, size)
    return workspace


def cpu_seconds() -> float:
    """Playwright's own process is left out."""
    total = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += 0 if "run-driver" in child.cmdline() else sum(child.cpu_times()[:2])
    return total


class Stopwatch(dict[str, list[tuple[float, float]]]):
    @contextmanager
    def timing(self, what: str) -> Iterator[None]:
        cpu, start = cpu_seconds(), time.perf_counter()
        yield
        self.setdefault(what, []).append((time.perf_counter() - start, cpu_seconds() - cpu))

    def __str__(self) -> str:
        rows = (
            f"{what:<36}{median(clock):8.2f}{max(clock):8.2f}{median(cpu):8.2f}"
            for what, times in self.items()
            for clock, cpu in [zip(*times, strict=True)]
        )
        return "\n".join([f"{'seconds':<36}{'median':>8}{'worst':>8}{'CPU':>8}", *rows])


def step_on(page: Page, key: str) -> None:
    shown = page.text_content("#about")
    page.keyboard.press(key)
    page.wait_for_function("(old) => about.textContent !== old", arg=shown)


def browse(page: Page, url: str, watch: Stopwatch) -> None:
    for _ in range(REPEATS):
        page.goto("about:blank")
        with watch.timing("open the page"):
            page.goto(url)
            page.wait_for_selector(".bubble")
    # The last one finds a dialogue in every shard, so that each next one is in another file.
    for phrase in ("哈尔滨", "no such words", "part-00000-7", "退票", f"-{SHARD - 1}"):
        with watch.timing("search"):
            page.fill("#search", phrase)
            page.keyboard.press("Enter")
            page.wait_for_url(re.compile(re.escape(urlencode({"q": phrase}))))
        page.wait_for_timeout(READING_MS)
    for _ in range(REPEATS):
        with watch.timing("next dialogue"):
            step_on(page, "ArrowRight")
        page.wait_for_timeout(READING_MS)
    for _ in range(REPEATS):
        with watch.timing("accept, and show the next"):
            step_on(page, "Control+Enter")
        page.wait_for_timeout(READING_MS)
    with watch.timing("open the privacy sample"):
        page.select_option("#view", "sample")
        page.wait_for_selector("#clean:enabled")
    for _ in range(REPEATS):
        page.wait_for_timeout(READING_MS)
        with watch.timing("nothing personal, and the next"):
            step_on(page, "Control+Enter")


def measure(workspace: Workspace) -> None:
    watch, command = Stopwatch(), [SCRIPTS / "turnmill", "review", "--port", "0"]
    with subprocess.Popen(command, cwd=workspace.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            with watch.timing("start the server"):
                url = server.stdout.readline().split()[-1]
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=OFFLINE
                )
                page = browser.new_page(bypass_csp=True)
                page.set_default_timeout(120_000)
                browse(page, url, watch)
            print(watch)
            print(f"The server takes {psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB.")
        finally:
            server.terminate()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        measure(large_workspace(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200_000))
