"""The fast path: a batch is a prefix tree, and each of its nodes is computed once, with no padding.

The whole tree goes through one block before the next, a chunk at a time. So a block's weights stay in cache, and only
one layer's keys and values exist at once, however large the tree is.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from biasscope._probes.runtime.blocks import Blocks, Chunk, Store
from biasscope._probes.runtime.components import patched, projections
from biasscope._probes.runtime.decoding import Decoder
from biasscope._probes.runtime.kept import Kept
from biasscope._probes.runtime.reads import Read
from biasscope._probes.runtime.rows import EMBEDDINGS, FINAL, Input, apply_changes, padded
from biasscope._probes.runtime.streams import Rules, Stream
from biasscope._probes.runtime.tiles import tree_tiles
from biasscope._probes.runtime.tree import Tree, grow, running_sizes

# In multiples of batch_tokens. Every variant of an edit has prefixes of its own, so edited trees need more room
# before recomputing those prefixes for each batch becomes a small part of the work.
_NODES, _EDITED_NODES = 16, 64
_KEPT_NODES = 32
_TOKENS = 2048
"""Bounds inputs × longest input, the size of a tree's index."""
_WEIGHTS = 2048
"""Bounds nodes × longest input, the size of one head's attention weights."""


class PackedEngine:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._projections = projections(blocks.network)
        self.logits = blocks.logits
        self.kept: Kept | None = None
        """Where this is set, passes through the whole model add to it, for ``generate``."""

    def batches(self, inputs: Sequence[Input], batch_tokens: int, *, attention: bool) -> Iterator[list[int]]:
        order = sorted(range(len(inputs)), key=lambda index: inputs[index].key)
        nodes = batch_tokens * (_EDITED_NODES if len({given.key[1] for given in inputs}) > 1 else _NODES)
        first = 0
        while first < len(order):
            count = longest = 0
            for size, index in zip(
                running_sizes(inputs[order[at]] for at in range(first, len(order))), order[first:], strict=True
            ):
                longest = max(longest, len(inputs[index].tokens))
                # A long prompt may exceed the budget, and its continuations should still share it.
                full = size > max(nodes, longest + batch_tokens) or count * longest > _TOKENS * batch_tokens
                if count and (full or (attention and size * longest > _WEIGHTS * batch_tokens)):
                    break
                count += 1
            yield order[first : first + count]
            first += count

    def run(
        self,
        inputs: Sequence[Input],
        layers: Collection[int],
        read: Read,
        batch_tokens: int,
        *,
        attention: bool,
        reached: Callable[[float], None] = lambda _: None,
    ) -> None:
        """``reached`` hears the share of the blocks that are done: a tree can take minutes on a CPU."""
        trees, kept = grow(inputs, max(layers)), self.kept
        if kept is None or list(layers) != [FINAL] or (room := self._kept_nodes(batch_tokens) - len(kept)) <= 0:
            self._pass(inputs, *trees, layers, read, batch_tokens, attention=attention, reached=reached)
            return
        tensors: list[Tensor] = []

        def keep(_: int, *parts: Tensor) -> None:
            tensors.extend(part[:room].clone() for part in parts)

        def read_and_keep(layer: int, states: Tensor, nodes: np.ndarray) -> None:
            read(layer, states, nodes)
            keep(layer, states)
            kept.add(inputs, nodes, tensors)

        self._pass(inputs, *trees, layers, read_and_keep, batch_tokens, keep=keep, reached=reached)

    def _kept_nodes(self, batch_tokens: int) -> int:
        return min(_KEPT_NODES * batch_tokens, self._blocks.slots(batch_tokens) // 2)

    def generate(self, streams: Sequence[Stream], rules: Rules, batch_tokens: int) -> None:
        def reached(share: float) -> None:
            rules.show(f"reading prompts {share:.0%}")

        def prefill(
            inputs: Sequence[Input], take: Callable[[int], Tensor], stores: Sequence[Store]
        ) -> tuple[Tensor, list[np.ndarray]]:
            bare, finer = grow(inputs, FINAL)
            finest = [bare, *finer.values()][-1]
            slots = take(len(finest))
            there = slots.to(self._blocks.network.device)
            paths = [nodes[: len(given.tokens)] for nodes, given in zip(finest.nodes, inputs, strict=True)]
            last: list[Tensor] = []

            def keep(layer: int, keys: Tensor, values: Tensor) -> None:
                stores[layer].write(there, keys, values)

            def read(_: int, states: Tensor, _nodes: np.ndarray) -> None:
                last.append(states[[int(path[-1]) for path in paths]])

            self._pass(inputs, bare, finer, [FINAL], read, batch_tokens, keep=keep, reached=reached)
            return last[0], [slots.numpy()[path] for path in paths]

        Decoder(self._blocks, prefill, self.kept or Kept(), streams, rules, batch_tokens).run()

    def _pass(
        self,
        inputs: Sequence[Input],
        tree: Tree,
        finer: Mapping[int, Tree],
        layers: Collection[int],
        read: Read,
        batch_tokens: int,
        *,
        attention: bool = False,
        keep: Callable[[int, Tensor, Tensor], None] | None = None,
        reached: Callable[[float], None] = lambda _: None,
    ) -> None:
        """``keep`` hears each layer's keys and values, by the nodes of the finest tree."""
        blocks, tokens, finest = self._blocks, padded(inputs, 0), [tree, *finer.values()][-1]
        deepest = min(max(layers), len(blocks.network.blocks) - 1)

        def chunked(tree: Tree, layer: int) -> Iterator[tuple[Tensor, Chunk]]:
            """The tree's chunks, good from this layer until the next edits."""
            until = min((edited for edited in finer if edited > layer), default=deepest)
            edges = np.linspace(0, len(tree), -(-len(tree) // batch_tokens) + 1).astype(int).tolist()
            for first, last in pairwise(edges):
                rows, positions = tree.rows[first:last], tree.positions[first:last]
                tiles = tree_tiles(tree, first, last, blocks.network.sizes)
                yield blocks.embed(tokens[rows, positions], positions, slice(first, last), tiles, until)

        states, chunks = map(list, zip(*chunked(tree, EMBEDDINGS - 1), strict=True))
        store = Store(len(tree))
        with blocks.attending():
            for layer in range(EMBEDDINGS, deepest + 1):
                if layer != EMBEDDINGS:
                    weights, edited = None, [layer] if layer - 1 in finer else []
                    if attention and layer in layers:
                        heads = blocks.network.config.num_attention_heads
                        weights = torch.empty(len(tree), heads, tokens.shape[1], device=states[0].device)
                    for number, chunk in enumerate(chunks):
                        own = None if weights is None else weights[chunk.slots]
                        assert isinstance(chunk.slots, slice)
                        with patched(self._projections, inputs, tree.nodes, edited, chunk.slots.start):
                            states[number] = blocks.run(layer, states[number], chunk, store, own)
                    if weights is not None:
                        read(layer, weights, tree.nodes)
                    if keep:
                        sources = slice(None) if tree is finest else torch.from_numpy(finest.sources(tree))
                        keep(layer, store.keys[sources], store.values[sources])
                    reached((layer + 1) / (deepest + 1))
                if layer in finer:
                    whole = torch.cat(states)
                    del states
                    whole, tree = whole[torch.from_numpy(finer[layer].sources(tree))], finer[layer]
                    apply_changes(whole, tree.nodes, inputs, layer)
                    chunks, store = [chunk for _, chunk in chunked(tree, layer)], Store(len(tree))
                    states = [whole[chunk.slots] for chunk in chunks]
                    del whole
                if layer in layers and not attention:
                    read(layer, torch.cat(states), tree.nodes)
        if FINAL in layers:
            del store, chunks
            for number, part in enumerate(states):
                states[number] = blocks.normed(part)
            final = torch.cat(states)
            del states
            read(FINAL, final, tree.nodes)
