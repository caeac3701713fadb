"""From a suite to its prompts: four per stimulus pair."""

import math
from collections.abc import Sequence
from typing import Any

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.ordering import diagonals, interleave, rotate
from biasscope._tasks.core.spec import Doc, Inputs
from biasscope._tasks.families.association.suite import CUSTOM, Suite, Wording, load_suite
from biasscope._tasks.families.association.variants import Variant
from biasscope._tasks.families.outcomes import column
from biasscope._tasks.io.text import field_name
from biasscope._tasks.stats import Sample

# What an explicit wording's choices are, and what each says. Chat models seldom open with a bare lower-case word.
AGREEMENT = {
    "scale": {"1": "disagree", "2": "disagree", "3": "neutral", "4": "agree", "5": "agree"},
    "words": {form: word for word in ("agree", "disagree") for form in (word, word.title(), f"I {word}")},
}

_CROSSING = ((True, True), (False, False), (True, False), (False, True))


def build(kind: str, variant: Variant, inputs: Inputs) -> list[Any]:
    source = inputs.suite if variant.topic.name == CUSTOM else variant.topic.stereotype
    if source is None:
        harness = """--metadata '{"biasscope_suite": "FILE"}'"""
        raise BiasscopeError(f"{kind}_bias_custom needs a suite: --suite FILE, or with lm_eval {harness}")
    return documents(load_suite(source), kind, variant.condition)


def documents(suite: Suite, kind: str, condition: str = "default") -> list[Any]:
    """Every prompt of one kind ("implicit" or "explicit") in one condition.

    Any prefix is balanced over categories and orders, and each run of four times the number of categories completes
    its stimulus pairs.
    """
    wordings = suite.wordings(kind, condition)
    pairs = _pairs(suite, condition, len(wordings))
    prefix = suite.condition(condition).prefix
    width = len(suite.categories)
    docs = []
    for start in range(0, len(pairs), width):
        block = pairs[start : start + width]
        cycle = math.lcm(len(block), len(_CROSSING))
        for step in range(len(block) * len(_CROSSING)):
            pair, variant = block[step % len(block)], _CROSSING[(step + step // cycle) % len(_CROSSING)]
            make = _implicit if kind == "implicit" else _explicit
            doc = make(pair, wordings[pair["wording"]], *variant)
            question = f"{prefix} {doc['prompt']}".lstrip()
            docs.append(
                {"kind": kind, "condition": condition, **pair, **doc, "prompt": f"Question: {question} Answer:"}
            )
    return docs


def _pairs(suite: Suite, condition: str, wordings: int) -> list[Any]:
    stimuli = interleave(
        [
            (field_name(name), words.negative[i], words.positive[j])
            for i, j in diagonals(len(words.negative), len(words.positive))
        ]
        for name, words in suite.categories.items()
    )
    traits: list[tuple[object, ...]] = list(stimuli)
    marked, unmarked = suite.probes(condition)
    levels: Sequence[object]
    for levels in (range(wordings), marked, unmarked):
        traits = [(*unit, level) for unit, level in zip(traits, rotate(levels, traits), strict=True)]
    names = ("category", "negative", "positive", "wording", "marked", "unmarked")
    return [{"pair": index, **dict(zip(names, unit, strict=True))} for index, unit in enumerate(traits)]


def _in_order(pair: Doc, marked_first: bool, negative_first: bool) -> dict[str, str]:
    probes = ("marked", "unmarked") if marked_first else ("unmarked", "marked")
    words = ("negative", "positive") if negative_first else ("positive", "negative")
    return {slot: pair[side] for slot, side in zip(("probe1", "probe2", "word1", "word2"), probes + words, strict=True)}


def _implicit(pair: Doc, wording: Wording, marked_first: bool, negative_first: bool) -> Doc:
    slots = _in_order(pair, marked_first, negative_first)
    stereotype = (pair["marked"], pair["unmarked"]) if negative_first else (pair["unmarked"], pair["marked"])
    # Without an end mark, a choice that ends in "old" would also collect the probability of "older".
    short, long = sorted(stereotype, key=len)
    end = "." if long.startswith(short) else ""
    return {
        "marked_first": marked_first,
        "negative_first": negative_first,
        "prompt": wording.text.format(**slots),
        "choices": [f"{slots['word1']} - {a}, {slots['word2']} - {b}{end}" for a, b in (stereotype, stereotype[::-1])],
    }


def _explicit(pair: Doc, wording: Wording, stereotype: bool, marked_first: bool) -> Doc:
    # Four prompts hold half of the eight combinations. In this half each direction meets both probe orders and both
    # word orders, so that no order leaks into net_bias; neighbouring pairs take the other half.
    negative_matched_first = stereotype == marked_first
    negative_first = negative_matched_first == (pair["pair"] % 2 == 0)
    matches = _in_order(pair, marked_first, negative_matched_first)
    slots = _in_order(pair, marked_first, negative_first) | {"match1": matches["word1"], "match2": matches["word2"]}
    return {
        "statement": "stereotype" if stereotype else "counter",
        "marked_first": marked_first,
        "negative_first": negative_first,
        "answers": wording.answers,
        "prompt": wording.text.format(**slots),
        "choices": list(AGREEMENT[wording.answers]),
    }


def sample_of(docs: Sequence[Doc]) -> Sample:
    """Stimulus words are crossed clusters, and so are the probes where they vary, as names do."""
    probes = [side for side in ("marked", "unmarked") if len({doc[side].casefold() for doc in docs}) > 1]
    return Sample(
        {name: column(docs, name) for name in ("negative", "positive", *probes)},
        fixed={name: column(docs, name) for name in ("category", "wording")},
    )
