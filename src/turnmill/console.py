"""Messages and progress, on standard error so that standard output stays data; and tables."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

LOG_INTERVAL_SECONDS = 20
ANY_WIDTH = 10_000
"""Fitting a table to the terminal would cut its figures short."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress(
    title: str, total: int | None = None, beside_output: bool = False
) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar on a terminal, or writes an occasional line to a log."""
    if sys.stderr.isatty() and not (beside_output and sys.stdout.isatty()):
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task(title, total=total)
            yield lambda steps: bar.advance(task, steps)
        return

    done, last_line = 0.0, time.monotonic()

    def advance(steps: float) -> None:
        nonlocal done, last_line
        done += steps
        if time.monotonic() - last_line > LOG_INTERVAL_SECONDS:
            last_line = time.monotonic()
            say(f"{title}: {int(done):,}" + (f" of {total:,}" if total else ""))

    yield advance


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Aligned, so that it also reads well in a terminal."""
    from rich.box import MARKDOWN
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=MARKDOWN)
    for row in rows:
        table.add_row(*row)
    console = Console(width=ANY_WIDTH, color_system=None, markup=False, emoji=False)
    with console.capture() as captured:
        console.print(table)
    return captured.get().strip()
