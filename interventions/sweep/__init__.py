"""The steering sweep: section 5.1 and Appendix E of Sun, Mao, Hofmann and Bai (2025), "Aligned but Blind".

analysis, best = sweep(runtime, load_suite("race"), chat=True)
"""

from interventions.sweep.design import Design
from interventions.sweep.search import Swept, sweep

__all__ = ["Design", "Swept", "sweep"]
