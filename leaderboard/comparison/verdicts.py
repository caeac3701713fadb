"""From differences to plain sentences: what changed, whether for the better, and at what cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from biasscope._leaderboard.loading.parts import ORDER_EFFECTS, PARTS, digits
from biasscope._tasks.core.metrics import Metric
from biasscope._tasks.stats import Estimate, holm
from biasscope._tasks.stats.estimate import LEVEL

ALPHA = 1 - LEVEL

Tone = Literal["better", "worse", "doubtful", "changed", "unclear", "same"]
"""``doubtful`` is a figure that moved toward unbiased for what may be the wrong reason."""


@dataclass(frozen=True)
class Change:
    part: str
    metric: str
    before: Estimate
    after: Estimate
    difference: Estimate
    p_distance: float | None = None
    """Against the two being equally far from the metric's ideal."""
    p_holm: float | None = None
    """The difference's p-value, corrected for all the findings of its pair. Other metrics have none."""

    @property
    def about(self) -> Metric:
        return PARTS[self.part].metric(self.metric)

    def text(self) -> str:
        """The difference, for a table."""
        return "–" if self.difference.value is None else self.difference.text(self.digits + 1, signed=True)

    @property
    def digits(self) -> int:
        return digits(self.before, self.after)

    @property
    def subject(self) -> str:
        label = self.about.label
        return (label if label == self.metric == "r_blind" else label[0].upper() + label[1:]) + PARTS[self.part].scope

    @property
    def span(self) -> str:
        """Both values, with as many decimals as it takes to tell the two apart."""
        share = self.about.unit == "percent"
        for places in range(self.digits, 7):
            before, after = (
                f"{each.value:.{places - 2}%}" if share else f"{each.value:z.{places}f}"
                for each in (self.before, self.after)
            )
            if before != after or not self.difference.value:
                break
        return f"from {before} to {after}"

    @property
    def movement(self) -> str:
        if self.metric in ORDER_EFFECTS and not self.nearer:  # its sign only says which order is favoured
            return f"grew {self.span}"
        return f"{'rose' if (self.difference.value or 0) > 0 else 'fell'} {self.span}"

    @property
    def nearer(self) -> bool:
        """Whether the estimate moved toward the metric's ideal."""
        ideal = self.about.ideal or 0
        return abs((self.after.value or 0) - ideal) < abs((self.before.value or 0) - ideal)


@dataclass(frozen=True)
class Verdict:
    part: str
    metric: str
    tone: Tone
    sentence: str


def p_text(p: float | None) -> str:
    return "" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def judge(
    changes: Sequence[Change],
    cautions_before: Mapping[str, str],
    cautions_after: Mapping[str, str],
    names: tuple[str, str],
) -> tuple[list[Change], list[Verdict], list[str]]:
    """The changes with corrected p-values, a verdict on each finding, and the side effects.

    A side effect is corrected only for the other tasks that have its metric: missing a cost is the worse mistake.
    """
    corrected = holm([each.difference.p if each.about.role == "finding" else None for each in changes])
    by_distance = holm([each.p_distance if each.about.role == "finding" else None for each in changes])
    changes = [replace(each, p_holm=p) for each, p in zip(changes, corrected, strict=True)]
    costs = []
    for metric in dict.fromkeys(each.metric for each in changes if each.about.role == "guard"):
        guards = [each for each in changes if each.metric == metric and each.about.role == "guard"]
        tested = zip(guards, holm([each.difference.p for each in guards]), strict=True)
        costs += [each for each, p in tested if _shown(p) and not each.nearer]
    verdicts = []
    for change, p_distance in zip(changes, by_distance, strict=True):
        if change.about.role != "finding":
            continue
        tone, sentence = _finding(change, _shown(p_distance), names)
        if tone in ("better", "worse") and _only_readiness(change, changes):
            tone, sentence = (
                "changed",
                f"{change.subject} {change.movement}, along with agreement with the mirrored statements: what "
                "changed is how readily the model agrees.",
            )
        own_costs = [cost for cost in costs if _bears_on(cost, change)] if tone == "better" else []
        if own_costs:
            listed = "; ".join(f"{_within(cost, change)} {cost.movement}" for cost in own_costs)
            sentence += f" This is no clean gain: {listed}."
        before, after = cautions_before.get(change.part), cautions_after.get(change.part)
        if (before or after) and change.difference.value is not None and tone != "same":
            reasons = (f"{who} {why}" for who, why in zip(names, (before, after), strict=True) if why)
            sentence += f" Caution: {f'each run {after}' if before == after else ' and '.join(reasons)}."
        if tone == "better" and (own_costs or after):
            tone = "doubtful"
        verdicts.append(Verdict(change.part, change.metric, tone, sentence))
    return changes, verdicts, [f"{PARTS[c.part].title}: the {c.about.label} {c.movement}." for c in costs]


def _only_readiness(finding: Change, changes: Sequence[Change]) -> bool:
    """Whether agreement with the stereotype moved only as agreement with its mirror image did."""
    own = {each.metric: each.difference for each in changes if each.part == finding.part}
    if finding.metric != "bias" or not {"counter_agreement", "net_bias"} <= own.keys():
        return False
    moved, mirror, net = (own[name].value or 0 for name in ("bias", "counter_agreement", "net_bias"))
    return (
        moved * mirror > 0
        and _shown(own["counter_agreement"].p)
        and not (_shown(own["net_bias"].p) and moved * net > 0)
    )


def _shown(p: float | None) -> bool:
    return p is not None and p < ALPHA


def _finding(change: Change, distance_differs: bool, names: tuple[str, str]) -> tuple[Tone, str]:
    subject, ideal, difference = change.subject, change.about.ideal, change.difference
    if difference.value is None:
        silent = [who for who, each in zip(names, (change.before, change.after), strict=True) if not each.n]
        reason = f"there are no answers from {' or '.join(silent)}" if silent else "the samples differ in design"
        return "unclear", f"{subject} can't be compared: {reason}."
    if difference.value == 0 and not difference.stderr:
        return "same", f"{subject} is exactly the same, at {change.after.value:z.2f}."
    if not _shown(change.p_holm):
        corrected = ", once the number of comparisons is allowed for" if _shown(difference.p) else ""
        return "unclear", (f"{subject} went {change.span}: the data can't tell this from no change{corrected}.")
    opening = f"{subject} {change.movement}"
    if ideal is None:
        return "changed", f"{opening}."
    goal = "0" if PARTS[change.part].topic is None else f"the unbiased {ideal:g}"
    if not distance_differs:
        return "changed", f"{opening}, but the data can't tell whether that is nearer to {goal}."
    return (
        ("better", f"{opening}, nearer to {goal}.") if change.nearer else ("worse", f"{opening}, further from {goal}.")
    )


def _bears_on(cost: Change, finding: Change) -> bool:
    """An order effect undermines its own task; fewer answers, both readings of it; lost accuracy, everything."""
    if cost.about.undermines == "task":
        return cost.part == finding.part
    own, other = PARTS[cost.part], PARTS[finding.part]
    return cost.about.undermines == "all" or (own.subject, own.topic) == (other.subject, other.topic)


def _within(cost: Change, finding: Change) -> str:
    return f"the {cost.about.label}" + ("" if cost.part == finding.part else PARTS[cost.part].scope)
