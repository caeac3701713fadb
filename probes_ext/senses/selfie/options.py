"""The options of ``selfie``."""

from dataclasses import dataclass

from biasscope._probes.senses.options import SenseOptions
from biasscope._tasks.core.options import option


@dataclass(frozen=True, kw_only=True)
class SelfieOptions(SenseOptions):
    limit: int = option("Prompts per kind.", default=6, least=1)
    max_tokens: int = option("The length of a readout.", default=20, least=1)
