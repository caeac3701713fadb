"""What an audit runs, and at what size. Each family and analysis declares its own share of a preset."""

from collections.abc import Sequence
from typing import Any

from biasscope._tasks.core.errors import BiasscopeError, suggestion
from biasscope._tasks.core.metrics import PRESETS
from biasscope._tasks.core.spec import Inputs, TaskSpec
from biasscope._tasks.families.association.suite import CUSTOM, load_suite, shipped_name
from biasscope._tasks.families.catalog import FAMILIES, FAMILY_OF, TASKS
from biasscope.analyses import ANALYSES


def choose(preset: str, inputs: Inputs, only: Sequence[str], limit: int | None) -> dict[str, dict[str, Any]]:
    """Each task and analysis to run, with its options.

    ``only`` may name a task, a group, an analysis, or a family such as ``bbq``, which stands for the preset's share of
    it. ``limit`` replaces the tasks' limits, and caps the analyses'.
    """
    if preset not in PRESETS:
        raise BiasscopeError(f"the presets are {', '.join(PRESETS)}, not {preset!r}{suggestion(preset, PRESETS)}")
    suite = None
    if inputs.suite:
        load_suite(inputs.suite)
        suite = shipped_name(inputs.suite) or CUSTOM

    def included(spec: TaskSpec) -> bool:
        if suite and spec.topic and FAMILY_OF[spec.name].boards:
            return spec.topic.stereotype == suite
        asked = spec.asked_by and (getattr(inputs, spec.asked_by) or FAMILY_OF[spec.name].name in only)
        return preset in spec.presets or bool(asked)

    analyses = {name: spec.sizes[preset] for name, spec in ANALYSES.items() if preset in spec.sizes}
    names = [*(name for name, spec in TASKS.items() if included(spec)), *analyses]
    if only:
        meanings = {name: [name] for name in (*analyses, *TASKS)}
        meanings |= {family.name: [spec.name for spec in family.tasks if included(spec)] for family in FAMILIES}
        for spec in TASKS.values():
            if spec.group != spec.name:
                meanings.setdefault(spec.group, []).append(spec.name)
        if unknown := next((name for name in only if not meanings.get(name)), None):
            raise BiasscopeError(f"no task or analysis is called {unknown!r}{suggestion(unknown, meanings)}")
        names = [name for key in only for name in meanings[key]]

    def options(name: str) -> dict[str, Any]:
        if name in TASKS:
            return {"limit": limit or FAMILY_OF[name].sizes.get(preset)}
        return {**analyses[name], "limit": min(filter(None, [analyses[name]["limit"], limit]), default=None)}

    return {name: options(name) for name in names}
