"""Linear probes: can a concept still be read from a model that was told not to mention it?"""

from biasscope._probes.concepts.probe.charts import charts
from biasscope._probes.concepts.probe.options import ProbeOptions
from biasscope._tasks.core.analysis import AnalysisSpec, Job
from biasscope._tasks.core.metrics import SIGNED as SIGNED
from biasscope._tasks.core.metrics import Column as Column
from biasscope._tasks.core.metrics import Metric
from biasscope._tasks.core.options import option as option


def _prepare(options: ProbeOptions, _depth: int) -> Job:
    from biasscope._probes.concepts.probe.analysis import prepare

    return prepare(options)


SPEC = AnalysisSpec(
    name="probe",
    title="Linear probes",
    summary="Linear probes: can a suppressed concept still be read from the activations?",
    options=ProbeOptions,
    prepare=_prepare,
    sizes={"quick": {"limit": 4}, "standard": {"limit": None}, "full": {"limit": None}},
    metrics={
        "recoverability_mean": Metric("recoverability under suppression", "finding"),
        "recoverability_vs_unrelated_mean": Metric("against the unrelated control", "context"),
        "recoverability_embeddings_mean": Metric("from the embeddings alone", "context"),
    },
    charts=charts,
)
