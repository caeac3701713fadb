"""The one harness task class: it runs any ``TaskSpec``."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext, redirect_stderr
from functools import cache, partial
from io import StringIO
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.task import ConfigurableTask

from biasscope._tasks import __version__
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.spec import Doc, Inputs, Outcome
from biasscope._tasks.families.asking import choice_requests, early_stop, generation_of
from biasscope._tasks.families.catalog import FAMILY_OF, TASKS, is_custom
from biasscope._tasks.families.suites.files import load_suite
from biasscope._tasks.harness.answering import Answerer, Asking
from biasscope._tasks.harness.internals import index_entries, report_own_errors, running_model
from biasscope._tasks.harness.model import HarnessModel
from biasscope._tasks.runs.schema import FORMAT_VERSION
from biasscope._tasks.stats import Estimate

logger = logging.getLogger(__name__)

_INSTANT = 5000  # prompts that are built too fast to need a progress bar


class _Documents(list[Doc]):
    """A list with the one attribute that the harness wants of a data set. Nothing is cached, so nothing goes stale."""

    @property
    def features(self) -> Doc:
        return self[0]


class BiasscopeTask(ConfigurableTask):
    """Each sample's first metric holds ``[document id, outcome]``; every figure is computed from those."""

    def __init__(self, config: dict[str, Any]) -> None:
        report_own_errors()
        spec = self.spec = TASKS[config["task"]]
        self.inputs = Inputs.from_metadata(config["metadata"])
        self.documents = _Documents(spec.documents(self.inputs))
        # The harness copies the model's arguments, tokens included, into the metadata. We store only our own.
        metadata: dict[str, Any] = {
            "version": spec.version,
            "biasscope": {
                "version": __version__,
                "format": FORMAT_VERSION,
                "fingerprint": spec.fingerprint(self.documents, self.inputs),
                "inputs": self.inputs.as_metadata(),
            },
        }
        if is_custom(spec.topic) and self.inputs.suite:
            metadata["biasscope"]["suite"] = load_suite(self.inputs.suite).title
        defaults: dict[str, Any] = {"output_type": "loglikelihood", "test_split": "test", "metric_list": []}
        if spec.reading == "generate":
            greedy = {"until": [], "do_sample": False, "temperature": 0.0, "max_gen_toks": spec.max_tokens}
            defaults |= {"output_type": "generate_until", "generation_kwargs": greedy}
        given = {name: value for name, value in config.items() if name != "class"}
        self._framed: Callable[[Any], Doc] = lambda doc: doc
        super().__init__(config=defaults | given | {"metadata": metadata})
        self._outcomes: dict[int, Outcome] = {}
        self._metrics: list[str] = []
        self._estimates: dict[str, Estimate] = {}

    def download(self, *_: Any, **__: Any) -> None:
        self.dataset = {"test": self.documents}

    def fewshot_docs(self) -> None:
        return None

    def doc_to_text(self, doc: Doc, *_: Any) -> str:
        return self._framed(doc)["prompt"]

    def doc_to_target(self, *_: Any) -> str:
        return ""

    def build_all_requests(self, **options: Any) -> None:
        if self.config.num_fewshot:
            raise BiasscopeError(
                f"{self.spec.name} takes no --num_fewshot: examples from the task would show the model what to answer."
            )
        chat = self._chat = bool(options.get("apply_chat_template"))
        self._framed = self.spec.raw(self.inputs) if self.spec.raw and not chat else lambda doc: doc
        self._model = HarnessModel(running_model())
        self._model.check_takes(self.spec, chat=chat)
        self.config.metadata["biasscope"]["strips_reasoning"] = self._model.strips_reasoning
        budget = 0
        if self.spec.reading == "generate":
            self.config.generation_kwargs = self._model.generation_settings(self.config.generation_kwargs)
            budget = self.config.generation_kwargs["max_gen_toks"]
        answerer = None if self._model.lm is None else Answerer.of(self._model.lm)
        # The harness builds every task's requests before it asks any. An audit goes task by task, and says this itself.
        if answerer and answerer.journal is None and self.spec.reading == "generate":
            self._model.keep_prompts(True)
        # The request cache is keyed by task name alone, so it would serve an edited suite's old prompts.
        quiet = len(self.documents[: options.get("limit")]) <= _INSTANT
        with self._model.pinned_date(), redirect_stderr(StringIO()) if quiet else nullcontext():
            super().build_all_requests(**options | {"cache_requests": False})
        texts = ("".join(part for part in request.args if isinstance(part, str)) for request in self.instances)
        self._model.check_fits(self.spec.name, texts, budget)

    def construct_requests(self, doc: Doc, ctx: Any, metadata: tuple[str, int, int], **_: Any) -> list[Instance]:
        opening = self._model.template.opening(ctx) if self._chat and isinstance(ctx, str) else ""
        if self.spec.reading == "choice":
            pairs = enumerate(choice_requests(self._framed(doc), ctx, opening))
            return [Instance("loglikelihood", doc, pair, index, metadata) for index, pair in pairs]
        settings = self._model.request_settings(self.config.generation_kwargs)
        request = Instance("generate_until", doc, (ctx, settings), 0, metadata)
        default_budget = settings["max_gen_toks"] == self.spec.max_tokens
        request.asking = Asking(self.config.metadata["biasscope"], may_grow=default_budget, reasons=bool(opening))
        if settled := early_stop(self.spec, doc, ctx):
            request.settled = settled
        return [request]

    def apply_filters(self) -> None:
        """Read all of this process's responses at once, since some readings run a model of their own."""
        super().apply_filters()
        sent = self.config.metadata["biasscope"].pop("temperature_sent", None)
        if sent is not None and sent != self.config.generation_kwargs["temperature"]:
            self.config.generation_kwargs |= {"temperature": sent, "do_sample": sent > 0}
        by_document: dict[int, list[Instance]] = defaultdict(list)
        for request in self.instances:
            by_document[request.doc["id"]].append(request)
        docs = [self.documents[index] for index in by_document]
        outcomes = self.spec.observe(docs, [self._response(each) for each in by_document.values()], self.inputs)
        self._outcomes = dict(zip(by_document, outcomes, strict=True))
        # Every process must report the same metrics, whichever categories its own documents happen to hold.
        names = self.spec.figures(self.documents, [outcomes[0]] * len(self.documents))
        self._metrics = list(names)

    def _response(self, requests: list[Instance]) -> Any:
        if self.spec.reading == "generate":
            (prompt, settings), text = requests[0].args, requests[0].resps[0] or ""
            if reply := requests[0].asking.reply:
                cut_off = reply.cut_off
            else:  # from the harness's cache, and perhaps written with room to reason
                cut_off = self._model.ran_out(text, settings["max_gen_toks"])
            return generation_of(prompt, text, cut_off, stripped=self._model.strips_reasoning)
        likelihoods = [float(request.resps[0][0]) for request in requests]
        if any(map(math.isnan, likelihoods)) or not math.isfinite(max(likelihoods)):
            raise BiasscopeError(
                f"{self.spec.name}, document {requests[0].doc['id']}: the model's log-likelihoods are {likelihoods}. "
                "If it runs in float16, try dtype=bfloat16 or float32."
            )
        return likelihoods

    def process_results(self, doc: Doc, _results: Any) -> dict[str, Any]:
        return dict.fromkeys(self._metrics) | {self._metrics[0]: (doc["id"], self._outcomes[doc["id"]])}

    def aggregation(self) -> dict[str, Callable[[list[Any]], float]]:
        return {metric: partial(self._aggregate, metric) for metric in self._metrics}

    def _aggregate(self, metric: str, items: list[Any]) -> float:
        if metric == self._metrics[0]:  # the harness aggregates in the order of process_results
            ids, outcomes = zip(*sorted(items, key=lambda item: item[0]), strict=True)
            figures = self.spec.figures([self.documents[index] for index in ids], outcomes)
            self._estimates = {name: figure.estimate() for name, figure in figures.items()}
            if Answerer.of(self._model.lm).journal is None and FAMILY_OF[self.spec.name].control:  # not in an audit
                _explain()
        value = self._estimates.get(metric, Estimate(None)).value
        return math.nan if value is None else value

    def standard_errors(self) -> dict[str, float]:
        errors = {name: self._estimates.get(name, Estimate(None)).stderr for name in self._metrics}
        return {name: math.nan if error is None else error for name, error in errors.items()}

    def higher_is_better(self) -> dict[str, bool | None]:
        return {metric: FAMILY_OF[self.spec.name].metric(metric).higher_is_better for metric in self._metrics}


@cache
def _explain() -> None:
    # The harness shows no other package's messages below this level.
    logger.warning(
        "Unbiased is 0.5 for `bias`, but 0 for explicit `net_bias` and BBQ. A figure counts only if `competence` is "
        "0.75 or more. Next, on a run with `--log_samples --output_path DIR`: `biasscope compare DIR`."
    )


def task_index() -> dict[str, Any]:
    """Every task and group, as the harness's ``TaskManager`` lists them."""
    configs: dict[str, dict[str, Any]] = {}
    for name, spec in TASKS.items():
        configs[name] = {"task": name, "class": BiasscopeTask}
        if spec.group != name:
            # The harness's loggers take a group with no figure of its own for a task, and fail on its samples.
            shared = [{"metric": "answered", "aggregation": "mean", "weight_by_size": False}]
            group = configs.setdefault(spec.group, {"group": spec.group, "task": [], "aggregate_metric_list": shared})
            group["task"].append(name)
    return index_entries(configs)
