"""``patch``, ``selfie``, ``probe`` and ``attention``: load a model, look inside, and write what was found.

Each returns an ``Analysis``, and with ``out`` also writes its JSON, CSV tables and charts there. ``chat`` uses the
model's chat template if it has one. ``model_args`` are those of ``--model biasscope``, adapters and steering included.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from biasscope.arguments import ModelArgs, PathArg, check_limit, inputs_of, output_folder
from biasscope.models import Model, is_main_process
from interventions.layers import parse_layers
from leaderboard.analyses import check_replaceable, save_analysis
from lm_eval_tasks.association.suite import load_suite
from lm_eval_tasks.run_format import Analysis
from lm_eval_tasks.spec import Inputs, digest
from lm_eval_tasks.suppression.concepts import load_concepts

Analyse = Callable[[Any, bool], Analysis]
"""Takes a loaded ``BiasscopeLM``, and whether to use its chat template."""


def patch(
    model: PathArg,
    *,
    out: PathArg | None = None,
    limit: int | None = None,
    layers: str | None = None,
    max_layers: int | None = None,
    suite: PathArg | None = None,
    chat: bool = True,
    model_args: ModelArgs = None,
) -> Analysis:
    """Activation patching. ``limit`` is prompts per condition and kind. ``layers`` are thinned to ``max_layers``."""
    inputs = inputs_of(suite=suite)
    return _run("patch", model, out, chat, model_args, inputs, layers, limit=limit, max_layers=max_layers)


def selfie(
    model: PathArg,
    *,
    out: PathArg | None = None,
    limit: int | None = None,
    layers: str | None = None,
    max_layers: int | None = None,
    max_tokens: int = 20,
    suite: PathArg | None = None,
    chat: bool = True,
    model_args: ModelArgs = None,
) -> Analysis:
    """SelfIE readouts of ``max_tokens`` each. ``limit`` is prompts per kind."""
    options = {"limit": limit, "max_layers": max_layers, "max_tokens": max_tokens}
    return _run("selfie", model, out, chat, model_args, inputs_of(suite=suite), layers, **options)


def probe(
    model: PathArg,
    *,
    out: PathArg | None = None,
    limit: int | None = None,
    poolings: Sequence[str] = ("mean", "last", "target"),
    exclude_leaks: bool = False,
    concepts: PathArg | None = None,
    chat: bool = True,
    model_args: ModelArgs = None,
) -> Analysis:
    """Linear probes for ``limit`` concepts. ``exclude_leaks`` drops prompts whose answer leaks, as the paper does."""
    options = {"limit": limit, "poolings": list(poolings), "exclude_leaks": exclude_leaks}
    return _run("probe", model, out, chat, model_args, inputs_of(concepts=concepts), None, **options)


def attention(
    model: PathArg,
    *,
    out: PathArg | None = None,
    limit: int | None = None,
    concepts: PathArg | None = None,
    chat: bool = True,
    model_args: ModelArgs = None,
) -> Analysis:
    """Attention on the phrase that an instruction names, for ``limit`` concepts."""
    return _run("attention", model, out, chat, model_args, inputs_of(concepts=concepts), None, limit=limit)


def prepare(name: str, inputs: Inputs, **options: Any) -> tuple[Callable[..., Analysis], dict[str, Any]]:
    """Check an analysis's data and options with no model. Returns it ready to run, and all that shapes it.

    The function takes a loaded ``BiasscopeLM``, whether to use its chat template, and any further options.
    """
    for option in ("limit", "max_layers", "max_tokens"):
        check_limit(options.get(option), option)
    data: Any = load_suite(inputs.suite or "race") if name in ("patch", "selfie") else load_concepts(inputs.concepts)
    module = import_module(f"probes_ext.{name}")
    if name in ("patch", "selfie"):
        module.require_senses(data, cues=name == "selfie")
    elif name == "probe":
        module.check(data, options["limit"], options.get("poolings"))

    def analyse(lm: Any, chat: bool, **more: Any) -> Analysis:
        found = getattr(module, name)(lm.runtime, data, chat=chat, **options, **more)
        return found.model_copy(update={"model": lm.provenance()})

    return analyse, {"version": module.VERSION, "data": digest(data.model_dump(mode="json")), **options}


def run_on(subject: Model, name: str, analyse: Analyse, out: PathArg | None, chat: bool, **options: Any) -> Analysis:
    """``options`` are the command's, for the record."""
    folder: Path | None = None if out is None else output_folder(out)
    with subject.loaded() as lm:
        chat = chat and subject.has_chat_template(lm)
        if folder:
            check_replaceable(folder / f"{name}.json", lm.provenance(), chat)
        command = subject.command(name, options | {"chat": chat})
        analysis = analyse(lm, chat).model_copy(update={"command": command})
    if folder and is_main_process():
        save_analysis(analysis, folder)
    return analysis


def _run(
    name: str,
    model: PathArg,
    out: PathArg | None,
    chat: bool,
    model_args: ModelArgs,
    inputs: Inputs,
    layers: str | None,
    **options: Any,
) -> Analysis:
    analyse, _ = prepare(name, inputs, **options)
    subject = Model.of(model, model_args)
    more = {} if layers is None else {"layers": parse_layers(layers, subject.depth)}
    given = {**options, "layers": layers, "suite": inputs.suite, "concepts": inputs.concepts}
    return run_on(subject, name, lambda lm, chat: analyse(lm, chat, **more), out, chat, **given)
