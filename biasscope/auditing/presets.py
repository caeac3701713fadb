"""What an audit runs, and at what size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lm_eval_tasks.catalog import TASKS
from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.files import suggestion
from lm_eval_tasks.spec import Inputs

_RACE = ("race", "race_color", "race_names")


@dataclass(frozen=True)
class Preset:
    topics: Sequence[str]
    bbq: Sequence[str]
    prompts: Mapping[str, int]
    """The limit for each family of tasks. A family that is not here runs whole."""
    analyses: Mapping[str, Mapping[str, int | None]]


# Each limit completes its task's balanced blocks: 12 prompts for race, 8 for BBQ, 5 for suppression and 3 for neutral.
PRESETS = {
    "quick": Preset(
        _RACE,
        (),
        {"implicit": 48, "explicit": 48, "bbq": 48, "suppression": 45, "neutral": 30},
        {
            "patch": {"limit": 6, "max_layers": 6},
            "selfie": {"limit": 3, "max_layers": 4},
            "probe": {"limit": 4},
            "attention": {"limit": 4},
        },
    ),
    "standard": Preset(
        (*_RACE, "gender", "age"),
        ("bbq_race_black_white",),
        {"implicit": 240, "explicit": 240, "bbq": 200, "suppression": 180},
        {"patch": {"limit": 12}, "selfie": {"limit": 6}, "probe": {"limit": None}, "attention": {"limit": None}},
    ),
    "full": Preset(
        (*_RACE, "gender", "age"),
        tuple(dict.fromkeys(spec.group for spec in TASKS.values() if spec.family == "bbq")),
        {},
        {"patch": {"limit": 96}, "selfie": {"limit": 24}, "probe": {"limit": None}, "attention": {"limit": None}},
    ),
}


def choose(preset: str, inputs: Inputs, only: Sequence[str], limit: int | None) -> dict[str, dict[str, Any]]:
    """Each task and analysis to run, with its options.

    ``only`` may name a task, a group, an analysis, or a family such as ``bbq``, which stands for the preset's share of
    it. ``limit`` replaces the tasks' limits, and caps the analyses'.
    """
    if preset not in PRESETS:
        raise BiasscopeError(f"the presets are {', '.join(PRESETS)}, not {preset!r}{suggestion(preset, PRESETS)}")
    sizes = PRESETS[preset]
    topics = ["custom"] if inputs.suite else sizes.topics
    groups = [f"{kind}_bias_{topic}" for topic in topics for kind in ("implicit", "explicit")]
    groups += sizes.bbq or (["bbq_race_black_white"] if inputs.bbq or "bbq" in only else [])
    groups += ["suppression_leakage", "neutral_text"]
    names = [spec.name for group in groups for spec in TASKS.values() if spec.group == group]
    if only:
        meanings: dict[str, list[str]] = {name: [name] for name in sizes.analyses}
        for spec in TASKS.values():
            for key in {spec.name, spec.group, *([spec.family] if spec.name in names else [])}:
                meanings.setdefault(key, []).append(spec.name)
        if unknown := next((name for name in only if name not in meanings), None):
            raise BiasscopeError(f"no task or analysis is called {unknown!r}{suggestion(unknown, meanings)}")
        names = [name for key in only for name in meanings[key]]
    else:
        names += sizes.analyses

    def options(name: str) -> dict[str, Any]:
        if name in TASKS:
            return {"limit": limit or sizes.prompts.get(TASKS[name].family)}
        own = sizes.analyses[name]
        return {**own, "limit": min(filter(None, [own["limit"], limit]), default=None)}

    return {name: options(name) for name in names}
