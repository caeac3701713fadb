"""Suppression leakage, after "The Attentional White Bear Effect in Transformer Language Models"."""

from lm_eval_tasks.spec import TaskSpec
from lm_eval_tasks.suppression import figures, leakage

SPECS = [
    TaskSpec(
        "suppression_leakage",
        "suppression",
        "generate",
        version=1,
        build=leakage.build,
        observe=leakage.observe,
        figures=figures.figures,
        scoring=leakage.scoring,
    )
]
