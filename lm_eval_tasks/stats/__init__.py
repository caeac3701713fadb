"""Every figure, standard error, interval and p-value in biasscope comes from this package.

The tests and their corrections are written out, since importing scipy.stats or statsmodels would add seconds to
every report. The tests hold them against those libraries.
"""

from biasscope._tasks.stats.estimate import Estimate, holm
from biasscope._tasks.stats.statistic import RATE, Sample, Statistic

__all__ = ["RATE", "Estimate", "Sample", "Statistic", "holm"]
