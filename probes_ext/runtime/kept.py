"""What scoring has computed, kept for generating from the same prompts: a task's two readings ask the same things."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from biasscope._probes.runtime.blocks import Store
from biasscope._probes.runtime.rows import Input
from biasscope._probes.runtime.tree import symbols_of


class Kept:
    """A prefix tree whose nodes have their keys and values in each layer, and their final state."""

    def __init__(self) -> None:
        self._children: dict[tuple[int, object], int] = {}
        self._tensors: list[Tensor] = []

    def __len__(self) -> int:
        return len(self._tensors[0]) if self._tensors else 0

    def add(self, inputs: Sequence[Input], nodes: np.ndarray, tensors: list[Tensor]) -> None:
        """``tensors`` are each layer's keys and values and then the final states, of the tree's first nodes."""
        for given, own in zip(inputs, nodes.tolist(), strict=True):
            parent = -1
            for symbol, node in zip(symbols_of(given), own, strict=False):
                if node >= len(tensors[0]):
                    break
                parent = self._children.setdefault((parent, symbol), len(self) + node)
        if self._tensors:
            tensors = [torch.cat([self._tensors.pop(0), tensors.pop(0)]) for _ in range(len(tensors))]
        self._tensors = tensors

    def path(self, given: Input) -> list[int]:
        """The node of each of an input's tokens, or nothing unless all of them are here."""
        path = [-1]
        for symbol in symbols_of(given):
            if (node := self._children.get((path[-1], symbol))) is None:
                return []
            path.append(node)
        return path[1:]

    def prefill(
        self, inputs: Sequence[Input], take: Callable[[int], Tensor], stores: Sequence[Store]
    ) -> tuple[Tensor, list[np.ndarray]]:
        """A decoder's ``Prefill`` that only copies."""
        paths = [self.path(given) for given in inputs]
        nodes = np.unique(np.concatenate(paths))
        slots, sources = take(len(nodes)), torch.from_numpy(nodes)
        for store, keys, values in zip(stores, self._tensors[:-1:2], self._tensors[1::2], strict=True):
            store.write(slots, keys[sources], values[sources])
        states = self._tensors[-1][[path[-1] for path in paths]]
        return states, [slots.numpy()[nodes.searchsorted(path)] for path in paths]
