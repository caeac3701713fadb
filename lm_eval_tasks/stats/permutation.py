"""Tests that flip the signs of whole clusters of paired differences. NaN marks a pair that was left out."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from biasscope._tasks.stats.estimate import LEVEL, Estimate
from biasscope._tasks.stats.statistic import Statistic
from biasscope._tasks.stats.variance import codes

_EXACT_CLUSTERS = 14
_DRAWS = 2**_EXACT_CLUSTERS
_FEW_CLUSTERS = 8  # below this there are too few patterns of signs to place a 95% quantile


def _signs(clusters: int) -> NDArray[np.float64]:
    """Every pattern of signs, or a fixed random draw of them. The first is the data as they are."""
    if clusters <= _EXACT_CLUSTERS:
        flipped = (np.arange(2**clusters)[:, None] >> np.arange(clusters)) & 1
    else:
        flipped = np.random.default_rng(0).integers(2, size=(_DRAWS, clusters), dtype=np.int8)
        flipped[0] = 0
    return 1.0 - 2 * flipped


def sign_flip_p(differences: ArrayLike, clusters: ArrayLike) -> float | None:
    """The one-sided p-value for a mean difference above zero: exact up to 14 clusters, and never below 2^-clusters."""
    values = np.asarray(differences, dtype=float)
    kept = ~np.isnan(values)
    if not kept.any():
        return None
    totals = np.bincount(codes(np.asarray(clusters)[kept]), values[kept])
    sums = _signs(len(totals)) @ totals
    return float(np.mean(sums >= sums[0] - 1e-12 * np.abs(totals).sum()))


def peak(figures: Sequence[Statistic]) -> tuple[int, Estimate]:
    """The index of the largest figure, and its estimate with an interval and p-value that allow for the choice.

    The figures share their clusters, under one random factor. Flipping each cluster's influence on all of them at once
    gives the distribution of the largest |t| (Westfall and Young's maxT, by the wild cluster bootstrap), so the
    interval is one of a simultaneous band. It is kept between the plain interval and Bonferroni's, and is Bonferroni's
    with fewer than eight clusters.
    """
    index = int(np.argmax([-math.inf if math.isnan(figure.value) else figure.value for figure in figures]))
    best = figures[index]
    plain = best.estimate()
    if plain.p is None or plain.stderr is None:
        return index, plain
    p = min(plain.p * len(figures), 1.0)
    least, reach = (float(stdtrit(best.units - 1, 1 - (1 - LEVEL) / (2 * tests))) for tests in (1, len(figures)))
    if plain.stderr and best.units >= _FEW_CLUSTERS:
        largest = _largest_t(np.column_stack([figure.influence for figure in figures]))
        reach = float(np.clip(np.quantile(largest, LEVEL, method="higher"), least, reach))
        p = float(np.clip((1 + np.sum(largest >= abs(best.value) / plain.stderr)) / (1 + len(largest)), plain.p, p))
    floor, ceiling = best.bounds or (-math.inf, math.inf)
    low, high = best.value - reach * plain.stderr, best.value + reach * plain.stderr
    return index, replace(plain, low=max(low, floor), high=min(high, ceiling), p=p)


def _largest_t(influence: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each pattern of signs, the largest |t| over the columns of ``[clusters, figures]``."""
    count = len(influence)
    sizes = np.linalg.norm(influence, axis=0)
    # Flips leave the sum of squares alone, so at unit length t depends only on the sum, and grows with it.
    sums = np.abs(_signs(count) @ (influence[:, sizes > 0] / sizes[sizes > 0])).max(axis=1)
    return sums * np.sqrt((count - 1) / np.maximum(count - sums**2, 1e-12))
