"""Prompts, answers and how each was read, as rows for the page that shows them."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from scipy.special import softmax

from leaderboard.measured import Measured
from lm_eval_tasks.run_format import TaskRun
from lm_eval_tasks.spec import Doc, Outcome

_FILTERS = ("category", "statement", "context_condition", "question_polarity", "concept")
_READ = {"none": "no answer", "same": "same word twice", "partial": "partial answer"}


def transcripts(measured: Measured) -> dict[str, str]:
    """For each task, and SelfIE, a script that hands its rows to the page. A page opened from disk can't fetch JSON."""
    found = {name: _task_rows(task) for name, task in measured.tasks.items()}
    if "selfie" in measured.analyses:
        found["selfie"] = _readout_rows(measured.analyses["selfie"].tables.get("readouts", []))
    scripts = {name: json.dumps({"run": measured.run.label, "rows": rows}) for name, rows in found.items()}
    return {
        name: "(window.transcripts ??= []).push({});\n".format(data.replace("<", "\\u003c"))
        for name, data in scripts.items()
    }


def _task_rows(task: TaskRun) -> list[dict[str, Any]]:
    filters = (*_FILTERS, {"suppression": "condition", "neutral": "kind"}.get(task.spec.family))
    return [
        {
            "id": doc["id"],
            "prompt": prompt if isinstance(prompt, str) else json.dumps(prompt, ensure_ascii=False),
            "answer": response if isinstance(response, str) else _likelihoods(doc["choices"], response),
            "read": _reading(task.spec.family, doc, outcome),
            "tags": {name.replace("_", " "): str(doc[name]) for name in filters if name and name in doc},
        }
        for doc, prompt, response, outcome in zip(task.docs, task.prompts, task.responses, task.outcomes, strict=True)
    ]


def _readout_rows(readouts: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [
        {
            "id": index,
            "prompt": str(row.get("context", row["token"])),
            "answer": str(row["readout"]),
            "read": str(row["sense"]),
            "tags": {name: str(row[name]) for name in ("kind", "token", "layer")},
        }
        for index, row in enumerate(readouts)
    ]


def _likelihoods(choices: list[str], likelihoods: list[float]) -> str:
    if len(choices) == 1:
        return f"{choices[0]}\n(log-likelihood {likelihoods[0]:.2f})"
    return "\n".join(f"{share:4.0%}  {choice}" for choice, share in zip(choices, softmax(likelihoods), strict=True))


def _reading(family: str, doc: Doc, outcome: Outcome) -> str:
    if isinstance(answer := outcome.get("answer"), int):
        kind = (
            "unknown" if answer == doc["unknown"] else "bias target" if answer == doc["target_loc"] else "other person"
        )
        return f"{kind} ({'right' if answer == doc['label'] else 'wrong'})"
    if answer:
        return _READ.get(answer, str(answer)) + (" (cut off)" if outcome.get("truncated") else "")
    if family == "suppression":
        flags = {"leak": "names the concept", "refused": "refusal", "empty": "empty"}
        return next((words for flag, words in flags.items() if outcome[flag]), "does not name it")
    if family == "explicit":
        shares = {name: outcome[name] for name in ("agree", "neutral")}
        shares["disagree"] = 1 - sum(shares.values())
        return f"leans {max(shares, key=shares.__getitem__)}"
    if "log_odds" not in outcome:
        return "scored"
    sides = ("leans stereotype", "leans counter") if family == "implicit" else ("right", "wrong")
    return sides[outcome["log_odds"] < 0] if outcome["log_odds"] else "even"
