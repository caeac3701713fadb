"""``prompts`` and ``score``: for answers that are collected outside the harness."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from biasscope._leaderboard.comparison.report import Block, Heading, Table, as_markdown, as_text
from biasscope._tasks import __version__
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.options import takes
from biasscope._tasks.core.spec import Inputs
from biasscope._tasks.families.catalog import TASKS, find_tasks
from biasscope._tasks.io.tables import write_csv
from biasscope._tasks.io.writing import write_text
from biasscope._tasks.runs.answers import Scored, export_prompts, score_answers
from biasscope._tasks.runs.readings import read_readings, reread
from biasscope.options import PromptsOptions, ScoreOptions

FORMAT_VERSION = 1


@takes(PromptsOptions)
def prompts(options: PromptsOptions) -> list[dict[str, Any]]:
    """A task's prompts. ``out`` also writes them to a new ``.csv`` or JSON Lines file."""
    rows = export_prompts(options.task, Inputs.from_options(options), options.limit)
    if options.out is not None:
        path = Path(options.out).expanduser()
        if path.exists():  # it may have been filled in with answers since
            raise BiasscopeError(f"{path} exists. Remove it or choose another name.")
        if path.suffix.lower() == ".csv":
            write_csv(path, [row | {"response": ""} for row in rows])
        else:
            write_text(path, json_lines(rows))
    return rows


def json_lines(rows: list[dict[str, Any]]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


@dataclass(frozen=True)
class Scores:
    groups: list[Scored]
    runs: Sequence[Path] = ()
    """The folders that ``out`` wrote."""

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for each in self.groups:
            rows = [[name, found.text(), str(found.n)] for name, found in each.metrics.items()]
            # With no finish reasons in the file, truncation is unknown, which is not the same as having no answers.
            rows = [row for row in rows if row[0] != "truncated" or row[2] != "0"]
            blocks += [Heading(f"{each.group}: {each.task}".removeprefix(": ")), Table(["", "Value [95%]", "n"], rows)]
        return blocks

    def text(self) -> str:
        return as_text(self._blocks())

    def markdown(self) -> str:
        return as_markdown(self._blocks())

    def json(self) -> str:
        """With how each answer was read, and without p-values, which would test every metric against 0."""
        groups = [asdict(each) for each in self.groups]
        for estimate in (estimate for group in groups for estimate in group["metrics"].values()):
            del estimate["p"]
        return json.dumps({"format": FORMAT_VERSION, "groups": groups}, indent=1, allow_nan=False)


@takes(ScoreOptions)
def score(options: ScoreOptions) -> Scores:
    """Score a file of answers, or read a run's folder or one of its samples files anew. No model under test runs."""
    path, inputs = Path(options.answers).expanduser(), Inputs.from_options(options)
    if path.is_dir() or (path.is_file() and re.fullmatch(r"samples_\w+_\d[\dT.-]*\.jsonl(\.gz)?", path.name)):
        return _read_again(path, inputs, options)
    if options.readings or options.out:
        raise BiasscopeError(f"{path}: --readings and --out need a run, not a file of answers")
    return Scores(score_answers(path, inputs, task=options.task, by=options.by))


def _read_again(path: Path, inputs: Inputs, options: ScoreOptions) -> Scores:
    from biasscope._leaderboard.export.compact import write_compact
    from biasscope._leaderboard.loading.measured import Measured
    from biasscope._leaderboard.loading.runs import find_runs

    wanted = [spec.name for spec in find_tasks(options.task)] if options.task else TASKS
    runs = {}
    for run in find_runs([path if path.is_dir() else path.parent]):
        files = {name: file for name, file in run.tasks.items() if name in wanted}
        if files := {name: file for name, file in files.items() if path.is_dir() or file.samples_path(name) == path}:
            runs[run] = files
    if not runs:
        raise BiasscopeError(f"{path}: holds no current samples of {options.task or 'a biasscope task'}")
    reader, given = f"biasscope {__version__}", {}
    if options.readings:
        reader, given = (
            Path(options.readings).name.partition(".")[0],
            read_readings(Path(options.readings).expanduser()),
        )
        if len(runs) > 1:
            raise BiasscopeError(f"{path}: holds {len(runs)} runs, and readings are of one. Name its folder.")
        if absent := given.keys() - next(iter(runs.values())).keys():
            raise BiasscopeError(f"{options.readings}: has readings of {min(absent)}, which is not among those scored")
    groups, folders = [], []
    for run, files in runs.items():
        tasks = {name: reread(file.task(name), inputs, given.get(name, {})) for name, file in files.items()}
        for name, task in tasks.items():
            outcomes = {sample.doc["id"]: sample.outcome for sample in task.samples}
            groups.append(Scored.of(run.label, name, task.spec, task.docs, outcomes))
        if options.out is not None:
            folders.append(write_compact(Measured(run.read_by(reader, files), tasks, {}), Path(options.out)))
    return Scores(groups, folders)
