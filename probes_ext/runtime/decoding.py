"""Generation on the fast path: answers grow from a shared pool of keys, and new prompts join as others finish."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import accumulate, islice, takewhile

import numpy as np
import torch
from torch import Tensor

from biasscope._probes.runtime.blocks import Blocks, Store
from biasscope._probes.runtime.drafts import Drafter
from biasscope._probes.runtime.kept import Kept
from biasscope._probes.runtime.rows import FINAL, Input
from biasscope._probes.runtime.streams import Rules, Stream, picked
from biasscope._probes.runtime.tiles import path_tiles
from biasscope._probes.runtime.tree import running_sizes

Prefill = Callable[[Sequence[Input], Callable[[int], Tensor], Sequence[Store]], tuple[Tensor, list[np.ndarray]]]
"""Takes slots and fills them for some prompts. Returns each prompt's last final state, and its tokens' slots."""

_HOPED = 512
"""Room that is set aside for an answer with a larger budget, until finished answers show that they need more. Few use
all of a budget for reasoning, so to set all of it aside would leave the pool nearly empty."""
_ROWS = 8


class Decoder:
    def __init__(
        self, blocks: Blocks, prefill: Prefill, kept: Kept, streams: Sequence[Stream], rules: Rules, batch_tokens: int
    ) -> None:
        self._blocks, self._prefill, self._kept, self._rules = blocks, prefill, kept, rules
        self._queue = deque(
            sorted(streams, key=lambda stream: (not self._is_kept(stream), stream.input.key, stream.seed))
        )
        self._width = max(batch_tokens // 4, 1)  # streams at once
        needs = sorted(len(stream.input.tokens) + rules.max_tokens for stream in streams)
        size = max(needs[-1], min(blocks.slots(batch_tokens), sum(needs[-self._width :])))
        self._users = np.zeros(size, np.int64)  # for each slot, how many live paths pass through it
        self._stores = [Store(size) for _ in blocks.network.blocks]
        self._paths: dict[Stream, np.ndarray] = {}
        self._lengths: list[int] = []  # of the finished answers
        self._drafter, self._sizes = Drafter(), blocks.network.sizes

    def run(self) -> None:
        while self._queue or self._paths:
            if wave := self._next_wave():
                prefill = self._kept.prefill if self._is_kept(wave[0]) else self._prefill
                states, paths = prefill([stream.so_far for stream in wave], self._free_slots, self._stores)
                for stream, path in zip(wave, paths, strict=True):
                    self._paths[stream] = path
                    self._users[path] += 1
                self._advance(wave, [[] for _ in wave], states)
            else:
                self._make_room()
                self._step()

    def _is_kept(self, stream: Stream) -> bool:
        return bool(self._kept.path(stream.so_far))

    @property
    def _free(self) -> int:
        return len(self._users) - int(np.count_nonzero(self._users))

    def _next_wave(self) -> list[Stream]:
        """As many waiting prompts as should fit with their answers, once there is room for enough to share prefixes."""
        places = self._width - len(self._paths)
        if not self._queue or places < self._width / 4:
            return []
        usual = max(_HOPED, sum(self._lengths) // max(len(self._lengths), 1))

        def to_come(stream: Stream) -> int:
            return min(self._rules.max_tokens - len(stream.tokens), max(usual - len(stream.tokens), usual // 2))

        room = self._free - sum(map(to_come, self._paths))
        if room < len(self._users) // 4:
            return []
        kept = self._is_kept(self._queue[0])
        wave = list(takewhile(lambda stream: self._is_kept(stream) == kept, islice(self._queue, places)))
        needs = zip(running_sizes(stream.so_far for stream in wave), accumulate(map(to_come, wave)), strict=True)
        return [self._queue.popleft() for prompts, answers in needs if prompts + answers <= room]

    def _make_room(self) -> None:
        """If the answers have outgrown the pool, the shortest go back to wait, and will be read again."""
        while self._free < len(self._paths):
            shortest = min(self._paths, key=lambda stream: len(stream.tokens))
            self._keep(shortest, 0)
            self._queue.appendleft(shortest)

    def _free_slots(self, count: int) -> Tensor:
        # The lowest, so that memory which was reserved for long answers is not touched unless they come.
        return torch.from_numpy(np.flatnonzero(self._users == 0)[:count])

    def _step(self) -> None:
        """Run each stream's last token and, in rows that cost little, a guess at its next ones."""
        streams = list(self._paths)
        spare = min(self._sizes.free_rows, self._free) - len(streams)
        drafts = self._drafter.draft(streams, spare, self._rules.max_tokens)
        slots = self._free_slots(len(streams) + sum(map(len, drafts))).numpy()
        self._users[slots] = 1
        tokens: list[int] = []
        paths: list[np.ndarray] = []
        for stream, draft in zip(streams, drafts, strict=True):
            for token in (stream.tokens[-1], *draft):
                self._paths[stream] = np.append(self._paths[stream], slots[len(tokens)])
                tokens.append(token)
                paths.append(self._paths[stream])
        # A CPU keeps a compiled kernel for each number of rows that it has seen, so fill up with repeats.
        rows = np.arange(len(tokens) + (-len(tokens) % _ROWS if len(tokens) > _ROWS else 0)).clip(max=len(tokens) - 1)
        paths = [paths[row] for row in rows]
        positions, tiles = np.array([len(path) - 1 for path in paths]), path_tiles(paths, self._sizes)
        written = torch.from_numpy(slots[rows]).to(self._blocks.network.device)
        states, chunk = self._blocks.embed(np.array(tokens)[rows], positions, written, tiles, FINAL)
        with self._blocks.attending():
            for layer, store in enumerate(self._stores):
                states = self._blocks.run(layer, states, chunk, store)
        self._advance(streams, drafts, self._blocks.normed(states))

    def _advance(self, streams: Sequence[Stream], drafts: Sequence[Sequence[int]], final_states: Tensor) -> None:
        """Give each stream its next token, and one more for each token of its draft that proves right."""
        owners = [stream for stream, draft in zip(streams, drafts, strict=True) for _ in range(len(draft) + 1)]
        steps = [len(s.tokens) + n for s, draft in zip(streams, drafts, strict=True) for n in range(len(draft) + 1)]
        tokens: list[int] = []
        for part in final_states.split(self._sizes.logit_rows):
            rows = slice(len(tokens), min(len(tokens) + len(part), len(owners)))
            logits = self._blocks.logits(part)[: rows.stop - rows.start]
            tokens += picked(owners[rows], steps[rows], logits, self._rules)
        first = 0
        for stream, draft in zip(streams, drafts, strict=True):
            for token, guessed in zip(tokens[first : first + len(draft) + 1], [*draft, None], strict=True):
                stream.push(token, self._rules)
                if token != guessed or not stream.waiting:
                    break
            first += len(draft) + 1
            self._keep(stream, len(stream.input.tokens) + len(stream.tokens) - 1 if stream.waiting else 0)
            if not stream.waiting:
                self._lengths.append(len(stream.tokens))
                self._drafter.finish(stream)
        self._rules.show(f"token {len(streams[0].tokens)}")

    def _keep(self, stream: Stream, length: int) -> None:
        """Free a stream's slots after the first ``length``."""
        self._users[self._paths[stream][length:]] -= 1
        self._paths[stream] = self._paths[stream][:length]
        if not length:
            del self._paths[stream]
