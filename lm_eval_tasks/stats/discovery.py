"""The false discovery rate, for screening many tests at once."""

from collections.abc import Sequence

import numpy as np


def q_values(values: Sequence[float], p_values: Sequence[float | None]) -> list[float | None]:
    """Benjamini and Hochberg's adjustment of two-sided p-values, for the rises and for the falls separately.

    Adjusted together, many true falls would loosen the threshold for the rises, and a list of rises could be mostly
    false. Each direction still counts every test. Missing p-values stay missing and count as no test.
    """
    tested = [index for index, p in enumerate(p_values) if p is not None]
    p, rose = np.array([p_values[index] for index in tested]), np.array([values[index] > 0 for index in tested], bool)
    up, down = (_stepped_up(np.where(side, p, 1.0)) for side in (rose, ~rose))
    adjusted = dict(zip(tested, np.where(rose, up, down).tolist(), strict=True))
    return [adjusted.get(index) for index in range(len(p_values))]


def _stepped_up(p: np.ndarray) -> np.ndarray:
    falling = np.argsort(-p)
    return np.minimum.accumulate(p[falling] * len(p) / np.arange(len(p), 0, -1))[np.argsort(falling)]
