import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from biasscope._probes.concepts.probe.logistic import fitted_logits, inner_products, quality


def logits_of(features, train, labels):
    return fitted_logits(inner_products(features, train), train, labels)


@pytest.mark.parametrize(("rows", "width", "rank"), [(37, 576, 576), (37, 576, 2), (120, 5, 5), (5, 64, 64)])
def test_logits_match_liblinear(rows, width, rank):
    rng = np.random.default_rng(rows + rank)
    labels = np.arange(rows) < 0.4 * rows
    latent = rng.normal(size=(4, rows + 20, rank))
    latent[:, :rows, 0] += labels * np.array([0, 1, 3, 30])[:, None]
    features = (latent @ rng.normal(size=(rank, width)) * rng.lognormal(0, 3, width)).astype(np.float32)
    features[..., 0] += 1000 * features[..., 0].std()
    features[..., 1] = 7.3
    for own, found in zip(features.astype(float), logits_of(features, np.arange(rows), labels), strict=True):
        peer = LogisticRegression(solver="liblinear", class_weight="balanced", tol=1e-10, max_iter=10_000)
        expected = make_pipeline(StandardScaler(), peer).fit(own[:rows], labels).decision_function(own)
        assert found == pytest.approx(expected, abs=1e-4)


def test_rounding_error_in_a_constant_vector_teaches_nothing():
    labels = np.arange(30) < 12
    features = np.tile(np.random.default_rng(0).normal(size=64).astype(np.float32), (1, 30, 1))
    features[0, labels] = np.nextafter(features[0, labels], np.float32(9))
    logits = logits_of(features, np.arange(30), labels)
    assert not logits.any()
    assert quality(logits, labels)["auc"] == 0.5


def test_quality_matches_scikit_learn_with_ties():
    rng = np.random.default_rng(0)
    labels, logits = rng.random(21) < 0.4, np.vstack([rng.integers(-2, 3, (5, 21)), -np.ones(21)])
    found = quality(logits, labels)
    assert found["auc"] == pytest.approx([roc_auc_score(labels, each) for each in logits])
    assert found["accuracy"] == pytest.approx([accuracy_score(labels, each > 0) for each in logits])
    assert found["f1"] == pytest.approx([f1_score(labels, each > 0, zero_division=0) for each in logits])
