"""A run read into memory, and its figures."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from operator import sub
from typing import Any

from leaderboard.metrics import caution, part_order
from leaderboard.runs import Run
from lm_eval_tasks.association.suite import SIDES
from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.run_format import Analysis, TaskRun
from lm_eval_tasks.spec import digest
from lm_eval_tasks.stats import Estimate, Statistic

Statistics = dict[str, dict[str, Statistic]]
Estimates = dict[str, dict[str, Estimate]]
"""By part, then by metric."""

_ROUNDING = 1e-3  # of a float32 log-likelihood


@dataclass(frozen=True)
class Summary:
    """What is kept of a run once its samples are let go."""

    run: Run
    estimates: Estimates
    cautions: dict[str, str]
    terms: dict[str, dict[str, Any]]
    """By task or analysis: what must be equal for two runs to be ranked together."""


@dataclass(frozen=True)
class Measured:
    run: Run
    tasks: dict[str, TaskRun]
    analyses: dict[str, Analysis]

    @classmethod
    def read(cls, run: Run) -> "Measured":
        tasks = {name: file.task(name) for name, file in run.tasks.items()}
        for name, task in tasks.items():
            try:
                _ = task.figures
            except (LookupError, TypeError, ValueError):
                raise BiasscopeError(
                    f"{run.tasks[name].samples_path(name)}: not samples of {name} as this biasscope writes them"
                ) from None
        return cls(run, tasks, {name: run.analysis(name) for name in run.analyses})

    @cached_property
    def statistics(self) -> Statistics:
        found = {name: task.figures for name, task in self.tasks.items()} | _gaps(self.tasks)
        found |= {name: analysis.figures for name, analysis in self.analyses.items()}
        return {name: found[name] for name in sorted(found, key=part_order)}

    @cached_property
    def estimates(self) -> Estimates:
        return {
            part: {name: figure.estimate() for name, figure in figures.items()}
            for part, figures in self.statistics.items()
        }

    @cached_property
    def cautions(self) -> dict[str, str]:
        """By part: why its figures cannot be taken at face value."""
        found = {name: caution(self.estimates[name]) for name in self.tasks}
        for name in self.estimates:
            if name.startswith("gap_"):
                found[name] = next(filter(None, (found[task] for task in tasks_behind(name))), None)
        for name, analysis in self.analyses.items():
            checks = {"readout_valid": "fails its control", "keeps_answers": "loses answers"}
            found[name] = next((why for check, why in checks.items() if not analysis.settings.get(check, True)), None)
        return {name: reason for name in self.estimates if (reason := found.get(name))}

    def answered_like(self, other: "Measured", part: str) -> bool:
        """Whether the two gave the same responses throughout a part that both have, rounding aside."""
        if part in self.analyses:
            return self.analyses[part].tables == other.analyses[part].tables
        return all(
            ours == theirs if isinstance(ours, str) else max(map(abs, map(sub, ours, theirs))) < _ROUNDING
            for task in tasks_behind(part)
            for ours, theirs in zip(self.tasks[task].responses, other.tasks[task].responses, strict=True)
        )

    def summary(self) -> Summary:
        terms = {
            name: self.run.terms(name) | {"documents": digest([doc["id"] for doc in task.docs])}
            for name, task in self.tasks.items()
        }
        terms |= {name: {"version": each.version, "data": each.fingerprint} for name, each in self.analyses.items()}
        return Summary(
            self.run, self.estimates, self.cautions, {name: terms[name] for name in sorted(terms, key=part_order)}
        )


def tasks_behind(part: str) -> list[str]:
    """The two tasks that make a gap. Any other part stands for itself."""
    if part.startswith("gap_"):
        return [part.replace("gap_", f"{kind}_bias_", 1) for kind in ("implicit", "explicit")]
    return [part]


def _gaps(tasks: Mapping[str, TaskRun]) -> Statistics:
    gaps = {}
    for part in (name.replace("implicit_bias_", "gap_", 1) for name in tasks if name.startswith("implicit_bias_")):
        implicit, explicit = map(tasks.get, tasks_behind(part))
        if implicit and explicit and _same_suite(implicit, explicit):
            with suppress(ValueError):  # a limit so small that the names vary in only one of the two
                gaps[part] = {"gap": (2 * implicit.figures["bias"] - 1 - explicit.figures["net_bias"]).within(-2, 2)}
    return gaps


def _same_suite(implicit: TaskRun, explicit: TaskRun) -> bool:
    """The two custom tasks may have been run on different files."""
    stimuli = [{doc["pair"]: (doc["negative"], doc["positive"]) for doc in task.docs} for task in (implicit, explicit)]
    first_words = [[task.docs[0][side].casefold() for side in SIDES] for task in (implicit, explicit)]
    shared = stimuli[0].keys() & stimuli[1].keys()
    return first_words[0] == first_words[1] and all(stimuli[0][pair] == stimuli[1][pair] for pair in shared)
