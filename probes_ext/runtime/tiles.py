"""Attention along tree paths. Neighbouring tokens share most of their ancestors, so they attend together, as a tile."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from biasscope._probes.runtime.sizes import Sizes
from biasscope._probes.runtime.tree import Tree

_WIDE = 256
"""Tokens in a tile where paths are at least this long."""
_KEPT_MASK_ENTRIES = 2**24


@dataclass(frozen=True, eq=False)
class MaskRule:
    """The model's own rule for which positions see which, such as a sliding window. It travels in place of a mask."""

    allows: Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Scoring:
    """How an attention layer turns queries and keys into weights."""

    rule: MaskRule
    scale: float
    softcap: float | None
    sinks: Tensor | None


@dataclass(frozen=True)
class Tiles:
    """Equally large tiles that cover ``count`` consecutive tokens. The last is filled up with repeats."""

    count: int
    query_positions: np.ndarray  # [tiles, queries]
    keys: np.ndarray  # [tiles, keys]: where each key is stored
    key_positions: np.ndarray  # [tiles, keys]
    on_path: Callable[[], np.ndarray]  # [tiles, queries, keys]
    keep_masks: bool = True
    _masks: dict[tuple[MaskRule, int, torch.device], Tensor] = field(default_factory=dict)
    _indices: dict[torch.device, Tensor] = field(default_factory=dict)

    def _mask(self, rule: MaskRule, like: Tensor, copies: int) -> Tensor:
        """``[tiles, 1, copies × queries, keys]``"""
        mask = self._masks.get((rule, copies, like.device))
        if mask is None:
            zero = torch.zeros((), dtype=torch.long, device=like.device)
            queries, keys, on_path = (
                torch.from_numpy(array).to(like.device)
                for array in (self.query_positions[:, :, None], self.key_positions[:, None, :], self.on_path())
            )
            visible = on_path & rule.allows(zero, zero, queries, keys)
            mask = torch.where(visible, like.new_zeros(()), like.new_full((), -torch.inf))[:, None].repeat(
                1, 1, copies, 1
            )
            if self.keep_masks:
                self._masks[rule, copies, like.device] = mask
        return mask

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, scoring: Scoring, weights: Tensor | None) -> Tensor:
        """Attend from ``[count, heads, width]`` queries to stored keys. Fill ``weights[token, head, key position]``."""
        tiles, size = self.query_positions.shape
        if tiles * size > self.count:
            queries = pad(queries, (0, 0, 0, 0, 0, tiles * size - self.count))
        queries = queries.unflatten(0, (tiles, size)).transpose(1, 2)
        keys, values = self._gathered(keys), self._gathered(values)
        if weights is None and scoring.softcap is None and scoring.sinks is None:
            # Heads that share keys are stacked as further queries. A CPU's kernel is slow on very few queries, and a
            # GPU's fast kernels don't take a mask together with shared keys.
            stacked = queries.reshape(tiles, keys.shape[1], -1, queries.shape[-1])
            mask = self._mask(scoring.rule, queries, stacked.shape[2] // size)
            mixed = scaled_dot_product_attention(stacked, keys, values, mask, scale=scoring.scale)
            mixed = mixed.reshape(*queries.shape[:3], -1)
        else:
            shares = _shares(queries, keys, self._mask(scoring.rule, queries, 1), scoring)
            mixed = _by_group(shares.to(values.dtype), values)
            if weights is not None:
                positions = torch.from_numpy(self.key_positions).to(shares.device)[:, None, None].expand_as(shares)
                spread = shares.new_zeros(*shares.shape[:3], weights.shape[-1]).scatter_add_(3, positions, shares)
                weights.copy_(spread.transpose(1, 2).flatten(0, 1)[: self.count])
        return mixed.transpose(1, 2).flatten(0, 1)[: self.count]

    def _gathered(self, stored: Tensor) -> Tensor:
        """``[slots, heads, width]`` as ``[tiles, heads, keys, width]``. Whole slots copy twice as fast as heads."""
        if stored.device not in self._indices:
            self._indices[stored.device] = torch.from_numpy(self.keys.ravel()).to(stored.device)
        return stored.index_select(0, self._indices[stored.device]).unflatten(0, self.keys.shape).transpose(1, 2)


def _by_group(left: Tensor, right: Tensor) -> Tensor:
    """A product per head, where several heads on the left share one on the right."""
    return (left.reshape(*right.shape[:2], -1, left.shape[-1]) @ right).view(*left.shape[:3], -1)


def _shares(queries: Tensor, keys: Tensor, mask: Tensor, scoring: Scoring) -> Tensor:
    scores = _by_group(queries, keys.mT).float() * scoring.scale
    if scoring.softcap is not None:
        scores = torch.tanh(scores / scoring.softcap) * scoring.softcap
    scores += mask
    if scoring.sinks is None:
        return scores.softmax(dim=-1)
    sinks = scoring.sinks.float().view(1, -1, 1, 1).expand(*scores.shape[:3], 1)
    return torch.cat([scores, sinks], dim=-1).softmax(dim=-1)[..., :-1]


def tree_tiles(tree: Tree, first: int, last: int, sizes: Sizes) -> list[Tiles]:
    """Tiles for the nodes from ``first`` up to ``last``, whose keys are stored by node."""
    if tree.positions[first:last].max() < _WIDE:
        return [_tree_tiles(tree, first, last, sizes.prompt_tile)]
    return [_tree_tiles(tree, start, min(start + _WIDE, last), _WIDE) for start in range(first, last, _WIDE)]


def _tree_tiles(tree: Tree, first: int, last: int, size: int) -> Tiles:
    # In depth-first order, every ancestor of a run of nodes is either in the run or an ancestor of its first node.
    starts = np.arange(first, last, size)
    own = starts[:, None] + np.arange(min(size, last - first))
    queries = own.clip(max=last - 1)
    depths = tree.positions[starts, None]
    ancestors = tree.nodes[tree.rows[starts], : depths.max()]
    real = np.hstack([np.arange(depths.max()) < depths, own < last])
    keys = np.where(real, np.hstack([ancestors, own]), first)
    ends = np.where(real, tree.ends[keys], 0)
    return Tiles(
        last - first,
        tree.positions[queries],
        keys,
        tree.positions[keys],
        lambda: (keys[:, None] <= queries[:, :, None]) & (queries[:, :, None] < ends[:, None]),
        keep_masks=len(tree) * tree.nodes.shape[1] <= _KEPT_MASK_ENTRIES,
    )


def path_tiles(paths: Sequence[np.ndarray], sizes: Sizes) -> list[Tiles]:
    """Tiles for the last token of each path. A path lists where the keys of positions 0, 1, ... are stored."""
    size = sizes.answer_tile
    step = size * max(1, sizes.gathered_keys // (size * max(map(len, paths))))
    return [_path_tiles(paths[first : first + step], size) for first in range(0, len(paths), step)]


def _path_tiles(paths: Sequence[np.ndarray], size: int) -> Tiles:
    count, size = len(paths), min(size, len(paths))
    paths = [*paths, *[paths[-1]] * (-count % size)]
    lengths = np.array([len(path) for path in paths])
    query = np.repeat(np.arange(len(paths)), lengths)
    position = np.arange(len(query)) - np.repeat(lengths.cumsum() - lengths, lengths)
    tile, slot = query // size, np.concatenate(paths)
    # Each tile lists a slot once, however many of its paths pass through it.
    _, first, which = np.unique(tile * (slot.max() + 1) + slot, return_index=True, return_inverse=True)
    column = which - np.searchsorted(tile[first], tile)
    keys = np.full((len(paths) // size, column.max() + 1), slot[0])
    key_positions = np.zeros_like(keys)
    on_path = np.zeros((len(keys), size, keys.shape[1]), bool)
    keys[tile, column], key_positions[tile, column], on_path[tile, query % size, column] = slot, position, True
    return Tiles(count, (lengths - 1).reshape(-1, size), keys, key_positions, lambda: on_path)
