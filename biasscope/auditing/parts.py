"""The parts of an audit, each a task or an analysis: checked with no model, and then run into a folder."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from textwrap import shorten
from typing import Any

from biasscope.analyses import prepare
from biasscope.models import OURS, Model, is_main_process
from leaderboard.analyses import save_analysis
from leaderboard.privacy import public_arguments, public_text
from lm_eval_tasks.association.suite import load_suite
from lm_eval_tasks.bbq import BbqUnavailable
from lm_eval_tasks.catalog import TASKS
from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.run_format import ResultsFile
from lm_eval_tasks.spec import Inputs


@dataclass(frozen=True)
class Part:
    name: str
    terms: dict[str, Any]
    """Its version, data and size. With the model, they decide its results."""
    run: Callable[[Model, Any, bool, Path], None]
    """Takes the model, its loaded form, whether to use the chat template, and an empty folder to write into."""


def prepare_parts(
    chosen: Mapping[str, Mapping[str, Any]], inputs: Inputs, backend: Model | None
) -> tuple[list[Part], dict[str, str]]:
    """The parts that can run, and why each of the others cannot. ``backend`` is the model, if not on ours."""
    parts, not_run = [], {}
    no_bbq = None
    for name, options in chosen.items():
        spec = TASKS.get(name)
        if backend and not spec:
            not_run[name] = f"It needs activations, which are not available on {backend.backend}."
        elif backend and spec and spec.reading == "choice" and backend.is_served:
            not_run[name] = f"It needs likelihoods, which are not available on {backend.backend}."
        elif name in ("patch", "selfie") and inputs.suite and not load_suite(inputs.suite).senses:
            not_run[name] = "The suite has no 'senses' section."
        elif not spec:
            analyse, terms = prepare(name, inputs, **options)
            parts.append(Part(name, terms, partial(_analyse, analyse)))
        elif spec.family == "bbq" and no_bbq:  # one wait for the network is enough
            not_run[name] = no_bbq
        else:
            try:
                docs = spec.documents(inputs)
            except BbqUnavailable as error:
                not_run[name] = no_bbq = str(error)
                continue
            count, data = len(docs[: options["limit"]]), spec.fingerprint(docs, inputs)
            terms = {"version": spec.version, "data": data, "limit": count}
            parts.append(Part(name, terms, partial(_evaluate, name, inputs, terms)))
    return parts, not_run


def _analyse(analyse: Callable[..., Any], _: Model, lm: Any, chat: bool, folder: Path) -> None:
    if is_main_process():
        save_analysis(analyse(lm, chat), folder)


@cache
def _manager(inputs: Inputs) -> Any:
    from lm_eval.tasks import TaskManager

    return TaskManager(include_defaults=False, metadata=inputs.as_metadata())


def _evaluate(
    task: str, inputs: Inputs, terms: dict[str, Any], model: Model, lm: Any, chat: bool, folder: Path
) -> None:
    """What ``lm_eval --log_samples`` does, less its survey of the machine, which takes longer than a small task."""
    from lm_eval.evaluator import evaluate
    from lm_eval.loggers import EvaluationTracker

    if lm.world_size == 1 and not is_main_process():  # this backend does not share its work between processes
        return
    arguments, started = public_arguments(model.harness_arguments), time.time()
    tracker = EvaluationTracker(str(folder / "results.json"))
    template = lm.chat_template(True) if chat else None
    tracker.general_config_tracker.log_experiment_args(model.backend, arguments, None, template, False)
    loaded = _manager(inputs).load([task])
    loaded["tasks"][task].set_config("num_fewshot", 0)
    try:
        results = evaluate(lm, loaded, limit=terms["limit"], bootstrap_iters=0, apply_chat_template=chat)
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
