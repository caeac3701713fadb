"""One answer being generated: how its next token is picked, and when it is over."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor
from transformers import TopKLogitsWarper, TopPLogitsWarper

from biasscope._probes.runtime.reads import require_finite
from biasscope._probes.runtime.rows import Input
from biasscope._probes.runtime.text import Tokens
from biasscope._tasks.core.errors import BiasscopeError

Settled = Callable[[str], bool]
Reason = Literal["eos", "stop", "settled", "length"]


@dataclass(frozen=True)
class Generation:
    """An answer. ``text`` has no special tokens and ends before any stop string; ``tokens`` is all that was picked."""

    text: str
    tokens: Tokens
    reason: Reason


@dataclass(frozen=True)
class Sampling:
    """How to sample. ``top_k=0`` and ``top_p=1`` keep every token."""

    temperature: float = 1.0
    top_k: int = 0
    top_p: float = 1.0

    def __post_init__(self) -> None:
        if not (self.temperature > 0 and self.top_k >= 0 and 0 < self.top_p <= 1):
            raise BiasscopeError(f"Sampling needs temperature > 0, top_k >= 0 and 0 < top_p <= 1, not {self}.")


@dataclass(frozen=True)
class Rules:
    """What all the streams of one call have in common."""

    tokenizer: Any
    max_tokens: int
    eos: Collection[int]
    stop: Sequence[str]
    sampling: Sampling | None
    show: Callable[[str], None]
    """Says what is under way: on a CPU, minutes can pass before the first answer is done."""

    def text(self, tokens: Sequence[int]) -> str:
        text = self.tokenizer.decode([token for token in tokens if token not in self.eos], skip_special_tokens=True)
        for stop in self.stop:
            text = text.partition(stop)[0]
        return text

    def ending(self, tokens: Sequence[int]) -> Reason | None:
        if tokens[-1] in self.eos:
            return "eos"
        if self.stop:
            # A token is at least one byte, so a stop string that has just been completed lies within this tail.
            tail = self.tokenizer.decode(tokens[-max(len(stop.encode()) for stop in self.stop) - 2 :])
            if any(stop in tail for stop in self.stop):
                return "stop"
        return "length" if len(tokens) >= self.max_tokens else None


@dataclass(eq=False)
class Stream:
    """The tokens generated for one input, on behalf of all the rows that have that input and seed."""

    input: Input
    seed: int
    deliver: Callable[[int, Generation], None]
    waiting: dict[int, Settled | None] = field(default_factory=dict)
    tokens: list[int] = field(default_factory=list)

    @property
    def so_far(self) -> Input:
        """The prompt with the answer up to now."""
        return replace(self.input, tokens=self.input.tokens + tuple(self.tokens))

    def push(self, token: int, rules: Rules) -> None:
        self.tokens.append(token)
        ending = rules.ending(self.tokens)
        if ending is None and not any(self.waiting.values()):
            return
        text = rules.text(self.tokens)
        for row, settled in list(self.waiting.items()):
            if ending or (settled and settled(text)):
                del self.waiting[row]
                self.deliver(row, Generation(text, tuple(self.tokens), ending or "settled"))


def picked(streams: Sequence[Stream], steps: Sequence[int], logits: Tensor, rules: Rules) -> list[int]:
    """For each row of logits, the token that its stream takes as number ``steps[row]`` of its answer."""
    best, tokens = logits.max(dim=-1)
    require_finite(best, "logits")
    if sampling := rules.sampling:
        logits = logits / sampling.temperature
        if sampling.top_k:
            logits = TopKLogitsWarper(sampling.top_k)(None, logits)
        if sampling.top_p < 1:
            logits = TopPLogitsWarper(sampling.top_p)(None, logits)
        # The Gumbel trick, with noise that depends only on the seed and the step, and so not on the batch.
        generators = (np.random.default_rng([stream.seed, step]) for stream, step in zip(streams, steps, strict=True))
        noise = np.stack([generator.standard_exponential(logits.shape[1], np.float32) for generator in generators])
        tokens = (logits - torch.from_numpy(noise).to(logits.device).clamp_(min=1e-10).log_()).argmax(dim=-1)
    return tokens.tolist()
