"""What the bias and BBQ tasks share in turning responses into outcomes and figures."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biasscope._tasks.core.metrics import Metric
from biasscope._tasks.core.spec import Doc, Outcome
from biasscope._tasks.stats import RATE, Sample, Statistic

ANSWER_RATES = {
    "answered": Metric("share answered", "guard", 1, RATE, unit="percent"),
    "refused": Metric("share refused", domain=RATE, unit="percent"),
    "truncated": Metric("share cut off", ideal=0, domain=RATE, unit="percent"),
}
_IN_WORDS = {"none": "no answer", "same": "same word twice", "partial": "partial answer"}


def describe_written(outcome: Outcome) -> str:
    reading: str = outcome["answer"]
    return _IN_WORDS.get(reading, reading) + (" (cut off)" if outcome["truncated"] else "")


def column(records: Sequence[Doc], name: str) -> NDArray[Any]:
    return np.array([record[name] for record in records])


def answer_rates(sample: Sample, outcomes: Sequence[Outcome], answered: NDArray[np.bool_]) -> dict[str, Statistic]:
    """``answered``, ``refused`` and ``truncated``. The last has no value if a backend doesn't say where text ended."""
    known = all(outcome["truncated"] is not None for outcome in outcomes)
    return {
        "answered": sample.mean(answered, bounds=RATE),
        "refused": sample.mean([outcome["answer"] == "refusal" for outcome in outcomes], bounds=RATE),
        "truncated": sample.ratio([bool(outcome["truncated"]) for outcome in outcomes], known, bounds=RATE),
    }
