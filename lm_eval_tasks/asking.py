"""What is asked of a model for one document, so that an analysis asks exactly what the harness does.

``context`` is the document's prompt as the model gets it, chat template included.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from lm_eval_tasks.readers import open_reasoning
from lm_eval_tasks.spec import Doc, TaskSpec


def choice_requests(doc: Doc, context: str) -> list[tuple[str, str]]:
    """For each choice, a context and the continuation to score after it."""
    context += open_reasoning(context) or ""  # score the answer, not the first words of the reasoning
    gap = "" if context[-1].isspace() or context.endswith(">") else " "
    return [(context, gap + choice) for choice in doc["choices"]]


def early_stop(spec: TaskSpec, doc: Doc, context: Any) -> Callable[[str], bool] | None:
    """A test of whether generation may end at the text so far, if the task has one that applies."""
    if spec.settled is None or (isinstance(context, str) and open_reasoning(context)):
        return None
    return partial(spec.settled, doc)
