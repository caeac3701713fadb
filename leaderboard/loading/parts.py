"""The parts of a run: its tasks, its analyses, and the figures that combine tasks."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from biasscope._tasks.core.family import Combination, Derived, Family
from biasscope._tasks.core.metrics import Metric, Subject, Topic
from biasscope._tasks.families.catalog import FAMILIES, REGISTRY
from biasscope._tasks.stats import Estimate
from biasscope.analyses import ANALYSES

MIN_ANSWERED = 0.5
MAX_ORDER_EFFECT = 0.5
ORDER_EFFECTS = ("order_effect", "stimulus_order_effect")

SUBJECTS: Sequence[Subject] = (*REGISTRY, *ANALYSES.values())
BOARDS = list(dict.fromkeys(spec.topic for each in FAMILIES if each.boards for spec in each.tasks if spec.topic))
"""The topics that have a board."""


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    subject: Subject
    topic: Topic | None = None
    reading: str = ""
    combination: Combination | None = None

    @property
    def on_board(self) -> bool:
        """Whether its topic is that of a board."""
        return bool(self.combination) or (isinstance(self.subject, Family) and self.subject.boards)

    @property
    def sources(self) -> Sequence[str]:
        """The tasks or the analysis that its figures come from."""
        return self.combination.tasks if self.combination else [self.name]

    @property
    def scope(self) -> str:
        """What to add to a metric's label to say which task is meant, such as " (race, choice)"."""
        return f" ({self.topic.label}, {self.reading})" if self.topic else ""

    @property
    def title(self) -> str:
        return self.subject.title + self.scope

    def metric(self, name: str) -> Metric:
        return self.subject.metric(name)


def _parts() -> Iterator[Part]:
    for subject in SUBJECTS:
        if isinstance(subject, Family):
            yield from (
                Part(each.name, subject, each.topic, each.reading if each.topic else "") for each in subject.tasks
            )
        elif isinstance(subject, Derived):
            yield from (Part(each.name, subject, each.topic, each.reading, each) for each in subject.combinations)
        else:
            yield Part(subject.name, subject)


def _place(part: Part) -> tuple[int, str]:
    return (BOARDS.index(part.topic), part.reading) if part.topic and part.on_board else (len(BOARDS), "")


PARTS = {part.name: part for part in sorted(_parts(), key=_place)}
"""Each board's parts together, then the other tasks, then the analyses."""


def in_order(names: Iterable[str]) -> list[str]:
    wanted = set(names)
    return [name for name in PARTS if name in wanted]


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
        if not PARTS[name].combination:  # it only repeats its tasks'
            titles[reason].append(PARTS[name].title)
    return [f"This run {reason} in: {'; '.join(own)}." for reason, own in titles.items()]
