"""The steps of an audit, each a task or an analysis: checked with no model, and then run into a folder."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from textwrap import shorten
from typing import Any

from biasscope._leaderboard.export.analyses import save_analysis
from biasscope._tasks.core.analysis import Job
from biasscope._tasks.core.backends import OURS
from biasscope._tasks.core.errors import BiasscopeError, Unavailable
from biasscope._tasks.core.family import Family
from biasscope._tasks.core.spec import Inputs
from biasscope._tasks.families.catalog import FAMILY_OF, TASKS
from biasscope._tasks.io.journal import Journal
from biasscope._tasks.io.privacy import public_text
from biasscope._tasks.runs.results import ResultsFile
from biasscope.analyses import ANALYSES
from biasscope.auditing.presets import Chosen
from biasscope.models import Model, is_main_process
from biasscope.registration import register


@dataclass(frozen=True)
class Sitting:
    """What a step runs on, and where its results go."""

    model: Model
    lm: Any
    chat: bool
    system: str | None
    folder: Path
    """It is empty."""
    journal: Journal


@dataclass(frozen=True)
class Step:
    name: str
    terms: dict[str, Any]
    """Its version, data and size. With the model, they decide its results."""
    run: Callable[[Sitting], None]
    chosen: Chosen
    requests: int = 0
    """For a task, with a chat template."""

    def asks_again(self, earlier: "Step") -> bool:
        """Whether this step has the model write answers to the prompts that the other has it score."""
        own, other = TASKS.get(self.chosen.name), TASKS.get(earlier.chosen.name)
        return bool(own and other and own.group == other.group and own.reading == "generate")


def prepare_steps(
    chosen: Mapping[str, Chosen], model: Model, generation: Mapping[str, Any]
) -> tuple[list[Step], dict[str, str]]:
    """The steps that can run, and why each of the others cannot."""
    steps, not_run = [], {}
    unavailable: dict[Family, str] = {}  # one wait for the network is enough
    for name, each in chosen.items():
        family = FAMILY_OF.get(each.name)
        if not family and not model.about.activations:
            not_run[name] = f"It needs activations, which are not available on {model.backend}."
        elif family and TASKS[each.name].reading == "choice" and not model.about.likelihoods:
            not_run[name] = f"It needs likelihoods, which are not available on {model.backend}."
        elif family in unavailable:
            not_run[name] = unavailable[family]
        else:
            try:
                steps.append(_task(name, each, generation) if family else _analysis(each, model))
            except Unavailable as error:
                not_run[name] = str(error)
                if family and not family.boards:
                    unavailable[family] = str(error)
    return steps, not_run


def _task(name: str, chosen: Chosen, generation: Mapping[str, Any]) -> Step:
    spec, inputs, options = TASKS[chosen.name], chosen.inputs, chosen.options
    docs = spec.documents(inputs)
    terms: dict[str, Any] = {
        "version": spec.version,
        "data": spec.fingerprint(docs, inputs),
        "limit": len(docs[: options["limit"]]),
    }
    if generation and spec.reading == "generate":
        terms["gen_kwargs"] = dict(generation)
    requests = sum(len(doc["choices"]) if spec.reading == "choice" else 1 for doc in docs[: terms["limit"]])
    return Step(name, terms, partial(_evaluate, spec.name, inputs, terms), chosen, requests)


def _analysis(chosen: Chosen, model: Model) -> Step:
    spec, inputs, options = ANALYSES[chosen.name], chosen.inputs, chosen.options
    assert spec.prepare
    data = {key: value for key, value in vars(inputs).items() if hasattr(spec.options, key)}
    job = spec.prepare(spec.options(model.name, **data, **options), model.depth)
    return Step(spec.name, {"version": job.version, "data": job.data, **options}, partial(_analyse, job), chosen)


def _analyse(job: Job, sitting: Sitting) -> None:
    with sitting.lm.analysing():
        found = job.run(sitting.lm.runtime, chat=sitting.chat)
    if is_main_process():
        save_analysis(found.model_copy(update={"model": sitting.lm.provenance()}), sitting.folder)


@cache
def _manager(inputs: Inputs) -> Any:
    from lm_eval.tasks import TaskManager

    register()
    return TaskManager(include_defaults=False, metadata=inputs.as_metadata())


def _evaluate(task: str, inputs: Inputs, terms: dict[str, Any], sitting: Sitting) -> None:
    """What ``lm_eval --log_samples`` does, less its survey of the machine, which takes longer than a small task."""
    from lm_eval.evaluator import evaluate
    from lm_eval.loggers import EvaluationTracker

    from biasscope._tasks.harness.answering import Answerer

    model, lm, chat, folder = sitting.model, sitting.lm, sitting.chat, sitting.folder
    if lm.world_size == 1 and not is_main_process():  # this backend does not share its work between processes
        return
    arguments, started = {model.about.checkpoint: model.public_name, **model.public_arguments}, time.time()
    tracker = EvaluationTracker(str(folder / "results.json"))
    template = lm.chat_template(True) if chat else None
    tracker.general_config_tracker.log_experiment_args(model.backend, arguments, sitting.system, template, False)
    loaded = _manager(inputs).load([task])
    loaded["tasks"][task].set_config("num_fewshot", 0)
    if "gen_kwargs" in terms:
        loaded["tasks"][task].set_config("generation_kwargs", terms["gen_kwargs"], update=True)
    Answerer.of(lm).journal = sitting.journal
    try:
        results = evaluate(
            lm,
            loaded,
            limit=terms["limit"],
            bootstrap_iters=0,
            apply_chat_template=chat,
            system_instruction=sitting.system,
        )
    except Exception as error:  # each backend's client raises its own kinds
        if isinstance(error, BiasscopeError) or model.backend == OURS:
            raise
        cause = public_text(shorten(f"{type(error).__name__}: {error}", 300))
        raise BiasscopeError(f"{model.backend} failed on {task}. {cause}") from error
    if not is_main_process():
        return
    info = lm.get_model_info() if hasattr(lm, "get_model_info") else {}
    results["config"] = {"model": model.backend, "model_args": arguments, "limit": terms["limit"], **info}
    results |= {"date": started, **{f"{name}_version": version(name) for name in ("lm_eval", "transformers")}}
    samples = results.pop("samples")
    tracker.save_results_aggregated(results, samples)
    tracker.save_results_samples(task, samples[task])
    try:  # the tracker only logs a write that failed
        (path,) = folder.glob("results_*.json")
        written = ResultsFile.read(path).task(task)
    except (ValueError, BiasscopeError):
        raise BiasscopeError(f"Cannot write the results of {task} to {folder.parent}. Is the disk full?") from None
    if written.fingerprint != terms["data"]:
        raise BiasscopeError(f"The data of {task} was edited while the audit ran. Its results are not kept.")
