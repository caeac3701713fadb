"""How many of a run's prompts an intervention edits, so that steering never does nothing in silence."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence

from accelerate.utils import gather_object
from lm_eval.api.instance import Instance

from biasscope._probes.runtime import Intervention, Runtime
from biasscope._tasks.core.errors import NothingToSteer
from biasscope._tasks.harness.internals import running_requests

logger = logging.getLogger(__name__)


class Tally:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._counted: object = None
        self.counts: dict[str, dict[str, int]] = {}
        """By task of the latest run: its ``prompts``, controls aside, and how many of them are ``edited``."""

    def count(self, given: Sequence[Instance] = ()) -> None:
        """Count the evaluation under way, once. Outside of one, count ``given``."""
        intervention = self._runtime.intervention
        if intervention is None:
            self.counts = {}
            return
        run = running_requests()
        if (run is None and not given) or (run is not None and run is self._counted):
            return
        self._counted = run
        found = self._edited(intervention, given if run is None else [each for kind in run.values() for each in kind])
        totals: dict[str, dict[str, int]] = defaultdict(lambda: {"edited": 0, "prompts": 0})
        for task, edited in found if run is None else gather_object(found):  # each process has its own documents
            totals[task]["edited"] += edited
            totals[task]["prompts"] += 1
        self.counts = dict(totals)
        if not any(count["edited"] for count in totals.values()):
            words = " or ".join(map(repr, intervention.describe().get("words") or ())) or "anything to edit"
            raise NothingToSteer(f"Steering would do nothing: no prompt of {', '.join(totals)} holds {words}.")
        for task, count in totals.items():
            # The harness shows no other package's messages below this level.
            logger.warning("%s: steering edits %d of %d prompts.", task, count["edited"], count["prompts"])

    def _edited(self, intervention: Intervention, requests: Sequence[Instance]) -> list[tuple[str, bool]]:
        """For each document, its task and whether any prompt of it is edited. A rolling likelihood has no prompt."""
        prompts: dict[tuple[str, object], set[str]] = defaultdict(set)
        for request in requests:
            if isinstance(request.doc, Mapping) and request.doc.get("control"):  # "coal is black" is in every suite
                continue
            text = "" if request.request_type == "loglikelihood_rolling" else request.args[0]
            prompts[request.task_name or "these requests", text if request.doc_id is None else request.doc_id].add(text)
        return [
            (task, any(intervention.edits(self._runtime.encode(text)) for text in texts))
            for (task, _), texts in prompts.items()
        ]
