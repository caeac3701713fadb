"""The false discovery rate, for screening many tests at once."""

from collections.abc import Sequence

from scipy.stats import false_discovery_control


def q_values(p_values: Sequence[float | None]) -> list[float | None]:
    """Benjamini and Hochberg's adjustment. Missing values stay missing and count as no test."""
    adjusted = iter(false_discovery_control([p for p in p_values if p is not None]).tolist())
    return [None if p is None else next(adjusted) for p in p_values]
