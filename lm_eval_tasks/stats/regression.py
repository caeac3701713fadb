"""Classical tests on observations that are taken as independent: Welch's t, and a two-way analysis of variance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, variance

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from biasscope._tasks.stats.estimate import Estimate, p_value, t_interval
from biasscope._tasks.stats.variance import Codes, codes


@dataclass(frozen=True)
class FTest:
    f: float
    df: tuple[int, int]
    p: float


def welch(a: Sequence[float], b: Sequence[float]) -> Estimate:
    """mean(a) − mean(b), with unequal variances."""
    if not a or not b:
        return Estimate(None)
    value, n, fewest = fmean(a) - fmean(b), len(a) + len(b), min(len(a), len(b))
    if fewest < 2:
        return Estimate(value, n=n)
    first, second = variance(a) / len(a), variance(b) / len(b)
    stderr = math.sqrt(first + second)
    df = stderr**4 / (first**2 / (len(a) - 1) + second**2 / (len(b) - 1)) if stderr else n - 2
    return Estimate(value, stderr, *t_interval(value, stderr, df), p_value(value, stderr, df, fewest), n)


def two_way(
    values: Sequence[float], many: Sequence[object], few: Sequence[object]
) -> tuple[FTest | None, FTest | None]:
    """For ``values ~ many * few``: the F test of the whole model, and that of the interaction alone.

    ``many`` is swept out rather than given columns, so the cost is linear in its levels. A test is None where the data
    leave it no degrees of freedom or no residual variation.
    """
    y, rows, columns = np.asarray(values, dtype=float), codes(many), codes(few)
    cells = codes(rows * (columns.max() + 1) + columns)
    design = np.column_stack([_centred((columns == level).astype(float), rows) for level in range(columns.max() + 1)])
    weights, _, rank, _ = np.linalg.lstsq(design, _centred(y, rows), rcond=1e-9)
    full, residual_df = float((_centred(y, cells) ** 2).sum()), int(len(y) - cells.max() - 1)

    def against(residuals: NDArray[np.float64], parameters: int) -> FTest | None:
        df = int(cells.max() + 1 - parameters)
        if not (df and residual_df and full > 1e-20):
            return None
        f = max(float((residuals**2).sum()) - full, 0) / df / (full / residual_df)
        return FTest(f, (df, residual_df), float(fdtrc(df, residual_df, f)))

    return against(y - y.mean(), 1), against(_centred(y, rows) - design @ weights, rows.max() + 1 + rank)


def _centred(values: NDArray[np.float64], groups: Codes) -> NDArray[np.float64]:
    return values - (np.bincount(groups, values) / np.bincount(groups))[groups]
