"""Taking traces out of one file, by its type.

A record that is one of the dialogues goes. Any other keeps its shape, with `[erased]` in place of
what it quoted.
"""

import csv
import gzip
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import yaml

from turnmill.corpus.arrow import to_parquet
from turnmill.erasure.contents import (
    DAMAGE,
    FEATHER,
    PARQUET,
    file_holds,
    is_notice,
    read_table,
    strings_in,
)
from turnmill.erasure.traces import GONE, Traces, encoded
from turnmill.storage import encode_json

RECORDS = (".jsonl", ".json", ".zip")
"""The files of exports whose records may have no id."""


def texts_of(value: Any) -> Iterator[str]:
    """The strings and whole numbers of decoded JSON."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_of(each)
    elif isinstance(value, str | int):
        yield str(value)


def _is_theirs(value: Any, traces: Traces) -> bool:
    """A bare id is only blanked, so that what rests on the dialogue sees that it has gone."""
    id = value.get("id") if isinstance(value, dict) else None
    return isinstance(id, str) and id in traces.ids


def _value(value: Any, traces: Traces) -> Any:
    if isinstance(value, dict):
        items = (each for each in value.items() if each[0] not in traces.ids)
        return {traces.redacted(name): _value(each, traces) for name, each in items}
    if isinstance(value, list):
        return [_value(each, traces) for each in value if not _is_theirs(each, traces)]
    return traces.redacted(value) if isinstance(value, str) else value


def own_rows(table: pa.Table, traces: Traces) -> np.ndarray:
    """Those with one of the ids in `id`, or in any column of a table that has no `id`."""
    ids, own = pa.array(traces.ids, pa.string()), np.zeros(len(table), bool)
    columns = [table["id"]] if "id" in table.column_names else table.columns
    for column in (each for each in columns if each.type in (pa.string(), pa.large_string())):
        own |= pc.is_in(column.cast(pa.string()), ids).to_numpy()
    return own & ~is_notice(table)


def _table(content: bytes, traces: Traces) -> bytes:
    table = read_table(content)
    table = table.filter(~own_rows(table, traces))
    notices = is_notice(table)
    for at, field in enumerate(table.schema):
        column = table.column(at)
        if any(
            map(traces.found_in, strings_in(column.filter(~notices) if notices.any() else column))
        ):
            cells = zip(column.to_pylist(), notices, strict=True)
            values = [each if is_kept else _value(each, traces) for each, is_kept in cells]
            table = table.set_column(at, field, pa.array(values, field.type))
    if content.startswith(PARQUET):
        return to_parquet(table.combine_chunks())
    sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_file(sink, table.schema, options=options) as file:
        file.write_table(table)
    return bytes(sink.getvalue())


def _is_record(record: bytes, traces: Traces) -> bool:
    if file_holds(record, traces.found_in):
        return True
    return bool(traces.outlines) and traces.is_record("\n".join(texts_of(json.loads(record))))


def _json_lines(content: bytes, traces: Traces) -> bytes:
    lines = content.splitlines(keepends=True)
    return b"".join(each for each in lines if each.isspace() or not _is_record(each, traces))


def _json(content: bytes, traces: Traces) -> bytes:
    if content.lstrip().startswith(b"["):
        records = list(map(bytes, msgspec.json.decode(content, type=list[msgspec.Raw])))
        kept = [each for each in records if not _is_record(each, traces)]
        return content if kept == records else b"[\n" + b",\n".join(kept) + b"\n]\n"
    value = json.loads(content)
    return content if (new := _value(value, traces)) == value else encode_json(new)


def _yaml(content: bytes, traces: Traces) -> bytes:
    """Comments and layout stay. An item of a list goes, such as an example in a pack."""
    text = content.decode()

    def holds(node: yaml.Node) -> bool:
        forms = (
            (node.value, node.value.replace("[", "").replace("]", ""))
            if isinstance(node, yaml.ScalarNode)
            else ()
        )
        return any(traces.found_in(encoded(each)) for each in forms)

    def cuts(node: yaml.Node) -> Iterator[tuple[int, int, str]]:
        start, end = node.start_mark.index, node.end_mark.index
        if holds(node):
            yield start, end, json.dumps(GONE) + "\n" * text[:end].endswith("\n")
        elif isinstance(node, yaml.SequenceNode) and any(map(holds, node.value)):
            yield from items(node)
        elif isinstance(node, yaml.CollectionNode):
            for each in node.value:
                for part in each if isinstance(each, tuple) else [each]:
                    yield from cuts(part)

    def items(node: yaml.SequenceNode) -> Iterator[tuple[int, int, str]]:
        kept = [each for each in node.value if not holds(each)]
        if node.flow_style:
            parts = ", ".join(text[x.start_mark.index : x.end_mark.index] for x in kept)
            yield node.start_mark.index, node.end_mark.index, f"[{parts}]"
            return
        for each in node.value:
            if holds(each):
                start = text.rfind("\n", 0, each.start_mark.index) + 1
                end = (text + "\n").index("\n", each.end_mark.index - 1) + 1
                is_last = not kept and each is node.value[-1]
                yield start, end, f"{' ' * each.start_mark.column}[]\n" * is_last
            else:
                yield from cuts(each)

    root = yaml.compose(text, yaml.SafeLoader)
    for start, end, new in sorted(set(cuts(root)) if root else (), reverse=True):
        text = text[:start] + new + text[end:]
    return re.sub(r"(?<=#).+", lambda comment: traces.redacted(comment[0]), text).encode()


def _html(content: bytes, traces: Traces) -> bytes:
    """A row or a sample that names a dialogue goes. A quotation is blanked."""
    from lxml import etree, html

    page = html.document_fromstring(content, html.HTMLParser(encoding="utf-8", huge_tree=True))

    def holds(element: Any) -> bool:
        """A sample of an edit has the old text and the new in one."""
        forms = [element]
        for tag in (
            ("del", "ins")
            if element.find("del") is not None or element.find("ins") is not None
            else ()
        ):
            forms.append(form := deepcopy(element))
            etree.strip_elements(form, tag, with_tail=False)
        return any(traces.found_in(encoded("".join(each.itertext()))) for each in forms)

    for element in reversed(list(page.iter(etree.Element))):
        for name, value in element.attrib.items():
            element.set(name, traces.redacted(value))
        rows = element.xpath("ancestor-or-self::*[self::tr or self::li or @class='sample']")
        if rows and traces.names(encoded(element.text or "")):
            if rows[-1].getparent() is not None:
                rows[-1].drop_tree()
        elif element.xpath("text()[normalize-space()] | del | ins") and holds(element):
            element[:], element.text = [], GONE
    return bytes(html.tostring(page.getroottree(), encoding="utf-8"))


def _delimited(content: bytes, traces: Traces) -> bytes:
    lines = content.decode().splitlines(keepends=True)
    reader, start, kept = csv.reader(lines), 0, []
    for _ in reader:
        row, start = "".join(lines[start : reader.line_num]), reader.line_num
        kept += [] if traces.found_in(encoded(row)) else [row]
    return "".join(kept).encode()


def _workbook(content: bytes, traces: Traces) -> bytes:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(content))
    for sheet in book:
        own = []
        for number, row in enumerate(sheet.iter_rows(), 1):
            cells = [cell for cell in row if isinstance(cell.value, str)]
            if any(cell.value in traces.ids for cell in cells):
                own.append(number)
                continue
            for cell in (each for each in cells if traces.found_in(encoded(each.value))):
                cell.value, cell.data_type = traces.redacted(cell.value), "s"
        runs = [[n for _, n in run] for _, run in groupby(enumerate(own), lambda x: x[1] - x[0])]
        for run in reversed(runs):
            sheet.delete_rows(run[0], len(run))
    book.save(sink := io.BytesIO())
    return sink.getvalue()


def _zip(content: bytes, traces: Traces) -> bytes:
    sink, is_changed = io.BytesIO(), False
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(sink, "w") as new:
        for member in old.infolist():
            before = old.read(member)
            if (after := scrubbed(member.filename, before, traces)) is not None:
                new.writestr(member, after)
            is_changed |= after != before
    return sink.getvalue() if is_changed else content


def _text(content: bytes, traces: Traces) -> bytes:
    return content if b"\0" in content else traces.redacted(content.decode()).encode()


BY_SUFFIX: dict[str, Callable[[bytes, Traces], bytes]] = {
    ".jsonl": _json_lines,
    ".json": _json,
    **dict.fromkeys([".yaml", ".yml", ".lock"], _yaml),
    ".html": _html,
    **dict.fromkeys([".csv", ".tsv"], _delimited),
    ".xlsx": _workbook,
    ".zip": _zip,
}


def is_named_after(path: str, traces: Traces) -> bool:
    """As a review is."""
    return traces.names(encoded(PurePosixPath(path).name))


def scrubbed(path: str, content: bytes, traces: Traces) -> bytes | None:
    """The file without them, or None if it is about one of them.

    A file that cannot be rewritten comes back as it is, and the check at the end names it.
    """
    file = PurePosixPath(path)
    if is_named_after(path, traces):
        return None
    if not (traces.outlines and file.suffix in RECORDS) and not file_holds(
        content, traces.found_in
    ):
        return content
    with suppress(*DAMAGE, ValueError, KeyError, csv.Error, yaml.YAMLError, msgspec.DecodeError):
        if file.suffix == ".gz":
            inner = scrubbed(file.stem, gzip.decompress(content), traces)
            return gzip.compress(inner or b"", mtime=0)
        is_table = content.startswith((PARQUET, FEATHER))
        return (_table if is_table else BY_SUFFIX.get(file.suffix, _text))(content, traces)
    return content
