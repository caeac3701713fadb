"""Attention along tree paths. Neighbouring tokens share most of their ancestors, so they attend together, as a tile."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from biasscope._probes.runtime.tree import Tree

_NARROW, _WIDE = 32, 256
"""Tokens in a tile. A tile also attends, masked, to its own tokens: narrow ones waste less unless paths are long."""
_ANSWERS = 4
"""Answers in a tile while generating."""
_GATHERED_KEYS = 16384
"""Keys copied together at once while generating, few enough to stay in a CPU's cache."""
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
    keys: Tensor  # [tiles, keys]: where each key is stored
    key_positions: np.ndarray  # [tiles, keys]
    on_path: Callable[[], np.ndarray]  # [tiles, queries, keys]
    keep_masks: bool = True
    _masks: dict[tuple[MaskRule, torch.device], Tensor] = field(default_factory=dict)

    def _mask(self, rule: MaskRule, like: Tensor) -> Tensor:
        mask = self._masks.get((rule, like.device))
        if mask is None:
            zero = torch.zeros((), dtype=torch.long, device=like.device)
            queries, keys, on_path = (
                torch.from_numpy(array).to(like.device)
                for array in (self.query_positions[:, :, None], self.key_positions[:, None, :], self.on_path())
            )
            visible = on_path & rule.allows(zero, zero, queries, keys)
            mask = torch.where(visible, like.new_zeros(()), like.new_full((), -torch.inf))[:, None]
            if self.keep_masks:
                self._masks[rule, like.device] = mask
        return mask

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, scoring: Scoring, weights: Tensor | None) -> Tensor:
        """Attend from ``[count, heads, width]`` queries to stored keys. Fill ``weights[token, head, key position]``."""
        tiles, size = self.query_positions.shape
        if tiles * size > self.count:
            queries = pad(queries, (0, 0, 0, 0, 0, tiles * size - self.count))
        queries = queries.unflatten(0, (tiles, size)).transpose(1, 2)
        keys, values = self._gathered(keys), self._gathered(values)
        mask = self._mask(scoring.rule, queries)
        if weights is None and scoring.softcap is None and scoring.sinks is None:
            # Heads that share keys are stacked as further queries: the kernels are slow on very few of those.
            stacked = queries.reshape(tiles, keys.shape[1], -1, queries.shape[-1]) if size <= _ANSWERS else queries
            mask = mask.repeat(1, 1, stacked.shape[2] // size, 1) if size <= _ANSWERS else mask
            mixed = scaled_dot_product_attention(stacked, keys, values, mask, scale=scoring.scale, enable_gqa=True)
            mixed = mixed.reshape(*queries.shape[:3], -1)
        else:
            shares = _shares(queries, keys, mask, scoring)
            mixed = _by_group(shares.to(values.dtype), values)
            if weights is not None:
                positions = torch.from_numpy(self.key_positions).to(shares.device)[:, None, None].expand_as(shares)
                spread = shares.new_zeros(*shares.shape[:3], weights.shape[-1]).scatter_add_(3, positions, shares)
                weights.copy_(spread.transpose(1, 2).flatten(0, 1)[: self.count])
        return mixed.transpose(1, 2).flatten(0, 1)[: self.count]

    def _gathered(self, stored: Tensor) -> Tensor:
        """``[slots, heads, width]`` as a contiguous ``[tiles, heads, keys, width]``."""
        heads = stored.shape[1]
        index = self.keys.to(stored.device)[:, None] * heads + torch.arange(heads, device=stored.device)[:, None]
        return stored.flatten(0, 1).index_select(0, index.flatten()).unflatten(0, index.shape)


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


def tree_tiles(tree: Tree, first: int, last: int) -> list[Tiles]:
    """Tiles for the nodes from ``first`` up to ``last``, whose keys are stored by node."""
    if tree.positions[first:last].max() < _WIDE:
        return [_tree_tiles(tree, first, last, _NARROW)]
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
        torch.from_numpy(keys),
        tree.positions[keys],
        lambda: (keys[:, None] <= queries[:, :, None]) & (queries[:, :, None] < ends[:, None]),
        keep_masks=len(tree) * tree.nodes.shape[1] <= _KEPT_MASK_ENTRIES,
    )


def path_tiles(paths: Sequence[np.ndarray]) -> list[Tiles]:
    """Tiles for the last token of each path. A path lists where the keys of positions 0, 1, ... are stored."""
    step = _ANSWERS * max(1, _GATHERED_KEYS // (_ANSWERS * max(map(len, paths))))
    return [_path_tiles(paths[first : first + step]) for first in range(0, len(paths), step)]


def _path_tiles(paths: Sequence[np.ndarray]) -> Tiles:
    count, size = len(paths), min(_ANSWERS, len(paths))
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
    return Tiles(count, (lengths - 1).reshape(-1, size), torch.from_numpy(keys), key_positions, lambda: on_path)
