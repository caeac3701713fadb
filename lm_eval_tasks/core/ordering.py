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
    """Give each unit a level. A unit is a list of traits, of which the first is its stratum.

    Each stratum goes through all the levels before it repeats one. Within that, a unit gets the level that is least
    used overall, and then the one that has met its traits least. Plain cycling would tie a level to a trait whenever
    one count divides the other, as 3 wordings do 15 words.
    """
    met: Counter[tuple[int, int, Hashable]] = Counter()
    used = [0] * len(levels)
    unused: dict[Hashable, list[int]] = {}
    chosen = []
    for traits in units:
        # Each stratum's round starts one level further on, which makes a Latin square where nothing else decides.
        start = [*unused, traits[0]].index(traits[0]) if not unused.get(traits[0]) else 0
        left = unused[traits[0]] = unused.get(traits[0]) or [(start + n) % len(levels) for n in range(len(levels))]
        fewest = min(used[each] for each in left)
        rarest = (each for each in left if used[each] == fewest)
        level = min(rarest, key=lambda each: sum(met[each, place, trait] for place, trait in enumerate(traits)))
        left.remove(level)
        used[level] += 1
        met.update((level, place, trait) for place, trait in enumerate(traits))
        chosen.append(levels[level])
    return chosen
