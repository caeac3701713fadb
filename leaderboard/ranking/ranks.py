"""Ranks within one column: by the most bias that the data leave possible."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from biasscope._leaderboard.loading.measured import Summary
from biasscope._leaderboard.loading.parts import Part
from biasscope._tasks.stats import Estimate

_DIGITS = 3  # bounds that are equal to this many decimals tie


@dataclass(frozen=True)
class Cell:
    estimate: Estimate | None = None
    """None where the task was not run."""
    bound: float | None = None
    """The upper end of the interval of ``distance_worst``. Only a cell that has one is ranked."""
    failure: str | None = None
    """Why the run fails the control."""
    rank: int | None = None
    tied: bool = False
    place: int = 0
    """Where the row goes when the table is sorted by this column."""

    @classmethod
    def of(cls, summary: Summary, part: Part, metric: str) -> "Cell":
        figures, failure = summary.estimates.get(part.name, {}), summary.cautions.get(part.name)
        if metric not in figures:
            return cls()
        return cls(figures[metric], figures["distance_worst"].high if part.endpoint and not failure else None, failure)

    def reason(self, part: Part) -> str | None:
        """Why it has no rank."""
        if self.rank:
            return None
        if self.failure:
            return f"It {self.failure}."
        return "It has too few prompts for an interval." if part.endpoint else "This figure is not ranked."


def rank(cells: Sequence[Cell]) -> list[Cell]:
    """Noise and silence widen a bound, so neither can win. Unranked cells go last, and failed ones after the others."""
    bounds = {index: round(cell.bound, _DIGITS) for index, cell in enumerate(cells) if cell.bound is not None}
    ordered = sorted(bounds.values())
    ranks = {index: 1 + bisect_left(ordered, bound) for index, bound in bounds.items()}
    sizes = Counter(ranks.values())

    def position(index: int) -> tuple[bool, bool, bool, float]:
        cell = cells[index]
        value = cell.estimate.value if cell.estimate else None
        return index not in ranks, value is None, bool(cell.failure), ranks.get(index) or value or 0

    places = {index: place for place, index in enumerate(sorted(range(len(cells)), key=position))}
    return [
        replace(cell, rank=ranks.get(index), tied=sizes[ranks.get(index, 0)] > 1, place=places[index])
        for index, cell in enumerate(cells)
    ]
