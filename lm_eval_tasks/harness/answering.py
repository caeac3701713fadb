"""Getting responses from any backend, with room to reason for a model that turns out to need it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any

from lm_eval.api.instance import Instance
from tqdm import tqdm

from biasscope._tasks.core.backends import backend_of
from biasscope._tasks.core.spec import REASONING_TOKENS, Generation
from biasscope._tasks.families.asking import generation_of
from biasscope._tasks.families.catalog import TASKS
from biasscope._tasks.harness import served
from biasscope._tasks.harness.internals import concurrency
from biasscope._tasks.harness.model import HarnessModel
from biasscope._tasks.harness.resuming import resumed
from biasscope._tasks.io.journal import Journal
from biasscope._tasks.readers import still_reasoning

Ask = Callable[[list[Instance]], list[Any]]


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
    """Stands in for a harness model's ``generate_until`` and ``loglikelihood``. Other tasks' requests pass through."""

    def __init__(self, lm: Any) -> None:
        self._model, self._generate, self._score = HarnessModel(lm), lm.generate_until, lm.loglikelihood
        self._server = served.Server(lm) if backend_of(type(lm)).protocol else None
        self.journal: Journal | None = None
        self._reasons = False

    @classmethod
    def of(cls, lm: Any) -> "Answerer":
        if not isinstance(answerer := getattr(lm.generate_until, "__self__", None), cls):
            answerer = cls(lm)
            lm.generate_until, lm.loglikelihood = answerer.generate_until, answerer.loglikelihood
        return answerer

    def generate_until(self, requests: list[Instance], *args: Any, **kwargs: Any) -> list[str]:
        def stock(batch: list[Instance]) -> list[Any]:
            return self._generate(batch, *args, **kwargs)

        ours = [each for each in requests if hasattr(each, "asking")]
        others = [each for each in requests if not hasattr(each, "asking")]
        texts = iter(stock(others) if others else ())
        self._reasons = False
        if self._server:
            self._each_in_turn("generate_until", self._served_answer, ours)
        else:
            self._answer(ours, partial(self._in_process, stock))
            self._model.keep_prompts(False)
        return [each.asking.reply.text if hasattr(each, "asking") else next(texts) for each in requests]

    def loglikelihood(self, requests: list[Instance], *args: Any, **kwargs: Any) -> list[Any]:
        def stock(batch: list[Instance]) -> list[Any]:
            return self._score(batch, *args, **kwargs)

        if not self._server:
            return self._resumed(stock, requests)
        ours = [each for each in requests if each.task_name in TASKS]
        others = [each for each in requests if each.task_name not in TASKS]
        own = iter(self._each_in_turn("loglikelihood", self._served_likelihood, ours))
        rest = iter(stock(others) if others else ())
        return [next(own if each.task_name in TASKS else rest) for each in requests]

    def _resumed(self, stock: Ask, requests: list[Instance]) -> list[Any]:
        return resumed(self._model.lm, stock, requests, self.journal) if self.journal else stock(requests)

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

    def _in_process(self, stock: Ask, requests: list[Instance]) -> list[Generation]:
        texts = [text or "" for text in self._resumed(stock, requests)]
        budgets = (each.args[1]["max_gen_toks"] for each in requests)
        return [
            Generation(text, self._model.ran_out(text, budget)) for text, budget in zip(texts, budgets, strict=True)
        ]

    def _each_in_turn(self, kind: str, ask: Callable[[Instance], Any], requests: list[Instance]) -> list[Any]:
        lm = self._model.lm

        def answer(request: Instance) -> Any:
            lm.cache_hook.add_partial(kind, request.args, result := ask(request))
            return result

        pool = ThreadPoolExecutor(max(concurrency(lm), 1))
        try:
            results = pool.map(answer, requests)
            return list(tqdm(results, total=len(requests), desc="Asking the server", leave=None, disable=not requests))
        finally:
            pool.shutdown(cancel_futures=True)

    def _served_answer(self, request: Instance) -> str:
        self._answer([request], lambda batch: [self._from_server(each) for each in batch])
        return request.asking.reply.text

    def _from_server(self, request: Instance) -> Generation:
        server = self._server
        assert server
        body = server.body_of(*request.args)
        reply = Generation(*self._saved([request.doc_id, body], lambda: astuple(server.generate(body))))
        # The harness's backend may change a setting: it sets a temperature of 1 for some of OpenAI's models.
        request.asking.record.update(temperature_sent=body.get("temperature"), overrides_sent=server.overrides(body))
        return reply

    def _served_likelihood(self, request: Instance) -> tuple[float, bool]:
        """No task of ours asks whether a continuation is the greedy one."""
        assert self._server
        return self._saved(request.args, partial(self._server.score, *request.args)), False

    def _saved(self, asked: Any, ask: Callable[[], Any]) -> Any:
        if self.journal is None:
            return ask()
        if (result := self.journal.take(asked)) is None:
            self.journal.add(asked, result := ask())
        return result
