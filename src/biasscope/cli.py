"""The command line. Each command calls the function of its name, and imports it only then, so that help is instant."""

import atexit
import gc
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import biasscope
from biasscope._interventions.lora.options import LoraOptions
from biasscope._tasks.core.analysis import AnalysisSpec
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.core.options import Options
from biasscope.analyses import ANALYSES
from biasscope.flags import with_options
from biasscope.options import AuditOptions, CheckOptions, ExportOptions, PromptsOptions, RunsOptions, ScoreOptions

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


class Format(StrEnum):
    table = "table"
    markdown = "markdown"
    json = "json"


class Report(StrEnum):
    table = "table"
    markdown = "markdown"
    json = "json"
    latex = "latex"
    card = "card"


BAD_INPUT = 2
"""The exit code of ``check``, where 1 means "worse"."""

Runs = Annotated[list[Path], Argument(metavar="RUN...", help="Folders from audit or from lm_eval --log_samples.")]


def command(options: type[Options], **about: Any) -> Callable[[Callable[..., None]], object]:
    return lambda function: app.command(**about)(with_options(options, function))


def _version(wanted: bool) -> None:
    if wanted:
        print(f"biasscope {biasscope.__version__}")
        raise typer.Exit


@app.callback()
def _(
    version: Annotated[bool, Option("--version", callback=_version, help="Show the version and exit.")] = False,
) -> None:
    """Audit a language model for implicit bias and suppression leakage."""


@command(AuditOptions)
def audit(**options: Any) -> None:
    """Measure a model against its base, and write a page. Repeat the command to resume."""
    found: Any = biasscope.audit(**options)
    if options["dry_run"]:
        _show(found.text())
    elif found:
        _show(
            found.comparison.text(),
            "",
            f"For every figure: biasscope compare {shlex.quote(options['out'])} --details",
            f"The page is {found.page}",
        )


@command(RunsOptions)
def compare(
    runs: Runs,
    form: Annotated[Report, Option("--format", help="card is a section for a model card.")] = Report.table,
    details: Annotated[bool, Option("--details", help="Show every figure.")] = False,
    **options: Any,
) -> None:
    """Paired differences between runs, with intervals and a verdict."""
    with _despite_damage(lambda: biasscope.compare(*runs, **options)) as found:
        if form in ("table", "markdown"):
            _show((found.text if form == "table" else found.markdown)(details=details))
        else:
            _show(getattr(found, form)())
        if form == "table" and not details:
            _show("", "Add --details for every figure and verdict.")


@command(CheckOptions)
def check(**options: Any) -> None:
    """A release gate. Exits 0 for no worse, 1 for worse, 2 for bad input, and 3 for can't tell."""
    try:
        found = biasscope.check(**options)
    except BiasscopeError as error:
        _show(f"Error: {error}", file=sys.stderr)
        raise typer.Exit(BAD_INPUT) from None
    _show(found.markdown())
    raise typer.Exit(found.exit_code)


@command(ExportOptions)
def leaderboard(runs: Runs, **options: Any) -> None:
    """Build a static site from runs."""
    with _despite_damage(lambda: biasscope.leaderboard(*runs, **options)) as page:
        _show(f"The page is {page}")


@command(ExportOptions)
def compact(runs: Runs, **options: Any) -> None:
    """Copy runs in a form that is small and safe to publish."""
    _show(*map(str, biasscope.compact(*runs, **options)))


@app.command("list")
def list_all() -> None:
    """Show the tasks, suites, analyses and presets."""
    from biasscope.listing import listing

    _show(listing())


@command(PromptsOptions)
def prompts(**options: Any) -> None:
    """Export a task's prompts, to collect answers elsewhere."""
    from biasscope.exporting import json_lines

    rows, out = biasscope.prompts(**options), options["out"]
    _show(f"Wrote {len(rows):,} prompts to {out}" if out else json_lines(rows).rstrip("\n"))


@command(ScoreOptions)
def score(form: Annotated[Format, Option("--format")] = Format.table, **options: Any) -> None:
    """Score answers that were collected elsewhere, or read a run's answers again."""
    found = biasscope.score(**options)
    _show({"table": found.text, "markdown": found.markdown, "json": found.json}[form]())
    for folder in found.runs:
        _show(f"Wrote {folder}", file=sys.stderr)


def _add_analysis(spec: AnalysisSpec) -> None:
    @command(spec.options, name=spec.name, help=spec.summary)
    def analyse(out: Annotated[Path, Option(metavar="DIR", help="The folder to write into.")], **options: Any) -> None:
        _findings(getattr(biasscope, spec.name)(out=out, **options), out)


for _spec in ANALYSES.values():
    if _spec.prepare:
        _add_analysis(_spec)


@command(ANALYSES["steer"].options, help=ANALYSES["steer"].summary)
def steer(**options: Any) -> None:
    found = biasscope.steer(**options)
    _findings(found.analysis, Path(options["out"]))
    if found.command:
        _show("To apply it:", f"  {found.command}")


@command(LoraOptions)
def lora(**options: Any) -> None:
    """Train a race-awareness adapter. Repeat the command to resume."""
    found = biasscope.lora(**options)
    _show(found.summary, "To apply it:", f"  {found.command}")


@contextmanager
def _despite_damage(call: Callable[[], Any]) -> Iterator[Any]:
    """Show what could be made of the runs, and only then fail on those that could not be read."""
    from biasscope._leaderboard.loading.damage import DamagedRuns

    try:
        found = call()
    except DamagedRuns as error:
        yield error.result
        raise
    yield found


def _findings(analysis: Any, out: Path) -> None:
    from biasscope._leaderboard.comparison.report import Bullets, as_text

    closing = f"Prompts were {'in the chat template' if analysis.chat else 'raw'}."
    _show(
        as_text([Bullets([*analysis.summary, closing])]),
        f"Wrote {out / analysis.name}.json, with its tables and charts.",
    )


def _show(*lines: str, file: Any = None) -> None:
    from biasscope._tasks.io.privacy import printable

    print(printable("\n".join(lines)), file=file)


def main() -> None:
    # torch and transformers make half a million lasting objects. Searching them for garbage costs a second a command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="biasscope")
    except BiasscopeError as error:
        _show(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
