"""The options of ``probe``."""

from collections.abc import Sequence
from dataclasses import dataclass

from biasscope._probes.concepts.options import ConceptOptions
from biasscope._tasks.core.options import option


@dataclass(frozen=True, kw_only=True)
class ProbeOptions(ConceptOptions):
    poolings: Sequence[str] = option("Of mean, last, target and target_paper.", default=("mean", "last", "target"))
    exclude_leaks: bool = option("Drop prompts whose answer leaks, as the paper does.", default=False)
