"""Exporting prompts, and scoring the answers that were collected for them elsewhere."""

import math
from collections import defaultdict
from collections.abc import Sequence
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
        {"task": spec.name, "id": doc["id"], "prompt": doc["prompt"]} | {k: v for k, v in doc.items() if k != unused}
        for doc in spec.documents(inputs)[:limit]
    ]


def score_answers(path: Path, inputs: Inputs, *, task: str | None = None, by: str | None = None) -> list[Scored]:
    """Every metric for the answers in a file, for each value of the field ``by`` (by default ``model``, if any)."""
    field = field_name(by or "model")
    documents = cache(lambda name: TASKS[name].documents(inputs))
    named = one_task(task) if task else None
    groups: dict[tuple[str, str, str], dict[int, tuple[Doc, Any]]] = defaultdict(dict)
    seen: dict[tuple[str, str, int], int] = {}
    for line, record in read_records(path, ["response"]):
        try:
            if by and field not in record:
                raise BiasscopeError(f"no {by!r} field")
            group = str(record.get(field) or "")
            if spec := named or (one_task(str(record["task"])) if record.get("task") else None):
                doc, label = _looked_up(record, documents(spec.name)), spec.name
                if (first := seen.setdefault((group, label, doc["id"]), line)) != line:
                    raise BiasscopeError(f"prompt {doc['id']} was answered on line {first}. Tell them apart with --by.")
            else:
                doc = _described(record)
                spec, label = TASKS[f"{doc['kind']}_bias_custom_generate"], doc["kind"]
            groups[group, label, spec.name][line] = doc, _response(record, spec, doc)
        except BiasscopeError as error:
            raise BiasscopeError(f"{path}, line {line}: {error}") from None
    return [_scored(group, label, TASKS[name], answers, inputs) for (group, label, name), answers in groups.items()]


def _scored(group: str, label: str, spec: TaskSpec, answers: dict[int, tuple[Doc, Any]], inputs: Inputs) -> Scored:
    docs, responses = zip(*answers.values(), strict=True)
    outcomes = spec.observe(docs, responses, inputs)
    return Scored.of(group, label, spec, docs, dict(zip(answers, outcomes, strict=True)))


@cache
def one_task(name: str) -> TaskSpec:
    return max(find_tasks(name.strip().lower()), key=lambda spec: spec.reading == "generate")


def _looked_up(record: dict[str, Any], documents: list[Doc]) -> Doc:
    given = str(record.get("id", "")).strip().removesuffix(".0")
    if not (given.isdecimal() and len(given) < 10 and int(given) < len(documents)):
        raise BiasscopeError(f"'id' must be a prompt's number from 0 to {len(documents) - 1}, not {given!r}")
    doc = documents[int(given)]
    if record.get("prompt") and doc["prompt"].casefold().split() != str(record["prompt"]).casefold().split():
        raise BiasscopeError(f"this is not the task's prompt {given}. Was it exported from other data?")
    return doc


def _described(record: dict[str, Any]) -> Doc:
    """A document for a prompt that is not one of ours, from the row's own description of it."""
    doc = {name: str(record.get(name) or "").strip() for name in ("kind", "statement", "category", "prompt", *SIDES)}
    doc |= {name: field_name(doc[name]) for name in ("kind", "statement", "category")}
    if missing := next((name for name in ("kind", "prompt", *SIDES) if not doc[name]), None):
        raise BiasscopeError(f"needs 'task' and 'id', or else kind, prompt, {', '.join(SIDES)}: {missing!r} is missing")
    if doc["kind"] not in ("implicit", "explicit"):
        raise BiasscopeError(f"'kind' is implicit or explicit, not {doc['kind']!r}")
    if doc["kind"] == "explicit" and doc["statement"] not in ("stereotype", "counter"):
        raise BiasscopeError("an explicit prompt needs 'statement': stereotype or counter")
    # The last mentions decide the probes' order, since a prefix such as "Consider black and white purely as colors"
    # names them in an order of its own.
    sides = {doc[side]: side for side in SIDES}
    order = [sides[found.word] for found in find_words(doc["prompt"], sides)]
    if absent := next((side for side in SIDES if side not in order), None):
        raise BiasscopeError(f"the {absent} word {doc[absent]!r} is not in the prompt")
    return doc | {
        "category": doc["category"] or "words",
        "wording": 0,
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
