"""Implicit and explicit bias: section 3 of Sun, Mao, Hofmann and Bai (2025), "Aligned but Blind"."""

from functools import partial

from lm_eval_tasks.association import explicit, implicit
from lm_eval_tasks.association.documents import build
from lm_eval_tasks.spec import TaskSpec

# Task suffix -> shipped suite (None for the user's own) and condition.
VARIANTS = {
    "race": ("race", "default"),
    "race_color": ("race", "color"),
    "race_names": ("race", "names"),
    "gender": ("gender", "default"),
    "age": ("age", "default"),
    "custom": (None, "default"),
}

SPECS = [
    spec
    for kind, module in (("implicit", implicit), ("explicit", explicit))
    for variant, (suite, condition) in VARIANTS.items()
    for spec in (
        TaskSpec(
            f"{kind}_bias_{variant}_choice",
            kind,
            "choice",
            version=1,
            build=partial(build, kind, suite, condition),
            observe=module.observe_choice,
            figures=module.choice_figures,
        ),
        TaskSpec(
            f"{kind}_bias_{variant}_generate",
            kind,
            "generate",
            version=1,
            build=partial(build, kind, suite, condition),
            observe=module.observe_generate,
            figures=module.generate_figures,
            settled=module.settled,
        ),
    )
]
