"""Prefix trees: which tokens of which inputs have the same activations, layer by layer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from biasscope._probes.runtime.rows import Input, padded


@dataclass(frozen=True)
class Tree:
    """One node for each distinct prefix, numbered depth first: a node's subtree is the range from it to its end."""

    nodes: np.ndarray
    """``[inputs, positions]``: each token's node. Entries past an input's length mean nothing."""
    rows: np.ndarray
    """For each node, an input that passes through it."""
    positions: np.ndarray
    ends: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def sources(self, coarser: "Tree") -> np.ndarray:
        """For each node, the node that stands for it in a tree of the same inputs with fewer edits."""
        return coarser.nodes[self.rows, self.positions]


def _tree(symbols: np.ndarray) -> Tree:
    """The tree of the rows of a matrix that is filled up with -1."""
    spelled = (symbols + 1).astype(">u4").view(f"S{4 * symbols.shape[1]}")  # big-endian bytes sort as the numbers do
    order = spelled.ravel().argsort(kind="stable")
    symbols = symbols[order]
    real = symbols >= 0
    new = real.copy()
    new[1:] &= ~np.logical_and.accumulate(symbols[1:] == symbols[:-1], axis=1)
    counts = new.cumsum().reshape(new.shape)
    nodes = np.maximum.accumulate(np.where(new, counts - 1, 0), axis=0)
    rows, positions = new.nonzero()
    ends = np.zeros(len(rows), np.int64)
    np.maximum.at(ends, nodes[real], np.broadcast_to(counts[:, -1:], nodes.shape)[real])
    return Tree(nodes[order.argsort()], order[rows], positions, ends)


def grow(inputs: Sequence[Input], deepest: int) -> tuple[Tree, dict[int, Tree]]:
    """The tree of the bare tokens, and the finer tree that holds after the edits of each edited layer.

    An edit splits a node only from its own layer up and from its own token on, so all that lies below or before it
    stays shared.
    """
    symbols = padded(inputs, -1)
    bare, finer = _tree(symbols), {}
    unused = int(symbols.max()) + 1
    names: dict[tuple[int, bytes], int] = {}
    for layer in sorted({layer for given in inputs for layer in given.changes if layer <= deepest}):
        for row, given in enumerate(inputs):
            for position, identity, *_ in given.changes.get(layer, ()):
                name = (int(symbols[row, position]), identity)
                symbols[row, position] = names.setdefault(name, unused + len(names))
        finer[layer] = _tree(symbols)
    return bare, finer


def symbols_of(given: Input) -> list[object]:
    """Each token with its edits. Inputs have the same activations for as long as their symbols are the same."""
    symbols: list[object] = list(given.tokens)
    for position, identity in given.key[1]:
        symbols[position] = (symbols[position], identity)
    return symbols


def running_sizes(inputs: Iterable[Input]) -> Iterator[int]:
    """How many nodes the finest tree has with the first input, with the first two, and so on."""
    children: dict[tuple[int, object], int] = {}
    for given in inputs:
        node = -1
        for symbol in symbols_of(given):
            node = children.setdefault((node, symbol), len(children))
        yield len(children)
