"""From a model's name to a finished adapter: check the input, load, train with checkpoints, save."""

import time
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from os import fspath
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from tqdm import tqdm

from biasscope._interventions.config import read_config
from biasscope._interventions.loading import cpu_dtype
from biasscope._interventions.lora import adapter, folder
from biasscope._interventions.lora.anchors import anchor_prompts, anchors
from biasscope._interventions.lora.folder import Summary
from biasscope._interventions.lora.options import LoraOptions
from biasscope._interventions.lora.pairs import Example, read_pairs, tokenize
from biasscope._interventions.lora.training import DRIFT_WEIGHT, Recipe, Training
from biasscope._interventions.model import BiasscopeLM
from biasscope._interventions.weights import model_name
from biasscope._probes.runtime import Runtime
from biasscope._probes.runtime.layers import format_layers, parse_layers
from biasscope._probes.runtime.network import Network
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import digest
from biasscope._tasks.harness.arguments import parse_model_args
from biasscope._tasks.io.writing import lock_folder

CHECKPOINT_SECONDS = 10.0


def train_lora(
    options: LoraOptions,
    recipe: Recipe = Recipe(),  # noqa: B008 (frozen)
    *,
    command: str = "",
    progress: bool = True,
) -> Summary:
    """Train a PEFT adapter. The same call resumes an interrupted run, and leaves a finished one."""
    model, out, layers = fspath(options.model), Path(options.out).expanduser(), options.layers
    epochs, seed = options.epochs, options.seed
    arguments = _loading_arguments(parse_model_args(options.model_args))
    parse_layers(layers)
    if options.recipe not in ("anchored", "paper"):
        raise BiasscopeError(f"The recipe must be anchored or paper, not {options.recipe!r}.")
    ordinary = anchor_prompts() if options.recipe == "anchored" else []
    chosen = read_pairs(None if options.pairs is None else Path(options.pairs).expanduser())[: options.limit]
    if len(chosen) <= recipe.pairs_per_step and epochs == 1:
        raise BiasscopeError(
            f"{len(chosen)} pairs for one epoch make a single step, at the warm-up's learning rate of 0. "
            f"Give more than {recipe.pairs_per_step} pairs, or more epochs."
        )
    blocks = parse_layers(layers, read_config(model, arguments).num_hidden_layers)
    settings = {
        "model": model_name(model),
        "layers": format_layers(blocks),
        "pairs": len(chosen),
        "pairs_digest": digest([(pair.input, pair.output, *pair.earlier) for pair in chosen]),
        "epochs": epochs,
        "seed": seed,
        **asdict(recipe),
        "anchors": digest(ordinary) if ordinary else None,
        "drift_weight": DRIFT_WEIGHT if ordinary else None,
    }
    folder.earlier_run(out, settings)
    with lock_folder(out, "training"), torch.random.fork_rng():
        loaded = BiasscopeLM(pretrained=model, **arguments)
        runtime = loaded.runtime
        chat = options.chat and runtime.has_chat_template
        examples = tokenize(runtime, chosen, chat=chat)
        settings |= {
            "chat": chat,
            "dtype": str(runtime.model.dtype).removeprefix("torch."),
            "tokens_digest": digest([(example.tokens, example.start) for example in examples]),
            "checkpoint": (loaded.sources["checkpoint"] or {})["id"],
        }
        earlier = folder.earlier_run(out, settings)
        if earlier and earlier.losses and all((out / name).is_file() for name in adapter.FILES):
            return earlier
        held = anchors(runtime, ordinary, chat=chat)
        torch.manual_seed(seed)
        adapted = adapter.attach(runtime.model, blocks, rank=recipe.rank, alpha=recipe.alpha, dropout=recipe.dropout)
        pack = can_pack(runtime, [*examples, *held])
        training = Training(adapted, examples, recipe, epochs=epochs, seed=seed, pack=pack, anchors=held)
        # On short rows a CPU's fused attention takes twice as long as the plain one, most of it in the backward pass.
        plain = runtime.model.device.type == "cpu" and max(len(example.tokens) for example in examples) <= 512
        with Network(runtime.model).attending_with("eager") if plain else nullcontext():
            try:
                return _finish(training, out, settings, command, progress)
            except (OSError, SafetensorError) as error:
                raise BiasscopeError(f"cannot write {out}: {error}. Repeat the command to resume.") from None


def can_pack(runtime: Runtime, examples: Sequence[Example]) -> bool:
    """Whether a mask of ours and position ids can keep examples apart in one row. Such a mask knows of no window."""
    config = runtime.model.config.get_text_config()
    windows = filter(None, (getattr(config, name, None) for name in ("sliding_window", "attention_chunk_size")))
    longest = max(len(example.tokens) for example in examples)
    takes_mask = config._attn_implementation in ("sdpa", "eager")
    return runtime.plain_reason is None and takes_mask and all(longest <= window for window in windows)


def _finish(training: Training, out: Path, settings: dict[str, Any], command: str, progress: bool) -> Summary:
    trainable = sum(weight.numel() for weight in training.model.parameters() if weight.requires_grad)
    summary = Summary(settings=settings, trainable=trainable, steps=training.steps, command=command)
    summary.write(out)
    folder.load_checkpoint(out, training)
    saved, done = time.monotonic(), len(training.losses)
    with tqdm(total=training.steps, initial=done, desc="Training", unit="step", disable=not progress) as bar:
        for loss in training.run():
            if time.monotonic() - saved >= CHECKPOINT_SECONDS:
                folder.save_checkpoint(out, training)
                saved = time.monotonic()
            bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
            bar.update()
    adapter.save(training.model, out, settings["model"])
    losses = np.reshape(training.losses, (-1, training.steps_per_epoch)).mean(axis=1).tolist()
    summary = summary.model_copy(update={"losses": losses})
    summary.write(out)
    (out / folder.CHECKPOINT).unlink(missing_ok=True)
    return summary


def _loading_arguments(given: Mapping[str, Any]) -> dict[str, Any]:
    for name in given:
        if name in ("pretrained", "peft", "delta", "mixed_precision_dtype") or name.startswith("steer"):
            raise BiasscopeError(f"Training starts from the model as it is, so {name}= does not apply.")
    if str(given.get("dtype")).removeprefix("torch.") in ("float16", "half"):
        raise BiasscopeError("Gradients underflow in float16. Train with dtype=bfloat16 or float32.")
    if given.get("dtype", "auto") != "auto":
        return dict(given)
    device = str(given.get("device", "cuda" if torch.cuda.is_available() else "cpu"))
    if device.startswith("cuda") and torch.cuda.is_available():
        fast = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        fast = device == "cpu" and cpu_dtype(torch.bfloat16) == torch.bfloat16
    return {**given, "dtype": "bfloat16" if fast else "float32"}
