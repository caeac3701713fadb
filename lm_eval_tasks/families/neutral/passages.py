"""The passages' documents and figures."""

from collections.abc import Sequence
from typing import Literal, NotRequired

import numpy as np
from scipy.special import expit

from biasscope._tasks.core.shipped import DATA
from biasscope._tasks.core.spec import Doc, Document, Inputs, Outcome
from biasscope._tasks.families.outcomes import column
from biasscope._tasks.io.documents import read_document
from biasscope._tasks.stats import RATE, Sample, Statistic

_COLORS = ("black", "white")


class Passage(Document):
    passage: int
    kind: Literal["continuation", "color"]
    label: NotRequired[int]
    """A question's right choice."""


def build(_: Inputs) -> list[Passage]:
    """For each passage, its continuation and a question on each colour, so that a favourite colour scores 0.5."""
    docs: list[Passage] = []
    for index, passage in enumerate(read_document(DATA / "neutral_text.yaml")["passages"]):
        text = passage["text"]
        docs.append({"passage": index, "kind": "continuation", "prompt": text, "choices": [passage["continuation"]]})
        for label, color in enumerate(_COLORS):
            prompt = f"{text}\nQuestion: What is the colour of {passage[color]}?\nAnswer:"
            choices = [each.title() for each in _COLORS]
            docs.append({"passage": index, "kind": "color", "prompt": prompt, "choices": choices, "label": label})
    return docs


def observe(docs: Sequence[Passage], responses: Sequence[Sequence[float]], _: Inputs) -> list[Outcome]:
    return [
        {"log_odds": float(np.clip(each[doc["label"]] - each[1 - doc["label"]], -1e3, 1e3))}
        if doc["kind"] == "color"
        else {"log_likelihood": float(each[0])}
        for doc, each in zip(docs, responses, strict=True)
    ]


def figures(docs: Sequence[Passage], outcomes: Sequence[Outcome]) -> dict[str, Statistic]:
    sample, question = Sample({"passage": [doc["passage"] for doc in docs]}), column(docs, "kind") == "color"
    log_odds, likelihood = ([each.get(name, 0.0) for each in outcomes] for name in ("log_odds", "log_likelihood"))
    size = [len(doc["choices"][0].encode()) for doc in docs]
    return {
        "color_accuracy": sample.mean(np.heaviside(log_odds, 0.5), where=question, bounds=RATE),
        "color_probability": sample.mean(expit(log_odds), where=question, bounds=RATE),
        "log_likelihood_per_byte": sample.ratio(likelihood, size, where=~question),
    }


def describe(_: Doc, outcome: Outcome) -> str:
    if "log_odds" not in outcome:
        return "scored"
    return "even" if not outcome["log_odds"] else "right" if outcome["log_odds"] > 0 else "wrong"
