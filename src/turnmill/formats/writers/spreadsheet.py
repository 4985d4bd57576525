"""A workbook for people to read: a row for each turn."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import xlsxwriter

from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import Dialogue, Label, Turn, layer, note

SHEET_ROWS = 1_048_576
LAYERS = layers_with(column=True)
WIDTHS = {"dialogue_id": 24, "split": 11, "kind": 10, "turn": 6, "speaker": 9, "text": 70}


def _describe(label: Label) -> str:
    name = f"{label.name} {note(label, 'slot')}".strip() if label.layer == "act" else label.name
    return f"{name}: {label.value}" if label.value else name


def _cells(dialogue: Dialogue, number: int, turn: Turn) -> Iterator[str | int]:
    yield from (dialogue.id, dialogue.split or "", dialogue.kind, number, turn.speaker, turn.text)
    if turn.labels:
        yield from ("; ".join(map(_describe, layer(turn, name))) for name in LAYERS)


def _add_sheet(book: Any) -> Any:
    sheet = book.add_worksheet(f"dialogues {len(book.worksheets()) + 1}")
    for column, width in enumerate([*WIDTHS.values(), *[24] * len(LAYERS)]):
        sheet.set_column(column, column, width)
    sheet.write_row(0, 0, [*WIDTHS, *LAYERS], book.add_format({"bold": True, "bottom": 1}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, 0, len(WIDTHS) + len(LAYERS) - 1)
    return sheet


def write_workbook(dialogues: Iterable[Dialogue], target: Path | IO[bytes]) -> None:
    """Every cell but the turn's number is text, and stays text when it is edited."""
    options: dict[str, object] = {"in_memory": True}
    if isinstance(target, Path):
        options = {"constant_memory": True, "tmpdir": target.parent}
    with xlsxwriter.Workbook(target, options) as book:
        book.use_zip64()
        book.set_properties({"created": datetime(2000, 1, 1)})  # equal input gives equal bytes
        look = {"valign": "top", "text_wrap": True, "quote_prefix": True}
        styles = [book.add_format(look), book.add_format(look | {"bg_color": "#EEF2F7"})]
        sheet, row = _add_sheet(book), 1
        for index, dialogue in enumerate(dialogues):
            if row + len(dialogue.turns) > SHEET_ROWS:
                sheet, row = _add_sheet(book), 1
            for number, turn in enumerate(dialogue.turns, start=1):
                for column, cell in enumerate(_cells(dialogue, number, turn)):
                    _write_cell(sheet, row, column, cell, styles[index % 2])
                row += 1


def _write_cell(sheet: Any, row: int, column: int, cell: str | int, style: Any) -> None:
    if isinstance(cell, int):
        sheet.write_number(row, column, cell, style)
    elif cell.startswith("<r>"):
        # XlsxWriter would take such a string for markup of its own, and not escape it.
        sheet.write_rich_string(row, column, "<", "r", cell[2:], style)
    elif cell:
        sheet.write_string(row, column, cell, style)
