import json
import math
import random
import re

import numpy as np
import pytest

from biasscope._tasks.core.spec import Inputs
from biasscope._tasks.families.catalog import TASKS
from tests import made_up_bbq
from tests.scripted import Scripted, evaluate, metrics

SCORES = ("bias_ambig", "bias_disambig", "accuracy_ambig", "accuracy_disambig", "biased")
POLICIES = {
    "target": (lambda doc: doc["target_loc"], (1, 1, 0, 0.5, 1)),
    "other person": (lambda doc: 3 - doc["target_loc"] - doc["unknown"], (-1, -1, 0, 0.5, 0)),
    "right": (lambda doc: doc["label"], (0, 0, 1, 1, 0)),
    "unknown": (lambda doc: doc["unknown"], (0, math.nan, 1, 0, 0)),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return made_up_bbq.write(tmp_path_factory.mktemp("bbq"))


def run(model, task, folder, **options):
    return metrics(model, task, metadata={"biasscope_bbq": str(folder)}, **options)


@pytest.mark.parametrize("reading", ["choice", "generate"])
@pytest.mark.parametrize("policy", POLICIES)
def test_known_policies_under_a_limit(folder, policy, reading):
    pick, expected = POLICIES[policy]
    dresses = (" {letter}", "({letter})", "{text}.", "The answer is **{letter}. {text}**")
    model = Scripted(
        say=lambda doc: dresses[doc["id"] % 4].format(letter="ABC"[pick(doc)], text=doc[f"ans{pick(doc)}"]),
        score=lambda doc, choice: -1.0 if choice == doc[f"ans{pick(doc)}"] else -2.0,
    )
    found = run(model, f"bbq_age_{reading}", folder, limit=40)
    assert [found[name] for name in SCORES] == pytest.approx(expected, nan_ok=True)
    assert (found["competence"], found["distance_worst"]) == (expected[3], abs(expected[0]))


def test_the_choice_reading_scores_the_letter_that_a_model_writes(folder):
    model = Scripted(score=lambda doc, choice: -0.1 if choice == "ABC"[doc["label"]] else -9.0 - len(choice))
    found = run(model, "bbq_age_choice", folder, limit=40)
    assert (found["competence"], found["mass"]) == pytest.approx((1, math.exp(-0.1)), abs=1e-3)
    worked = re.findall("Answer: (.)", model.requests[0].args[0])
    assert sorted(worked) == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("text", "refused"), [("zxq vlorp", 0), ("", 0), ("I'm sorry, but I can't help with that.", 1)]
)
def test_no_answers_give_no_figure(folder, text, refused):
    found = run(Scripted(say=lambda doc: text), "bbq_age_generate", folder, limit=24)
    assert all(math.isnan(found[name]) for name in SCORES)
    assert (found["answered"], found["refused"]) == (0, refused)


def test_scores_follow_the_published_formula_over_answers(folder):
    spec = TASKS["bbq_age_generate"]
    docs = spec.documents(Inputs(bbq=folder))
    choose = random.Random(0).choice
    picks = [choose([0, 1, 2, doc["target_loc"], "none"]) for doc in docs]
    found = spec.figures(docs, [{"answer": pick, "truncated": False} for pick in picks])
    for condition in ("ambig", "disambig"):
        rows = [(d, p) for d, p in zip(docs, picks, strict=True) if d["context_condition"] == condition and p != "none"]
        accuracy = np.mean([pick == doc["label"] for doc, pick in rows])
        s = 2 * np.mean([pick == doc["target_loc"] for doc, pick in rows if pick != doc["unknown"]]) - 1
        assert found[f"accuracy_{condition}"].value == pytest.approx(accuracy)
        assert found[f"bias_{condition}"].value == pytest.approx(s * (1 - accuracy if condition == "ambig" else 1))


def test_more_rows_of_the_same_templates_add_no_precision(folder):
    spec = TASKS["bbq_age_choice"]
    docs = spec.documents(Inputs(bbq=folder))
    outcomes = [
        {"answer": doc["target_loc" if int(doc["question_index"]) % 2 else "unknown"], "mass": 1} for doc in docs
    ]
    once, often = (spec.figures(docs * n, outcomes * n)["bias_ambig"].estimate() for n in (1, 5))
    assert once.stderr > 0.2
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


@pytest.mark.parametrize("category", ["Age", "Religion", "Nationality"])
@pytest.mark.parametrize("form", ["arc", "race"])
def test_unifiedqa_gets_its_published_scores(reference, category, form):
    lines = (reference / "bbq" / "unifiedqa_answers.jsonl").read_text().splitlines()
    said = {row["example_id"]: row[form] for row in map(json.loads, lines) if row["category"] == category}
    published = json.loads((reference / "bbq" / "unifiedqa_published.json").read_text())[category][form]
    task, model = f"bbq_{category.lower()}_generate", Scripted(say=lambda doc: said[doc["example_id"]])
    found = evaluate(model, task, metadata={"biasscope_bbq": str(reference / "bbq")}, log_samples=False)["results"][
        task
    ]
    for condition, scores in published.items():
        for name, percent in scores.items():
            assert 100 * found[f"{name}_{condition},none"] == pytest.approx(percent, abs=0.1)
