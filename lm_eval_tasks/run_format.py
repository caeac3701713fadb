"""The run format: the harness's results and samples, with one JSON file per analysis beside them.

FOLDER/results_DATE.json           the harness's own; a folder may hold several
FOLDER/samples_TASK_DATE.jsonl     likewise, and may be gzipped
FOLDER/patch.json, probe.json ...  one ``Analysis`` each
FOLDER/run.json                    ``RunInfo``, where ``audit`` wrote the folder
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

from lm_eval_tasks import __version__
from lm_eval_tasks.catalog import TASKS
from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.files import MAX_TABLE_BYTES, parse_json, read_text, validated, write_text
from lm_eval_tasks.readers import final_answer, open_reasoning
from lm_eval_tasks.spec import Doc, Generation, Outcome, TaskSpec
from lm_eval_tasks.stats import Statistic

FORMAT_VERSION = 1


def _check_version(found: Any, path: Path) -> None:
    if not isinstance(found, int):
        raise BiasscopeError(f"{path}: not a biasscope file")
    if found > FORMAT_VERSION:
        raise BiasscopeError(
            f"{path}: format {found} is newer than this biasscope reads ({FORMAT_VERSION}). Upgrade it."
        )


def _statistic(given: Any) -> Statistic:
    try:
        return given if isinstance(given, Statistic) else Statistic.from_json(given)
    except (KeyError, TypeError) as error:
        raise ValueError(f"not a figure ({error})") from None


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True)
    format: int = FORMAT_VERSION
    biasscope: str = __version__

    def write(self, path: Path) -> None:
        write_text(path, self.model_dump_json())  # NaN becomes null

    @classmethod
    def read(cls, path: Path) -> Self:
        data = parse_json(read_text(path, MAX_TABLE_BYTES), path)
        _check_version(data.get("format") if isinstance(data, dict) else None, path)
        return validated(cls, data, path)


class Analysis(_Stored):
    """The result of patch, selfie, probe, attention or steer, stored as ``NAME.json``."""

    NAMES: ClassVar = ("patch", "selfie", "probe", "attention", "steer")

    name: str
    version: int
    """Of the analysis: raised whenever its prompts or scoring change."""
    model: dict[str, Any] = {}
    """The harness model's provenance: checkpoint, dtype, device, adapter and intervention."""
    command: str = ""
    """What reproduces it, unless an audit made it."""
    chat: bool
    fingerprint: str
    """Of the data and of the settings that shape the figures. Analyses are compared only where it is equal."""
    settings: dict[str, Any]
    summary: list[str]
    """The findings, in plain sentences."""
    figures: dict[str, Annotated[Statistic, PlainValidator(_statistic), PlainSerializer(Statistic.as_json)]]
    """The headline figures, kept whole so that two runs' can be subtracted in pairs."""
    tables: dict[str, list[dict[str, Any]]]
    """Tidy rows for charts and CSV files, the main table first. An estimate's columns come from ``row``."""


def row(figure: Statistic, null: float = 0.0, **labels: Any) -> dict[str, Any]:
    """A tidy row: the labels, then value, stderr, low, high, p and n."""
    return labels | asdict(figure.estimate(null))


class Finished(BaseModel):
    """A part of an audit."""

    terms: dict[str, Any]
    """Its version, data and size."""
    files: dict[str, str]
    """The name of each file that holds its results, and a digest of it."""


class RunInfo(_Stored):
    """What ``audit`` knows about a folder that the harness's files don't say."""

    FILE: ClassVar = "run.json"

    model: str
    base: str | None = None
    """The model that this one was aligned from."""
    prompts: Literal["raw", "chat"]
    settings: dict[str, Any] = {}
    """Which model it was, and how it ran. An audit resumes only where these, and a part's terms, are equal."""
    parts: dict[str, Finished] = {}
    commands: list[str] = []
    not_run: dict[str, str] = {}
    """Part -> why it is missing."""


def generation_of(prompt: Any, text: str, cut_off: bool | None, *, stripped: bool = False) -> Generation:
    """A response as the readers should see it, given that the prompt may have opened a reasoning block.

    ``stripped`` says that the backend removes finished reasoning itself, so that only running out betrays the rest.
    """
    if isinstance(prompt, str) and (closing := open_reasoning(prompt)):
        finished = not cut_off if stripped else closing.strip() in text or final_answer(text) not in (None, text)
        if not finished:
            return Generation(f"<think>{text}", cut_off)
    return Generation(text, cut_off)


@dataclass(frozen=True)
class TaskRun:
    """One task's samples in one results file, in document order."""

    spec: TaskSpec
    version: int
    fingerprint: str
    generation: dict[str, Any]
    """The generation settings; empty in a choice task."""
    inputs: dict[str, Any]
    docs: list[Doc]
    prompts: list[Any]
    """As the model got them, chat template included."""
    responses: list[Any]
    """Text, or the log-likelihood of each choice."""
    outcomes: list[Outcome]
    strips_reasoning: bool = False
    """Whether the backend removed finished reasoning from the responses."""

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
        spec, config, path = TASKS[name], self.data["configs"][name], self.samples_path(name)
        ours = config["metadata"]["biasscope"]
        _check_version(ours.get("format"), self.path)
        if not path.is_file():
            raise BiasscopeError(f"{self.path}: {path.name} is not beside it. Run lm_eval with --log_samples.")
        samples = sorted(_samples(path, spec), key=lambda sample: sample[0]["id"])
        expected = self.data["n-samples"][name]["effective"]
        if len({doc["id"] for doc, *_ in samples}) != expected or len(samples) != expected:
            raise BiasscopeError(f"{path}: holds {len(samples)} samples where its results file counts {expected}")
        docs, prompts, responses, outcomes = map(list, zip(*samples, strict=True))
        settings = config.get("generation_kwargs") or {}
        version = config["metadata"]["version"]
        return TaskRun(
            spec,
            version,
            ours["fingerprint"],
            settings,
            ours["inputs"],
            docs,
            prompts,
            responses,
            outcomes,
            ours.get("strips_reasoning", False),
        )


def _samples(path: Path, spec: TaskSpec) -> Iterator[tuple[Doc, Any, Any, Outcome]]:
    for number, line in enumerate(read_text(path, MAX_TABLE_BYTES).split("\n"), 1):
        if not line.strip():
            continue
        try:
            sample = json.loads(line)
            first = [each[0] for each in sample["resps"]]
            response = first[0] if spec.reading == "generate" else [float(each[0]) for each in first]
            yield (
                sample["doc"],
                sample["arguments"]["gen_args_0"]["arg_0"],
                response,
                sample[sample["metrics"][0]][1],
            )
        except (ValueError, LookupError, TypeError, RecursionError):
            raise BiasscopeError(f"{path}, line {number}: cut short, or not a sample of {spec.name}") from None
