"""Every figure, standard error, interval and p-value in biasscope comes from this package."""

from biasscope._tasks.stats.estimate import Estimate, holm
from biasscope._tasks.stats.statistic import RATE, Sample, Statistic

__all__ = ["RATE", "Estimate", "Sample", "Statistic", "holm"]
