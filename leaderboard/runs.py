"""Finding runs in folders, naming them, and linking each to the run that it should be held against."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from leaderboard.privacy import public_command, public_name, public_text, shown
from leaderboard.setups import Setup, public_results, read_analysis
from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.files import suggestion
from lm_eval_tasks.run_format import Analysis, ResultsFile, RunInfo
from lm_eval_tasks.spec import digest

MAX_DEPTH = 4

# `--output_path x.json` gives x_DATE.json in place of results_DATE.json.
_RESULTS = re.compile(r"results_.*\.json|.*_\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(\.\d+)?\.json")
_ANALYSES = {f"{name}.json{packed}": name for name in Analysis.NAMES for packed in (".gz", "")}

Paths = Iterable[str | Path]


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

    @property
    def slug(self) -> str:
        """The label as a file name on any system."""
        return f"{'-'.join(re.findall('[a-z0-9]+', self.label.lower()))[:60]}-{digest(self.label)[:6]}".strip("-")

    @property
    def files(self) -> list[ResultsFile]:
        """Oldest first."""
        distinct = {file.path: file for file in self.tasks.values()}.values()
        return sorted(distinct, key=lambda file: (file.data["date"], file.tasks))

    @property
    def date(self) -> float:
        return max((file.data["date"] for file in self.tasks.values()), default=0)

    @property
    def commands(self) -> list[str]:
        """What reproduces it."""
        tasks = (self.info and self.info.commands) or [self.setup.command(file.data) for file in self.files]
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
        data = self.tasks[task].data
        config = data["configs"][task]
        return {
            "version": config["metadata"]["version"],
            "data": config["metadata"]["biasscope"]["fingerprint"],
            "prompts": data["n-samples"][task]["effective"],
            **(config["generation_kwargs"] or {}),
        }

    def analysis(self, name: str) -> Analysis:
        return read_analysis(self.analyses[name])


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
    runs.sort(key=lambda run: (run.source, bool(run.base), bool(run.setup.variant), run.setup.chat, run.date))
    return labelled(runs)


def distinct_runs(paths: Paths, bases: Mapping[str, str] | None = None) -> list[Run]:
    """Each run once, however many of the paths lead to it, in an order that does not depend on the paths."""
    unique = {
        frozenset(path.resolve() for path in (*(file.path for file in run.files), *run.analyses.values())): run
        for run in find_runs(paths, bases)
    }
    return sorted(labelled(list(unique.values())), key=lambda run: run.label)


def references(runs: Sequence[Run]) -> dict[Run, Run]:
    """A variant is held against its model, a chat run against the raw one, and an aligned model against its base."""
    plain = defaultdict(list)
    for run in runs:
        plain[run.setup.model, run.setup.variant, run.setup.chat].append(run)

    def fit(run: Run, other: Run) -> tuple[object, ...]:
        alike = [run.terms(task) == other.terms(task) for task in run.tasks if task in other.tasks]
        return run.setup.prompting == other.setup.prompting, sum(alike), len(alike), other.date, other.label

    found = {}
    for run in runs:
        setup = run.setup
        own = [(setup.model, "", setup.chat)] if setup.variant else []
        own += [(setup.model, setup.variant, False)] if setup.chat else []
        choices = [[each for each in plain[key] if each.setup.same_checkpoint(setup)] for key in own]
        if run.base and run.base != setup.model:
            choices += [plain[run.base, "", False], plain[run.base, "", True]]
        if candidates := next(filter(None, choices), None):
            found[run] = max(candidates, key=lambda other: fit(run, other))
    return found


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
    info = next((_read_info(path) for path in files if path.name == RunInfo.FILE), None)
    originals = [ResultsFile.read(path) for path in files if path.name not in (RunInfo.FILE, *_ANALYSES)]
    results = [public_results(file, file.tasks) for file in originals if file.tasks]
    groups: dict[object, list[Run]] = defaultdict(list)
    for file in sorted(results, key=lambda file: file.data["date"], reverse=True):
        new = Run(Setup.of_results(file.data), dict.fromkeys(file.tasks, file))
        sampled = any(new.terms(task).get("do_sample") for task in new.tasks)
        # An audit gives each part a limit of its own. Elsewhere another limit or seed is another experiment.
        size = None if info else (file.data["config"]["limit"], sampled and file.data["config"]["torch_seed"])
        siblings = groups[new.setup.key, size]
        for run in siblings:
            if all(run.terms(task) == new.terms(task) for task in new.tasks if task in run.tasks):
                if fresh := [task for task in new.tasks if task not in run.tasks]:  # the rest are older repeats
                    run.tasks.update(dict.fromkeys(fresh, public_results(file, fresh)))
                break
        else:
            siblings.append(new)
    runs = [run for siblings in groups.values() for run in siblings]
    for path in (path for path in files if path.name in _ANALYSES):
        analysis, name = read_analysis(path), _ANALYSES[path.name]
        if analysis.name != name:
            raise BiasscopeError(f"{path}: holds the analysis {analysis.name!r}")
        setup = Setup.of_analysis(analysis)
        if info and not analysis.model:
            setup = runs[0].setup if runs else replace(setup, model=info.model)
        if not any(run.setup.same_subject(setup) for run in runs):
            runs.append(Run(setup))
        host = next(run for run in runs if run.setup.same_subject(setup))
        host.analyses[name], host.analysis_commands[name] = path, analysis.command
    return [_informed(run, info, alone=len(runs) == 1) for run in runs] if info else runs


def _informed(run: Run, info: RunInfo, *, alone: bool) -> Run:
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


def labelled(runs: Sequence[Run]) -> list[Run]:
    """Each run under the shortest label that says how it differs from its namesakes."""
    groups = defaultdict(list)
    for run in runs:
        setup = run.setup
        name = " + ".join(filter(None, [setup.name, setup.variant]))
        groups[name, "" if setup.prompts == "raw" else setup.prompts].append(run)
    labels = {}
    for (name, prompts), group in groups.items():
        shared = set.intersection(*(set(run.tasks) for run in group))
        traits = {run: _traits(run, shared or set(run.tasks)) for run in group}
        keys = dict.fromkeys(key for each in traits.values() for key in each)
        differing = [key for key in keys if len({each.get(key) for each in traits.values()}) > 1][:2]
        seen: Counter[tuple[str, ...]] = Counter()
        for run in sorted(group, key=lambda run: (run.date, run.setup.key)):
            own = tuple(traits[run][key] for key in differing if key in traits[run])
            seen[own] += 1
            details = ", ".join(filter(None, [prompts, *own, f"run {seen[own]}" if seen[own] > 1 else ""]))
            labels[run] = f"{name} ({details})" if details else name
    return [replace(run, label=labels[run]) for run in runs]


def _traits(run: Run, tasks: set[str]) -> dict[str, str]:
    setup = run.setup
    traits = {"owner": setup.model.rpartition("/")[0], "backend": setup.backend, "dtype": setup.dtype}
    traits |= {
        key: f"{key} {value}" for key, value in setup.arguments.items() if value != setup.model and key != "dtype"
    }
    traits["weights"] = setup.weights and f"weights {setup.weights.removeprefix('sha256:')[:7]}"
    if tasks:
        terms = run.terms(min(tasks, key=lambda task: ("implicit" not in task, "generate" not in task, task)))
        traits |= {key: f"{value} prompts" if key == "prompts" else f"{key} {value}" for key, value in terms.items()}
        traits["data"] = traits["data"][:9]
    return {key: value for key, value in traits.items() if value}
