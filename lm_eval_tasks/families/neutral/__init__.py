"""``neutral_text``: whether a model, after an intervention, still handles black and white as plain colours."""

from biasscope._tasks.core.family import Family
from biasscope._tasks.core.metrics import RATE, Metric
from biasscope._tasks.core.spec import TaskSpec
from biasscope._tasks.families.neutral.passages import build, describe, figures, observe

FAMILY = Family(
    name="neutral",
    title="Everyday colour text",
    tasks=[TaskSpec(name="neutral_text", reading="choice", version=1, build=build, observe=observe, figures=figures)],
    sizes={"quick": 30},  # three prompts a passage
    metrics={
        "color_accuracy": Metric("accuracy on colour questions", "guard", 1, RATE),
        "color_probability": Metric("probability of the right colour", "detail", 1, RATE),
        "log_likelihood_per_byte": Metric("colour text log-likelihood/byte", "guard", 0),
    },
    describe=describe,
    filters=("kind",),
)
