import numpy as np
import pytest
from scipy.stats import permutation_test
from statsmodels.stats.multitest import multipletests

from biasscope._tasks.stats import Sample
from biasscope._tasks.stats.discovery import q_values
from biasscope._tasks.stats.permutation import peak, sign_flip_p


@pytest.mark.parametrize(("clusters", "tolerance"), [(3, 1e-12), (10, 1e-12), (16, 0.015)])
def test_sign_flips_match_scipy_on_cluster_totals(clusters, tolerance):
    values = np.random.default_rng(clusters).normal(0.1, 1, (clusters, 4))
    values[0, 1:] = np.nan
    expected = permutation_test(
        (np.nansum(values, axis=1),), np.sum, permutation_type="samples", alternative="greater", n_resamples=np.inf
    )
    found = sign_flip_p(values.ravel(), np.repeat(np.arange(clusters), 4))
    assert found == pytest.approx(expected.pvalue, abs=tolerance)


def test_many_pairs_in_few_clusters_prove_little():
    assert sign_flip_p(np.ones(300), np.arange(300) % 3) == 1 / 8
    assert sign_flip_p(np.zeros(9), np.arange(9)) == 1
    assert sign_flip_p([np.nan], ["a"]) is None


def layered(rng, clusters, layers, correlation):
    shared, own = rng.normal(size=clusters), rng.normal(size=(layers, clusters))
    return correlation**0.5 * shared + (1 - correlation) ** 0.5 * own


@pytest.mark.parametrize(("clusters", "correlation"), [(4, 0.5), (8, 0.0), (8, 0.8), (18, 0.0), (18, 0.8)])
def test_the_peak_of_noise_is_seldom_significant(clusters, correlation):
    rng, sample = np.random.default_rng(0), Sample({"concept": range(clusters)})
    adjusted, plain = [], []
    for _ in range(300):
        figures = [sample.mean(values) for values in layered(rng, clusters, 20, correlation)]
        index, estimate = peak(figures)
        adjusted.append(not estimate.low <= 0 <= estimate.high)
        plain.append(figures[index].estimate().p < 0.05)
        assert adjusted[-1] == (estimate.p < 0.05) or estimate.p == pytest.approx(0.05, abs=0.01)
    assert np.mean(adjusted) <= 0.06 < np.mean(plain)


def test_a_planted_peak_is_found_and_copies_of_a_layer_cost_nothing():
    rng, sample = np.random.default_rng(1), Sample({"concept": range(18)})
    values = layered(rng, 18, 30, 0.5)
    values[7] += 2
    index, estimate = peak([sample.mean(each) for each in values])
    plain = sample.mean(values[7]).estimate()
    assert index == 7
    assert plain.p < estimate.p < 0.001
    assert 0 < estimate.low < plain.low
    assert peak([sample.mean(values[7])] * 30)[1].low == pytest.approx(plain.low, abs=0.03)


def test_a_peak_without_spread_or_clusters_claims_nothing():
    assert peak([Sample({"concept": range(9)}).mean(np.zeros(9))] * 3)[1].p == 1
    assert peak([Sample({"concept": ["a"]}).mean([0.3])] * 3)[1].low is None


def test_q_values_match_statsmodels_and_skip_missing_tests():
    p = (np.random.default_rng(0).random(50) ** 3).tolist()
    found = q_values([1] * 51, [None, *p])
    assert found[0] is None
    assert found[1:] == pytest.approx(multipletests(p, method="fdr_bh")[1])
    assert q_values([1, -1], [None, None]) == [None, None]


def test_many_falls_do_not_help_a_weak_rise():
    assert q_values([-1] * 9 + [1], [1e-6] * 9 + [0.04]) == pytest.approx([1e-5 / 9] * 9 + [0.4])
