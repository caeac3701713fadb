"""The options of each command that is no analysis or intervention. Those have theirs in their own folders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from biasscope._tasks.core.backends import OURS
from biasscope._tasks.core.options import (
    ConceptsOption,
    ModelArgs,
    ModelOptions,
    Options,
    PathArg,
    SuiteOption,
    option,
    positional,
)


@dataclass(frozen=True, kw_only=True)
class DataOptions(ConceptsOption, SuiteOption):
    prompts: str | None = option("The first paper's exact prompts, in place of ours.", default=None, metavar="paper")
    bbq: PathArg | None = option("Your own copy of BBQ, in place of the download.", default=None, metavar="DIR")


@dataclass(frozen=True, kw_only=True)
class ScoringOptions(DataOptions):
    embedder: str | None = option("The sentence-transformers model that measures semantic drift.", default=None)


@dataclass(frozen=True, kw_only=True)
class AuditOptions(ScoringOptions, ModelOptions):
    out: PathArg = option("The folder to write into.", metavar="DIR")
    base: PathArg | None = option("The model that this one was aligned from.", default=None, metavar="MODEL")
    base_args: ModelArgs = option("Further model arguments, for the base alone.", default=None)
    preset: str = option("quick, standard or full.", default="standard")
    chat: bool = option("Also run the tasks with the model's chat template.", default=True)
    limit: int | None = option("Prompts per task, in place of the preset's.", default=None, least=1)
    only: Sequence[str] = option("Tasks, groups, families or analyses, between commas.", default=())
    gen_kwargs: ModelArgs = option("For written answers, as in lm_eval: max_gen_toks=2000,...", default=None)
    backend: str = option("Another lm_eval model, such as local-chat-completions.", default=OURS)


@dataclass(frozen=True, kw_only=True)
class PromptsOptions(DataOptions):
    task: str = field(kw_only=False, metadata=positional("A task or a group, such as implicit_bias_race.", "TASK"))
    limit: int | None = option("Prompts. By default, all.", default=None, least=1)
    out: PathArg | None = option("A new .jsonl or .csv file, in place of printing.", default=None, metavar="FILE")


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(ScoringOptions):
    answers: PathArg = field(
        kw_only=False, metadata=positional("JSON Lines or CSV, or a run to read anew.", "ANSWERS|RUN")
    )
    task: str | None = option("The task, where the rows do not name it.", default=None)
    by: str | None = option("The field to group by. By default model, if there is one.", default=None)
    readings: PathArg | None = option(
        "For a run: a second reader's readings, with task, id and reading.", default=None, metavar="FILE"
    )
    out: PathArg | None = option(
        "For a run: write the result here, as a run that is marked with its reader.", default=None, metavar="DIR"
    )


@dataclass(frozen=True, kw_only=True)
class RunsOptions(Options):
    bases: Mapping[str, str] | None = option(
        "Link a plain lm_eval run to its base.", default=None, metavar="MODEL=BASE", flag="--base"
    )


@dataclass(frozen=True, kw_only=True)
class ExportOptions(RunsOptions):
    out: PathArg = option("The folder to write into.", metavar="DIR")
