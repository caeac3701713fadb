"""The options that the analyses of concepts share."""

from dataclasses import dataclass

from biasscope._tasks.core.analysis import AnalysisOptions
from biasscope._tasks.core.options import ConceptsOption, option


@dataclass(frozen=True, kw_only=True)
class ConceptOptions(ConceptsOption, AnalysisOptions):
    limit: int | None = option("Concepts. By default, all.", default=None, least=1)
