"""`turnmill report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from turnmill.errors import TurnmillError

if TYPE_CHECKING:
    from turnmill.quality.checks import Results


def _copy(reports: Path, out: Path) -> Path:
    import shutil

    if out.resolve().is_relative_to(reports) or out.is_file() or any(out.glob("*")):
        raise TurnmillError(f"Give --out a new or empty folder outside reports/, not {out}.")
    return Path(shutil.copytree(reports, out, copy_function=shutil.copyfile, dirs_exist_ok=True))


def _list_failures(folder: Path, results: "Results") -> None:
    from turnmill.lineage.terminal import CONTROL
    from turnmill.quality.gate.failures import read_failures

    for check, id, turn in read_failures(folder, results):
        cells = id, str(turn or ""), check.status, check.title
        print("\t".join(CONTROL.sub(" ", cell).replace("\n", " ") for cell in cells))


def report(
    out: Annotated[Path | None, typer.Option(help="Copy the report and Data Docs here.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the report, when run in a terminal.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    failing: Annotated[
        bool, typer.Option("--failing", help="List every failing row: id, turn, result and check.")
    ] = False,
) -> None:
    """Show the quality gate's verdict, and open the report.

    Exits with 1 if the gate failed, or if its verdict is out of date.
    """
    import sys
    import webbrowser

    from turnmill.console import say
    from turnmill.lineage.terminal import results_lines, show, show_json
    from turnmill.quality.caveats import caveats
    from turnmill.quality.checks import read_results
    from turnmill.quality.staleness import changed_since
    from turnmill.quality.summary import read_summary
    from turnmill.workspace import Workspace

    workspace = Workspace.find()
    results, reports = read_results(workspace.folder("validate")), workspace.root / "reports"
    if not (reports / "index.html").is_file():
        raise TurnmillError("reports/ is missing: run `dvc checkout` or `turnmill build`.")
    changed = changed_since(workspace, results)
    stale = f"The report is out of date. Changed since: {', '.join(changed)}. Run `turnmill build`."
    if changed and out:
        raise TurnmillError(stale)
    page = (_copy(reports, out) if out else reports) / "index.html"
    if changed:
        say(stale)
    if as_json:
        show_json(results)
    elif failing:
        _list_failures(workspace.folder("validate"), results)
    elif not changed or not results.passed:
        notes = [] if changed else caveats(read_summary(workspace.folder("validate")))
        before = ["Before you use it:", *(f"- {each}" for each in notes)] if notes else []
        show([*results_lines(results), *before, f"Report: {page}"])
        if browser and not out and sys.stdout.isatty():
            webbrowser.open(page.as_uri())
    raise typer.Exit(0 if results.passed and not changed else 1)
