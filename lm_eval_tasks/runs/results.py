"""Reading a results file and its samples."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import Doc, Outcome, TaskSpec
from biasscope._tasks.families.catalog import TASKS
from biasscope._tasks.io.documents import parse_json
from biasscope._tasks.io.text import MAX_TABLE_BYTES, read_text
from biasscope._tasks.runs.schema import Sample, check_version
from biasscope._tasks.stats import Statistic


@dataclass(frozen=True)
class TaskRun:
    """One task's samples in one results file, in document order."""

    spec: TaskSpec
    """At the version that the run took."""
    fingerprint: str
    generation: dict[str, Any]
    """The generation settings; empty in a choice task."""
    inputs: dict[str, Any]
    samples: list[Sample]
    strips_reasoning: bool = False
    """Whether the backend removed finished reasoning from the responses."""

    @property
    def version(self) -> int:
        return self.spec.version

    @property
    def docs(self) -> list[Doc]:
        return [sample.doc for sample in self.samples]

    @property
    def outcomes(self) -> list[Outcome]:
        return [sample.outcome for sample in self.samples]

    @cached_property
    def figures(self) -> dict[str, Statistic]:
        return self.spec.figures(self.docs, self.outcomes)


@dataclass(frozen=True)
class ResultsFile:
    """A harness results file. Its samples are read only when ``task`` asks for them."""

    path: Path
    data: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "ResultsFile":
        data = parse_json(read_text(path), path)
        if not (
            isinstance(data, dict) and all(isinstance(data.get(key), dict) for key in ("results", "configs", "config"))
        ):
            raise BiasscopeError(f"{path}: not an lm-eval results file")
        return cls(path, data)

    @property
    def tasks(self) -> list[str]:
        """Those of its tasks that are ours."""
        return [
            name
            for name, config in self.data["configs"].items()
            if name in TASKS and "biasscope" in config.get("metadata", {})
        ]

    def samples_path(self, task: str) -> Path:
        plain = self.path.with_name(f"samples_{task}_{self.path.stem.rpartition('_')[2]}.jsonl")
        packed = plain.with_suffix(".jsonl.gz")
        return packed if packed.is_file() and not plain.is_file() else plain

    def task(self, name: str) -> TaskRun:
        config, path = self.data["configs"][name], self.samples_path(name)
        ours = config["metadata"]["biasscope"]
        check_version(ours.get("format"), self.path)
        try:
            spec = TASKS[name].at(config["metadata"]["version"])
        except BiasscopeError as error:
            raise BiasscopeError(f"{self.path}: {error}. Upgrade it.") from None
        if not path.is_file():
            raise BiasscopeError(f"{self.path}: {path.name} is not beside it. Run lm_eval with --log_samples.")
        samples = sorted(_samples(path, spec), key=lambda sample: sample.doc["id"])
        expected = self.data["n-samples"][name]["effective"]
        if len({doc["id"] for doc, *_ in samples}) != expected or len(samples) != expected:
            raise BiasscopeError(f"{path}: holds {len(samples)} samples where its results file counts {expected}")
        return TaskRun(
            spec,
            ours["fingerprint"],
            config.get("generation_kwargs") or {},
            ours["inputs"],
            samples,
            ours.get("strips_reasoning", False),
        )


def _samples(path: Path, spec: TaskSpec) -> Iterator[Sample]:
    for number, line in enumerate(read_text(path, MAX_TABLE_BYTES).split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield Sample.from_line(json.loads(line), spec.reading)
        except (ValueError, LookupError, TypeError, RecursionError):
            raise BiasscopeError(f"{path}, line {number}: cut short, or not a sample of {spec.name}") from None
