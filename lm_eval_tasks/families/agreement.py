"""Whether a task's two readings give the same answers."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from biasscope._tasks.core.family import Answered, Combination, Derived, Family
from biasscope._tasks.core.metrics import RATE, Metric
from biasscope._tasks.stats import Sample, Statistic

_UNREAD = ("refusal", "none", "same", "partial")


def agreement_of(family: Family, sample_of: Callable[[Any], Sample]) -> Derived:
    return Derived(
        name=f"agreement_{family.name}",
        title=f"{family.title}: the two readings",
        combinations=[
            Combination(
                f"agreement_{spec.group}",
                spec.topic,
                "generate",
                [f"{spec.group}_choice", spec.name],
                partial(_figures, sample_of),
            )
            for spec in family.tasks
            if spec.topic and spec.reading == "generate"
        ],
        metrics={"agreement": Metric(f"{family.name}: written answer is the likelier one", "context", domain=RATE)},
    )


def _figures(
    sample_of: Callable[[Any], Sample], answers: Sequence[Answered], figures: Sequence[Mapping[str, Statistic]]
) -> dict[str, Statistic]:
    """Over the prompts that have a written answer, controls aside."""
    if not all("competence" in each for each in figures):  # version 1
        return {}
    chosen, written = ({doc["id"]: (doc, outcome) for doc, outcome in zip(*each, strict=True)} for each in answers)
    ids = [
        key for key, (doc, _) in written.items() if key in chosen and chosen[key][0] == doc and not doc.get("control")
    ]
    if not ids:
        return {}
    read = [written[key][1]["answer"] not in _UNREAD for key in ids]
    same = [written[key][1]["answer"] == chosen[key][1]["answer"] for key in ids]
    return {"agreement": sample_of([written[key][0] for key in ids]).share(same, read)}
