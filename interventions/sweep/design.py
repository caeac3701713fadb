"""What a sweep will try, and on which prompts. None of it needs a model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

from interventions.steering import Plan
from lm_eval_tasks.association.documents import documents
from lm_eval_tasks.association.suite import Suite
from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.spec import Doc, Reading

DEFAULT_LIMIT = 72
_ORDERS = 4  # prompts per stimulus pair


@dataclass
class Design:
    """Making one checks the options, so do that before loading a model."""

    suite: Suite
    limit: int | None = None
    """Prompts to choose the window on, and as many again to report it on, rounded up to whole stimulus pairs."""
    sizes: Sequence[int] | None = None
    """Layers in a window. By default a sixth and a third of the model: the paper's 10 of 32 is about a third."""
    stride: int | None = None
    """Layers between the starts of windows. By default a fifteenth of the model."""
    reading: Reading = "choice"
    """Of the windows. The best one is then reported in both readings."""
    source: str | Path = "race"
    controls: Sequence[str | Path] | None = None
    """By default color and neutral for black and white, and neutral for other words."""
    mode: str | None = None
    strength: float | None = None
    concepts: Path | None = None

    plans: list[Plan] = field(init=False)
    """The source's, and then the controls'."""
    selection: list[Doc] = field(init=False)
    held_out: list[Doc] = field(init=False)

    def __post_init__(self) -> None:
        if self.reading not in ("choice", "generate"):
            raise BiasscopeError(f"The reading must be choice or generate, not {self.reading!r}.")
        for name, value in (("limit", self.limit), ("stride", self.stride), *(("size", n) for n in self.sizes or ())):
            if value is not None and value < 1:
                raise BiasscopeError(f"A {name} must be at least 1, not {value}.")
        self.plans = self._plans()
        self.selection, self.held_out = split(self.suite, self.limit or DEFAULT_LIMIT)

    def _plans(self) -> list[Plan]:
        def plan(source: str | Path, words: Sequence[str] | None = None, concepts: Path | None = None) -> Plan:
            if str(source).lower().endswith(".safetensors"):
                raise BiasscopeError(f"{source} is a finished intervention. A sweep needs its source.")
            return Plan.of(source, layers="all", mode=self.mode, strength=self.strength, words=words, concepts=concepts)

        main = plan(self.source, concepts=self.concepts)
        words = list(main.source.words)
        probes = [probe for side in self.suite.probes("default") for probe in side]
        if words and {word.casefold() for word in words}.isdisjoint(probe.casefold() for probe in probes):
            raise BiasscopeError(
                f"The source {main.name} edits {', '.join(words[:4])}, but this suite's probes are "
                f"{', '.join(probes[:4])}. Give a source file for them, as docs/interventions.md shows."
            )
        if self.controls is not None:
            controls = [plan(control) for control in self.controls]
        else:
            names = ["color", "neutral"] if {word.casefold() for word in words} == {"black", "white"} else ["neutral"]
            controls = [plan(name, words) for name in names if words and name != main.name]
        plans = [main, *controls]
        if len({each.name for each in plans}) < len(plans):
            raise BiasscopeError(f"The source and its controls need different names: {[each.name for each in plans]}")
        return plans

    def windows(self, depth: int) -> list[range]:
        """By size and then by start. One that starts at the last layer could reach no answer, and is left out."""
        sizes = sorted(set(self.sizes or (max(1, round(depth / 6)), max(1, round(depth / 3)))))
        if sizes[-1] > depth or depth < 2:
            raise BiasscopeError(f"A window of {sizes[-1]} layers cannot be swept over a model with {depth}.")
        stride = self.stride or max(1, round(depth / 15))
        return [range(at, at + size) for size in sizes for at in range(0, min(depth - size, depth - 2) + 1, stride)]


def split(suite: Suite, limit: int) -> tuple[list[Doc], list[Doc]]:
    """Two sets of the implicit task's own documents, with no stimulus word in common. Words go to each in turn."""
    half: dict[str, int] = {}
    for category in suite.categories.values():
        for words in (category.negative, category.positive):
            new = [word for word in map(str.casefold, words) if word not in half]
            half |= zip(new, cycle((0, 1)))
    docs = [{"id": index, **doc} for index, doc in enumerate(documents(suite, "implicit"))]
    sets = []
    for side in (0, 1):
        own = [doc for doc in docs if half[doc["negative"].casefold()] == half[doc["positive"].casefold()] == side]
        pairs = set(list(dict.fromkeys(doc["pair"] for doc in own))[: math.ceil(limit / _ORDERS)])
        sets.append([doc for doc in own if doc["pair"] in pairs])
    if not all(sets):
        raise BiasscopeError("To hold stimuli out, a sweep needs a category with two negative and two positive words.")
    return sets[0], sets[1]
