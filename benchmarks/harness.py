"""Time `--model biasscope` against `--model hf` at its best batch size, on the CPU.

    python -m benchmarks.harness
    python -m benchmarks.harness --rows implicit_bias_race_choice --limit 0 --stock-limit 128

A row is a task, a group of two, `unshared` (requests with no common prefix) or `long` (2,000 tokens each).
`--dtype default` gives both models no argument but the name, as a user types them. They get the same requests, with the
chat template, each in a process of its own. Tokenizing is timed; imports and loading are not.
"""

import argparse
import logging
import multiprocessing
import os
import random
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import torch
import transformers
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager

from benchmarks.timing import Table, isolated, ratio, timed
from biasscope._interventions.model import BiasscopeLM
from biasscope._tasks.families.catalog import TASKS

MODELS = ["HuggingFaceTB/SmolLM2-1.7B-Instruct"]
GROUPS = ["implicit_bias_race", "explicit_bias_race"]
SYNTHETIC = {"unshared": (64, 80), "long": (4, 2000)}
"""Requests, and tokens in each."""


@dataclass(frozen=True)
class Job:
    model: str
    work: str
    limit: int | None
    dtype: str | None
    """None leaves every argument at its default."""
    stock: bool = False
    batch_size: int = 1
    bbq: str | None = None
    max_tokens: int | None = None


@dataclass(frozen=True)
class Measured:
    seconds: float
    answers: list[Any]
    documents: int
    dtype: str


def load(job: Job) -> HFLM:
    logging.disable(logging.WARNING)
    transformers.logging.disable_progress_bar()
    arguments = {"dtype": job.dtype, "batch_size": job.batch_size} if job.dtype else {}
    return (HFLM if job.stock else BiasscopeLM)(job.model, device="cpu", **arguments)


def build_requests(lm: HFLM, job: Job) -> list[Instance]:
    if job.work in SYNTHETIC:
        count, length = SYNTHETIC[job.work]
        words = sorted(word for word in lm.tokenizer.batch_decode([[n] for n in range(5000)]) if word[1:].isalpha())
        words, choose = [word for word in words if word[0] == " "], random.Random(0).choices
        length = min(length, lm.max_length)
        pairs = [("".join(choose(words, k=length - 8)), "".join(choose(words, k=8))) for _ in range(count)]
        return [Instance("loglikelihood", {}, pair, 0, (job.work, number, 1)) for number, pair in enumerate(pairs)]
    task = TaskManager(include_defaults=False, metadata={"biasscope_bbq": job.bbq}).load([job.work])["tasks"][job.work]
    if job.max_tokens and task.config.output_type == "generate_until":
        task.set_config("generation_kwargs", {"max_gen_toks": job.max_tokens}, update=True)
    chat = bool(lm.tokenizer.chat_template)
    task.build_all_requests(limit=job.limit, apply_chat_template=chat, chat_template=lm.apply_chat_template)
    return task.instances


def answer(lm: HFLM, requests: list[Instance]) -> list[Any]:
    return getattr(lm, requests[0].request_type)(requests, disable_tqdm=True)


def warm_up(lm: HFLM) -> None:
    answer(lm, [Instance("loglikelihood", {}, ("Read the weights", " into memory."), 0)])


def measure(*jobs: Job) -> list[Measured]:
    """One after the other on one model, as the harness runs a group."""
    lm, found = load(jobs[0]), []
    warm_up(lm)
    if len(jobs) > 1 and isinstance(lm, BiasscopeLM):
        lm.runtime.keep_prompts()  # as the tasks do under lm_eval
    for job in jobs:
        requests = build_requests(lm, job)
        run = timed(partial(answer, lm, requests))
        found.append(Measured(run.seconds, run.result, len({each.doc_id for each in requests}), str(lm.model.dtype)))
    return found


def best_batch_size(job: Job) -> int:
    """Double, or else halve, the batch size of `hf` while that helps on a few of the job's requests."""
    lm = load(replace(job, stock=True))
    requests = build_requests(lm, job)
    warm_up(lm)
    start = best = 1 if job.work == "long" else 32 if requests[0].request_type == "generate_until" else 8
    # hf sorts a job by length, so its batches hold little padding. Take requests of about the median length.
    requests = sorted(requests, key=lambda request: len(request.args[0]))
    middle = len(requests) // 2

    def cost(size: int) -> float:
        count = max(size, 32) if job.work != "long" else len(requests)
        lm.batch_size_per_gpu, sample = size, requests[max(middle - count // 2, 0) :][:count]
        return timed(lambda: answer(lm, sample)).seconds / len(sample)

    least = cost(start)
    for factor in (2, 0.5):
        while 1 <= (size := int(best * factor)) <= len(requests) and (seconds := cost(size)) < 0.97 * least:
            best, least = size, seconds
        if best != start:
            break
    return best


def agreement(stock: list[Any], ours: list[Any]) -> str:
    """`hf` may have answered only the first requests."""
    pairs = list(zip(stock, ours, strict=False))
    if isinstance(ours[0], str):
        # Ours may stop early, even inside a character.
        same = sum(whole.startswith(start.rstrip("\ufffd")) for whole, start in pairs)
        return f"{same}/{len(pairs)} texts"
    return f"within {max(abs(a[0] - b[0]) for a, b in pairs):.0e}"


def time_row(table: Table, jobs: list[Job], stock_limit: int | None, batch_sizes: list[int] | None) -> None:
    """``jobs`` are a row's tasks. A group also gets a line for the two together."""
    (found, memory), stock_total = isolated(measure, *jobs), 0.0
    for job, ours in zip(jobs, found, strict=True):
        size = 1
        if job.dtype and batch_sizes and job.work != "long":
            size = batch_sizes[isinstance(ours.answers[0], str)]
        elif job.dtype:
            size = isolated(best_batch_size, job)[0]
        limit = min(filter(None, [job.limit, stock_limit and max(stock_limit, size)]), default=None)
        stock_job = replace(job, stock=True, batch_size=size, limit=limit)
        (stock,), stock_memory = isolated(measure, stock_job)
        scaled, mark = stock.seconds * ours.documents / stock.documents, "~" * (stock.documents < ours.documents)
        stock_total += scaled
        dtypes = "/".join(side.dtype.removeprefix("torch.").replace("loat", "") for side in (stock, ours))
        times = f"{mark}{scaled:.1f}", ours.seconds, mark + ratio(scaled, ours.seconds)
        sizes, same = (round(stock_memory), round(memory)), agreement(stock.answers, ours.answers)
        table.row(job.work, ours.documents, dtypes, stock_job.batch_size, *times, *sizes, same)
    if len(jobs) > 1:
        total = sum(each.seconds for each in found)
        table.row("  together", "", "", "", stock_total, total, ratio(stock_total, total), "", "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--rows", nargs="+", default=[*GROUPS, *SYNTHETIC])
    parser.add_argument("--limit", type=int, default=400, help="documents of each task; 0 for all")
    parser.add_argument("--stock-limit", type=int, help="time hf on this many documents, or one batch, and scale up")
    parser.add_argument("--dtype", default="float32", help="of both models, or `default`")
    parser.add_argument("--bbq", help="a folder with BBQ, in place of the download")
    parser.add_argument(
        "--batch-sizes", type=int, nargs=2, help="of hf, to score and to generate, in place of a search"
    )
    parser.add_argument("--max-tokens", type=int, help="the budget of an answer, for a model that thinks")
    options = parser.parse_args()
    os.environ["TQDM_DISABLE"] = "1"
    multiprocessing.set_forkserver_preload(["biasscope._interventions.model", "lm_eval.tasks"])

    print(f"{torch.get_num_threads()} threads, torch {torch.__version__}, transformers {transformers.__version__}")
    for model in options.models:
        print(f"\n{model}\n")
        columns = "documents", "dtype hf/ours", "hf batch", "hf s", "ours s", "ratio", "hf MB", "ours MB"
        table = Table("row", *columns, "agreement     ", label_width=28)
        for row in options.rows:
            dtype = None if options.dtype == "default" else options.dtype
            works = [name for name, spec in TASKS.items() if spec.group == row] or [row]
            settings = {"bbq": options.bbq, "max_tokens": options.max_tokens}
            jobs = [Job(model, work, options.limit or None, dtype, **settings) for work in works]
            time_row(table, jobs, options.stock_limit, options.batch_sizes)


if __name__ == "__main__":
    main()
