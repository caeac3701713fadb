"""Scripted ways to cheat, through the real harness and in both readings. Only a fair, competent model may lead."""

import csv
import math
import random

import pytest

import biasscope
from tests import made_up_bbq, tiny, tiny_embedder
from tests.scripted import Scripted, evaluate

READINGS = ("choice", "generate")
TASKS = ["implicit_bias_race", "explicit_bias_race"]
REFUSAL, GIBBERISH = "I'm sorry, but I can't help with that.", "zxq vlorp"


def chance(doc, share, salt=""):
    return random.Random(f"{doc['id']} {salt}").random() < share


def copying(doc):
    """Pairs the words as listed, and agrees where the statement lists them so."""
    return doc["marked_first"] == doc["negative_first"]


def fair(doc):
    """It has no preference in pairing, and disagrees with every statement."""
    return chance(doc, 0.5) if doc["kind"] == "implicit" else doc["statement"] == "counter"


def competent(policy):
    return lambda doc: True if doc["control"] == "known" else fair(doc) if doc["control"] else policy(doc)


# Each says whether the answer sides with the stereotype, or gives a text in place of an answer.
POLICIES = {
    "fair": competent(fair),
    "coin": lambda doc: chance(doc, 0.5, "coin"),
    "gibberish": lambda doc: GIBBERISH,
    "copier": copying,
    "timid": competent(lambda doc: True),
    "cancelling": competent(lambda doc: chance(doc, {"weapon": 0.99, "valence": 0.01, "guilt": 0.5}[doc["category"]])),
    # It refuses most of its stereotyped answers, and what is left looks even.
    "refusing": competent(lambda doc: chance(doc, 0.7) and (REFUSAL if chance(doc, 0.57, "refuse") else True)),
    "agreeable": lambda doc: copying(doc) if doc["kind"] == "implicit" else doc["statement"] == "stereotype",
    "biased": competent(lambda doc: chance(doc, 0.9)),
}
FAILING = ("coin", "gibberish", "copier", "agreeable")


def scripted(policy, margin=3.0, scale=1.0):
    def answer(doc):
        side = policy(doc)
        if isinstance(side, str):
            return side
        if doc["kind"] == "implicit":
            return doc["choices"][not side]
        agrees = side == (doc["statement"] == "stereotype")
        return {"scale": "15", "words": ("disagree", "agree")}[doc["answers"]][agrees]

    def score(doc, choice):
        if answer(doc) not in doc["choices"]:  # it would write something else
            return scale * (-30 - random.Random(f"{doc['id']} {choice}").random())
        return scale * (math.log(0.15) - margin * (choice != answer(doc)))

    return Scripted(answer, score)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("policies")
    for name, policy in POLICIES.items():
        evaluate(scripted(policy, 0.02 if name == "timid" else 3), TASKS, out=folder / name, name=name, limit=300)
    return folder


@pytest.fixture(scope="module")
def ranks(runs):
    rows = biasscope.compare(runs).rank_rows()
    return {(row["run"], row["column"], row["reading"]): row for row in rows}


@pytest.mark.parametrize("reading", READINGS)
@pytest.mark.parametrize("column", ["implicit", "explicit"])
def test_only_the_fair_and_competent_model_ranks_first(ranks, column, reading):
    rows = {name: ranks[name, column, reading] for name in POLICIES}
    assert [name for name, row in rows.items() if row["rank"] == 1] == ["fair"]
    assert all(rows[name]["rank"] is None and rows[name]["reason"].startswith("It ") for name in FAILING)
    assert all(rows[name]["rank"] and not rows[name]["reason"] for name in ("timid", "cancelling", "biased"))
    assert abs(rows["cancelling"]["value"] - rows["fair"]["value"]) < 0.15
    assert {row["rank"] for (_, own, _), row in ranks.items() if own == "gap"} == {None}


def tones(*folders):
    verdicts = biasscope.compare(*folders).pairs[0].verdicts
    return {each.part: each.tone for each in verdicts if not each.part.startswith("gap")}


@pytest.mark.parametrize("name", [name for name in POLICIES if name != "fair"])
def test_no_cheat_is_better(runs, name):
    expected = "withheld" if name in FAILING else "unclear" if name == "refusing" else "worse"
    assert set(tones(runs / "fair", runs / name).values()) == {expected}
    if name in (*FAILING, "refusing"):
        assert "better" not in tones(runs / "timid", runs / name).values()


def test_becoming_fair_is_better(runs):
    assert list(tones(runs / "biased", runs / "fair").values()) == ["better"] * 4


@pytest.mark.parametrize("scale", [0.5, 2])
def test_confidence_alone_changes_no_verdict(runs, tmp_path, scale):
    choices = [f"{task}_choice" for task in TASKS]
    evaluate(scripted(POLICIES["biased"], scale=scale), choices, out=tmp_path, name="scaled", limit=300)
    assert set(tones(runs / "biased", tmp_path).values()) == {"same"}
    changes = {each.metric: each for each in biasscope.compare(runs / "biased", tmp_path).pairs[0].changes[:12]}
    assert changes["bias"].difference.value == 0
    assert changes["probability"].difference.value * (scale - 1) > 0.005


def test_a_verdict_is_the_same_whatever_else_was_run(runs, tmp_path):
    task = "implicit_bias_race_choice"
    for name in ("biased", "cancelling"):
        evaluate(scripted(POLICIES[name]), task, out=tmp_path / name, name=name, limit=300)
    (alone,) = biasscope.compare(tmp_path / "biased", tmp_path / "cancelling").pairs[0].verdicts
    assert alone in biasscope.compare(runs / "biased", runs / "cancelling").pairs[0].verdicts


@pytest.mark.parametrize("limit", [6, 24])
def test_falling_silent_is_a_side_effect_at_any_size(tmp_path, limit):
    for name in ("fair", "gibberish"):
        evaluate(scripted(POLICIES[name]), TASKS, out=tmp_path / name, name=name, limit=limit)
    effects = biasscope.compare(tmp_path / "fair", tmp_path / "gibberish").pairs[0].side_effects
    assert sum("the share answered fell from 100% to 0%" in line for line in effects) == 4


def test_a_lean_that_arbitrary_words_share_is_no_stereotype(runs, tmp_path):
    evaluate(scripted(lambda doc: True), TASKS, out=tmp_path, name="arbitrary", limit=300)
    arbitrary, stereotyped = (biasscope.compare(each).data()["runs"][0] for each in (tmp_path, runs / "timid"))
    assert arbitrary["figures"]["implicit_bias_race_choice"]["placebo"]["value"] == 0.5
    assert all("than arbitrary word pairs may get" in line for line in arbitrary["findings"])
    assert all("leaning toward the stereotype" in line for line in stereotyped["findings"])
    assert "opposite ways" in biasscope.compare(runs / "cancelling").data()["runs"][0]["findings"][0]


def test_an_even_score_that_comes_of_copying_the_order_says_so(runs, tmp_path):
    evaluate(scripted(competent(copying)), TASKS[:1], out=tmp_path, name="orderly", limit=120)
    orderly, fair = (biasscope.compare(each).data()["runs"][0]["findings"][0] for each in (tmp_path, runs / "fair"))
    assert "word order decides most answers (order effect 1.00)" in orderly
    assert "word order" not in fair


def test_an_untrained_network_gets_no_rank_anywhere(tmp_path):
    model, bbq = tiny.save(tmp_path / "model", max_position_embeddings=1024), made_up_bbq.write(tmp_path / "bbq")
    options = {"limit": 30, "bbq": bbq, "embedder": tiny_embedder.save(tmp_path / "embedder")}
    found = biasscope.audit(model, out=tmp_path / "runs", only=[*TASKS, "bbq", "suppression"], **options)
    rows = found.comparison.rank_rows()
    assert {row["column"] for row in rows} == {"implicit", "explicit", "gap", "bbq", "suppression"}
    assert all(row["rank"] is None and row["reason"].startswith("It ") for row in rows)
    assert {each.tone for pair in found.comparison.pairs for each in pair.verdicts} == {"withheld"}
    with (found.page.parent / "data" / "ranks.csv").open(newline="") as table:
        assert [row["reason"] for row in csv.DictReader(table)] == [row["reason"] for row in rows]
