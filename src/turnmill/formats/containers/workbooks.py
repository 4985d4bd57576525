"""The sheets of xlsx, xls and ods workbooks."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from turnmill.errors import TurnmillError
from turnmill.formats.chunks import SKIPPED_FILE, Item, Options, Unreadable
from turnmill.formats.header import Row, find_header
from turnmill.formats.readers.tables import read_table
from turnmill.formats.words import as_text


def _rows(sheet: Any) -> Iterator[Row]:
    for row, cells in enumerate(sheet.iter_rows(), start=1):
        yield row, [as_text(cell).replace("\r\n", "\n") for cell in cells]


def read_workbook(
    file: str, stream: IO[bytes], options: Options
) -> Iterator[tuple[str, Iterator[Item]]]:
    """Each sheet's name and items. A sheet with no dialogues is reported if another has some."""
    try:
        book = CalamineWorkbook.from_filelike(stream)
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        found, others = 0, []
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = partial(_rows, sheet)
            # The first table goes by the file's name, so adding a sheet changes no id.
            part = f"{file}/{name}"
            if sheet.height and find_header(rows(), options):
                yield (part := part if found else file), read_table(part, rows, options)
                found += 1
            elif sheet.height:
                others.append((part, rows))
    except CalamineError as error:
        if "Cell limit" in str(error):
            raise TurnmillError("A sheet spans more than 100 million cells.") from None
        raise TurnmillError("The workbook is damaged, or has a password.") from None
    for part, rows in islice(others, None if found else 1):
        skipped = [Unreadable(part, 0, SKIPPED_FILE, "a sheet with no header of dialogues")]
        yield part, iter(skipped) if found else read_table(part, rows, options)
