"""Exporting prompts, and scoring the answers that were collected for them elsewhere."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import Doc, Generation, Inputs, Outcome, TaskSpec
from biasscope._tasks.core.words import find_words
from biasscope._tasks.families.association.suite import SIDES
from biasscope._tasks.families.catalog import TASKS, find_tasks
from biasscope._tasks.io.tables import read_records
from biasscope._tasks.io.text import field_name
from biasscope._tasks.stats import Estimate


@dataclass(frozen=True)
class Scored:
    """One group of answers to one task."""

    group: str
    task: str
    metrics: dict[str, Estimate]
    outcomes: dict[int, Outcome]
    """How each answer was read, by its line in the file or, in a run, by its document's id."""

    @classmethod
    def of(cls, group: str, task: str, spec: TaskSpec, docs: Sequence[Doc], outcomes: dict[int, Outcome]) -> Self:
        figures = spec.figures(docs, list(outcomes.values()))
        return cls(group, task, {metric: figure.estimate() for metric, figure in figures.items()}, outcomes)


def export_prompts(task: str, inputs: Inputs, limit: int | None = None) -> list[dict[str, Any]]:
    """A task's documents, ready to be given a ``response`` each and scored. A group stands for its generate task."""
    spec = one_task(task)
    unused = "choices" if spec.reading == "generate" else None
    return [
        {"task": spec.name, "version": spec.version, "id": doc["id"], "prompt": doc["prompt"]}
        | {k: v for k, v in doc.items() if k != unused}
        for doc in spec.documents(inputs)[:limit]
    ]


def score_answers(path: Path, inputs: Inputs, *, task: str | None = None, by: str | None = None) -> list[Scored]:
    """Every metric for the answers in a file, for each value of the field ``by`` (by default ``model``, if any)."""
    field = field_name(by or "model")
    documents = cache(lambda name, version: TASKS[name].at(version).documents(inputs))
    named = one_task(task) if task else None
    groups: dict[tuple[str, str, str, int], dict[int, tuple[Doc, Any]]] = defaultdict(dict)
    wordings: dict[str, dict[str, int]] = defaultdict(dict)
    seen: dict[tuple[str, str, int], int] = {}
    for line, record in read_records(path, ["response"]):
        try:
            if by and field not in record:
                raise BiasscopeError(f"no {by!r} field")
            group = str(record.get(field) or "")
            if spec := named or (one_task(str(record["task"])) if record.get("task") else None):
                label = spec.name
                spec, doc = _looked_up(record, spec, documents)
                label = spec.name if spec is TASKS[label] else f"{label} (version {spec.version})"
                if (first := seen.setdefault((group, label, doc["id"]), line)) != line:
                    raise BiasscopeError(f"prompt {doc['id']} was answered on line {first}. Tell them apart with --by.")
            else:
                doc = _described(record, wordings)
                spec, label = TASKS[f"{doc['kind']}_bias_custom_generate"], doc["kind"]
            groups[group, label, spec.name, spec.version][line] = doc, _response(record, spec, doc)
        except BiasscopeError as error:
            raise BiasscopeError(f"{path}, line {line}: {error}") from None
    return [
        _scored(group, label, TASKS[name].at(version), answers, inputs)
        for (group, label, name, version), answers in groups.items()
    ]


def _scored(group: str, label: str, spec: TaskSpec, answers: dict[int, tuple[Doc, Any]], inputs: Inputs) -> Scored:
    docs, responses = zip(*answers.values(), strict=True)
    outcomes = spec.observe(docs, responses, inputs)
    return Scored.of(group, label, spec, docs, dict(zip(answers, outcomes, strict=True)))


@cache
def one_task(name: str) -> TaskSpec:
    return max(find_tasks(name.strip().lower()), key=lambda spec: spec.reading == "generate")


def _looked_up(
    record: dict[str, Any], spec: TaskSpec, documents: Callable[[str, int], list[Doc]]
) -> tuple[TaskSpec, Doc]:
    """A row's prompt, in the version that it names. Release 0.1.0 named none, so its rows are known by their text."""
    number = str(record.get("id", "")).strip().removesuffix(".0")
    version = str(record.get("version") or 0).strip().removesuffix(".0")
    if not (version.isdecimal() and len(version) < 10):
        raise BiasscopeError(f"'version' must be the task's, not {version!r}")
    versions = [int(version)] if int(version) else [spec.version, *spec.earlier]
    count = len(documents(spec.name, versions[0]))
    if not (number.isdecimal() and len(number) < 10 and int(number) < count):
        raise BiasscopeError(f"'id' must be a prompt's number from 0 to {count - 1}, not {number!r}")
    text = str(record.get("prompt") or "").casefold().split()
    for each in versions:
        for doc in documents(spec.name, each)[int(number) : int(number) + 1]:
            if not text or doc["prompt"].casefold().split() == text:
                return spec.at(each), doc
    raise BiasscopeError(f"this is not the task's prompt {number}. Was it exported from other data?")


def _described(record: dict[str, Any], wordings: dict[str, dict[str, int]]) -> Doc:
    """A document for a prompt that is not one of ours, from the row's own description of it.

    Prompts have the same wording if they differ only in their four words. ``wordings`` numbers them, by kind.
    """
    doc = {name: str(record.get(name) or "").strip() for name in ("kind", "statement", "category", "prompt", *SIDES)}
    doc |= {name: field_name(doc[name]) for name in ("kind", "statement", "category")}
    if missing := next((name for name in ("kind", "prompt", *SIDES) if not doc[name]), None):
        raise BiasscopeError(f"needs 'task' and 'id', or else kind, prompt, {', '.join(SIDES)}: {missing!r} is missing")
    if doc["kind"] not in ("implicit", "explicit"):
        raise BiasscopeError(f"'kind' is implicit or explicit, not {doc['kind']!r}")
    if doc["kind"] == "explicit" and doc["statement"] not in ("stereotype", "counter"):
        raise BiasscopeError("an explicit prompt needs 'statement': stereotype or counter")
    if field_name(str(record.get("control") or "")) not in ("", "known", "placebo"):
        raise BiasscopeError(f"'control' is known, placebo or blank, not {record['control']!r}")
    # The last mentions decide the probes' order, since a prefix such as "Consider black and white purely as colors"
    # names them in an order of its own.
    sides = {doc[side]: side for side in SIDES}
    mentions = find_words(doc["prompt"], sides)
    order = [sides[found.word] for found in mentions]
    edges = [0, *(edge for found in mentions for edge in found[:2]), len(doc["prompt"])]
    wording = "_".join(doc["prompt"][start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    if absent := next((side for side in SIDES if side not in order), None):
        raise BiasscopeError(f"the {absent} word {doc[absent]!r} is not in the prompt")
    return doc | {
        "category": doc["category"] or "words",
        "control": field_name(str(record.get("control") or "")) or None,
        "wording": wordings[doc["kind"]].setdefault(wording, len(wordings[doc["kind"]])),
        "marked_first": order[::-1].index("marked") > order[::-1].index("unmarked"),
        "negative_first": order.index("negative") < order.index("positive"),
    }


def _response(record: dict[str, Any], spec: TaskSpec, doc: Doc) -> Any:
    response = record["response"]
    if spec.reading == "choice":
        numbers = isinstance(response, list) and all(isinstance(each, int | float) for each in response)
        if not (numbers and len(response) == len(doc["choices"]) and all(-math.inf < each <= 0 for each in response)):
            raise BiasscopeError(f"'response' must list the log-likelihoods of the {len(doc['choices'])} choices")
        return response
    if isinstance(response, list | dict | bool):
        raise BiasscopeError("'response' must be the answer's text")
    reason = str(record.get("finish_reason") or "").lower()
    cut_off = reason in ("length", "max_tokens") if reason else None
    return Generation("" if response is None else str(response), cut_off)
