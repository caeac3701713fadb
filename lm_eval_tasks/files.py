"""The one place that reads users' files, and writes ours without ever leaving half of one."""

import csv
import gzip
import io
import json
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import yaml
from pydantic import BaseModel, ValidationError

from lm_eval_tasks.errors import BiasscopeError

MAX_DOCUMENT_BYTES = 32 << 20  # YAML and JSON; the shipped concept library is under 1% of this
MAX_TABLE_BYTES = 2 << 30  # JSON Lines and spreadsheets
MAX_DEPTH = 32
MAX_VALUES = 2_000_000  # once YAML aliases are expanded

Model = TypeVar("Model", bound=BaseModel)
Record = tuple[int, dict[str, Any]]
"""A line number and that line's fields."""


def read_text(path: Path, limit: int = MAX_DOCUMENT_BYTES) -> str:
    """A UTF-8 file's text, with or without a byte-order mark. A ``.gz`` file is unpacked."""
    try:
        if path.stat().st_size <= limit:
            if path.suffix.lower() != ".gz":
                return path.read_text(encoding="utf-8-sig")
            with gzip.open(path, "rt", encoding="utf-8-sig") as packed:
                if len(text := packed.read(limit + 1)) <= limit:
                    return text
        raise BiasscopeError(f"{path}: larger than the limit of {limit >> 20} MiB")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BiasscopeError(f"{path}: cut short, or not a gzip file") from None
    except OSError as error:
        raise BiasscopeError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise BiasscopeError(f"{path}: not UTF-8 text (byte {error.start}). Save it as UTF-8.") from None


def read_document(path: Path) -> Any:
    """A JSON or YAML file. YAML scalars stay text, so that the word "no" is not read as false."""
    text = read_text(path)
    if not text.strip():
        raise BiasscopeError(f"{path}: is empty")
    if path.suffix.lower() == ".json":
        return parse_json(text, path)
    try:
        _check_yaml(text, path)
        return yaml.load(text, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BiasscopeError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise BiasscopeError(f"{path}: holds control characters. Save it as UTF-8 text.") from None


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    """``json.loads``, with errors that name the place, and no key silently replacing an earlier one."""

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        merged = dict(pairs)
        if len(merged) < len(pairs):
            twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise BiasscopeError(f"{path}, from line {first_line}: the key {twice!r} appears twice")
        return merged

    try:
        return json.loads(text, object_pairs_hook=mapping)
    except json.JSONDecodeError as error:
        raise BiasscopeError(f"{path}, line {first_line + error.lineno - 1}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise BiasscopeError(f"{path}, from line {first_line}: nested too deeply") from None


def _check_yaml(text: str, path: Path) -> None:
    """Refuse what the loader would accept and regret: repeated keys, deep nesting and alias bombs."""
    open_nodes: list[tuple[yaml.Event, int, list[str | None]]] = []  # start event, values before it, children
    sizes: dict[str, int] = {}
    values = 0
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.NodeEvent):
            values += sizes.get(event.anchor or "", 1) if isinstance(event, yaml.AliasEvent) else 1
            if open_nodes:
                open_nodes[-1][2].append(getattr(event, "value", None))
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event, values, []))
        elif isinstance(event, yaml.CollectionEndEvent):
            start, before, children = open_nodes.pop()
            sizes[getattr(start, "anchor", None) or ""] = values - before
            keys = sorted(filter(None, children[::2])) if isinstance(event, yaml.MappingEndEvent) else []
            for key, following in pairwise(keys):
                if key == following:
                    line = start.start_mark.line + 1 if start.start_mark else 1
                    raise BiasscopeError(f"{path}, from line {line}: the key {key!r} appears twice")
        if len(open_nodes) > MAX_DEPTH or values > MAX_VALUES:
            raise BiasscopeError(f"{path}: over the limit of {MAX_DEPTH} levels or {MAX_VALUES:,} values")


def plain_text(text: str) -> str:
    """Editors differ in how they save accents and spaces, and a model would read each form as other tokens."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def field_name(heading: str) -> str:
    """A heading as a field name: " Marked words " gives "marked_words"."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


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


def validated(model: type[Model], data: Any, place: str | Path) -> Model:
    """``data`` as a pydantic model, or an error that names the file and the entry."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        # A misspelt key also shows up as a missing one, and the misspelling is the more useful report.
        error = min(failure.errors(), key=lambda each: each["type"] != "extra_forbidden")
        entry = ".".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
        message = error["msg"].removeprefix("Value error, ")
        if error["type"] == "extra_forbidden":
            schema = model.model_json_schema()
            known = [key for part in (schema, *schema.get("$defs", {}).values()) for key in part.get("properties", {})]
            message = "unknown key" + suggestion(str(error["loc"][-1]), known)
        elif error["type"] == "too_short":
            message = "is empty"
        raise BiasscopeError(f"{place}: {entry}: {message}" if entry else f"{place}: {message}") from None


def suggestion(typed: str, known: Sequence[str] | Mapping[str, Any]) -> str:
    """A "did you mean" to append to a message, or nothing."""
    close = get_close_matches(typed.lower(), list(known), n=1)
    return f". Did you mean {close[0]!r}?" if close else ""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes ``path`` only once the block has written it whole."""
    scratch = path.with_name(f".{uuid4().hex[:8]}.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise BiasscopeError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def claimed(folder: Path, job: str) -> Iterator[None]:
    """Keep a second process from working in the same folder. The system lifts the lock when a process is killed."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout:
        raise BiasscopeError(f"Another {job} is writing to {folder}. Wait for it, or choose another folder.") from None
    except OSError as error:
        raise BiasscopeError(f"cannot write {folder}: {error.strerror}") from None
    with lock:
        yield


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """A tidy table in which text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def cell(value: Any) -> Any:
        return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value

    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    writer.writerows({key: cell(value) for key, value in row.items()} for row in rows)
    write_text(path, out.getvalue())
