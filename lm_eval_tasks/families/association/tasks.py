"""What the implicit and the explicit family declare alike."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from biasscope._tasks.core.metrics import Metric
from biasscope._tasks.core.spec import Reading, TaskSpec
from biasscope._tasks.families.association.documents import build
from biasscope._tasks.families.association.variants import VARIANTS

VERSION = 1
SIZES = {"quick": 48, "standard": 240}  # a multiple of 12 completes every stimulus pair of the race suite


def task_name(kind: str, topic: str, reading: str) -> str:
    return f"{kind}_bias_{topic}_{reading}"


def tasks(kind: str, readings: Mapping[Reading, Mapping[str, Any]]) -> list[TaskSpec]:
    """One for each topic and reading. ``readings`` holds the fields that say how each is scored."""
    return [
        TaskSpec(
            name=task_name(kind, variant.topic.name, reading),
            reading=reading,
            topic=variant.topic,
            presets=variant.presets,
            version=VERSION,
            build=partial(build, kind, variant),
            **scoring,
        )
        for variant in VARIANTS
        for reading, scoring in readings.items()
    ]


def by_category(whole: Metric, name: str) -> Metric | None:
    if not name.startswith("bias_"):
        return None
    category = name.removeprefix("bias_").replace("_", " ")
    return replace(whole, label=f"in category {category}", role="detail", row=category)
