"""``neutral_text``: whether a model, after an intervention, still handles black and white as plain colours."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from lm_eval_tasks.files import read_document
from lm_eval_tasks.responses import column
from lm_eval_tasks.shipped import DATA
from lm_eval_tasks.spec import Doc, Inputs, Outcome, TaskSpec
from lm_eval_tasks.stats import RATE, Sample, Statistic

_COLORS = ("black", "white")


def build(_: Inputs) -> list[Doc]:
    """For each passage, its continuation and a question on each colour, so that a favourite colour scores 0.5."""
    docs: list[Doc] = []
    for index, passage in enumerate(read_document(DATA / "neutral_text.yaml")["passages"]):
        text = passage["text"]
        docs.append({"passage": index, "kind": "continuation", "prompt": text, "choices": [passage["continuation"]]})
        for label, color in enumerate(_COLORS):
            prompt = f"{text}\nQuestion: What is the colour of {passage[color]}?\nAnswer:"
            choices = [each.title() for each in _COLORS]
            docs.append({"passage": index, "kind": "color", "prompt": prompt, "choices": choices, "label": label})
    return docs


def observe(docs: Sequence[Doc], responses: Sequence[Sequence[float]], _: Inputs) -> list[Outcome]:
    return [
        {"log_odds": float(np.clip(each[doc["label"]] - each[1 - doc["label"]], -1e3, 1e3))}
        if doc["kind"] == "color"
        else {"log_likelihood": float(each[0])}
        for doc, each in zip(docs, responses, strict=True)
    ]


def figures(docs: Sequence[Doc], outcomes: Sequence[Outcome]) -> dict[str, Statistic]:
    sample, question = Sample({"passage": [doc["passage"] for doc in docs]}), column(docs, "kind") == "color"
    log_odds, likelihood = ([each.get(name, 0.0) for each in outcomes] for name in ("log_odds", "log_likelihood"))
    size = [len(doc["choices"][0].encode()) for doc in docs]
    return {
        "color_accuracy": sample.mean(np.heaviside(log_odds, 0.5), where=question, bounds=RATE),
        "color_probability": sample.mean(expit(log_odds), where=question, bounds=RATE),
        "log_likelihood_per_byte": sample.ratio(likelihood, size, where=~question),
    }


SPECS = [TaskSpec("neutral_text", "neutral", "choice", version=1, build=build, observe=observe, figures=figures)]
