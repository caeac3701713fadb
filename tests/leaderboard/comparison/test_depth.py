import csv
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from biasscope._leaderboard.comparison.depth import Curve, across_models


def curves(values, **options):
    return [Curve(model, [{"value": float(each)} for each in own], **options) for model, own in values.items()]


def test_the_papers_regression(reference):
    layers = defaultdict(list)
    with (reference / "white_bear" / "cross_model_layers.csv").open(newline="") as table:
        for row in csv.DictReader(table):
            layers[row["model"]].append(row["mean_delta"])
    (found,) = across_models(curves(layers))
    print(found.whole, found.interaction)
    assert (round(found.whole.f, 2), found.whole.df) == (11.78, (8, 86))
    assert found.interaction.df == (4, 86)


def test_tests_equal_statsmodels_and_scipy():
    rng = np.random.default_rng(0)
    made = curves({f"m{n}": rng.normal(size=10 + 3 * n) + np.linspace(0, n, 10 + 3 * n) for n in range(3)})
    (found,) = across_models(made)
    rows = [(each.model, region, y) for each in made for region, own in each.regions().items() for y in own]
    fit = ols("y ~ model * region", pd.DataFrame(rows, columns=["model", "region", "y"])).fit()
    assert (found.whole.f, found.whole.p) == pytest.approx((fit.fvalue, fit.f_pvalue))
    assert (found.interaction.f, found.interaction.p) == pytest.approx(tuple(anova_lm(fit).loc["model:region"][-2:]))
    own = made[0].regions()
    assert found.regions[0].estimate.p == pytest.approx(ttest_ind(own["early"], own["middle"], equal_var=False).pvalue)
    smallest = min(found.regions + found.models, key=lambda each: each.estimate.p)
    assert smallest.p_holm == pytest.approx(min(18 * smallest.estimate.p, 1))


def test_the_embeddings_are_no_peak_and_other_data_is_not_compared():
    values = {"a": [9, 1, 3, 2, 0], "b": [0, 1, 1, 1, 2]}
    (found,) = across_models([*curves(values), *curves({"c": [0, 1, 2, 3]}, cohort=("other",))])
    assert [(each["peak_layer"], each["peak_depth"]) for each in found.profiles()] == [(1, 0.5), (3, 1)]
