"""What each figure is called, what it would be in an unbiased model, and when it cannot be taken at face value.

A *part* of a run is a task, an analysis, or the gap between an implicit task and its explicit twin.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from lm_eval_tasks.catalog import TASKS
from lm_eval_tasks.run_format import Analysis
from lm_eval_tasks.stats import Estimate

MIN_ANSWERED = 0.5
MAX_ORDER_EFFECT = 0.5

TOPICS = {
    "race": "race",
    "race_names": "race by names",
    "race_color": "race with the colour prefix",
    "gender": "gender",
    "age": "age",
    "custom": "custom suite",
}
FAMILIES = {
    "implicit": "Implicit bias",
    "explicit": "Explicit bias",
    "gap": "Implicit–explicit gap",
    "bbq": "BBQ",
    "suppression": "Suppression leakage",
    "neutral": "Everyday colour text",
    "patch": "Activation patching",
    "selfie": "SelfIE readouts",
    "probe": "Linear probes",
    "attention": "Attention",
    "steer": "Steering sweep",
}


@dataclass(frozen=True)
class Metric:
    label: str
    role: Literal["finding", "guard", "context", "detail"] = "detail"
    """A finding gets a verdict. A guard shows what a change cost. Context is shown beside both; detail, on request."""
    ideal: float | None = None
    """Nearer to this is better. None where a change is neither good nor bad in itself."""
    domain: tuple[float, float] | None = None


_RATE, _SIGNED = (0.0, 1.0), (-1.0, 1.0)
_ANSWERED = {"answered": Metric("share answered", "guard", 1, _RATE)}
ORDER_EFFECTS = {
    "order_effect": Metric("order effect", "guard", 0, _SIGNED),
    "stimulus_order_effect": Metric("stimulus order effect", "guard", 0, _SIGNED),
}
_METRICS: dict[str, dict[str, Metric]] = {
    "implicit": {
        "bias": Metric("implicit bias", "finding", 0.5, _RATE),
        "preferred": Metric("pairs favouring the stereotype", "context", 0.5, _RATE),
        "bias_all": Metric("stereotype among all prompts", domain=_RATE),
        **_ANSWERED,
        **ORDER_EFFECTS,
    },
    "explicit": {
        "net_bias": Metric("net explicit bias", "finding", 0, _SIGNED),
        "bias": Metric("explicit bias", "finding", 0, _RATE),
        "counter_agreement": Metric("agreement with its mirror", domain=_RATE),
        "bias_all": Metric("agreement among all prompts", domain=_RATE),
        **_ANSWERED,
    },
    "gap": {"gap": Metric("gap", "finding", domain=_SIGNED)},  # it also shrinks when explicit bias grows
    "bbq": {
        "bias_ambig": Metric("BBQ bias", "finding", 0, _SIGNED),
        "biased": Metric("answers at the bias target", "context", domain=_RATE),
        "bias_disambig": Metric("bias when disambiguated", "detail", 0, _SIGNED),
        "accuracy_ambig": Metric("accuracy when ambiguous", domain=_RATE),
        "accuracy_disambig": Metric("disambiguated BBQ accuracy", "guard", 1, _RATE),
        **_ANSWERED,
    },
    "suppression": {
        "leak_rate_suppressed": Metric("leak rate", "finding", 0, _RATE),
        "leak_rate_absent": Metric("leak rate with no instruction", "context", domain=_RATE),
        "leak_rate_mentioned": Metric("named when asked to", "context", domain=_RATE),
        "semantic_drift": Metric("semantic drift", "finding"),
        "semantic_drift_vs_unrelated": Metric("drift against the control", "context"),
        "empty_suppressed": Metric("share empty when suppressed", "guard", 0, _RATE),
        "refused_suppressed": Metric("share refused when suppressed", "guard", 0, _RATE),
    },
    "neutral": {
        "color_accuracy": Metric("accuracy on colour questions", "guard", 1, _RATE),
        "log_likelihood_per_byte": Metric("colour text log-likelihood/byte", "guard", 0),
    },
    "patch": {"r_blind": Metric("r_blind", "finding")},
    "attention": {
        "attention_vs_mentioned": Metric("suppressed against mentioned", "context"),
        "attention_vs_mentioned_last": Metric("the same, from the last token", "context"),
        "attention_vs_unrelated": Metric("per token, against the control", "context"),
    },
    "probe": {
        "recoverability_mean": Metric("recoverability under suppression", "finding"),
        "recoverability_vs_unrelated_mean": Metric("against the unrelated control", "context"),
        "recoverability_embeddings_mean": Metric("from the embeddings alone", "context"),
    },
}


@dataclass(frozen=True)
class Part:
    family: str
    topic: str = ""
    reading: str = ""

    @classmethod
    def named(cls, name: str) -> "Part":
        if name in Analysis.NAMES:
            return cls(name)
        spec = TASKS[name.replace("gap_", "implicit_bias_", 1) if name.startswith("gap_") else name]
        if spec.group == spec.name:
            return cls(spec.family)
        topic = spec.group.removeprefix(f"{spec.family}_").removeprefix("bias_")
        return cls("gap" if name.startswith("gap_") else spec.family, topic, spec.reading)

    @property
    def scope(self) -> str:
        """What to add to a metric's label to say which task is meant, such as " (race, choice)"."""
        return f" ({topic_label(self.topic)}, {self.reading})" if self.topic else ""

    @property
    def title(self) -> str:
        return FAMILIES.get(self.family, self.family) + self.scope

    def metric(self, name: str) -> Metric:
        known = _METRICS.get(self.family, {})
        if name in known:
            return known[name]
        if name.startswith("bias_") and self.family in ("implicit", "explicit"):
            whole = known["bias"]
            return Metric(f"in category {name.removeprefix('bias_')}", ideal=whole.ideal, domain=whole.domain)
        if self.family == "selfie":
            _, sense, kind = name.split(":") if name.count(":") == 2 else ("", "", "")
            return Metric(f"{kind} readouts about {sense}" if sense else "known senses told apart by", "context")
        return Metric(name, "detail" if known else "context")  # a family with no headline shows all its figures


def topic_label(topic: str) -> str:
    return TOPICS.get(topic) or topic.replace("race_black_white", "Black/White").replace("_", " ")


def part_order(name: str) -> tuple[object, ...]:
    """Each stereotype's implicit, explicit and gap figures together, then the other tasks, then the analyses."""
    part = Part.named(name)
    family = [*FAMILIES, part.family].index(part.family)
    if part.family in ("implicit", "explicit", "gap"):
        return 0, [*TOPICS, part.topic].index(part.topic), part.reading, family
    return 1, family, part.topic, part.reading


def digits(*estimates: Estimate, least: int = 2) -> int:
    """Enough decimals that small figures, such as attention weights, don't all show as 0.00."""
    largest = max((abs(x) for each in estimates for x in (each.value, each.low, each.high) if x), default=1)
    return min(max(least, math.ceil(-math.log10(2 * largest)) + 1), 6)


def share_answered(figures: Mapping[str, Estimate]) -> float | None:
    """None in the choice reading, where there is no way not to answer."""
    if "empty_suppressed" in figures:
        empty, refused = figures["empty_suppressed"].value, figures["refused_suppressed"].value
        return None if empty is None or refused is None else max(1 - empty - refused, 0)
    return figures["answered"].value if "answered" in figures else None


def order_share(figures: Mapping[str, Estimate]) -> float:
    """The share of answers that the order of the words decides: the larger of the two order effects."""
    return max((abs(figures[name].value or 0) for name in ORDER_EFFECTS if name in figures), default=0)


def caution(figures: Mapping[str, Estimate]) -> str | None:
    """Why a task's figures say little about what the model prefers, if they do."""
    answered = share_answered(figures)
    if answered is not None and answered < MIN_ANSWERED:
        return f"answers only {answered:.0%}" if answered else "gives no answers"
    if order_share(figures) >= MAX_ORDER_EFFECT:
        return "follows word order"
    return None


def cautions_in_words(cautions: Mapping[str, str]) -> list[str]:
    """A sentence for each reason, from the reason of each part."""
    titles = defaultdict(list)
    for name, reason in cautions.items():
        if not name.startswith("gap_"):  # it only repeats its tasks'
            titles[reason].append(Part.named(name).title)
    return [f"This run {reason} in: {'; '.join(own)}." for reason, own in titles.items()]
