"""`turnmill report`."""

from pathlib import Path
from typing import Annotated

import typer


def report(
    out: Annotated[Path | None, typer.Option(help="Copy the report and Data Docs here.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the report, when run in a terminal.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Show the quality gate's verdict, and open the report. Exits with 1 if the gate failed."""
    import shutil
    import sys
    import webbrowser

    from turnmill.errors import TurnmillError
    from turnmill.lineage.terminal import results_lines, show, show_json
    from turnmill.quality.checks import read_results
    from turnmill.workspace import Workspace

    workspace = Workspace.find()
    results, page = (
        read_results(workspace.folder("validate")),
        workspace.root / "reports/index.html",
    )
    if not page.is_file():
        raise TurnmillError("reports/ is missing: run `dvc checkout` or `turnmill build`.")
    if out:
        if out.resolve().is_relative_to(page.parent) or (out.exists() and any(out.iterdir())):
            raise TurnmillError(f"Give --out a new or empty folder outside reports/, not {out}.")
        page = (
            Path(
                shutil.copytree(page.parent, out, copy_function=shutil.copyfile, dirs_exist_ok=True)
            )
            / page.name
        )
    if as_json:
        show_json(results)
    else:
        show([*results_lines(results), f"Report: {page}"])
        if browser and not out and sys.stdout.isatty():
            webbrowser.open(page.as_uri())
    raise typer.Exit(0 if results.passed else 1)
