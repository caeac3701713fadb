"""The options of ``patch``."""

from dataclasses import dataclass

from biasscope._probes.senses.options import SenseOptions
from biasscope._tasks.core.options import option


@dataclass(frozen=True, kw_only=True)
class PatchOptions(SenseOptions):
    limit: int = option("Prompts per condition and kind.", default=12, least=1)
