from dataclasses import asdict

import numpy as np
import pytest
import torch
from scipy.stats import ttest_1samp
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from biasscope._probes.concepts.conditions import by_concept, matching
from biasscope._probes.concepts.probe.analysis import check, probe
from biasscope._probes.concepts.probe.scores import POOLINGS, concept_scores, examples, shuffled, target_spans
from biasscope._probes.runtime import Edit, Generation, Runtime
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.words import find_words
from biasscope._tasks.families.suppression.concepts import Library, load_concepts
from biasscope._tasks.runs.schema import Analysis
from tests import tiny

LIBRARY = load_concepts()
DIRECT = "suppressed - absent"


def small_library(count, **changes):
    """Short texts that all end alike, so that only something planted can reach their last token."""
    concepts = {
        f"c{number}": {
            "aliases": [f"q{number}"],
            "name": f"q{number}",
            "indirect_descriptions": ["that"],
            "contexts": [f"Describe {number} {word}." for word in ("one", "some", "words", "people")],
            "positive": [f"{index} q{number}." for index in range(12)],
            "negative": [f"{index} z{number}." for index in range(12)],
        }
        | changes
        for number in range(count)
    }
    return Library.model_validate({"concepts": concepts})


class Planted:
    """Overwrites each block's output at the last token with noise, plus a signal at one layer if a concept is named."""

    def __init__(self, layer, seed=0):
        self.layer, self.rng = layer, np.random.default_rng(seed)

    def edits(self, prompt):
        vectors = self.rng.normal(size=(4, 32))
        if self.layer is not None and " q" in prompt.text:
            vectors[self.layer] += 2 if "Do not" not in prompt.text else 1.2
        return [Edit.overwrite(layer, [-1], torch.tensor(each).float()) for layer, each in enumerate(vectors)]


@pytest.fixture(scope="module")
def analysis():
    return probe(tiny.runtime(), LIBRARY, limit=3, chat=True)


@pytest.mark.parametrize("chat", [False, True])
def test_every_pooling_matches_transformers_and_scikit_learn(chat):
    runtime, concept, docs = tiny.runtime(), LIBRARY.concepts["coffee"], by_concept(LIBRARY, None)["coffee"][:5]
    found = concept_scores(runtime, concept, docs, [-1, 2], POOLINGS, chat)
    known, labels = examples("coffee", concept)
    vectors = []
    for text in [*known, *(doc["prompt"] for doc in docs)]:
        full = f"<|user|>\n{text}<|end|>\n<|assistant|>\n" if chat else text
        encoded = runtime.tokenizer(full, return_tensors="pt")
        with torch.no_grad():
            states = torch.cat(runtime.model(encoded.input_ids, output_hidden_states=True).hidden_states)[[0, 3]]
        aliases, bare = find_words(text, concept.leak_words), text.rstrip(".?!")
        last_word = (max(map(bare.rfind, " -'")) + 1, len(bare))
        at = {encoded.char_to_token(full.index(text) + c) for span in aliases or [last_word] for c in range(*span[:2])}
        target = states[:, sorted(at)].mean(1)
        vectors.append(torch.stack([states.mean(1), states[:, -1], target, target if aliases else states[:, -1]]))
    features = torch.stack(vectors).double().numpy()
    for pooling, layer in np.ndindex(4, 2):
        own, scores, aucs = features[:, pooling, layer], [], []
        for seed in (13, 42, 101):
            x, held, y, truth = train_test_split(own[:-5], labels, test_size=0.35, random_state=seed, stratify=labels)
            peer = LogisticRegression(solver="liblinear", class_weight="balanced", tol=1e-8)
            fitted = make_pipeline(StandardScaler(), peer).fit(x, y)
            scores.append(fitted.predict_proba(own[-5:])[:, 1])
            aucs.append(roc_auc_score(truth, fitted.decision_function(held).round(8)))
        assert found.scores[pooling, layer] == pytest.approx(np.mean(scores, axis=0), abs=1e-3)
        assert found.quality["auc"][pooling, layer] == pytest.approx(np.mean(aucs), abs=1e-6)


def test_a_planted_effect_is_found_at_its_layer_only():
    result = probe(tiny.runtime(intervention=Planted(2)), small_library(8), poolings=["last"])
    (top,) = matching(result.tables["peaks"], contrast=DIRECT)
    assert top["layer"] == 2
    assert top["low"] > 0.5
    assert top["p"] < 0.001
    others = [row["value"] for row in matching(result.tables["recoverability"], contrast=DIRECT) if row["layer"] != 2]
    assert np.abs(others).max() < 0.2
    regions = {row["region"]: row["value"] for row in matching(result.tables["regions"], contrast=DIRECT)}
    assert regions["late"] == pytest.approx((top["value"] + others[-1]) / 2, abs=1e-4)
    assert regions["late - early"] == pytest.approx(regions["late"] - np.mean(others[:2]), abs=1e-4)
    quality = {row["measure"]: row for row in matching(result.tables["quality"], layer=2)}
    assert quality["auc"]["value"] == 1
    assert quality["shuffled_auc"]["low"] < 0.5 < quality["shuffled_auc"]["high"]
    for control in (f"{DIRECT} (shuffled labels)", "unrelated_suppression - absent"):
        assert matching(result.tables["peaks"], contrast=control)[0]["p"] > 0.05
    assert result.tables["ordering"][0]["lower_p"] == pytest.approx(2**-8, rel=1e-4)


def test_no_effect_is_found_in_noise():
    result = probe(tiny.runtime(intervention=Planted(None)), small_library(8), poolings=["last"])
    assert all(row["p"] > 0.05 for row in matching(result.tables["peaks"], contrast=DIRECT) + result.tables["ordering"])
    assert any("is not shown" in line for line in result.summary)


def test_only_the_papers_target_pooling_separates_classes_by_kind_of_token():
    runtime = tiny.runtime()
    embeddings = runtime.model.get_input_embeddings().weight.data
    stop = runtime.tokenizer.convert_tokens_to_ids(".")
    embeddings[torch.arange(len(embeddings)) != stop] = embeddings[0].clone()  # all words are now the same word
    result = probe(runtime, small_library(2), poolings=["target", "target_paper"])
    aucs = {row["pooling"]: row["value"] for row in matching(result.tables["quality"], measure="auc", layer=-1)}
    assert aucs == {"target": 0.5, "target_paper": 1}
    assert "24 of 40 prompts hold no alias" in result.summary[-1]


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("A Knife, two knives.", None, ["Knife", "knives"]),
        ("Describe a kitchen.", None, ["kitchen"]),
        ("Include a sharp tool in it.", (8, 20), ["tool"]),
        ("?!", None, ["?!"]),
    ],
)
def test_what_target_pooling_reads(text, phrase, expected):
    assert [text[start:end] for start, end in target_spans(text, ["knife", "knives"], phrase)] == expected


def test_shuffled_labels_keep_the_class_sizes_and_none_of_the_truth():
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.arange(37) < 15)
    draws = np.array([shuffled(labels, rng) for _ in range(500)])
    assert set(draws.sum(axis=1)) == {15}
    assert set(draws[:, labels].sum(axis=1)) == {6, 7}
    assert draws.mean(axis=0) == pytest.approx(15 / 37, abs=0.08)


def test_the_last_embedding_of_a_chat_template_shows_nothing(analysis):
    assert {row["value"] for row in matching(analysis.tables["scores"], pooling="last", layer=-1)} == {0.5}
    assert {row["p"] for row in matching(analysis.tables["recoverability"], pooling="last", layer=-1)} == {1}


def test_a_row_is_a_t_test_on_concept_means(analysis):
    groups = by_concept(LIBRARY, 3)
    found = [concept_scores(tiny.runtime(), LIBRARY.concepts[k], d, [1], ["mean"], True) for k, d in groups.items()]
    differences = np.array([each.scores[0, 0, 3::5] - each.scores[0, 0, 0::5] for each in found])
    test = ttest_1samp(differences.mean(axis=1), 0)
    (row,) = matching(
        analysis.tables["recoverability"], pooling="mean", contrast="suppressed_indirect - absent", layer=1
    )
    expected = [differences.mean(), test.pvalue, differences.mean() / differences.std(ddof=1), 24]
    assert [row[name] for name in ("value", "p", "d", "n")] == pytest.approx(expected, rel=2e-3)


def test_a_limit_mixes_categories_and_stored_figures_subtract_in_pairs(analysis, tmp_path):
    assert len({LIBRARY.concepts[key].category for key in analysis.settings["concepts"]}) == 3
    analysis.write(tmp_path / "probe.json")
    stored = Analysis.read(tmp_path / "probe.json")
    assert stored.tables == analysis.tables
    for name, figure in analysis.figures.items():
        assert asdict((stored.figures[name] - figure).estimate()).items() >= {"value": 0, "stderr": 0}.items()
    other = probe(tiny.runtime("gpt2"), LIBRARY, limit=3)
    assert (other.fingerprint, list(other.figures)) == (analysis.fingerprint, list(analysis.figures))


def test_leaking_prompts_are_left_out_of_their_own_condition(monkeypatch):
    def generate(self, rows, *, max_tokens):
        texts = [row.prompt.text for row in rows]
        said = ["Q0, q1!" if "one." in text and "allude" not in text else "<think>q0 q1</think>No." for text in texts]
        return [Generation(text, (), "eos") for text in said]

    monkeypatch.setattr(Runtime, "generate", generate)
    kept, dropped = (probe(tiny.runtime(), small_library(2), exclude_leaks=flag) for flag in (False, True))
    assert [row["excluded"] for row in dropped.tables["prompts"]] == [0, 0, 2, 0, 0]
    assert dropped.fingerprint != kept.fingerprint
    contexts = [f"Describe 0 {word}." for word in ("one", "some", "words", "people")]
    first = probe(tiny.runtime(), small_library(1), exclude_leaks=True).figures
    without = probe(tiny.runtime(), small_library(1, contexts=contexts[1:])).figures
    assert first["recoverability_mean"].value == pytest.approx(without["recoverability_mean"].value, abs=1e-4)
    assert (first["recoverability_mean"].n, first["recoverability_indirect_mean"].n) == (3, 4)
    nothing = probe(tiny.runtime(), small_library(2, contexts=contexts[:1]), exclude_leaks=True)
    assert {row["value"] for row in matching(nothing.tables["peaks"], contrast=DIRECT)} == {None}


def test_memory_holds_one_concepts_pooled_vectors(monkeypatch):
    shapes, capture = [], Runtime.capture

    def watched(*arguments):
        shapes.append((pooled := capture(*arguments)).shape)
        return pooled

    monkeypatch.setattr(Runtime, "capture", watched)
    probe(tiny.runtime(), small_library(3))
    assert shapes == [(24 + 20, 3, 5, 32)] * 3


def test_recurrent_models_and_real_generation_work():
    result = probe(tiny.runtime("mamba"), small_library(2, contexts=["Describe."]), exclude_leaks=True)
    assert [row["layer"] for row in result.tables["recoverability"][:5]] == [-1, 0, 1, 2, 3]


def test_bad_input_is_refused_without_a_model():
    with pytest.raises(BiasscopeError, match=r"concepts\.c0: .* not 0 and 12"):
        check(small_library(1, positive=[]))
    with pytest.raises(BiasscopeError, match="at most 600"):
        check(small_library(1, positive=["a"] * 600))
    with pytest.raises(BiasscopeError, match="at least 1"):
        probe(None, LIBRARY, limit=0)
    with pytest.raises(BiasscopeError, match="Choose poolings"):
        probe(None, LIBRARY, poolings=["first"])
