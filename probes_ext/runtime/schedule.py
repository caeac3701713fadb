"""Getting a call's inputs through the engines, batch by batch, and in smaller batches when memory runs out."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import torch
from accelerate.utils.memory import clear_device_cache, should_reduce_batch_size

from biasscope._probes.runtime.engines import Engine, Engines
from biasscope._probes.runtime.reads import Read
from biasscope._probes.runtime.rows import Input
from biasscope._probes.runtime.streams import Rules, Stream
from biasscope._tasks.core.errors import BiasscopeError


class Scheduler:
    def __init__(self, engines: Engines, batch_tokens: int) -> None:
        self._engines = engines
        self.batch_tokens = batch_tokens

    def read(
        self,
        inputs: Sequence[Input],
        layers: Sequence[int],
        reader: Callable[[Engine, list[int]], Read],
        done: Callable[[int], object],
        *,
        attention: bool = False,
    ) -> None:
        """``reader`` gives the callback for a batch of indices into ``inputs``. ``done`` hears of further inputs."""
        pending, reported = set(range(len(inputs))), 0

        def report(size: int, share: float) -> None:
            nonlocal reported
            further = max(len(inputs) - len(pending) + int(size * share) - reported, 0)
            done(further)
            reported += further

        def finish() -> None:
            for engine, share in self._shares(inputs, sorted(pending)):
                for members in engine.batches([inputs[i] for i in share], self.batch_tokens, attention=attention):
                    batch = [share[member] for member in members]
                    given = [inputs[index] for index in batch]
                    read, reached = reader(engine, batch), partial(report, len(batch))
                    engine.run(given, layers, read, self.batch_tokens, attention=attention, reached=reached)
                    reached(1)
                    pending.difference_update(batch)

        self._retry_on_oom(finish)

    def generate(self, streams: Sequence[Stream], rules: Rules) -> None:
        def finish() -> None:
            pending = [index for index, stream in enumerate(streams) if stream.waiting]
            for index in pending:
                streams[index].tokens.clear()
            for engine, share in self._shares([stream.input for stream in streams], pending, rules.max_tokens):
                engine.generate([streams[index] for index in share], rules, self.batch_tokens)

        self._retry_on_oom(finish)

    def _shares(self, inputs: Sequence[Input], indices: list[int], room: int = 0) -> Iterator[tuple[Engine, list[int]]]:
        engines = self._engines.choose([inputs[index] for index in indices], self.batch_tokens, room)
        for engine in dict.fromkeys(engines):
            yield engine, [index for index, chosen in zip(indices, engines, strict=True) if chosen is engine]

    def _retry_on_oom(self, finish: Callable[[], None]) -> None:
        before = self.batch_tokens
        while True:
            try:
                return finish()
            except (RuntimeError, MemoryError) as error:
                if not (isinstance(error, MemoryError | torch.OutOfMemoryError) or should_reduce_batch_size(error)):
                    raise
                if self.batch_tokens == 1:
                    self.batch_tokens = before
                    raise BiasscopeError("Out of memory, even with one prompt at a time.") from error
            self.batch_tokens //= 2
            self._engines.keep_prompts(False)
            clear_device_cache(garbage_collection=True)
