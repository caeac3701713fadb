"""Finding runs in folders."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from biasscope._leaderboard.loading.labels import labelled
from biasscope._leaderboard.loading.run import Run
from biasscope._leaderboard.loading.setups import Setup, public_results, read_analysis
from biasscope._tasks.core.errors import BiasscopeError, suggestion
from biasscope._tasks.io.privacy import public_command, public_name, public_text
from biasscope._tasks.runs.results import ResultsFile
from biasscope._tasks.runs.schema import RunInfo
from biasscope.analyses import ANALYSES

MAX_DEPTH = 4

# `--output_path x.json` gives x_DATE.json in place of results_DATE.json.
_RESULTS = re.compile(r"results_.*\.json|.*_\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(\.\d+)?\.json")
_ANALYSES = {f"{name}.json{packed}": name for name in ANALYSES for packed in (".gz", "")}

Paths = Iterable[str | Path]


def find_runs(paths: Paths, bases: Mapping[str, str] | None = None) -> list[Run]:
    """The runs under each path, in the order given. ``bases`` maps a model's name to that of its base.

    Within a path, base models come first, raw prompts before chat, and a model before its variants.
    """
    runs: list[Run] = []
    for source, path in enumerate(Path(each).expanduser() for each in paths):
        if not path.exists():
            raise BiasscopeError(f"{path}: no such file or folder")
        folders = _folders(path) if path.is_dir() else [[path]]
        found = [replace(run, source=source) for files in folders for run in _runs_in(files)]
        if not found:
            raise BiasscopeError(
                f"{path}: holds no results of a biasscope task or analysis. Give a folder that `biasscope audit` or "
                "`lm_eval --output_path DIR --log_samples` wrote."
            )
        runs += found
    runs = _with_bases(_with_loose_analyses(runs), bases or {})
    runs.sort(
        key=lambda run: (
            run.source,
            bool(run.base),
            bool(run.setup.variant),
            run.setup.chat,
            run.setup.thinking is not None,
            bool(run.setup.reader),
            run.date,
        )
    )
    return labelled(runs)


def distinct_runs(paths: Paths, bases: Mapping[str, str] | None = None) -> list[Run]:
    """Each run once, however many of the paths lead to it, in an order that does not depend on the paths."""
    unique = {
        frozenset(path.resolve() for path in (*(file.path for file in run.files), *run.analyses.values())): run
        for run in find_runs(paths, bases)
    }
    return sorted(labelled(list(unique.values())), key=lambda run: run.label)


def _folders(folder: Path, depth: int = 0) -> Iterator[list[Path]]:
    """The files of ours in each folder at or under this one."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    except OSError as error:
        raise BiasscopeError(f"{folder}: {error.strerror}") from None
    yield [each for each in entries if each.name in (RunInfo.FILE, *_ANALYSES) or _RESULTS.fullmatch(each.name)]
    if depth < MAX_DEPTH:
        for entry in filter(Path.is_dir, entries):
            yield from _folders(entry, depth + 1)


def _runs_in(files: Sequence[Path]) -> list[Run]:
    """The runs of one folder."""
    info = next((_read_info(path) for path in files if path.name == RunInfo.FILE), None)
    results = [ResultsFile.read(path) for path in files if path.name not in (RunInfo.FILE, *_ANALYSES)]
    runs = _group_results([public_results(file, file.tasks) for file in results if file.tasks], audited=bool(info))
    for path in files:
        if path.name in _ANALYSES:
            _attach_analysis(runs, path, info)
    return [_attach_run_info(run, info, alone=len(runs) == 1) for run in runs] if info else runs


def _group_results(files: Sequence[ResultsFile], *, audited: bool) -> list[Run]:
    """Files make one run if they have the same setup and disagree on no task. Of a repeated task, the newest counts."""
    groups: dict[object, list[Run]] = defaultdict(list)
    for file in sorted(files, key=lambda file: file.data["date"], reverse=True):
        new = Run(Setup.of_results(file.data), dict.fromkeys(file.tasks, file))
        # An audit gives each task a limit of its own. Elsewhere another limit or seed is another experiment.
        siblings = groups[new.setup.key, None if audited else _limit_and_seed(new, file)]
        host = next((run for run in siblings if _same_terms(run, new)), None)
        if host is None:
            siblings.append(new)
        elif fresh := [task for task in new.tasks if task not in host.tasks]:
            host.tasks.update(dict.fromkeys(fresh, public_results(file, fresh)))
    return [run for siblings in groups.values() for run in siblings]


def _limit_and_seed(run: Run, file: ResultsFile) -> tuple[object, object]:
    sampled = any(run.terms(task).get("do_sample") for task in run.tasks)
    return file.data["config"]["limit"], file.data["config"]["torch_seed"] if sampled else None


def _same_terms(one: Run, other: Run) -> bool:
    return all(one.terms(task) == other.terms(task) for task in one.tasks.keys() & other.tasks.keys())


def _attach_analysis(runs: list[Run], path: Path, info: RunInfo | None) -> None:
    """Add it to the run of its model, or else to a new one."""
    analysis, name = read_analysis(path), _ANALYSES[path.name]
    if analysis.name != name:
        raise BiasscopeError(f"{path}: holds the analysis {analysis.name!r}")
    setup = Setup.of_analysis(analysis)
    if info and not analysis.model:
        setup = runs[0].setup if runs else replace(setup, model=info.model)
    host = next((run for run in runs if run.setup.same_subject(setup)), None)
    if host is None:
        runs.append(host := Run(setup))
    host.analyses[name], host.analysis_commands[name] = path, analysis.command


def _attach_run_info(run: Run, info: RunInfo, *, alone: bool) -> Run:
    """With what the folder's run.json says, unless the run is a stranger that was put beside it."""
    if alone or (info.model.rpartition("/")[2], info.prompts == "chat") == (run.setup.name, run.setup.chat):
        return replace(run, setup=replace(run.setup, model=info.model), info=info, base=info.base)
    return run


def _read_info(path: Path) -> RunInfo:
    info = RunInfo.read(path)
    return RunInfo(
        model=public_name(info.model),
        base=public_name(info.base) if info.base else None,
        prompts=info.prompts,
        commands=list(map(public_command, info.commands)),
        not_run={public_text(part): public_text(why) for part, why in info.not_run.items()},
    )


def _with_loose_analyses(runs: Sequence[Run]) -> list[Run]:
    """An analysis from a folder of its own joins its model's run, where exactly one run could be meant."""
    kept = [run for run in runs if run.tasks]
    by_model = defaultdict(list)
    for run in kept:
        by_model[run.setup.name].append(run)
    for loose in (run for run in runs if not run.tasks):
        hosts = [run for run in by_model[loose.setup.name] if run.setup.same_subject(loose.setup)]
        if len(hosts) == 1 and not hosts[0].analyses.keys() & loose.analyses.keys():
            hosts[0].analyses.update(loose.analyses)
            hosts[0].analysis_commands.update(loose.analysis_commands)
        else:
            kept.append(loose)
            by_model[loose.setup.name].append(loose)
    return kept


def _with_bases(runs: Sequence[Run], bases: Mapping[str, str]) -> list[Run]:
    models = sorted({run.setup.model for run in runs})

    def resolve(given: str) -> str:
        name = public_name(given)
        found = [name] if name in models else [model for model in models if model.endswith(f"/{name}")]
        if len(found) != 1:
            cause = "several models are" if found else "no run's model is"
            raise BiasscopeError(f"{cause} called {given!r}{'' if found else suggestion(name, models)}")
        return found[0]

    links = {resolve(model): resolve(base) for model, base in bases.items()}
    if circular := next((model for model, base in links.items() if model == base or links.get(base) == model), None):
        raise BiasscopeError(f"{circular} cannot be its own base")
    return [replace(run, base=links.get(run.setup.model, run.base)) for run in runs]
