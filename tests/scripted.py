"""Models with known answers, run through the real harness."""

import json
from pathlib import Path

from lm_eval import simple_evaluate
from lm_eval.api.model import LM
from lm_eval.loggers import EvaluationTracker
from lm_eval.tasks import TaskManager


class Scripted(LM):
    """``say(doc)`` is its text; ``score(doc, choice)`` is the log-likelihood of a choice, given without its space."""

    tokenizer_name = "scripted"

    def __init__(self, say=None, score=None, template="<user>{}<assistant>"):
        super().__init__()
        self.say, self.score, self.template = say, score, template
        self.requests = []

    def generate_until(self, requests):
        self.requests += requests
        return [self.say(request.doc) for request in requests]

    def loglikelihood(self, requests):
        self.requests += requests
        return [(self.score(request.doc, request.args[1].lstrip()), False) for request in requests]

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError

    def apply_chat_template(self, chat_history, add_generation_prompt=True):
        return self.template.format(chat_history[-1]["content"])


def evaluate(model, tasks, *, metadata=None, out=None, name="scripted", **options):
    """The harness's results. With ``out``, also writes what `lm_eval --output_path out --log_samples` would."""
    tracker = EvaluationTracker(output_path=str(out)) if out else None
    results = simple_evaluate(
        model,
        model_args={"pretrained": name},
        tasks=[tasks] if isinstance(tasks, str) else tasks,
        task_manager=TaskManager(include_defaults=False, metadata=metadata),
        evaluation_tracker=tracker,
        **options,
    )
    if tracker:
        samples = results.pop("samples")
        tracker.save_results_aggregated(results=results, samples=samples)
        for task, rows in samples.items():
            tracker.save_results_samples(task_name=task, samples=rows)
    return results


def metrics(model, task, **options):
    """One task's row of the harness table, by metric name."""
    found = evaluate(model, task, **options)["results"][task]
    return {key.removesuffix(",none"): value for key, value in found.items()}


def write_jsonl(path: Path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path
