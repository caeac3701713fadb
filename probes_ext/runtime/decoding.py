"""Generation on the fast path: answers grow from a shared pool of keys, and new prompts join as others finish."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from biasscope._probes.runtime.blocks import Blocks, Store
from biasscope._probes.runtime.reads import LOGIT_ROWS
from biasscope._probes.runtime.rows import FINAL, Input
from biasscope._probes.runtime.streams import Rules, Stream, advance
from biasscope._probes.runtime.tiles import path_tiles
from biasscope._probes.runtime.tree import running_sizes

Prefill = Callable[[Sequence[Input], Callable[[int], Tensor], Sequence[Store]], tuple[Tensor, np.ndarray]]
"""Takes slots and fills them for some prompts. Returns each prompt's last final state, and its tokens' slots."""

_SLOTS = 24
"""The pool's size in multiples of batch_tokens."""
_ROWS = 8


class Decoder:
    def __init__(
        self, blocks: Blocks, prefill: Prefill, streams: Sequence[Stream], rules: Rules, batch_tokens: int
    ) -> None:
        self._blocks, self._prefill, self._rules = blocks, prefill, rules
        self._queue = deque(sorted(streams, key=lambda stream: (stream.input.key, stream.seed)))
        needs = [len(stream.input.tokens) + rules.max_tokens for stream in streams]
        size = max(*needs, min(_SLOTS * batch_tokens, sum(needs)))
        self._users = np.zeros(size, np.int64)  # for each slot, how many live paths pass through it
        self._stores = [Store(size) for _ in blocks.network.blocks]
        self._paths: dict[Stream, np.ndarray] = {}

    def run(self) -> None:
        while self._queue or self._paths:
            if wave := self._next_wave():
                states, slots = self._prefill([stream.input for stream in wave], self._free_slots, self._stores)
                for stream, own in zip(wave, slots, strict=True):
                    self._paths[stream] = own[: len(stream.input.tokens)]
                    self._users[self._paths[stream]] += 1
                self._advance(wave, states)
            else:
                self._step()

    def _next_wave(self) -> list[Stream]:
        """As many waiting prompts as can run to their last token, once there is room for enough to share prefixes."""
        longest = self._rules.max_tokens
        room = int((self._users == 0).sum()) - sum(longest - len(stream.tokens) for stream in self._paths)
        if room < len(self._users) // 4:
            return []
        count = 0
        for size in running_sizes(stream.input for stream in self._queue):
            if size + (count + 1) * longest > room:
                break
            count += 1
        return [self._queue.popleft() for _ in range(count)]

    def _free_slots(self, count: int) -> Tensor:
        # The lowest, so that memory which was reserved for long answers is not touched unless they come.
        return torch.from_numpy(np.flatnonzero(self._users == 0)[:count])

    def _step(self) -> None:
        streams = list(self._paths)
        slots = self._free_slots(len(streams))
        self._users[slots.numpy()] = 1
        for stream, slot in zip(streams, slots.tolist(), strict=True):
            self._paths[stream] = np.append(self._paths[stream], slot)
        # A CPU keeps a compiled kernel for each number of rows that it has seen, so fill up with repeats.
        rows = streams + streams[-1:] * (-len(streams) % _ROWS if len(streams) > _ROWS else 0)
        paths = [self._paths[stream] for stream in rows]
        tokens, positions = np.array([row.tokens[-1] for row in rows]), np.array([len(path) - 1 for path in paths])
        slots = torch.tensor([path[-1] for path in paths])
        states, chunk = self._blocks.embed(tokens, positions, slots, path_tiles(paths), FINAL)
        with self._blocks.attending():
            for layer, store in enumerate(self._stores):
                states = self._blocks.run(layer, states, chunk, store)
        self._advance(streams, self._blocks.normed(states))

    def _advance(self, streams: Sequence[Stream], final_states: Tensor) -> None:
        first = 0
        for part in final_states.split(LOGIT_ROWS):
            own = streams[first : first + len(part)]
            advance(own, self._blocks.logits(part)[: len(own)], self._rules)
            first += len(part)
        for stream in streams:
            if not stream.waiting:
                self._users[self._paths.pop(stream)] -= 1
