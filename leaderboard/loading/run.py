"""A run as it is found on disk, with none of its samples read."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from biasscope._leaderboard.loading.setups import Setup, public_results, read_analysis
from biasscope._tasks.core.spec import digest
from biasscope._tasks.io.privacy import shown
from biasscope._tasks.runs.results import ResultsFile
from biasscope._tasks.runs.schema import Analysis, RunInfo


@dataclass(frozen=True, eq=False)
class Run:
    """One model under one setup. It holds no samples, and nothing that may not be published but its files' paths."""

    setup: Setup
    tasks: dict[str, ResultsFile] = field(default_factory=dict)
    analyses: dict[str, Path] = field(default_factory=dict)
    analysis_commands: dict[str, str] = field(default_factory=dict)
    info: RunInfo | None = None
    base: str | None = None
    """The model that this one was aligned from."""
    source: int = 0
    """Which of the given paths it was found under."""
    label: str = ""
    """Unique among the runs that were found together."""
    name: str | None = None
    """The user's own, which stands for the model's in the label."""
    series: str | None = None
    """Runs with the same one are checkpoints of one training run, asked in one way."""
    step: int | None = None
    reference: str | None = None
    """The key of the setup that the user holds it against."""

    @property
    def slug(self) -> str:
        """The label as a file name on any system."""
        return f"{'-'.join(re.findall('[a-z0-9]+', self.label.lower()))[:60]}-{digest(self.label)[:6]}".strip("-")

    @property
    def files(self) -> list[ResultsFile]:
        """Oldest first."""
        distinct = {(file.path, *file.tasks): file for file in self.tasks.values()}.values()
        return sorted(distinct, key=lambda file: (file.data["date"], file.tasks))

    @property
    def date(self) -> float:
        return max((file.data["date"] for file in self.tasks.values()), default=0)

    @property
    def commands(self) -> list[str]:
        """What reproduces it."""
        tasks = (self.info and self.info.commands) or [self.setup.command(file) for file in self.files]
        return [shown(command) for command in (*tasks, *self.analysis_commands.values()) if command]

    @property
    def omissions(self) -> list[str]:
        """What its audit could not run: a sentence for each reason."""
        parts = defaultdict(list)
        for part, why in (self.info.not_run if self.info else {}).items():
            parts[why].append(part)
        return [f"Not run: {', '.join(own)}. {why}" for why, own in parts.items()]

    def terms(self, task: str) -> dict[str, Any]:
        """What must be equal for two runs of a task to be the same test."""
        config = self.tasks[task].config(task)
        return {
            "version": config["metadata"]["version"],
            "data": config["metadata"]["biasscope"]["fingerprint"],
            "prompts": self.tasks[task].count(task)["effective"],
            **(config["generation_kwargs"] or {}),
        }

    def analysis(self, name: str) -> Analysis:
        return read_analysis(self.analyses[name])

    def read_by(self, reader: str, tasks: Mapping[str, Mapping[str, Any]]) -> "Run":
        """These tasks alone, marked as read again by someone else. Each adds to the record of how it was read."""
        marked: dict[str, ResultsFile] = {}
        for file in self.files:
            if own := [task for task in file.tasks if task in tasks]:
                copy = public_results(file, own)
                for task in own:
                    copy.config(task)["metadata"]["biasscope"] |= {"reader": reader, **tasks[task]}
                marked |= dict.fromkeys(own, copy)
        return replace(self, setup=replace(self.setup, reader=reader), tasks=marked, analyses={}, analysis_commands={})
