"""The rating sheet: a workbook of replies that each rater fills in a copy of."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from zipfile import BadZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils.exceptions import InvalidFileException
from openpyxl.worksheet.datavalidation import DataValidation

from turnmill.baselines.fields import split
from turnmill.baselines.recipe import Hypothesis
from turnmill.errors import TurnmillError
from turnmill.language.text import hanging
from turnmill.metrics.ratings import CRAM_POINTS
from turnmill.section import read_yaml
from turnmill.storage import check_format

FORMAT = 1
DATA = Path(__file__).parent / "data"
WIDTHS = {"item": 14, "dialogue": 70, "reply": 45, "controls": 20}
CONTEXT_TURNS = 12
SIMPLE_TURNS = 6
SHARES = {"simple": 0.3, "composite": 0.5, "anomalous": 0.2}


class SheetRow(NamedTuple):
    item: str
    dialogue: str
    reply: str
    controls: str
    ratings: dict[str, int]

    @property
    def questions(self) -> list[str]:
        return [*CRAM_POINTS, *(each.partition("=")[0] for each in split(self.controls))]


class Sheet(NamedTuple):
    rater: str
    rows: list[SheetRow]


@cache
def rubric() -> dict[str, Any]:
    return dict(read_yaml(DATA / "rubric.yaml"))


def question(name: str) -> str:
    control = rubric()["controls"].get(name, {}).get("question", rubric()["other_control"])
    return str(rubric()["cram"].get(name, control))


def top_rating(name: str) -> int:
    return CRAM_POINTS.get(name, 1)


def sample_rows(replies: Sequence[Hypothesis], size: int) -> list[SheetRow]:
    """CRSA's mix of simple, composite and anomalous contexts, as far as each has enough."""
    shuffled = Random(0).sample(replies, len(replies))
    taken = dict.fromkeys(SHARES, 0)
    ranks = []
    for reply in shuffled:
        length = "simple" if reply.turn <= SIMPLE_TURNS else "composite"
        stratum = "anomalous" if reply.answers_anomaly else length
        taken[stratum] += 1
        ranks.append(taken[stratum] / SHARES[stratum])
    chosen = sorted(sorted(range(len(ranks)), key=ranks.__getitem__)[:size])
    return [_row(shuffled[index]) for index in chosen]


def _row(reply: Hypothesis) -> SheetRow:
    turns = reply.dialogue.turns[: reply.turn][-CONTEXT_TURNS:]
    context = "\n".join(f"{turn.speaker}: {hanging(turn.text)}" for turn in turns)
    return SheetRow(f"{reply.dialogue.id}#{reply.turn}", context, reply.text, reply.controls, {})


def check_target(path: Path) -> None:
    if path.suffix.lower() != ".xlsx":
        raise TurnmillError(f"A rating sheet is an Excel workbook: name it {path.stem}.xlsx.")
    if path.exists():
        raise TurnmillError(f"{path} exists, and may hold ratings: choose another name.")


def _fill_guide(guide: Any, sheet: Sheet, names: Sequence[str]) -> None:
    guide.title = "guide"
    guide.append(["rater", sheet.rater or None])
    guide.append(["format", FORMAT])
    guide.append(
        ["task", "Put your name beside 'rater'. Then fill in the white cells of 'ratings'."]
    )
    for name in names:
        guide.append([name, question(name)])
    guide.column_dimensions["A"].width, guide.column_dimensions["B"].width = 14, 100


def _fill_ratings(table: Any, sheet: Sheet, names: Sequence[str]) -> None:
    table.append([*WIDTHS, *names])
    table.freeze_panes = "A2"
    for row in sheet.rows:
        texts = [ILLEGAL_CHARACTERS_RE.sub("", text) for text in row[: len(WIDTHS)]]
        table.append([*texts, *map(row.ratings.get, names)])
    for head, *cells in table.columns:
        head.font = Font(bold=True)
        table.column_dimensions[head.column_letter].width = WIDTHS.get(head.value, 13)
        if head.value in names:
            scale = ",".join(map(str, range(top_rating(head.value) + 1)))
            choices = DataValidation("list", f'"{scale}"', showErrorMessage=True, allow_blank=True)
            choices.add(f"{cells[0].coordinate}:{cells[-1].coordinate}")
            table.add_data_validation(choices)
        for cell, row in zip(cells, sheet.rows, strict=True):
            if head.value not in row.questions:
                cell.fill = PatternFill("solid", fgColor="EEEEEE")


def write_sheet(sheet: Sheet, path: Path) -> None:
    check_target(path)
    names = list(dict.fromkeys(name for row in sheet.rows for name in row.questions))
    book = Workbook()
    _fill_guide(book.active, sheet, names)
    _fill_ratings(book.create_sheet("ratings"), sheet, names)
    for cell in (cell for page in book for cells in page.rows for cell in cells):
        cell.alignment = Alignment(wrap_text=True, vertical="top")
        # A reply that starts with "=" would be stored as a formula.
        if isinstance(cell.value, str):
            cell.data_type = "s"
    path.parent.mkdir(parents=True, exist_ok=True)
    book.save(path)


def read_sheet(path: Path) -> Sheet:
    try:
        book = load_workbook(path, data_only=True)
        guide = {row[0]: row[1] for row in book["guide"].iter_rows(max_col=2, values_only=True)}
        header, *lines = book["ratings"].values
        places = [header.index(name) for name in WIDTHS]
        version = int(guide["format"])
    except FileNotFoundError:
        raise TurnmillError(f"No file {path}.") from None
    except (InvalidFileException, BadZipFile, KeyError, ValueError, TypeError):
        raise TurnmillError(
            f"{path} is no rating sheet: make one with `turnmill baseline eval --sheet`, "
            "and save it as .xlsx with its pages and headers."
        ) from None
    check_format(version, FORMAT, path)
    rows = []
    for number, line in enumerate(lines, 2):
        item, dialogue, reply, controls = (str(line[place] or "") for place in places)
        if not item:
            continue
        row = SheetRow(item, dialogue, reply, controls, {})
        cells = dict(zip(header, line, strict=True))
        for name in row.questions:
            if (rating := _rating(cells.get(name), name, f"{path}, row {number}")) is not None:
                row.ratings[name] = rating
        rows.append(row)
    return Sheet(str(guide.get("rater") or path.stem).strip(), rows)


def _rating(value: object, name: str, place: str) -> int | None:
    text = "" if value is None else str(value).strip().removesuffix(".0")
    if text and not (text.isdecimal() and int(text) <= top_rating(name)):
        raise TurnmillError(f"{place}: {name} must be a whole number from 0 to {top_rating(name)}.")
    return int(text) if text else None
