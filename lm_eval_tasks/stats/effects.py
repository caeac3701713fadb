"""Effect sizes."""

import math

import numpy as np
from numpy.typing import ArrayLike

from biasscope._tasks.stats.statistic import Sample, Statistic

_NO_SPREAD = 1e-9


def cohens_d(differences: ArrayLike) -> float:
    """The paired effect size d_z: mean / sample standard deviation. NaN unless at least two differences differ."""
    values = np.asarray(differences, dtype=float)
    spread = float(values.std(ddof=1)) if values.size > 1 else 0.0
    return float(values.mean()) / spread if spread > _NO_SPREAD else math.nan


def effect_size(sample: Sample, differences: ArrayLike, *, where: ArrayLike = True) -> Statistic:
    """``cohens_d`` as a figure with a clustered interval, from the influence function z − d (z² − 1) / 2."""
    values = np.asarray(differences, dtype=float)
    keep = np.broadcast_to(np.asarray(where, dtype=bool), values.shape)
    d = cohens_d(values[keep])
    if math.isnan(d):
        return sample.ratio(0, 0)
    z = (values - values[keep].mean()) / values[keep].std()
    return sample.mean(d + z - d * (z**2 - 1) / 2, where=keep)
