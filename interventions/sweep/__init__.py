"""The steering sweep: section 5.1 and Appendix E of Sun, Mao, Hofmann and Bai (2025), "Aligned but Blind"."""

from biasscope._interventions.sweep.charts import charts
from biasscope._interventions.sweep.options import SteerOptions
from biasscope._tasks.core.analysis import AnalysisSpec

SPEC = AnalysisSpec(
    name="steer",
    title="Steering sweep",
    summary="Find the window of layers in which steering lowers bias most, and save it.",
    options=SteerOptions,
    metrics={},
    checks={"keeps_answers": "loses answers"},
    charts=charts,
)
