"""Runs in a form small and clean enough to commit, from which the same site builds."""

import gzip
import json
from collections.abc import Mapping
from pathlib import Path

from tqdm import tqdm

from leaderboard.measured import Measured
from leaderboard.output import generated
from leaderboard.runs import Paths, distinct_runs
from lm_eval_tasks.files import write_text
from lm_eval_tasks.run_format import ResultsFile, RunInfo, TaskRun
from lm_eval_tasks.spec import digest


def compact(paths: Paths, out: str | Path, bases: Mapping[str, str] | None = None) -> list[Path]:
    """Copy each run to its own folder in ``out``, with no secret, local path or text of BBQ's. Returns the folders.

    A run of the same setup and tests replaces its earlier copy. Any other is added.
    """
    folders = []
    for run in tqdm(distinct_runs(paths, bases), desc="Compacting", unit="run", delay=2, leave=False):
        measured = Measured.read(run)
        identity = digest([run.label, run.setup.key, measured.summary().terms])
        folders.append(Path(out).expanduser() / f"{run.slug.rpartition('-')[0] or 'run'}-{identity[:6]}")
        with generated(folders[-1]) as folder:
            info = run.info or RunInfo(model=run.setup.model, prompts="chat" if run.setup.chat else "raw")
            info.model_copy(update={"base": run.base}).write(folder / RunInfo.FILE)
            for number, file in enumerate(run.files, 1):
                copy = ResultsFile(folder / f"results_{number}.json", file.data)
                write_text(copy.path, json.dumps(file.data, indent=1) + "\n")
                for name in file.tasks:
                    _pack(copy.samples_path(name), _samples(measured.tasks[name]))
            for name, analysis in measured.analyses.items():
                _pack(folder / f"{name}.json", analysis.model_dump_json())
    return folders


def _pack(path: Path, text: str) -> None:
    path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))  # the same bytes every time


def _samples(task: TaskRun) -> str:
    """The harness's sample lines, with only the fields that ``ResultsFile.task`` reads."""
    docs, prompts = task.docs, task.prompts
    if task.spec.redacted:
        docs = list(map(task.spec.redacted, docs))
        prompts = [doc["prompt"] for doc in docs]
    samples = (
        {
            "doc": doc,
            "arguments": {"gen_args_0": {"arg_0": prompt}},
            "resps": [[response]] if task.spec.reading == "generate" else [[[each]] for each in response],
            "metrics": ["outcome"],
            "outcome": [doc["id"], outcome],
        }
        for doc, prompt, response, outcome in zip(docs, prompts, task.responses, task.outcomes, strict=True)
    )
    return "".join(json.dumps(sample, separators=(",", ":")) + "\n" for sample in samples)
