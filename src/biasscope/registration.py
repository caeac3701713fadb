"""Make the harness find our tasks and model.

``biasscope.pth`` runs this module at every interpreter start, so it imports next to nothing.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # importing typing would triple the start-up cost
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


def _add_tasks(manager: ModuleType) -> None:
    stock = manager.TaskIndex.build
    if hasattr(stock, "biasscope"):
        return

    def with_our_tasks(*args: Any, **kwargs: Any) -> dict[str, Any]:
        try:
            from biasscope._tasks.harness.task import task_index

            ours = task_index()
        except Exception as error:  # whatever went wrong here, the harness itself must keep working
            print(f"biasscope could not add its tasks to lm-eval: {error}", file=sys.stderr)
            ours = {}
        return ours | stock(*args, **kwargs)  # a user's task of the same name overrides ours

    vars(with_our_tasks)["biasscope"] = True
    manager.TaskIndex.build = staticmethod(with_our_tasks)


def _add_model(_models: ModuleType) -> None:
    # Only after lm_eval.models has run: the harness skips its own models if the registry is not empty.
    from lm_eval.api.registry import model_registry

    if "biasscope" not in model_registry:
        model_registry.register("biasscope", target="biasscope._interventions.model:BiasscopeLM")


_PATCHES = {"lm_eval.tasks.manager": _add_tasks, "lm_eval.models": _add_model}


class _Finder:
    """Applies a patch right after its harness module is imported."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _PATCHES:
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is None or spec.loader is None:
            return spec
        execute = spec.loader.exec_module

        def execute_and_patch(module: ModuleType) -> None:
            execute(module)
            try:
                _PATCHES[name](module)
            except Exception as error:  # whatever went wrong here, the harness itself must keep working
                print(f"biasscope could not register with lm-eval: {error!r}", file=sys.stderr)

        spec.loader.exec_module = execute_and_patch  # type: ignore[method-assign]
        return spec


def install_hook() -> None:
    """Register with the harness when, and only if, it is imported."""
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


def register() -> None:
    """Register now, in a process that the start-up hook missed, such as a running notebook. Safe to repeat."""
    for name in _PATCHES:
        register_in(name)


def register_in(module: str) -> None:
    """With one of the harness's modules only. Its tasks take a second to import, and an analysis needs none."""
    from importlib import import_module

    _PATCHES[module](import_module(module))
