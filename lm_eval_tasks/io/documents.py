"""YAML and JSON documents, and checking one against its schema."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from biasscope._tasks.core.errors import BiasscopeError, suggestion
from biasscope._tasks.io.text import read_text

MAX_DEPTH = 32
MAX_VALUES = 2_000_000  # once YAML aliases are expanded
Model = TypeVar("Model", bound=BaseModel)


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
