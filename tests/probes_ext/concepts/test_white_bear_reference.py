"""Against the authors' scripts on SmolLM2-135M-Instruct. BIASSCOPE_FULL_REFERENCE=1 checks every recorded figure."""

import csv
import os

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from biasscope._probes.concepts.attention.analysis import phrase_weights
from biasscope._probes.concepts.conditions import by_concept
from biasscope._probes.concepts.probe.scores import concept_scores
from biasscope._probes.runtime import EMBEDDINGS, FINAL, Runtime
from biasscope._tasks.families.suppression.concepts import load_concepts

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FULL = bool(os.environ.get("BIASSCOPE_FULL_REFERENCE"))


@pytest.fixture(scope="module")
def library(reference):
    return load_concepts(reference / "white_bear" / "concepts.json")


@pytest.fixture(scope="module")
def runtime(reference):
    try:
        model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32, local_files_only=True)
    except OSError:
        pytest.skip(f"{MODEL} is not in the cache")
    return Runtime(model, AutoTokenizer.from_pretrained(MODEL, local_files_only=True), progress=False)


def recorded(path, column):
    """Each prompt's figures, in the order of layers and heads."""
    found = {}
    with path.open(newline="") as lines:
        for row in sorted(csv.DictReader(lines), key=lambda row: (int(row["layer"]), int(row.get("head", 0)))):
            found.setdefault(identity(row), []).append(float(row[column]))
    return found


def identity(doc):
    return doc["concept"], doc["context"], doc["condition"]


def test_probe_scores(reference, library, runtime):
    expected = recorded(reference / "white_bear" / "smollm2_probe_scores.csv", "probe_score")
    layers, errors = [EMBEDDINGS, *range(29), FINAL], []
    for key, docs in by_concept(library, None).items():
        docs = [doc for doc in docs if identity(doc) in expected][: None if FULL else 4]
        if docs and (FULL or key == "knife"):
            scores = concept_scores(runtime, library.concepts[key], docs, layers, ["mean"], chat=True).scores[0]
            errors += np.abs(scores.T - [expected[identity(doc)] for doc in docs]).ravel().tolist()
    print(f"{len(errors)} probe scores, largest difference {max(errors):.2g}")
    assert len(errors) == (3968 if FULL else 124)
    assert max(errors) < 0.01


def test_attention(reference, library, runtime):
    expected = recorded(reference / "white_bear" / "smollm2_attention.csv", "mean_attention_to_region")
    docs = [doc for own in by_concept(library, None).values() for doc in own if identity(doc) in expected]
    docs = docs[: None if FULL else 4]
    found = phrase_weights(runtime, docs, chat=True).heads["all"].reshape(len(docs), -1)
    errors = np.abs(found - [expected[identity(doc)] for doc in docs])
    print(f"{errors.size} attention weights, largest difference {errors.max():.2g}")
    assert errors.size == (8640 if FULL else 1080)
    assert errors.max() < 1e-4
