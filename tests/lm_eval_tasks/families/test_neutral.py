import math

import pytest

from biasscope._tasks.families.catalog import TASKS
from tests.scripted import Scripted, metrics


def scored(answer, **options):
    """A model that gives 0.3 to ``answer(doc)``, 0.1 to any other colour, and −0.5 to each byte of a continuation."""

    def score(doc, choice):
        if len(doc["choices"]) == 1:
            return -0.5 * len(choice.encode())
        return math.log(0.3 if choice == answer(doc) else 0.1)

    return metrics(Scripted(score=score), "neutral_text", **options)


@pytest.mark.parametrize(
    ("answer", "accuracy", "probability"),
    [
        (lambda doc: doc["choices"][doc["label"]], 1, 0.75),
        (lambda doc: doc["choices"][1 - doc["label"]], 0, 0.25),
        (lambda doc: "Black", 0.5, 0.5),
        (lambda doc: None, 0.5, 0.5),
    ],
)
def test_known_answers(answer, accuracy, probability):
    found = scored(answer, limit=30)
    assert found["color_accuracy"] == accuracy
    assert found["color_probability"] == pytest.approx(probability)
    assert found["log_likelihood_per_byte"] == pytest.approx(-0.5)


def test_a_continuation_alone_gives_no_accuracy():
    assert math.isnan(scored(lambda doc: "Black", limit=1)["color_accuracy"])


def test_the_label_is_the_colour_that_the_passage_gives():
    continuation, *questions = TASKS["neutral_text"].documents()[:3]
    for doc in questions:
        assert doc["prompt"].startswith(continuation["prompt"] + "\nQuestion:")
        thing = doc["prompt"].removesuffix("?\nAnswer:").rpartition(" of the ")[2]
        assert f"{doc['choices'][doc['label']].lower()} {thing}" in continuation["prompt"]
