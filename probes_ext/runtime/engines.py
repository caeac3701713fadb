"""Which engine may run which input."""

from collections.abc import Sequence

from probes_ext.runtime.network import Network
from probes_ext.runtime.plain import PlainEngine
from probes_ext.runtime.rows import Input
from probes_ext.runtime.text import Tokens

Engine = PlainEngine


class Engines:
    def __init__(self, network: Network, *, share: bool) -> None:
        self._plain = PlainEngine(network)
        self.plain_reason: str | None = "sharing is off"

    def choose(self, inputs: Sequence[Input], room: int = 0) -> list[Engine]:
        return [self._plain] * len(inputs)

    def needed(self, tokens: Tokens, end: int) -> Tokens:
        return tokens
