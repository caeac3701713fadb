"""Which model a saved intervention belongs to."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from biasscope._probes.runtime.network import Network

_SAMPLE = 128
_STRIDE = 7919 * 104729  # primes, so that the sample spreads over rows and columns


def model_name(pretrained: Any) -> str:
    """A hub name as it is, and a local checkpoint by its folder's name alone."""
    name = str(getattr(pretrained, "name_or_path", pretrained))
    return Path(name).resolve().name if name and Path(name).exists() else name


def weight_sample(model: Any) -> Tensor:
    """``[1 + blocks, 128]`` weights from the embeddings and from all over each block, leaving out any adapter's.

    A name cannot tell checkpoints apart, and a checkpoint's id differs between the Hub and a copy on disk. A row is NaN
    where the weights cannot be read, being quantized or offloaded.
    """
    rows: list[Tensor] = []
    for part in (model.get_input_embeddings(), *Network(model).blocks):
        matrices = [weight for name, weight in part.named_parameters() if weight.ndim > 1 and "lora_" not in name]
        if not matrices or any(w.is_meta or not w.is_floating_point() or w.element_size() < 2 for w in matrices):
            rows.append(torch.full((_SAMPLE,), torch.nan))
            continue
        picked = []
        for index in range(_SAMPLE):
            weight = matrices[index % len(matrices)].detach()
            # Only the first rows of the embeddings, since the harness resizes them when it loads an adapter.
            weight = weight if rows else weight[:_SAMPLE]
            picked.append(weight[np.unravel_index(index * _STRIDE % weight.numel(), weight.shape)].float().cpu())
        rows.append(torch.stack(picked))
    return torch.stack(rows)


def same_weights(first: Tensor, second: Tensor) -> bool:
    """Whether two samples are equal wherever both are known, up to bfloat16's rounding."""
    return first.shape == second.shape and not ((first - second).abs() > first.abs() / 2**7 + 1e-7).any()
