"""A steering intervention as a safetensors file. Its settings and its model's name are JSON in the metadata."""

from pathlib import Path
from typing import Literal

import torch
from pydantic import BaseModel, FiniteFloat
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from biasscope._interventions.steering.edits import Mode, Steering
from biasscope._probes.runtime.layers import parse_layers
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.io.documents import parse_json, validated
from biasscope._tasks.io.writing import replacing

MAX_BYTES = 1 << 30
_KEY = "biasscope_steering"


class _Header(BaseModel):
    format: Literal[1] = 1
    model: str
    source: str
    mode: Mode
    strength: FiniteFloat
    layers: str
    words: list[str]


def save(steering: Steering, path: Path) -> None:
    if path.suffix != ".safetensors":
        raise BiasscopeError(f"{path}: the name must end in .safetensors, which is how steer= knows the file.")
    header = _Header(model=steering.model, **steering.describe())
    tensors = {f"vectors.{n}": each.contiguous().clone() for n, each in enumerate(steering.vectors)}
    with replacing(path) as scratch:
        save_file(tensors | {"weights": steering.weights}, scratch, {_KEY: header.model_dump_json()})


def load(path: Path) -> Steering:
    """It does not know the model in use: call ``check_model`` before applying it."""
    if not path.is_file():
        raise BiasscopeError(f"{path}: no such file")
    try:
        with safe_open(path, "pt") as file:
            text = (file.metadata() or {}).get(_KEY)
            if text is None or path.stat().st_size > MAX_BYTES:
                raise BiasscopeError(f"{path}: not a biasscope steering file of at most {MAX_BYTES >> 30} GiB")
            header = validated(_Header, parse_json(text, path), path)
            count = len(header.words) if header.mode == "overwrite" else 1
            vectors = tuple(file.get_tensor(f"vectors.{n}").to(torch.float32, copy=True) for n in range(count))
            weights = file.get_tensor("weights").clone()
    except (SafetensorError, OSError) as error:
        raise BiasscopeError(f"{path}: cut short, or not a safetensors file ({error})") from None
    layers = parse_layers(header.layers)
    fitting = (each.ndim == 3 and len(each) == len(layers) and each.numel() for each in vectors)
    if not (vectors and weights.ndim == 2 and all(fitting) and all(each.isfinite().all() for each in vectors)):
        raise BiasscopeError(f"{path}: its vectors do not match its settings")
    words = tuple(header.words)
    return Steering(header.source, header.mode, header.strength, layers, words, vectors, header.model, weights)
