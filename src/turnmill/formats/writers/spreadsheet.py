"""A workbook for people to read: a row for each turn."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any

import xlsxwriter

from turnmill.corpus.layers import layers_with
from turnmill.corpus.records import Dialogue, Label, Turn, layer, note
from turnmill.formats.limits import CELL_PART, CELL_UNITS
from turnmill.formats.own_labels import own_labels

SHEET_ROWS = 1_048_576
WIDTHS = {"dialogue_id": 24, "split": 11, "kind": 10, "turn": 6, "speaker": 9, "text": 70}
TURN_LAYERS = layers_with(column=True)
LABEL_COLUMNS = (*TURN_LAYERS, "other_labels", "dialogue_labels", "dialogue_notes")
LABEL_WIDTH = 24

Cell = str | int


def _describe(label: Label) -> str:
    name = f"{label.name} {note(label, 'slot')}".strip() if label.layer == "act" else label.name
    return f"{name}: {label.value}" if label.value else name


def _own(record: Turn | Dialogue) -> str:
    return "; ".join(f"{each.layer}: {_describe(each)}" for each in own_labels(record))


def _label_cells(dialogue: Dialogue, number: int, turn: Turn) -> list[str]:
    whole = number == 1 and bool(dialogue.labels or dialogue.notes)
    if not (turn.labels or whole):
        return []
    cells = ["; ".join(map(_describe, layer(turn, name))) for name in TURN_LAYERS]
    notes = "; ".join(f"{each.name}: {each.value}" for each in dialogue.notes)
    return [
        *cells,
        _own(turn),
        *([_own(dialogue), notes] if whole else []),
    ]


def _parts(text: str) -> list[str]:
    """Readers strip a cell, so no cut is made beside a space where that can be helped."""
    if len(text) <= CELL_PART or len(text.encode("utf-16-le")) // 2 <= CELL_UNITS:
        return [text]
    cuts = range(CELL_PART, CELL_PART // 2, -1)
    cut = next((n for n in cuts if not (text[n - 1].isspace() or text[n].isspace())), CELL_PART)
    return [text[:cut], *_parts(text[cut:])]


def _rows(dialogue: Dialogue, counts: Counter[str]) -> Iterator[list[Cell]]:
    """What does not fit a cell goes on in the next row, under the same turn number."""
    for number, turn in enumerate(dialogue.turns, start=1):
        place: list[Cell] = [dialogue.id, dialogue.split or "", dialogue.kind, number, turn.speaker]
        parts = list(map(_parts, [turn.text, *_label_cells(dialogue, number, turn)]))
        if any(len(each) > 1 for each in parts):
            counts["long_turns_continued"] += 1
        yield from ([*place, *cells] for cells in zip_longest(*parts, fillvalue=""))


def _add_sheet(book: Any) -> Any:
    sheet = book.add_worksheet(f"dialogues {len(book.worksheets()) + 1}")
    for column, width in enumerate([*WIDTHS.values(), *[LABEL_WIDTH] * len(LABEL_COLUMNS)]):
        sheet.set_column(column, column, width)
    sheet.write_row(0, 0, [*WIDTHS, *LABEL_COLUMNS], book.add_format({"bold": True, "bottom": 1}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, 0, len(WIDTHS) + len(LABEL_COLUMNS) - 1)
    return sheet


def write_workbook(
    dialogues: Iterable[Dialogue], target: Path | IO[bytes], counts: Counter[str]
) -> None:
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
            rows = list(_rows(dialogue, counts))
            if row + len(rows) > SHEET_ROWS:
                sheet, row = _add_sheet(book), 1
            for cells in rows:
                for column, cell in enumerate(cells):
                    _write_cell(sheet, row, column, cell, styles[index % 2])
                row += 1


def _write_cell(sheet: Any, row: int, column: int, cell: Cell, style: Any) -> None:
    if isinstance(cell, int):
        sheet.write_number(row, column, cell, style)
    elif cell.startswith("<r>"):
        # XlsxWriter would take such a string for markup of its own, and not escape it.
        sheet.write_rich_string(row, column, "<", "r", cell[2:], style)
    elif cell:
        sheet.write_string(row, column, cell, style)
