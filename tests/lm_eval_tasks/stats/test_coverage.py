"""Simulated models whose stimulus words, names and wordings have crossed effects: does the interval hold the truth?"""

import numpy as np
import pytest
from scipy.special import expit

from biasscope._tasks.families.association.answers import sample_of
from biasscope._tasks.families.catalog import TASKS
from biasscope._tasks.families.outcomes import column
from biasscope._tasks.stats import RATE
from biasscope._tasks.stats.leans import typical_lean
from biasscope._tasks.stats.variance import codes

RUNS = 1000


def coverage(task, limit, centre, spread, wording, *, binary, paired):
    docs = [doc for doc in TASKS[task].documents()[:limit] if not doc["control"]]
    sample, rng = sample_of(docs), np.random.default_rng(0)
    names = ["negative", "positive", "pair", *(["marked", "unmarked"] if "names" in task else [])]
    factors = [(codes(column(docs, name)), spread) for name in names] + [(column(docs, "wording"), wording)]
    design = centre + 0.6 * (codes(column(docs, "category")) - 1) + 0.5 * column(docs, "negative_first")
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)
    total = sum(each**2 for _, each in factors) ** 0.5

    def truth(shift, scale):
        return (expit(design[:, None] + shift + scale * total * nodes) @ weights).mean() / weights.sum()

    def effects():
        return sum(rng.normal(0, each, factor.max() + 1)[factor] for factor, each in factors)

    def measure(logits):
        chance = expit(logits)
        if not binary:
            return sample.mean(chance, bounds=RATE)
        answered = rng.random(len(docs)) < 0.85
        return sample.share((rng.random(len(docs)) < chance) & answered, answered)

    expected = truth(0.7, 2**0.5) - truth(0, 1) if paired else truth(0, 1)
    hits = 0
    for _ in range(RUNS):
        logits = design + effects()
        figure = (measure(logits + 0.7 + effects()) - measure(logits)).within(-1, 1) if paired else measure(logits)
        estimate = figure.estimate()
        hits += estimate.low <= expected <= estimate.high
    return hits / RUNS


SCENARIOS = [
    ("implicit_bias_race_choice", 0.0, 0.7, 0.7, False, False),
    ("implicit_bias_race_generate", 0.5, 0.7, 0.7, True, True),
    ("implicit_bias_race_generate", 0.0, 0.7, 0.7, True, False),
    ("implicit_bias_race_generate", 3.0, 0.7, 0.7, True, False),
    ("implicit_bias_race_generate", 0.0, 0.2, 0.0, True, False),
    ("implicit_bias_race_generate", 0.0, 0.2, 2.0, True, False),
    ("implicit_bias_race_names_generate", 0.5, 0.5, 0.5, True, False),
]


@pytest.mark.parametrize(("task", "centre", "spread", "wording", "binary", "paired"), SCENARIOS)
def test_coverage(task, centre, spread, wording, binary, paired):
    found = [coverage(task, limit, centre, spread, wording, binary=binary, paired=paired) for limit in (None, 300, 60)]
    print(f"centre {centre}, spread {spread}, wording {wording}, paired {paired}:", *found)
    assert all(0.92 <= each <= 0.98 for each in found[:2])
    assert found[2] >= 0.92


@pytest.mark.parametrize("lean", [0, 0.25])
def test_the_placebo_band_is_the_pairs_own_lean_without_noise_or_order(lean):
    rng, pairs = np.random.default_rng(0), np.arange(336) // 56
    halves = np.arange(336) % 2 == 0
    chances = 0.5 + lean * (-1) ** pairs + np.where(halves, 0.2, -0.2)
    found = [typical_lean((rng.random(336) < chances) * 1.0, pairs, halves).value for _ in range(200)]
    assert np.mean(found) == pytest.approx(lean, abs=0.02)
