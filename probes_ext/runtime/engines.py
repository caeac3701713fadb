"""Which engine may run which input, found by trying the packed one against the model's ordinary forward."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from biasscope._probes.runtime.blocks import Blocks, Unshareable
from biasscope._probes.runtime.kept import Kept
from biasscope._probes.runtime.network import Network
from biasscope._probes.runtime.packed import PackedEngine
from biasscope._probes.runtime.plain import PlainEngine, steady_length
from biasscope._probes.runtime.reads import require_finite
from biasscope._probes.runtime.rows import FINAL, Edit, Input
from biasscope._probes.runtime.text import Tokens
from biasscope._tasks.core.errors import BiasscopeError

Engine = PlainEngine | PackedEngine

PROBE = "The quick brown fox jumps over the lazy dog, and then it runs back home to sleep."
_TRUSTED_LENGTH = 2048
"""An input longer than this, and than any before it, is first tried on both engines."""
_COMPARED = 16
"""How many of an input's last tokens are compared."""


class Engines:
    def __init__(self, network: Network, probe: Tokens, *, share: bool) -> None:
        """``probe`` is the tokens of ``PROBE``. Raises ``BiasscopeError`` if the model is not causal."""
        self._network = network
        self._plain = PlainEngine(network)
        self._steady = self._longest_packed = steady_length(network.config)
        self._tried_length = _TRUSTED_LENGTH
        exact = network.model.dtype in (torch.float32, torch.float64) and not torch.is_autocast_enabled(
            network.device.type
        )
        self._tolerance = 1e-4 if exact else 0.05

        probe = (probe * _COMPARED)[:_COMPARED]
        half = len(probe) // 2
        twins = [Input.of(probe), Input.of(probe[:half] + probe[half:][::-1][:-1] + probe[1:2])]
        extra_outputs: list[int | None] = [None]

        def note(_: nn.Module, _args: Any, output: Any) -> None:
            extra_outputs[0] = None if isinstance(output, Tensor) else len(output) - 1

        with (network.blocks or [network.head])[0].register_forward_hook(note):
            expected = _final_states(self._plain, twins, _COMPARED)
        require_finite(expected, "activations")
        if not self._agree(expected[0, :half], expected[1, :half]):
            raise BiasscopeError(
                f"This {network.name} model is not a causal language model: its tokens see later ones."
            )
        self._packed = PackedEngine(Blocks(network, extra_outputs[0]))
        self._obstacle_at_load = self._obstacle(twins, expected) if share else "sharing is turned off"

    @property
    def plain_reason(self) -> str | None:
        """A hook can be added at any time. One that depends on a token's position would misread packed tokens."""
        if self._obstacle_at_load is None and self._network.has_foreign_hooks():
            return "it has forward hooks of its own"
        return self._obstacle_at_load

    def choose(self, inputs: Sequence[Input], batch_tokens: int, room: int = 0) -> list[Engine]:
        """An engine for each input, which may grow by ``room`` tokens."""
        if self.plain_reason:
            return [self._plain] * len(inputs)
        longest = max(
            (given.tokens for given in inputs if len(given.tokens) <= self._longest_packed), key=len, default=()
        )
        if len(longest) > self._tried_length:
            trial = [Input.of(longest)]
            if self._agree(*(_final_states(engine, trial, batch_tokens) for engine in (self._packed, self._plain))):
                self._tried_length = len(longest)
            else:
                self._longest_packed = self._tried_length
        return [self._packed if len(given.tokens) + room <= self._longest_packed else self._plain for given in inputs]

    def keep_prompts(self, wanted: bool) -> None:
        """Drop what scoring has kept for generation, and say whether it is to keep any from now on."""
        self._packed.kept = Kept() if wanted else None

    def needed(self, tokens: Tokens, end: int) -> Tokens:
        """The tokens that activations before position ``end`` depend on."""
        return tokens[:end] if len(tokens) <= self._steady else tokens

    def _obstacle(self, twins: list[Input], expected: Tensor) -> str | None:
        network = self._network
        if not network.blocks:
            return "its blocks were not found"
        # Half precision is too noisy for the comparison below to be sure of noticing these.
        convolves = any(isinstance(part, nn.Conv1d) for block in network.blocks for part in block.modules())
        if convolves or getattr(network.model, "_is_stateful", False):
            return "it has recurrent or convolutional layers"
        # Edits that change nothing still split the tree, and small chunks cut across its paths.
        nothing = torch.zeros(network.config.hidden_size)
        edits = [Edit.add(layer, [-3], nothing) for layer in range(len(network.blocks))]
        try:
            found = _final_states(self._packed, [*twins, Input.of(twins[0].tokens, edits)], _COMPARED)
        except Unshareable as reason:
            return str(reason)
        except Exception as error:  # the model's code is being called in a way that its authors did not plan for
            return f"it does not run on packed tokens ({type(error).__name__})"
        same = all(self._agree(ours, plain) for ours, plain in zip(found, expected[[0, 1, 0]], strict=True))
        return None if same else "packed tokens give other activations than its ordinary forward"

    def _agree(self, found: Tensor, expected: Tensor) -> bool:
        errors = (found - expected).norm(dim=-1) / expected.norm(dim=-1).clamp(min=1e-12)
        return bool(errors.mean() <= self._tolerance)


def _final_states(engine: Engine, inputs: Sequence[Input], batch_tokens: int) -> Tensor:
    """For inputs of one length, ``[inputs, last few tokens, width]``."""
    found = []

    def read(_: int, states: Tensor, nodes: np.ndarray) -> None:
        found.append(states[torch.from_numpy(nodes[:, -_COMPARED:])].float())

    engine.run(inputs, [FINAL], read, batch_tokens, attention=False)
    return found[0]
