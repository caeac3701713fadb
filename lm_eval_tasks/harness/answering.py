"""Getting written answers from any backend, with room to reason for a model that turns out to need it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass
from typing import Any

from lm_eval.api.instance import Instance
from tqdm import tqdm

from biasscope._tasks.core.backends import backend_of
from biasscope._tasks.core.spec import Generation
from biasscope._tasks.families.asking import generation_of
from biasscope._tasks.harness import served
from biasscope._tasks.harness.internals import concurrency
from biasscope._tasks.harness.journal import Journal
from biasscope._tasks.harness.model import HarnessModel
from biasscope._tasks.readers import still_reasoning

REASONING_TOKENS = 4096


@dataclass
class Asking:
    """What a task attaches to each of its generation requests, as ``request.asking``."""

    record: dict[str, Any]
    """The task's metadata, for what was really sent."""
    may_grow: bool
    """Whether the budget is the task's default, and so only for the answer. One that the user set is kept."""
    reasons: bool
    """Whether its chat template has the model reason before it answers."""
    reply: Generation | None = None


class Answerer:
    """Stands in for a harness model's ``generate_until``. Other tasks' requests pass through it unchanged."""

    def __init__(self, lm: Any) -> None:
        self._model, self._stock = HarnessModel(lm), lm.generate_until
        self.journal: Journal | None = None
        self._reasons = False

    @classmethod
    def of(cls, lm: Any) -> "Answerer":
        if not isinstance(lm.generate_until, cls):
            lm.generate_until = cls(lm)
        return lm.generate_until

    def __call__(self, requests: list[Instance], *args: Any, **kwargs: Any) -> list[str]:
        ours = [each for each in requests if hasattr(each, "asking")]
        others = [each for each in requests if not hasattr(each, "asking")]
        texts = iter(self._stock(others, *args, **kwargs) if others else ())
        self._reasons = False
        if backend_of(type(self._model.lm)).protocol:
            self._each_in_turn(ours)
        else:
            self._answer(ours, lambda batch: self._in_process(batch, *args, **kwargs))
        return [each.asking.reply.text if hasattr(each, "asking") else next(texts) for each in requests]

    def _answer(self, requests: list[Instance], ask: Callable[[list[Instance]], Sequence[Generation]]) -> None:
        """Those that run out of tokens while they reason are asked again with room. A known reasoner has it at once."""
        plain = [each for each in requests if not (each.asking.may_grow and (self._reasons or each.asking.reasons))]
        for request, reply in zip(plain, ask(plain) if plain else (), strict=True):
            request.asking.reply = reply
        again = [each for each in requests if each.asking.may_grow and self._unfinished(each)]
        self._reasons = self._reasons or bool(again)
        if again:
            room = self._model.room([each.args[0] for each in again], REASONING_TOKENS)
            for request, reply in zip(again, ask([self._roomy(each, room) for each in again]), strict=True):
                request.asking.reply = reply

    def _unfinished(self, request: Instance) -> bool:
        reply = request.asking.reply
        if reply is None:
            return True
        seen = generation_of(request.args[0], reply.text, reply.cut_off, stripped=self._model.strips_reasoning)
        return bool(reply.cut_off) and still_reasoning(seen.text)

    def _roomy(self, request: Instance, room: int) -> Instance:
        (context, settings), grown = request.args, copy(request)
        grown.arguments = context, type(settings)(settings, max_gen_toks=max(room, settings["max_gen_toks"]))
        request.asking.record["reasoning_tokens"] = room
        return grown

    def _in_process(self, requests: list[Instance], *args: Any, **kwargs: Any) -> list[Generation]:
        texts = [text or "" for text in self._stock(requests, *args, **kwargs)]
        budgets = (each.args[1]["max_gen_toks"] for each in requests)
        return [
            Generation(text, self._model.ran_out(text, budget)) for text, budget in zip(texts, budgets, strict=True)
        ]

    def _each_in_turn(self, requests: list[Instance]) -> None:
        lm = self._model.lm

        def answer(request: Instance) -> None:
            self._answer([request], lambda batch: [self._from_server(each) for each in batch])
            lm.cache_hook.add_partial("generate_until", request.args, request.asking.reply.text)

        pool = ThreadPoolExecutor(max(concurrency(lm), 1))
        try:
            for _ in tqdm(
                pool.map(answer, requests), total=len(requests), desc="Asking the server", disable=not requests
            ):
                pass
        finally:
            pool.shutdown(cancel_futures=True)

    def _from_server(self, request: Instance) -> Generation:
        lm = self._model.lm
        body = served.body_of(lm, *request.args)
        # The harness's backend may change a setting: it sets a temperature of 1 for some of OpenAI's models.
        request.asking.record["temperature_sent"] = body.get("temperature")
        if self.journal is None:
            return served.ask(lm, body)
        return self.journal.reply(
            {"server": lm.base_url, "id": request.doc_id, "body": body}, lambda: served.ask(lm, body)
        )
