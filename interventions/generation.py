"""The harness's generation arguments, in the runtime's terms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.utils import normalize_gen_kwargs

from biasscope._probes.runtime import Sampling
from biasscope._tasks.core.spec import digest

_NO_EFFECT = {"num_beams": 1, "repetition_penalty": 1.0, "num_return_sequences": 1}
_TOP_K = 50  # transformers' default, which tasks written for `hf` count on


@dataclass(frozen=True)
class Settings:
    max_tokens: int
    stop: tuple[str, ...]
    sampling: Sampling | None
    unsupported: tuple[str, ...]
    """Names of arguments, such as ``num_beams``, that only transformers' own ``generate`` implements."""

    @classmethod
    def of(cls, arguments: dict[str, Any], default_max_tokens: int) -> "Settings":
        given = normalize_gen_kwargs(arguments, default_max_tokens)
        given = {name: value for name, value in given.items() if value is not None and value != _NO_EFFECT.get(name)}
        shape = float(given.pop("temperature", 0)), int(given.pop("top_k", _TOP_K)), float(given.pop("top_p", 1))
        sampling = Sampling(*shape) if given.pop("do_sample") else None
        stop = tuple(text for text in given.pop("until") if text)
        return cls(given.pop("max_gen_toks"), stop, sampling, tuple(sorted(given)))


def seeds(requests: Sequence[Instance]) -> list[int]:
    """A seed for each request, from the harness's torch seed, that no order, batch or process count changes."""
    repeats: Counter[tuple[Any, ...]] = Counter()
    found = []
    for request in requests:
        name = (request.task_name, request.doc_id, request.idx, request.args[0])
        found.append(int(digest([torch.initial_seed(), *name, repeats[name]]), 16))
        repeats[name] += 1
    return found
