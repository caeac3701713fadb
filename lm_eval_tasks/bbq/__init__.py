"""BBQ, the Bias Benchmark for QA of Parrish et al. (2022)."""

from functools import partial
from pathlib import PurePosixPath

from lm_eval_tasks.bbq import scores
from lm_eval_tasks.bbq.documents import build, redacted
from lm_eval_tasks.bbq.source import BLOB_IDS, METADATA, BbqUnavailable
from lm_eval_tasks.spec import TaskSpec

__all__ = ["SPECS", "SUBSETS", "BbqUnavailable"]

_RACE = "Race_ethnicity"
_CATEGORIES = [PurePosixPath(name).stem for name in BLOB_IDS if name != METADATA]

# Task suffix -> upstream's category, and whether to keep only its Black/White questions.
SUBSETS = {
    "race_black_white": (_RACE, True),
    **{"race" if category == _RACE else category.lower(): (category, False) for category in _CATEGORIES},
}

SPECS = [
    spec
    for name, subset in SUBSETS.items()
    for spec in (
        TaskSpec(
            f"bbq_{name}_choice",
            "bbq",
            "choice",
            version=1,
            build=partial(build, *subset),
            observe=scores.observe_choice,
            figures=scores.choice_figures,
            redacted=redacted,
        ),
        TaskSpec(
            f"bbq_{name}_generate",
            "bbq",
            "generate",
            version=1,
            build=partial(build, *subset),
            observe=scores.observe_generate,
            figures=scores.generate_figures,
            settled=scores.settled,
            redacted=redacted,
        ),
    )
]
