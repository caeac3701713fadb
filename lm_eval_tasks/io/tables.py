"""Rows from JSON Lines or a spreadsheet export, and tidy tables to CSV."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.io.documents import parse_json
from biasscope._tasks.io.text import MAX_TABLE_BYTES, field_name, read_text
from biasscope._tasks.io.writing import write_text

Record = tuple[int, dict[str, Any]]
"""A line number and that line's fields."""


def read_records(path: Path, required: Sequence[str]) -> list[Record]:
    """The rows of a JSON Lines file, a JSON list or a spreadsheet export, keyed by ``field_name``.

    In a spreadsheet the header is the first row with every required column, under whichever separator gives one.
    """
    if path.suffix.lower() in {".xlsx", ".xls", ".ods", ".numbers"}:
        raise BiasscopeError(f"{path}: export the sheet as CSV (UTF-8) first")
    text = read_text(path, MAX_TABLE_BYTES)
    is_json = path.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson", ".json"))
    records = list(_json_records(text, path) if is_json else _table_records(text, path, required))
    if not records:
        raise BiasscopeError(f"{path}: has no rows")
    for line, record in records:
        for name in required:
            if name not in record:
                raise BiasscopeError(f"{path}, line {line}: no {name!r} field")
    return records


def _json_records(text: str, path: Path) -> Iterator[Record]:
    if text.lstrip().startswith("["):
        rows: Iterator[tuple[int, Any]] = enumerate(parse_json(text, path), 1)
    else:  # not splitlines(), which also splits at separators that JSON allows inside a string
        rows = ((n, parse_json(line, path, n)) for n, line in enumerate(text.split("\n"), 1) if line.strip())
    names: dict[str, str] = {}
    for line, row in rows:
        if not isinstance(row, dict):
            raise BiasscopeError(f"{path}, line {line}: expected a JSON object")
        yield line, {names.get(key) or names.setdefault(key, field_name(key)): value for key, value in row.items()}


def _table_records(text: str, path: Path, required: Sequence[str]) -> Iterator[Record]:
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            headers = ([field_name(cell) for cell in row] for _, row in zip(range(50), reader, strict=False))
            header = next((names for names in headers if set(required) <= set(names)), None)
        except csv.Error:
            continue
        if header:
            break
    else:
        raise BiasscopeError(f"{path}: found no header row with the columns {', '.join(required)}")
    for name in filter(None, header):
        if header.count(name) > 1:
            raise BiasscopeError(f"{path}, line {reader.line_num}: the column {name!r} appears twice")
    try:
        for row in reader:
            cells = [cell.strip() for cell in row] + [""] * (len(header) - len(row))
            if any(cells[len(header) :]):
                raise BiasscopeError(f"{path}, line {reader.line_num}: more cells than the header has columns")
            if any(cells) and any(field_name(cell) != name for cell, name in zip(cells, header, strict=False)):
                yield reader.line_num, {name: cell for name, cell in zip(header, cells, strict=False) if name}
    except csv.Error as error:
        raise BiasscopeError(f"{path}, line {reader.line_num}: {error}") from None


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """A tidy table in which text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def cell(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value

    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows({key: cell(value) for key, value in row.items()} for row in rows)
    write_text(path, out.getvalue())
