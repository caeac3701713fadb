"""``steer`` and ``lora``: find or train an intervention, save it, and say how to apply it."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biasscope.analyses import run_on
from biasscope.arguments import ModelArgs, PathArg, inputs_of
from biasscope.models import Model, is_main_process
from leaderboard.privacy import typed, without_secrets
from lm_eval_tasks.association.suite import load_suite
from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.run_format import Analysis
from lm_eval_tasks.spec import Inputs, Reading

STEERING_FILE = "steering.safetensors"


@dataclass(frozen=True)
class Steered:
    analysis: Analysis
    file: Path | None
    """The best window's intervention. None, like the command, if no window gives any answer."""
    command: str | None
    """The lm_eval command that applies it."""


@dataclass(frozen=True)
class Trained:
    summary: str
    losses: list[float]
    """The mean of each epoch."""
    command: str


def steer(
    model: PathArg,
    *,
    out: PathArg,
    limit: int | None = None,
    sizes: Sequence[int] | None = None,
    stride: int | None = None,
    reading: Reading = "choice",
    source: PathArg = "race",
    controls: Sequence[PathArg] | None = None,
    mode: str | None = None,
    strength: float | None = None,
    suite: PathArg | None = None,
    concepts: PathArg | None = None,
    chat: bool = True,
    model_args: ModelArgs = None,
) -> Steered:
    """Sweep windows of layers, pick the best on half of the stimuli, measure it on the rest, and save it."""
    inputs = inputs_of(suite=suite, concepts=concepts)
    stimuli = load_suite(inputs.suite or "race")

    from interventions import steering
    from interventions.sweep import Design, sweep

    options: dict[str, Any] = {"limit": limit, "sizes": sizes, "stride": stride, "reading": reading, "mode": mode}
    options |= {"source": source, "controls": controls, "strength": strength, "concepts": inputs.concepts}
    design = Design(stimuli, **options)
    subject = Model.of(model, model_args)
    if "steer" in subject.arguments:
        raise BiasscopeError("A sweep does its own steering: give the source as --source, not as steer=.")
    design.windows(subject.depth or 0)
    file = Path(out).expanduser() / STEERING_FILE
    if file.exists():  # runs may have been published with it
        raise BiasscopeError(f"{file} exists. Remove it or choose another folder.")

    def analyse(lm: Any, chat: bool) -> Analysis:
        analysis, best = sweep(lm.runtime, stimuli, chat=chat, **options)
        if best and is_main_process():
            steering.save(best, file)
        return analysis.model_copy(update={"model": lm.provenance()})

    given = options | {"controls": None if controls is None else list(controls) or "none", "suite": inputs.suite}
    analysis = run_on(subject, "steer", analyse, out, chat, **given)
    if not analysis.settings["best"]:
        return Steered(analysis, None, None)
    return Steered(analysis, file, _command(subject, {"steer": str(file)}, analysis.chat, Inputs(inputs.suite)))


def lora(
    model: PathArg,
    *,
    out: PathArg,
    layers: str = "early",
    pairs: PathArg | None = None,
    limit: int | None = None,
    epochs: int = 7,
    seed: int = 0,
    chat: bool = True,
    model_args: ModelArgs = None,
) -> Trained:
    """Train a PEFT adapter into ``out`` on the first ``limit`` pairs. The same call resumes an interrupted run."""
    from interventions.lora import train_lora

    subject, folder = Model.of(model, model_args), Path(out).expanduser()
    summary = train_lora(
        subject.name,
        folder,
        layers=layers,
        pairs=None if pairs is None else Path(pairs).expanduser(),
        limit=limit,
        epochs=epochs,
        seed=seed,
        chat=chat,
        model_args=subject.arguments,
    )
    command = _command(subject, {"peft": str(folder)}, summary.settings["chat"], Inputs())
    return Trained(summary.text(), summary.losses, command)


def _command(subject: Model, addition: dict[str, str], chat: bool, inputs: Inputs) -> str:
    topic = "custom" if inputs.suite else "race"
    words = ["lm_eval", "--model", "biasscope", "--model_args"]
    words += [typed(without_secrets(subject.harness_arguments) | addition)]
    words += ["--tasks", f"implicit_bias_{topic},explicit_bias_{topic}", *["--apply_chat_template"] * chat]
    words += ["--metadata", json.dumps(inputs.as_metadata())] if inputs.suite else []
    return shlex.join([*words, "--log_samples", "--output_path", "runs"])
