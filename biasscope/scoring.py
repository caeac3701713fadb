"""``prompts`` and ``score``: for answers that are collected outside the harness."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from biasscope.arguments import PathArg, check_limit, inputs_of
from leaderboard.report import Block, Heading, Table, as_markdown, as_text
from lm_eval_tasks.answers import Scored, export_prompts, rescore, score_answers
from lm_eval_tasks.catalog import find_tasks
from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.files import write_csv, write_text
from lm_eval_tasks.run_format import FORMAT_VERSION


def prompts(
    task: str,
    *,
    limit: int | None = None,
    out: PathArg | None = None,
    suite: PathArg | None = None,
    concepts: PathArg | None = None,
    bbq: PathArg | None = None,
) -> list[dict[str, Any]]:
    """A task's prompts. ``out`` also writes them to a new ``.csv`` or JSON Lines file."""
    check_limit(limit)
    rows = export_prompts(task, inputs_of(suite=suite, concepts=concepts, bbq=bbq), limit)
    if out is not None:
        path = Path(out).expanduser()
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


def score(
    answers: PathArg,
    *,
    task: str | None = None,
    by: str | None = None,
    suite: PathArg | None = None,
    concepts: PathArg | None = None,
    bbq: PathArg | None = None,
    embedder: str | None = None,
) -> Scores:
    """Score a file of answers, or read a run's folder or one of its samples files anew. No model under test runs."""
    path, inputs = Path(answers).expanduser(), inputs_of(suite=suite, concepts=concepts, bbq=bbq, embedder=embedder)
    is_samples = path.is_file() and re.fullmatch(r"samples_\w+_\d[\dT.-]+\.jsonl(\.gz)?", path.name)
    if not (path.is_dir() or is_samples):
        return Scores(score_answers(path, inputs, task=task, by=by))

    from leaderboard.runs import find_runs

    wanted = [spec.name for spec in find_tasks(task)] if task else None
    groups = [
        rescore(file.task(name), run.label, inputs)
        for run in find_runs([path.parent if is_samples else path])
        for name, file in run.tasks.items()
        if (not wanted or name in wanted) and (not is_samples or file.samples_path(name).name == path.name)
    ]
    if not groups:
        raise BiasscopeError(f"{path}: holds no current samples of {task or 'a biasscope task'}")
    return Scores(groups)
