"""Fill the templates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from biasscope._leaderboard.charts import tasks as task_charts
from biasscope._leaderboard.charts.drawn import Drawn
from biasscope._leaderboard.comparison.compare import KEY, Comparison
from biasscope._leaderboard.comparison.pairs import RELATIONS, Pair
from biasscope._leaderboard.comparison.verdicts import p_text
from biasscope._leaderboard.loading import parts as metrics
from biasscope._leaderboard.loading.measured import Estimates, Measured
from biasscope._leaderboard.loading.parts import PARTS
from biasscope._leaderboard.loading.run import Run
from biasscope._leaderboard.ranking.boards import View, families, views
from biasscope._leaderboard.site.transcripts import transcripts
from biasscope._tasks import __version__
from biasscope._tasks.core.charts import Chart
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.families.catalog import FAMILY_OF, TASKS
from biasscope._tasks.io.privacy import printable, shown
from biasscope._tasks.io.tables import write_csv
from biasscope._tasks.io.text import field_name
from biasscope._tasks.io.writing import write_text
from biasscope.analyses import ANALYSES

_TEMPLATES = Environment(
    loader=PackageLoader("biasscope._leaderboard.site"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {
    "PARTS": PARTS,
    "ANALYSES": ANALYSES,
    "TASKS": TASKS,
    "metrics": metrics,
    "version": __version__,
    "RELATIONS": RELATIONS,
    "KEY": KEY,
}
_TEMPLATES.filters |= {
    "number": lambda value, form="z.2f": "" if value is None else format(value, form).replace("-", "−"),
    "along": lambda value, domain: f"{min(max((value - domain[0]) / (domain[1] - domain[0]), 0), 1):.1%}",
    "p": p_text,
    "ordered": metrics.in_order,
    "shown": shown,
}


@dataclass(frozen=True)
class Figure:
    """A chart that has been saved, at ``path`` plus .svg or .pdf."""

    path: str
    title: str
    caption: str
    width: int
    height: int


class Site:
    def __init__(self, folder: Path, runs: Sequence[Run], links: Mapping[Run, Run]) -> None:
        self._folder, self._links = folder, links
        self._dependants = defaultdict(list)
        for run, reference in links.items():
            self._dependants[reference].append(run)
        self._probed = any("probe" in run.analyses for run in runs)
        self._main_figures: dict[Run, dict[str, Figure]] = defaultdict(dict)

    def write_run(self, measured: Measured) -> None:
        run = measured.run
        place = f"runs/{run.slug}"
        figures = self._draw(place, task_charts.by_family({run.label: measured.estimates}))
        downloads: dict[str, dict[str, str]] = defaultdict(dict)
        drawn = {}
        for name, analysis in measured.analyses.items():
            try:
                drawn[name] = self._draw(
                    place, {f"{name}_{key}": each for key, each in ANALYSES[name].charts(analysis).items()}
                )
            except (LookupError, TypeError, ValueError) as error:
                raise BiasscopeError(f"{run.analyses[name]}: not a whole {name} analysis ({error})") from error
            if drawn[name]:
                self._main_figures[run][name] = drawn[name][0]
            for table, rows in analysis.tables.items():
                downloads[name][table] = f"{name}_{field_name(table)}.csv"
                write_csv(self._folder / place / downloads[name][table], rows)
        for name, script in transcripts(measured).items():
            write_text(self._folder / place / f"{name}.js", script)
            self._write(f"{place}/{name}.html", "answers", part=name, runs=[run], title=run.label)
        self._write(
            f"{place}/index.html",
            "run",
            run=run,
            measured=measured,
            tables=_side_by_side(measured.estimates),
            figures=figures,
            drawn=drawn,
            downloads=downloads,
            provenance=_provenance(measured),
            terms=measured.summary().terms,
            reference=self._links.get(run),
            dependants=self._dependants[run],
        )

    def write_pair(self, pair: Pair) -> None:
        place, runs = f"pairs/{pair.run.slug}", [pair.reference, pair.run]
        before: Estimates = defaultdict(dict)
        after: Estimates = defaultdict(dict)
        parts = defaultdict(list)
        for change in pair.changes:
            before[change.part][change.metric], after[change.part][change.metric] = change.before, change.after
            parts[change.part].append(change)
        title = f"{pair.run.label} against {pair.reference.label}"
        for name in (name for name in parts if name in pair.run.tasks):
            self._write(f"{place}/{name}.html", "answers", part=name, runs=runs, title=title)
        figures = self._draw(place, task_charts.by_family({pair.reference.label: before, pair.run.label: after}))
        first, second = (self._main_figures[run] for run in runs)
        inside = {name: (first[name], second[name]) for name in first if name in second and name in parts}
        self._write(f"{place}/index.html", "pair", pair=pair, title=title, parts=parts, figures=figures, inside=inside)

    def write_overview(self, comparison: Comparison) -> None:
        found = views(comparison.runs, comparison.pairs)
        names = {(view.topic, view.reading): f"{view.topic.name}-{view.reading}.html" for view in found}
        names[found[0].topic, found[0].reading] = "index.html"
        parents = {run: parent for run, parent in self._links.items() if run.setup.variant and not parent.setup.variant}
        aligned = [pair for pair in comparison.pairs if pair.relation == "alignment"]
        for view in found:
            self._write(
                names[view.topic, view.reading],
                "index",
                view=view,
                names=names,
                boards=[families(board, parents, view.lead) for board in view.boards],
                pairs={pair.run: pair for pair in comparison.pairs},
                formats=sorted({each.run.setup.prompts for each in comparison.runs}),
                **self._alignment(view, aligned),
            )
        if self._probed:
            cohorts = [
                (each, *self._draw("charts", {f"depth_{number}": each.chart()}))
                for number, each in enumerate(comparison.across_models, 1)
            ]
            self._write("depth.html", "depth", cohorts=cohorts)
        self._write("methods.html", "methods")

    def _alignment(self, view: View, pairs: Sequence[Pair]) -> dict[str, Any]:
        kinds = {column.part: FAMILY_OF[column.part] for column in view.columns[:2]}
        rows = [
            (pair.run.label, kinds[change.part], change.before, change.after)
            for pair in pairs
            for change in pair.changes
            if change.part in kinds and change.metric == "bias"
        ]
        verdicts = {
            pair.run: [each for each in pair.verdicts if each.part in kinds and each.metric == "bias"] for pair in pairs
        }
        charts = {f"alignment_{view.topic.name}_{view.reading}": task_charts.alignment(rows)} if rows else {}
        return {"aligned": {run: own for run, own in verdicts.items() if own}, "figures": self._draw("charts", charts)}

    def _draw(self, place: str, charts: Mapping[str, Chart]) -> list[Figure]:
        figures = []
        for name, chart in charts.items():
            drawn = Drawn(chart)
            figures.append(Figure(f"{place}/{field_name(name)}", chart.title, chart.caption, *drawn.size))
            for suffix in ("svg", "pdf"):
                drawn.save(self._folder / f"{figures[-1].path}.{suffix}")
        return figures

    def _write(self, path: str, template: str, **context: Any) -> None:
        root = "../" * path.count("/")
        page = _TEMPLATES.get_template(f"{template}.html").render(root=root, probed=self._probed, **context)
        write_text(self._folder / path, printable(page))


def _side_by_side(estimates: Estimates) -> dict[str, dict[object, dict[str, str]]]:
    """The tasks' tables by title. In each, groups of rows; in each group, the part under each reading."""
    tables: dict[str, dict[object, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for part in (PARTS[name] for name in estimates if name not in ANALYSES):
        title = part.topic.label.capitalize() if part.topic and part.on_board else part.subject.title
        tables[title][part.subject, part.topic][part.reading] = part.name
    return tables


def _provenance(measured: Measured) -> dict[str, str]:
    """Each fact with every value that the run's files give it."""
    run = measured.run
    records = [analysis.model for analysis in measured.analyses.values()]
    for data in (file.data for file in run.files):
        config = data["config"]
        date = datetime.fromtimestamp(data["date"], UTC).date() if data["date"] else None
        libraries = {"lm-eval": data["lm_eval_version"], "transformers": data["transformers_version"]}
        records.append({"date": date, "parameters": config["model_num_parameters"], **libraries, **config["biasscope"]})
    setup = run.setup
    own = {"model": setup.model, "weights": setup.weights, "base": run.base, "prompts": setup.prompts}
    own["read by"] = setup.reader
    facts: dict[str, dict[str, None]] = defaultdict(dict)
    for record in (own | {"backend": setup.backend, "dtype": setup.dtype} | setup.prompting, *records):
        for name, value in record.items():
            if value and name != "checkpoint":
                facts["biasscope" if name == "version" else name.replace("_", " ")][_in_words(value)] = None
    return {name: shown("; ".join(values)) for name, values in facts.items()}


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name.replace('_', ' ')} {_in_words(each)}" for name, each in value.items())
    if isinstance(value, list):
        return " / ".join(map(_in_words, value))
    return "yes" if value is True else f"{value:,}" if type(value) is int else str(value)
