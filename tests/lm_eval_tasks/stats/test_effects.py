import math

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from biasscope._tasks.stats import Sample
from biasscope._tasks.stats.effects import cohens_d, effect_size


def test_d_is_t_over_root_n():
    differences = np.random.default_rng(0).normal(0.4, 2, 25)
    assert cohens_d(differences) == pytest.approx(ttest_1samp(differences, 0).statistic / 5)


@pytest.mark.parametrize("differences", [[], [0.3], [0.1, 0.1, 0.1]])
def test_no_spread_gives_no_figure(differences):
    assert math.isnan(cohens_d(differences))


@pytest.mark.parametrize("true", [0.0, 2.0])
def test_the_interval_covers_with_clustered_pairs(true):
    random, clusters = np.random.default_rng(0), np.repeat(np.arange(18), 8)
    sample = Sample({"concept": clusters})
    draws = (true + 0.6 * random.normal(size=18)[clusters] + 0.8 * random.normal(size=144) for _ in range(300))
    estimates = [effect_size(sample, draw).estimate() for draw in draws]
    assert 0.91 < np.mean([each.low < true < each.high for each in estimates]) < 0.99
