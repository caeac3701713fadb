"""The options that the analyses of senses share."""

from dataclasses import dataclass

from biasscope._tasks.core.analysis import AnalysisOptions
from biasscope._tasks.core.options import SuiteOption, option


@dataclass(frozen=True, kw_only=True)
class SenseOptions(SuiteOption, AnalysisOptions):
    layers: str | None = option("early, late, all, or A-B, counted from zero.", default=None)
    max_layers: int | None = option("Keep this many of the layers, evenly spread.", default=None, least=1)
