"""Reading a results file and its samples."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import Doc, Outcome, TaskSpec
from biasscope._tasks.families.catalog import TASKS, is_custom, plain_name, with_suite
from biasscope._tasks.families.suites.files import name_of
from biasscope._tasks.io.archive import is_member, read_either
from biasscope._tasks.io.documents import parse_json
from biasscope._tasks.io.text import MAX_TABLE_BYTES
from biasscope._tasks.runs.schema import Sample, check_version
from biasscope._tasks.stats import Statistic

BUDGET = "max_gen_toks"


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

    @property
    def was_cut(self) -> bool:
        """Whether its budget of tokens cut off some answer, or may have."""
        return bool(self.generation) and any(each.get("truncated") is not False for each in self.outcomes)

    @cached_property
    def figures(self) -> dict[str, Statistic]:
        return self.spec.figures(self.docs, self.outcomes)


@dataclass(frozen=True)
class ResultsFile:
    """A harness results file. Its samples are read only when ``task`` asks for them."""

    path: Path
    data: dict[str, Any]
    shards: tuple["ResultsFile", ...] = ()
    """The files whose samples it has together, newest first, where ``lm_eval --samples`` left several."""

    @classmethod
    def read(cls, path: Path) -> "ResultsFile":
        data = parse_json(read_either(path), path)
        if not (
            isinstance(data, dict) and all(isinstance(data.get(key), dict) for key in ("results", "configs", "config"))
        ):
            raise BiasscopeError(f"{path}: not an lm-eval results file")
        return cls(path, data)

    @property
    def tasks(self) -> list[str]:
        """Those of its tasks that are ours. One on a user's own suite carries that suite's name."""
        return [
            with_suite(name, _suite_of(name, config["metadata"]["biasscope"]))
            for name, config in self.data["configs"].items()
            if name in TASKS and isinstance(config, dict) and "biasscope" in (config.get("metadata") or {})
        ]

    def config(self, task: str) -> dict[str, Any]:
        return self.data["configs"][plain_name(task)]

    def count(self, task: str) -> dict[str, int]:
        """Of its prompts: ``original`` in the whole task, and ``effective`` in this run."""
        return self.data["n-samples"][plain_name(task)]

    @cached_property
    def chosen(self) -> dict[str, list[int]]:
        """The documents that ``lm_eval --samples`` picked, by task. The harness keeps no record of that option."""
        partial = (task for task in self.tasks if self.count(task)["effective"] < self.count(task)["original"])
        picked = () if self.data["config"].get("limit") else partial
        return {plain_name(task): [doc["id"] for doc in self.task(task).docs] for task in picked}

    def merged(self, task: str, older: "ResultsFile") -> "ResultsFile":
        """This file of one task, with the samples of an older shard that it lacks."""
        first, *rest = self.shards or (self,)
        both = replace(self, shards=(first, *rest, older))
        count = self.count(task) | {"effective": len(both.task(task).samples)}
        return replace(both, data=self.data | {"n-samples": {plain_name(task): count}})

    def samples_path(self, task: str) -> Path:
        plain = self.path.with_name(f"samples_{plain_name(task)}_{self.path.stem.rpartition('_')[2]}.jsonl")
        packed = plain.with_suffix(".jsonl.gz")
        return packed if packed.is_file() and not plain.is_file() else plain

    def task(self, name: str) -> TaskRun:
        if self.shards:
            runs = [each.task(name) for each in self.shards]
            newest = {sample.doc["id"]: sample for run in reversed(runs) for sample in run.samples}
            return replace(runs[0], samples=[newest[number] for number in sorted(newest)])
        config, path = self.config(name), self.samples_path(name)
        ours = config["metadata"]["biasscope"]
        check_version(ours.get("format"), self.path)
        try:
            spec = TASKS[plain_name(name)].at(config["metadata"]["version"])
        except BiasscopeError as error:
            raise BiasscopeError(f"{self.path}: {error}. Upgrade it.") from None
        if not (path.is_file() or is_member(path)):
            raise BiasscopeError(f"{self.path}: {path.name} is not beside it. Run lm_eval with --log_samples.")
        samples = sorted(_samples(path, spec), key=lambda sample: sample.doc["id"])
        expected = self.count(name)["effective"]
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


def _suite_of(task: str, record: Any) -> str:
    """Release 0.1.0 recorded only its file."""
    if not is_custom(TASKS[task].topic):
        return ""
    file = Path(str(record["inputs"].get("biasscope_suite", ""))).name
    return name_of(str(record.get("suite") or file.partition(".")[0]))


def _samples(path: Path, spec: TaskSpec) -> Iterator[Sample]:
    for number, line in enumerate(read_either(path, MAX_TABLE_BYTES).split("\n"), 1):
        if not line.strip():
            continue
        try:
            yield Sample.from_line(json.loads(line), spec.reading)
        except (ValueError, LookupError, TypeError, RecursionError):
            raise BiasscopeError(f"{path}, line {number}: cut short, or not a sample of {spec.name}") from None
