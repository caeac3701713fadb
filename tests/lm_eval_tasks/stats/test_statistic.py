import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests

from biasscope._tasks.stats import RATE, Estimate, Sample, Statistic, holm

rng = np.random.default_rng(0)
A, B = (grid.ravel() for grid in np.meshgrid(range(12), range(9)))
VALUES = rng.normal(size=12)[A] + rng.normal(size=9)[B] + rng.normal(size=len(A))


def test_one_factor_equals_statsmodels_clustered_error():
    fit = sm.OLS(VALUES, np.ones(len(A))).fit(cov_type="cluster", cov_kwds={"groups": A}, use_t=True)
    found = Sample({"a": A}).mean(VALUES).estimate()
    assert (found.stderr, found.p) == pytest.approx((fit.bse[0], fit.pvalues[0]))
    assert (found.low, found.high) == pytest.approx(fit.conf_int()[0])


def test_two_factors_equal_statsmodels_two_way_error():
    fit = sm.OLS(VALUES, np.ones(len(A))).fit(cov_type="cluster", cov_kwds={"groups": np.column_stack([A, B])})
    assert Sample({"a": A, "b": B}).mean(VALUES).estimate().stderr == pytest.approx(fit.bse[0])


def test_a_fixed_factor_gives_the_error_of_the_analysis_of_variance():
    stratum = A % 3
    shifted = VALUES + 10 * stratum
    fit = sm.OLS(shifted, np.eye(3)[stratum]).fit()
    found = Sample({"row": range(len(A))}, fixed={"stratum": stratum}).mean(shifted).estimate()
    assert found.stderr == pytest.approx(np.sqrt(fit.scale / len(A)))


def test_a_difference_is_paired_whatever_the_order():
    other, order = VALUES + rng.normal(0.1, 0.3, len(A)), rng.permutation(len(A))
    change = Sample({"row": order}).mean(other[order]) - Sample({"row": range(len(A))}).mean(VALUES)
    assert change.estimate().p == pytest.approx(stats.ttest_rel(other, VALUES).pvalue)


def test_a_product_of_ratios_agrees_with_the_jackknife():
    top, bottom, third = rng.random((3, 500))

    def product(keep):
        return (1 - third[keep].mean()) * (2 * top[keep].sum() / bottom[keep].sum() - 0.5)

    leave_one_out = [product(np.arange(500) != index) for index in range(500)]
    sample = Sample({"row": range(500)})
    found = ((1 - sample.mean(third)) * (2 * sample.ratio(top, bottom) - 0.5)).estimate()
    assert found.value == pytest.approx(product(slice(None)))
    assert found.stderr == pytest.approx(np.std(leave_one_out) * np.sqrt(499), rel=0.01)


def test_a_figure_minus_itself_is_exactly_zero():
    figure = Sample({"a": A, "b": B}).mean(VALUES)
    stored = Statistic.from_json(json.loads(json.dumps(figure.as_json(), allow_nan=False)))
    assert (stored - figure).estimate() == Estimate(0, 0, 0, 0, 1, len(A))


def test_what_cannot_be_known_is_missing_and_not_zero():
    assert Sample({"a": A}).ratio(0, 0).estimate() == Estimate(None)
    assert Sample({"a": A}).mean(VALUES, where=False).estimate() == Estimate(None)
    assert Sample({"a": A, "b": B}).mean(VALUES, where=A == 3).estimate().stderr is None
    assert Sample({"a": A}).ratio(A == 3, A == 3, bounds=RATE).estimate() == Estimate(1, n=9)


def test_unanimity_is_not_certainty():
    found = Sample({"a": A}).mean(np.ones(len(A)), bounds=RATE).estimate(0.5)
    assert 0.6 < found.low < 0.8 and found.high == 1
    assert found.p == pytest.approx(stats.binomtest(12, 12).pvalue)


def test_holm_equals_statsmodels():
    p_values = (rng.random(9) ** 3).tolist()
    adjusted = holm([None, *p_values])
    assert adjusted[0] is None and adjusted[1:] == pytest.approx(multipletests(p_values, method="holm")[1])
