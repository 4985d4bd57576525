"""The `turnmill` command."""

import atexit
import errno
import gc
import sys
from typing import Annotated

import typer

from turnmill import __version__
from turnmill.cli import (
    apply,
    audit,
    baseline,
    diff,
    domain,
    erase,
    export,
    inspect,
    report,
    review,
    roleplay,
    score,
    subslot,
    trace,
    train,
    transcribe,
    workspace,
)
from turnmill.console import say
from turnmill.errors import PASSING_FAULT, PassingError, TurnmillError

app = typer.Typer(
    help="Turn raw customer-service conversations into a private, annotated, versioned corpus.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(workspace.init)
app.command()(workspace.build)
app.command()(workspace.run)
app.command()(workspace.schedule)
app.command()(transcribe.transcribe)
app.command()(inspect.inspect)
app.command()(apply.apply)
app.command()(export.export)
app.command()(train.train)
app.command()(score.score)
app.command()(review.review)
app.command()(report.report)
app.command()(audit.audit)
app.command()(trace.trace)
app.command()(diff.diff)
app.command()(erase.erase)
app.command()(roleplay.roleplay)
app.add_typer(domain.app, name="domain")
app.add_typer(baseline.app, name="baseline")
app.add_typer(subslot.app, name="subslot")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"turnmill {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    # Records hold no cycles, so frequent collections, and one at exit, would only cost time.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)
    try:
        app()
    except TurnmillError as error:
        say(f"Error: {error}")
        sys.exit(PASSING_FAULT if isinstance(error, PassingError) else 1)
    except OSError as error:
        advice = " Free some space and run it again." if error.errno == errno.ENOSPC else ""
        say(f"Error: {error.strerror or error}.{advice}")
        sys.exit(1)
