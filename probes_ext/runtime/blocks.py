"""Running a model's own blocks one at a time, on any flat set of tokens, with our attention in place of its own.

The model's forward is run with its blocks stubbed out, which records the arguments that it would give each of them.
So embeddings, position encodings, windows, norms and the head are all the model's own code.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface

from biasscope._probes.runtime.network import Finished, Network, shadowed, states_of
from biasscope._probes.runtime.tiles import MaskRule, Scoring, Tiles

_NAME = "biasscope_tree"
_ATTEND: ContextVar[Callable[[Tensor, Tensor, Tensor, Scoring], Tensor]] = ContextVar("attend")


class Unshareable(Exception):
    """The model does something that the packed path does not reproduce."""


def _rule(*, mask_function: Callable[..., Tensor], use_vmap: bool = False, **_: Any) -> MaskRule:
    if use_vmap:
        raise Unshareable("its attention mask depends on more than positions")
    return MaskRule(mask_function)


def _attention(
    _: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Any,
    scaling: float | None = None,
    softcap: float | None = None,
    s_aux: Tensor | None = None,
    **others: Any,
) -> tuple[Tensor, None]:
    biased = any(isinstance(other, Tensor) and other.is_floating_point() for other in others.values())
    if biased or not isinstance(attention_mask, MaskRule):
        raise Unshareable("its attention takes a mask or bias of its own")
    scoring = Scoring(attention_mask, query.shape[-1] ** -0.5 if scaling is None else scaling, softcap, s_aux)
    query, key, value = (x[0].transpose(0, 1).to(value.dtype) for x in (query, key, value))
    return _ATTEND.get()(query, key, value, scoring)[None], None


AttentionInterface.register(_NAME, _attention)
AttentionMaskInterface.register(_NAME, _rule)


class Store:
    """One layer's keys and values, by slot. Its memory is taken at the first write, when their shapes are known."""

    keys: Tensor
    values: Tensor

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._layout: object = None

    def write(self, slots: slice | Tensor, keys: Tensor, values: Tensor) -> None:
        layout = keys.shape[1:], values.shape[1:], keys.device
        if layout != self._layout:
            self.keys, self.values = (x.new_empty(self._slots, *x.shape[1:]) for x in (keys, values))
            self._layout = layout
        slots = slots if isinstance(slots, slice) else slots.to(keys.device)
        self.keys[slots], self.values[slots] = keys, values


@dataclass(frozen=True)
class Chunk:
    """Tokens that go through a block together: where their keys go, what they attend to, and each block's arguments."""

    slots: slice | Tensor
    tiles: Sequence[Tiles]
    calls: Sequence[tuple[tuple[Any, ...], dict[str, Any]]]


class Blocks:
    def __init__(self, network: Network, extra_outputs: int | None) -> None:
        """``extra_outputs`` is how many things a block returns after its states, or None if it returns no tuple."""
        self.network = network
        self._extra_outputs = extra_outputs
        self._token_bytes: dict[int, int] = {}

    def slots(self, batch_tokens: int) -> int:
        """How many tokens' keys and values, in all layers, may be held at once. Each block must have run before."""
        sizes = self.network.sizes
        return sizes.key_bytes * batch_tokens // sizes.batch_tokens // sum(self._token_bytes.values())

    def embed(
        self, tokens: np.ndarray, positions: np.ndarray, slots: slice | Tensor, tiles: Sequence[Tiles], deepest: int
    ) -> tuple[Tensor, Chunk]:
        """The input of block 0 for some tokens, and the chunk with which to run them up to block ``deepest``."""
        calls: list[tuple[tuple[Any, ...], dict[str, Any]]] = []
        embeddings: list[Tensor] = []

        def record(states: Tensor, *args: Any, **kwargs: Any) -> Tensor:
            embeddings.append(states)
            calls.append((args, kwargs))
            if len(calls) > min(deepest, len(self.network.blocks) - 1):
                raise Finished
            return states

        with self._stubbed(record):
            self._forward(torch.from_numpy(tokens), torch.from_numpy(positions))
        return embeddings[0][0], Chunk(slots, tiles, calls)

    def run(self, layer: int, states: Tensor, chunk: Chunk, store: Store, weights: Tensor | None = None) -> Tensor:
        """One block's output. Inside ``attending()`` only. Every ancestor of the chunk must be in the store."""
        calls = 0

        def attend(queries: Tensor, keys: Tensor, values: Tensor, scoring: Scoring) -> Tensor:
            nonlocal calls
            calls += 1
            self._token_bytes[layer] = (keys.nbytes + values.nbytes) // len(keys)
            store.write(chunk.slots, keys, values)
            counts = [tiles.count for tiles in chunk.tiles]
            shares = [None] * len(counts) if weights is None else weights.split(counts)
            parts = zip(chunk.tiles, queries.split(counts), shares, strict=True)
            mixed = [tiles.attend(part, store.keys, store.values, scoring, share) for tiles, part, share in parts]
            return mixed[0].contiguous() if len(mixed) == 1 else torch.cat(mixed)

        args, kwargs = chunk.calls[layer]
        token = _ATTEND.set(attend)
        try:
            output = self.network.blocks[layer](states[None], *args, **kwargs)
        finally:
            _ATTEND.reset(token)
        if calls != 1:
            raise Unshareable(f"block {layer} does not mix tokens by one call of transformers' attention interface")
        return states_of(output)[0]

    def attending(self) -> Any:
        return self.network.attending_with(_NAME)

    def normed(self, states: Tensor) -> Tensor:
        """The last block's output, as the head takes it."""
        zeros = torch.zeros(len(states), dtype=torch.long, device=self.network.device)
        with self._stubbed(lambda *_, **__: states[None]):
            final = self._forward(zeros, zeros)
        assert final is not None
        return final[0]

    def logits(self, final_states: Tensor) -> Tensor:
        with self._stubbed(lambda states, *_, **__: states):
            return self.network.logits(final_states)

    def _forward(self, tokens: Tensor, positions: Tensor) -> Tensor | None:
        return self.network.final_states(tokens[None], position_ids=positions[None].to(self.network.device))

    @contextmanager
    def _stubbed(self, stub: Callable[..., Tensor]) -> Iterator[None]:
        def forward(hidden_states: Tensor, *args: Any, **kwargs: Any) -> Any:
            states = stub(hidden_states, *args, **kwargs)
            return states if self._extra_outputs is None else (states, *[None] * self._extra_outputs)

        with self.attending(), shadowed(self.network.blocks, "forward", lambda _: forward):
            yield
