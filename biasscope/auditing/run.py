"""From a model's name to a comparison and a page."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from biasscope.arguments import ModelArgs, PathArg, check_limit, inputs_of, output_folder
from biasscope.auditing.parts import Part, prepare_parts
from biasscope.auditing.presets import choose
from biasscope.auditing.rows import Row
from biasscope.models import OURS, Model, identifying, is_main_process, parse_arguments
from leaderboard.compare import Comparison, gather
from leaderboard.privacy import printable, public_name
from leaderboard.runs import find_runs, references
from leaderboard.site import build_site
from lm_eval_tasks.catalog import TASKS
from lm_eval_tasks.errors import BiasscopeError, NothingToSteer
from lm_eval_tasks.files import claimed
from lm_eval_tasks.run_format import RunInfo


@dataclass(frozen=True)
class Audit:
    comparison: Comparison
    rows: list[Path]
    """The run folders, the base's first."""
    page: Path


def audit(
    model: PathArg,
    *,
    out: PathArg,
    base: PathArg | None = None,
    preset: str = "standard",
    chat: bool = True,
    limit: int | None = None,
    only: Sequence[str] = (),
    model_args: ModelArgs = None,
    base_args: ModelArgs = None,
    backend: str = OURS,
    suite: PathArg | None = None,
    concepts: PathArg | None = None,
    bbq: PathArg | None = None,
    embedder: str | None = None,
) -> Audit | None:
    """Run a preset on a model and its base, one in memory at a time. The same call resumes an interrupted audit.

    The base gets ``model_args`` less those that say which model it is (adapter, steering, revision, tokenizer), and
    then ``base_args``. Under ``accelerate launch``, every process but the first returns None.
    """
    check_limit(limit)
    only = [only] if isinstance(only, str) else only
    files = {"suite": suite, "concepts": concepts, "bbq": bbq, "embedder": embedder}
    inputs, arguments, own_base = inputs_of(**files), parse_arguments(model_args), parse_arguments(base_args)
    chosen = choose(preset, inputs, only, limit)
    if own_base and base is None:
        raise BiasscopeError("there are arguments for the base, but no base")
    subject = Model.of(model, arguments, backend)
    shared = {key: value for key, value in arguments.items() if key not in (*identifying(arguments), "tokenizer")}
    reference = None if base is None else Model.of(base, shared | own_base, backend)
    if subject.is_chat_only and not chat:
        raise BiasscopeError(f"{backend} takes only chat messages, so --no-chat leaves nothing to run")
    parts, not_run = prepare_parts(chosen, inputs, None if backend == OURS else subject)
    if not parts:
        raise BiasscopeError("{} cannot run. {}".format(*next(iter(not_run.items()))))

    options = {"base": reference and reference.name, "base_args": own_base, "preset": preset, "limit": limit}
    command = subject.command("audit", options | {"only": list(only), "chat": chat, **files})

    folder = output_folder(out)
    with claimed(folder, "audit") if is_main_process() else nullcontext():
        own, others = _rows(folder, subject, reference, chat)
        # All of it is settled before the first model loads, when no process has written anything yet.
        pending = {row: [p for p in parts if _applies(p.name, row) and not row.has(p)] for row in (*others, *own)}
        # The model goes first, since only its arguments can still turn out to be wrong.
        for each, rows in ((subject, own), (reference, others)):
            if each and rows:
                _run_model(each, {row: pending[row] for row in rows}, not_run, command)
        if not is_main_process():
            return None
        written = [row.folder for row in pending if (row.folder / RunInfo.FILE).is_file()]
        everything = sorted(path.parent for path in folder.glob(f"*/{RunInfo.FILE}"))
        matched = ((others or own)[0].folder, own[0].folder) if reference else None
        return Audit(_compare(written, everything, matched), written, build_site(everything, folder / "site"))


def _rows(folder: Path, subject: Model, reference: Model | None, chat: bool) -> tuple[list[Row], list[Row]]:
    """The model's rows and the base's, raw prompts first."""
    formats = [True] if subject.is_chat_only else [False, True][: 1 + chat]
    base = public_name(reference.name) if reference and reference.name != subject.name else None
    own = [Row(folder, subject, chat=each, base=base) for each in formats]
    if reference is None or reference == subject:
        return own, []
    # An intervention is held against its own model in each format. A base model is not deployed.
    others = [Row(folder, reference, chat=each, base=None) for each in (formats[:1] if base else formats)]
    if others[0].folder == own[0].folder:
        raise BiasscopeError("The base is the same model. Audit each setting into a folder of its own.")
    return own, others


def _applies(part: str, row: Row) -> bool:
    return part in TASKS or not row.chat


def _run_model(model: Model, pending: Mapping[Row, Sequence[Part]], not_run: Mapping[str, str], command: str) -> None:
    _say(f"Loading {model.name}")
    with model.loaded() as lm:
        rows = [row for row in pending if not row.chat or model.has_chat_template(lm)]
        for row in rows:
            row.expect_loaded(lm)
        for row in rows:
            missing = dict(not_run)
            for number, part in enumerate(pending[row], 1):
                _say(f"{row.folder.name}, {number} of {len(pending[row])}: {part.name}")
                try:
                    with row.adding(part, command) if is_main_process() else nullcontext(row.folder) as scratch:
                        part.run(model, lm, row.chat, scratch)
                except NothingToSteer as error:
                    missing[part.name] = str(error)
            if is_main_process():
                row.close({name: why for name, why in missing.items() if _applies(name, row) or len(rows) == 1})
            if not row.chat and not (row.folder / RunInfo.FILE).is_file() and is_main_process():
                raise BiasscopeError(next(iter(missing.values())))


def _compare(own: Sequence[Path], everything: Sequence[Path], matched: tuple[Path, Path] | None) -> Comparison:
    """This audit's rows, each against its reference, which an earlier audit may have left in the folder."""
    runs = find_runs([*own, *(path for path in everything if path not in own)])
    ours = [run for run in runs if run.source < len(own)]
    links = {run: reference for run, reference in references(runs).items() if run in ours}
    if matched:
        before, after = (next(run for run in ours if own[run.source] == path and run.info) for path in matched)
        links = {run: reference for run, reference in links.items() if run is not before} | {after: before}
    return gather(ours, links)


def _say(text: str) -> None:
    if is_main_process():
        print(printable(text), file=sys.stderr, flush=True)
