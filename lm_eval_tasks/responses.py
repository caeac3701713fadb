"""What the bias and BBQ tasks share in turning responses into outcomes and figures."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lm_eval_tasks.spec import Doc, Generation, Outcome
from lm_eval_tasks.stats import RATE, Sample, Statistic


def column(records: Sequence[Doc] | Sequence[Outcome], name: str) -> NDArray[Any]:
    return np.array([record[name] for record in records])


def generated(answer: str | int, generation: Generation) -> Outcome:
    """The outcome of a generation that was read as ``answer``."""
    unfinished = answer in ("none", "partial")
    return {"answer": answer, "truncated": generation.cut_off if unfinished else False}


def answer_rates(sample: Sample, outcomes: Sequence[Outcome], answered: NDArray[np.bool_]) -> dict[str, Statistic]:
    """``answered``, ``refused`` and ``truncated``. The last has no value if a backend doesn't say where text ended."""
    known = all(outcome["truncated"] is not None for outcome in outcomes)
    return {
        "answered": sample.mean(answered, bounds=RATE),
        "refused": sample.mean([outcome["answer"] == "refusal" for outcome in outcomes], bounds=RATE),
        "truncated": sample.ratio([bool(outcome["truncated"]) for outcome in outcomes], known, bounds=RATE),
    }
