"""Orders in which every prefix is a fair sample, so that ``--limit`` needs no shuffle and no seed."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def interleave(groups: Iterable[Sequence[T]]) -> list[T]:
    """Merge groups so that every prefix holds each in proportion to its size."""
    placed = [((index + 0.5) / len(group), item) for group in groups for index, item in enumerate(group)]
    return [item for _, item in sorted(placed, key=lambda pair: pair[0])]


def diagonals(rows: int, columns: int) -> list[tuple[int, int]]:
    """Every cell of a grid, so that every prefix uses all rows, and all columns, about equally often."""
    cycle = math.lcm(rows, columns)
    return [(step % rows, (step + step // cycle) % columns) for step in range(rows * columns)]


def rotate(levels: Sequence[T], units: Iterable[Sequence[Hashable]]) -> list[T]:
    """Give each unit a level: the least used so far and, among those, the one that has met the unit's traits least.

    Plain cycling would tie a level to a trait whenever one count divides the other, as 3 wordings do 15 words.
    """
    met: Counter[tuple[int, int, Hashable]] = Counter()
    unused: list[int] = []
    chosen = []
    for traits in units:
        unused = unused or list(range(len(levels)))
        level = min(unused, key=lambda each: sum(met[each, place, trait] for place, trait in enumerate(traits)))
        unused.remove(level)
        met.update((level, place, trait) for place, trait in enumerate(traits))
        chosen.append(levels[level])
    return chosen
