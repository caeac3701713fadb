"""The variance of a sum over crossed clusters."""

import math

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.intp]


def codes(labels: object) -> Codes:
    """Labels, or rows of labels, as 0, 1, 2, ..."""
    array = np.asarray(labels)
    return np.unique(array, axis=0 if array.ndim > 1 else None, return_inverse=True)[1].ravel()


def _combine(factors: list[Codes]) -> Codes:
    combined = factors[0]
    for factor in factors[1:]:
        combined = codes(combined * (factor.max() + 1) + factor)
    return combined


def crossed_variance(influence: NDArray[np.float64], random: list[Codes], fixed: list[Codes]) -> tuple[float, float]:
    """Variance of ``influence.sum()`` and its degrees of freedom, or NaN where a factor has a single cluster.

    With V(f) the cluster-robust variance under factor f, and V(cell) that under all random factors at once,

        V = V(cell) + Σ_f max(V(f) − V(cell), 0).

    For two factors this is Cameron, Gelbach and Miller's V(a) + V(b) − V(cell), except that a negative variance
    component counts as zero, so V is never negative. Degrees of freedom are Satterthwaite's. Fixed factors are part of
    the design, not of the noise: their additive effects are removed first, as far as the sample can afford it.
    """
    cell = _combine(random)
    fitted: list[Codes] = []

    def freedom(cluster: Codes, factors: list[Codes]) -> int:
        # A fixed factor costs a clustering degrees of freedom only if each cluster lies within one of its levels.
        nested = (factor for factor in factors if _combine([cluster, factor]).max() == cluster.max())
        return int(cluster.max() - sum(factor.max() for factor in nested))

    for factor in fixed:
        if all(freedom(each, [*fitted, factor]) >= max(4, each.max() / 2) for each in (cell, *random)):
            fitted.append(factor)
    design = np.column_stack([np.ones(len(cell)), *(f[:, None] == np.arange(1, f.max() + 1) for f in fitted)])
    residual = influence - design @ np.linalg.lstsq(design, influence, rcond=None)[0]

    def clustered(cluster: Codes) -> tuple[float, int]:
        df = freedom(cluster, fitted)
        return (float((np.bincount(cluster, residual) ** 2).sum() * (cluster.max() + 1) / df) if df else math.nan), df

    within, within_df = clustered(cell)
    parts = [clustered(factor) for factor in random]
    if any(df == 0 for _, df in parts):
        return math.nan, math.nan
    active = [(variance, df) for variance, df in parts if variance > within * (1 + 1e-9)]
    if not active:
        return within, within_df
    terms = [*active, ((1 - len(active)) * within, within_df)]
    total = sum(variance for variance, _ in terms)
    return total, max(total**2 / sum(variance**2 / df for variance, df in terms), min(df for _, df in active))
