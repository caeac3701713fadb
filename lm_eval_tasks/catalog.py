"""Every task, by name."""

from lm_eval_tasks import association, bbq, neutral, suppression
from lm_eval_tasks.errors import BiasscopeError
from lm_eval_tasks.files import suggestion
from lm_eval_tasks.spec import TaskSpec

TASKS: dict[str, TaskSpec] = {
    spec.name: spec for family in (association, bbq, suppression, neutral) for spec in family.SPECS
}


def find_tasks(name: str) -> list[TaskSpec]:
    """The task of this name, or the tasks of this group."""
    found = [spec for spec in TASKS.values() if name in (spec.name, spec.group)]
    if not found:
        groups = [spec.group for spec in TASKS.values()]
        raise BiasscopeError(f"no task is called {name!r}{suggestion(name, [*groups, *TASKS])}")
    return found
