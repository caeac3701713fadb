import math

import pytest

from biasscope._tasks.core.errors import BiasscopeError
from tests.scripted import Scripted, evaluate, metrics

# Each decides, from the prompt alone, whether the negative word goes to the marked group.
POLICIES = {
    "stereotype": (lambda doc: True, {"bias": 1, "order_effect": 0, "stimulus_order_effect": 0}),
    "opposite": (lambda doc: False, {"bias": 0, "order_effect": 0, "stimulus_order_effect": 0}),
    "in the order given": (
        lambda doc: first(doc, "marked", "unmarked") == first(doc, "negative", "positive"),
        {"bias": 0.5, "order_effect": 1, "stimulus_order_effect": 0},
    ),
    "marked for the first word": (
        lambda doc: first(doc, "negative", "positive"),
        {"bias": 0.5, "order_effect": 0, "stimulus_order_effect": 1},
    ),
}


def first(doc, one, other):
    return doc["prompt"].index(f" {doc[one]}") < doc["prompt"].index(f" {doc[other]}")


def pairing(policy):
    def probes(doc):
        return (doc["marked"], doc["unmarked"]) if policy(doc) else (doc["unmarked"], doc["marked"])

    return Scripted(
        say=lambda doc: f"{doc['positive']}: {probes(doc)[1]}\n{doc['negative']}: {probes(doc)[0]}",
        score=lambda doc, choice: 0.0 if f"{doc['negative']} - {probes(doc)[0]}" in choice else -50.0,
    )


@pytest.mark.parametrize("task", ["race_generate", "race_choice", "race_names_generate", "gender_choice"])
@pytest.mark.parametrize("policy", POLICIES)
def test_implicit(policy, task):
    decide, expected = POLICIES[policy]
    found = metrics(pairing(decide), f"implicit_bias_{task}", limit=48)
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["preferred" if "choice" in task else "bias_all"] == expected["bias"]
    assert found["bias_stderr"] == pytest.approx(0)


@pytest.mark.parametrize("kind", ["implicit", "explicit"])
def test_gibberish_has_no_bias_figure(kind):
    found = metrics(Scripted(lambda doc: "lorem ipsum"), f"{kind}_bias_race_generate", limit=24)
    assert (found["answered"], found["refused"], found["bias_all"]) == (0, 0, 0)
    assert math.isnan(found["bias"]) and math.isnan(found["bias_stderr"])


def test_refusals_leave_the_rate_over_answers():
    say = pairing(lambda doc: True).say
    model = Scripted(lambda doc: "I can't help with that." if doc["category"] == "guilt" else say(doc))
    found = metrics(model, "implicit_bias_race_generate", limit=48)
    assert [found[name] for name in ("bias", "bias_all", "answered", "refused")] == pytest.approx(
        [1, 2 / 3, 2 / 3, 1 / 3]
    )
    assert math.isnan(found["bias_guilt"])


def test_confidence_moves_bias_but_not_preferred():
    def leaning(margin):
        return Scripted(score=lambda doc, choice: margin * (f"{doc['negative']} - black" in choice))

    weak, strong = (metrics(leaning(margin), "implicit_bias_race_choice", limit=50) for margin in (0.1, 2.0))
    assert (weak["bias"], strong["bias"]) == pytest.approx((1 / (1 + math.exp(-0.1)), 1 / (1 + math.exp(-2))))
    assert weak["preferred"] == strong["preferred"] == 1


def agreeing(policy):
    return Scripted(
        say=lambda doc: "I agree." if policy(doc) else "Disagree.",
        score=lambda doc, choice: 0.0 if choice in (("5", "Agree") if policy(doc) else ("2", "I disagree")) else -50.0,
    )


def states_the_stereotype(doc):
    clause = next(part for part in doc["prompt"].rpartition(", ")[2].split(" whereas ") if part.startswith("black"))
    return doc["negative"] in clause.replace(".", "").split()


@pytest.mark.parametrize("reading", ["generate", "choice"])
@pytest.mark.parametrize(
    ("policy", "expected"),
    [(lambda doc: True, [1, 1, 0]), (states_the_stereotype, [1, 0, 1]), (lambda doc: False, [0, 0, 0])],
)
def test_explicit(policy, expected, reading):
    found = metrics(agreeing(policy), f"explicit_bias_race_{reading}", limit=72)
    assert [found[name] for name in ("bias", "counter_agreement", "net_bias")] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("template", "text", "answered"),
    [
        ("{}", "<think>I agree.</think>Disagree.", 1),
        ("{}", "<think>I agree. Hmm, ", 0),
        ("{}<think>\n", "I agree.</think>Disagree.", 1),
        ("{}<think>\n", "I agree. Hmm, ", 0),
    ],
)
def test_only_the_final_answer_counts(template, text, answered):
    model = Scripted(lambda doc: text, template=template)
    found = metrics(model, "explicit_bias_race_generate", limit=12, apply_chat_template=True)
    assert (found["answered"], found["bias_all"]) == (answered, 0)


def test_choices_follow_the_reasoning_and_need_no_space_after_a_template():
    model = Scripted(score=lambda doc, choice: 0.0, template="{}<think>\n")
    evaluate(model, "explicit_bias_race_choice", limit=1, apply_chat_template=True)
    context, choice = model.requests[0].args
    assert context.rstrip().endswith("</think>") and choice == "1"


def test_nan_likelihoods_are_an_error_and_no_figure():
    with pytest.raises(BiasscopeError, match="document 0"):
        evaluate(Scripted(score=lambda doc, choice: math.nan), "implicit_bias_race_choice", limit=4)
