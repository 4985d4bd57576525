"""`turnmill erase`: one person's dialogues, from every version."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from turnmill.errors import TurnmillError, withholding

if TYPE_CHECKING:
    from turnmill.erasure.receipt import Receipt
    from turnmill.flows.erase import Plan, Stores

SHOWN, OPENING = 200, 40


def erase(
    values: Annotated[
        list[str] | None,
        typer.Argument(metavar="VALUE...", help="A name, number, address or id, in any spelling."),
    ] = None,
    id: Annotated[
        list[str] | None,
        typer.Option("--id", metavar="ID", help="A dialogue's id, the source's or Turnmill's."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    also: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="A folder outside the workspace, such as an export."),
    ] = None,
    leave: Annotated[
        list[str] | None,
        typer.Option(metavar="REMOTE", help="A remote of git or DVC that is not to be touched."),
    ] = None,
) -> None:
    """Remove a person's dialogues from every version, and keep them out."""
    from turnmill.console import say
    from turnmill.erasure.journal import read_journal
    from turnmill.flows.erase import carry_out, erasing, open_stores, plan
    from turnmill.workspace import Workspace

    workspace = Workspace.find()
    values, ids, left = values or [], id or [], set(leave or ())
    if not all(each.strip() for each in (*values, *ids)):
        raise TurnmillError("One of the values is empty.")
    for folder in (each for each in also or () if not each.is_dir()):
        raise TurnmillError(f"--also: {folder} is no folder.")
    folders = [os.path.relpath(each.resolve(), workspace.root) for each in also or ()]
    with erasing(workspace), withholding():
        if unfinished := read_journal(workspace.root):
            say("Finishing the erasure that was interrupted.")
            with open_stores(workspace, left) as stores:
                _conclude(carry_out(stores, unfinished))
        if values or ids:
            with open_stores(workspace, left) as stores:
                if _is_wanted(planned := plan(stores, values, ids, folders), stores, yes):
                    _conclude(carry_out(stores, planned.journal))
        elif not unfinished:
            raise TurnmillError("Give a name, a number or an address, or a dialogue's --id.")


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def _list(title: str, reasons: dict[str, str], plan: "Plan", quote: bool) -> None:
    from turnmill.erasure.finding import Place

    print(title)
    for id in list(reasons)[:SHOWN]:
        file, row, opening = plan.places.get(id, Place("", 0, ""))
        print("  ".join(filter(None, ["", f"  {id}", file and f"{file}:{row}", reasons[id]])))
        if quote and opening:
            print(f"      {_printable(opening[:OPENING])}{'…' * (len(opening) > OPENING)}")
    if len(reasons) > SHOWN:
        print(f"  and {len(reasons) - SHOWN:,} more")


def _is_wanted(plan: "Plan", stores: "Stores", yes: bool) -> bool:
    """With `yes` the output may go to a log, so it quotes no dialogue."""
    if plan.is_done:
        print("They have been erased already. The receipts are in the folder erasures.")
        return False
    if plan.found:
        _list(f"Dialogues found: {len(plan.found):,}", plan.found, plan, not yes)
    if plan.namesakes:
        title = "Left alone, as the name is only part of a longer one. To erase one, add its --id:"
        _list(title, dict.fromkeys(plan.namesakes, ""), plan, not yes)
    for doubt in plan.journal.receipt.not_reached:
        print(doubt)
    if not plan.found:
        raise TurnmillError(
            "No dialogue was found, and nothing was changed. A number of under six digits and a "
            "single character are sought only as ids. Try another value, or a ticket's --id."
        )
    if plan.raw_places and sys.stdout.isatty():
        title = "The sources are never changed. Erase each of these yourself, with all its rows:"
        print("\n  ".join([title, *map(_printable, plan.raw_places[:SHOWN])]))
    if plan.other_files:
        print(
            "\n  ".join(["These files of your own quote them, and will change:", *plan.other_files])
        )
    places = [each.name for each in stores.data.shelves]
    places += [
        f"the git remote {x}, by a forced push"
        for x in (stores.history.remotes if stores.history else ())
    ]
    history = "git's history" if stores.history else ""
    print(f"This rewrites {'; '.join(filter(None, ['the workspace', history, *places]))}.")
    with suppress(typer.Abort):
        if yes or typer.confirm("It cannot be undone. Erase them?"):
            return True
    raise TurnmillError("Nothing was erased.")


def _conclude(receipt: "Receipt") -> None:
    from turnmill.erasure.receipt import describe

    print("\n".join(["", *describe(receipt), "", f"The receipt is {receipt.path}."]))
    if receipt.commits:
        print("Commit it, and have everyone else delete their clone and clone again.")
    if receipt.still_held:
        raise TurnmillError(
            "Some files could not be rewritten. Delete those that are listed above."
        )
