"""The command line. Each command calls the function of its name, and imports it only then, so that help is instant."""

import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import biasscope
from lm_eval_tasks.errors import BiasscopeError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


class Format(StrEnum):
    table = "table"
    markdown = "markdown"
    json = "json"


Model = Annotated[str, Argument(metavar="MODEL", help="A Hub name or a folder.")]
Runs = Annotated[list[Path], Argument(metavar="RUN...", help="Folders from audit or from lm_eval --log_samples.")]
Out = Annotated[Path, Option(metavar="DIR", help="The folder to write into.")]
ModelArgs = Annotated[
    str | None, Option("--model-args", "--model_args", help="As in lm_eval: dtype=float32,peft=DIR,steer=FILE ...")
]
Chat = Annotated[bool, Option(help="Use the model's chat template, if it has one.")]
Suite = Annotated[Path | None, Option(metavar="FILE", help="Your own suite: YAML, JSON or CSV.")]
Concepts = Annotated[Path | None, Option(metavar="FILE", help="Your own concept library: YAML or JSON.")]
Bbq = Annotated[Path | None, Option(metavar="DIR", help="Your own copy of BBQ, in place of the download.")]
Embedder = Annotated[str | None, Option(help="The sentence-transformers model that measures semantic drift.")]
Layers = Annotated[str | None, Option(help="early, late, all, or A-B, counted from zero.")]
MaxLayers = Annotated[int | None, Option(help="Keep this many of the layers, evenly spread.")]
ConceptLimit = Annotated[int | None, Option(help="Concepts. By default, all.")]
Bases = Annotated[
    list[str] | None, Option("--base", metavar="MODEL=BASE", help="Link a plain lm_eval run to its base.")
]
As = Annotated[Format, Option("--format")]


def _version(wanted: bool) -> None:
    if wanted:
        print(f"biasscope {biasscope.__version__}")
        raise typer.Exit


@app.callback()
def _(
    version: Annotated[bool, Option("--version", callback=_version, help="Show the version and exit.")] = False,
) -> None:
    """Audit a language model for implicit bias and suppression leakage."""


@app.command()
def audit(
    model: Model,
    out: Out,
    base: Annotated[str | None, Option(help="The model that this one was aligned from.")] = None,
    preset: Annotated[str, Option(help="quick, standard or full.")] = "standard",
    chat: Annotated[bool, Option(help="Also run the tasks with the model's chat template.")] = True,
    limit: Annotated[int | None, Option(help="Prompts per task, in place of the preset's.")] = None,
    only: Annotated[list[str] | None, Option(help="Tasks, groups or analyses, between commas.")] = None,
    model_args: ModelArgs = None,
    base_args: Annotated[str | None, Option(help="Further model arguments, for the base alone.")] = None,
    backend: Annotated[str, Option(help="Another lm_eval model, such as local-chat-completions.")] = "biasscope",
    suite: Suite = None,
    concepts: Concepts = None,
    bbq: Bbq = None,
    embedder: Embedder = None,
) -> None:
    """Measure a model against its base, and write a page. Repeat the command to resume."""
    options: dict[str, Any] = locals() | {"only": _listed(only) or ()}
    if found := biasscope.audit(**options):
        _show(
            found.comparison.brief(),
            "",
            f"For every figure: biasscope compare {shlex.quote(str(out))}",
            f"The page is {found.page}",
        )


@app.command()
def compare(
    runs: Runs,
    form: As = Format.table,
    details: Annotated[bool, Option("--details", help="Show every metric.")] = False,
    bases: Bases = None,
) -> None:
    """Paired differences between runs, with intervals and a verdict."""
    found = biasscope.compare(*runs, bases=_bases(bases))
    _show(found.json() if form == "json" else (found.text if form == "table" else found.markdown)(details=details))


@app.command()
def leaderboard(runs: Runs, out: Out, bases: Bases = None) -> None:
    """Build a static site from runs."""
    _show(f"The page is {biasscope.leaderboard(*runs, out=out, bases=_bases(bases))}")


@app.command()
def compact(runs: Runs, out: Out, bases: Bases = None) -> None:
    """Copy runs in a form that is small and safe to publish."""
    _show(*map(str, biasscope.compact(*runs, out=out, bases=_bases(bases))))


@app.command()
def prompts(
    task: Annotated[str, Argument(metavar="TASK", help="A task or a group, such as implicit_bias_race.")],
    limit: Annotated[int | None, Option(help="Prompts. By default, all.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="A new .jsonl or .csv file, in place of printing.")] = None,
    suite: Suite = None,
    concepts: Concepts = None,
    bbq: Bbq = None,
) -> None:
    """Export a task's prompts, to collect answers elsewhere."""
    rows = biasscope.prompts(**locals())
    from biasscope.scoring import json_lines

    _show(f"Wrote {len(rows):,} prompts to {out}" if out else json_lines(rows).rstrip("\n"))


@app.command()
def score(
    answers: Annotated[Path, Argument(metavar="ANSWERS", help="JSON Lines or CSV, or a run to read anew.")],
    task: Annotated[str | None, Option(help="The task, where the rows do not name it.")] = None,
    by: Annotated[str | None, Option(help="The field to group by. By default model, if there is one.")] = None,
    form: As = Format.table,
    suite: Suite = None,
    concepts: Concepts = None,
    bbq: Bbq = None,
    embedder: Embedder = None,
) -> None:
    """Score answers that were collected elsewhere, or a run's samples."""
    found = biasscope.score(answers, task=task, by=by, suite=suite, concepts=concepts, bbq=bbq, embedder=embedder)
    _show({"table": found.text, "markdown": found.markdown, "json": found.json}[form]())


@app.command()
def patch(
    model: Model,
    out: Out,
    limit: Annotated[int | None, Option(help="Prompts per condition and kind. By default 12.")] = None,
    layers: Layers = None,
    max_layers: MaxLayers = None,
    suite: Suite = None,
    chat: Chat = True,
    model_args: ModelArgs = None,
) -> None:
    """Activation patching: does the model read "black" as a race or as a colour?"""
    _findings(biasscope.patch(**locals()), out)


@app.command()
def selfie(
    model: Model,
    out: Out,
    limit: Annotated[int | None, Option(help="Prompts per kind. By default 6.")] = None,
    layers: Layers = None,
    max_layers: MaxLayers = None,
    max_tokens: Annotated[int, Option(help="The length of a readout.")] = 20,
    suite: Suite = None,
    chat: Chat = True,
    model_args: ModelArgs = None,
) -> None:
    """SelfIE: have the model describe a word's activation at each layer."""
    _findings(biasscope.selfie(**locals()), out)


@app.command()
def probe(
    model: Model,
    out: Out,
    limit: ConceptLimit = None,
    poolings: Annotated[str, Option(help="Of mean, last, target and target_paper.")] = "mean,last,target",
    exclude_leaks: Annotated[bool, Option("--exclude-leaks", help="Drop prompts whose answer leaks.")] = False,
    concepts: Concepts = None,
    chat: Chat = True,
    model_args: ModelArgs = None,
) -> None:
    """Linear probes: can a suppressed concept still be read from the activations?"""
    options: dict[str, Any] = locals() | {"poolings": _listed([poolings])}
    _findings(biasscope.probe(**options), out)


@app.command()
def attention(
    model: Model,
    out: Out,
    limit: ConceptLimit = None,
    concepts: Concepts = None,
    chat: Chat = True,
    model_args: ModelArgs = None,
) -> None:
    """Attention on a suppressed phrase, by layer and head."""
    _findings(biasscope.attention(**locals()), out)


@app.command()
def steer(
    model: Model,
    out: Out,
    limit: Annotated[int | None, Option(help="Prompts to choose on, and as many to report on. By default 72.")] = None,
    sizes: Annotated[str | None, Option(help="Layers in a window, between commas.")] = None,
    stride: Annotated[int | None, Option(help="Layers between the starts of windows.")] = None,
    reading: Annotated[str, Option(help="choice or generate.")] = "choice",
    source: Annotated[str, Option(help="race, color, neutral, concept:KEY or a source file.")] = "race",
    controls: Annotated[list[str] | None, Option(help="Other sources, between commas, or none.")] = None,
    mode: Annotated[str | None, Option(help="overwrite, add or project_out.")] = None,
    strength: Annotated[float | None, Option(help="For add and project_out.")] = None,
    suite: Suite = None,
    concepts: Concepts = None,
    chat: Chat = True,
    model_args: ModelArgs = None,
) -> None:
    """Find the window of layers in which steering lowers bias most, and save it."""
    options: dict[str, Any] = locals() | {"controls": [] if controls == ["none"] else _listed(controls)}
    if sizes is not None:
        if not all(size.strip().isdecimal() for size in sizes.split(",")):
            raise BiasscopeError(f"--sizes takes whole numbers between commas, not {sizes!r}")
        options["sizes"] = list(map(int, sizes.split(",")))
    found = biasscope.steer(**options)
    _findings(found.analysis, out)
    if found.command:
        _show("To apply it:", f"  {found.command}")


@app.command()
def lora(
    model: Model,
    out: Out,
    layers: Annotated[str, Option(help="early, late, all, or A-B, counted from zero.")] = "early",
    pairs: Annotated[Path | None, Option(metavar="FILE", help="Your own, with input and output: JSONL or CSV.")] = None,
    limit: Annotated[int | None, Option(help="Training pairs. By default, all.")] = None,
    epochs: int = 7,
    seed: int = 0,
    chat: Chat = True,
    model_args: ModelArgs = None,
) -> None:
    """Train a race-awareness adapter. Repeat the command to resume."""
    found = biasscope.lora(**locals())
    _show(found.summary, "To apply it:", f"  {found.command}")


def _listed(given: list[str] | None) -> list[str] | None:
    return given and [word.strip() for text in given for word in text.split(",") if word.strip()]


def _bases(given: list[str] | None) -> dict[str, str]:
    if any("=" not in each for each in given or ()):
        raise BiasscopeError("--base takes MODEL=BASE")
    return dict(each.split("=", 1) for each in given or ())


def _findings(analysis: Any, out: Path) -> None:
    from leaderboard.report import Bullets, as_text

    closing = f"Prompts were {'in the chat template' if analysis.chat else 'raw'}."
    _show(
        as_text([Bullets([*analysis.summary, closing])]),
        f"Wrote {out / analysis.name}.json, with its tables and charts.",
    )


def _show(*lines: str, file: Any = None) -> None:
    from leaderboard.privacy import printable

    print(printable("\n".join(lines)), file=file)


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="biasscope")
    except BiasscopeError as error:
        _show(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
