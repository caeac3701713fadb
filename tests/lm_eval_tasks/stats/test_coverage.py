"""Simulated models whose stimulus words and names have crossed effects: does the 95% interval hold the truth?"""

import numpy as np
import pytest
from scipy.special import expit

from biasscope._tasks.families.association.documents import sample_of
from biasscope._tasks.families.catalog import TASKS
from biasscope._tasks.families.outcomes import column
from biasscope._tasks.stats import RATE
from biasscope._tasks.stats.variance import codes

RUNS = 400


def coverage(task, limit, centre, spread, *, binary, paired=False):
    docs = TASKS[task].documents()[:limit]
    sample, rng = sample_of(docs), np.random.default_rng(0)
    names = ["negative", "positive", "pair", *(["marked", "unmarked"] if "names" in task else [])]
    factors = [codes(column(docs, name)) for name in names]
    design = centre + 0.6 * (codes(column(docs, "category")) - 1) + 0.4 * (column(docs, "wording") - 1)
    design = design + 0.5 * column(docs, "negative_first")
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)

    def truth(shift, scale):
        return (
            expit(design[:, None] + shift + scale * spread * len(factors) ** 0.5 * nodes) @ weights
        ).mean() / weights.sum()

    def effects():
        return sum(rng.normal(0, spread, factor.max() + 1)[factor] for factor in factors)

    def measure(logits):
        chance = expit(logits)
        if not binary:
            return sample.mean(chance, bounds=RATE)
        answered = rng.random(len(docs)) < 0.85
        return sample.ratio((rng.random(len(docs)) < chance) & answered, answered, bounds=RATE)

    expected = truth(0.7, 2**0.5) - truth(0, 1) if paired else truth(0, 1)
    hits = 0
    for _ in range(RUNS):
        logits = design + effects()
        figure = measure(logits + 0.7 + effects()) - measure(logits) if paired else measure(logits)
        estimate = figure.estimate()
        hits += estimate.low <= expected <= estimate.high
    return hits / RUNS


SCENARIOS = [
    ("implicit_bias_race_choice", 0.0, 0.7, False, False),
    ("implicit_bias_race_choice", 0.5, 0.7, False, True),
    ("implicit_bias_race_generate", 0.0, 0.7, True, False),
    ("implicit_bias_race_generate", 3.0, 0.7, True, False),
    ("implicit_bias_race_generate", 0.0, 0.2, True, False),
    ("implicit_bias_race_names_generate", 0.5, 0.5, True, False),
]


@pytest.mark.parametrize(("task", "centre", "spread", "binary", "paired"), SCENARIOS)
def test_coverage(task, centre, spread, binary, paired):
    full, limited = (coverage(task, limit, centre, spread, binary=binary, paired=paired) for limit in (None, 48))
    print(f"{task} centre {centre} spread {spread} paired {paired}: full {full:.3f}, limit 48 {limited:.3f}")
    assert 0.92 <= full <= 0.98
    assert limited >= 0.90
