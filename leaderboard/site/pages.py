"""Fill the templates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from biasscope._leaderboard.charts import tasks as task_charts
from biasscope._leaderboard.comparison.changes import p_text
from biasscope._leaderboard.comparison.compare import KEY, Comparison
from biasscope._leaderboard.comparison.findings import findings, lean
from biasscope._leaderboard.comparison.pairs import RELATIONS, Pair, slug_of
from biasscope._leaderboard.comparison.references import with_bases
from biasscope._leaderboard.comparison.verdicts import ALPHA
from biasscope._leaderboard.export.analyses import charts_of
from biasscope._leaderboard.loading import parts as metrics
from biasscope._leaderboard.loading.measured import Estimates, Measured, Unreadable
from biasscope._leaderboard.loading.parts import PARTS
from biasscope._leaderboard.loading.run import Run
from biasscope._leaderboard.ranking.boards import View, families, views
from biasscope._leaderboard.ranking.overview import Overview, answer
from biasscope._leaderboard.site.figures import Figures
from biasscope._leaderboard.site.outside import Outside
from biasscope._leaderboard.site.transcripts import transcripts
from biasscope._tasks import __version__
from biasscope._tasks.core.charts import Chart, on_one_scale
from biasscope._tasks.families import controls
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
    "metrics": metrics,
    "version": __version__,
    "RELATIONS": RELATIONS,
    "KEY": KEY,
}
_TEMPLATES.globals |= {"controls": controls, "lean": lean, "ALPHA": ALPHA}
_TEMPLATES.filters |= {
    "number": lambda value, form="z.2f": "" if value is None else format(value, form).replace("-", "−"),
    "along": lambda value, domain: f"{min(max((value - domain[0]) / (domain[1] - domain[0]), 0), 1):.1%}",
    "p": p_text,
    "ordered": metrics.in_order,
    "shown": shown,
}


class Site:
    def __init__(self, folder: Path, earlier: Path, runs: Sequence[Run], links: Mapping[Run, Run]) -> None:
        self._draw = Figures(folder, earlier).draw
        self._folder, self._links = folder, links
        self._compared: dict[Run, list[tuple[Run, str]]] = defaultdict(list)
        """The other run of each of a run's pairs, and that pair's folder."""
        for reference, run in with_bases(links):
            self._compared[run].append((reference, slug_of(reference, run)))
            self._compared[reference].append((run, slug_of(reference, run)))
        self._cautions: dict[Run, Mapping[str, str]] = {}
        self._probed = any("probe" in run.analyses for run in runs)
        self._stepped = any(run.series for run in runs)
        self._main_charts: dict[Run, dict[str, Chart]] = defaultdict(dict)

    def write_run(self, measured: Measured) -> None:
        run = measured.run
        place, summary = f"runs/{run.slug}", measured.summary()
        self._cautions[run] = measured.cautions
        figures = self._draw(place, task_charts.by_family({run.label: (measured.estimates, measured.cautions)}))
        downloads: dict[str, dict[str, str]] = defaultdict(dict)
        drawn = {}
        for name, analysis in measured.analyses.items():
            try:
                charts = {key: each.chart for key, each in charts_of(analysis).items()}
                drawn[name] = self._draw(place, {f"{name}_{key}": each for key, each in charts.items()})
            except (LookupError, TypeError, ValueError) as error:
                raise Unreadable(run, f"{run.analyses[name]}: not a whole {name} analysis ({error})") from error
            if charts:
                self._main_charts[run][name] = next(iter(charts.values()))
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
            findings=findings(summary),
            tables=_side_by_side(measured.estimates),
            figures=figures,
            drawn=drawn,
            downloads=downloads,
            provenance=_provenance(measured),
            terms=summary.terms,
            compared=self._compared[run],
        )

    def write_pair(self, pair: Pair) -> None:
        place, runs = f"pairs/{pair.slug}", [pair.reference, pair.run]
        before, after = _estimates(pair)
        parts = defaultdict(list)
        for change in pair.changes:
            parts[change.part].append(change)
        title = f"{pair.run.label} against {pair.reference.label}"
        for name in (name for name in parts if name in pair.run.tasks):
            self._write(f"{place}/{name}.html", "answers", part=name, runs=runs, title=title)
        shown = {run.label: (own, self._cautions[run]) for run, own in zip(runs, (before, after), strict=True)}
        figures = self._draw(place, task_charts.by_family(shown))
        first, second = (self._main_charts[run] for run in runs)
        inside = {}
        for name in (name for name in first if name in second and name in parts):
            one, other = on_one_scale([first[name], second[name]])
            inside[name] = self._draw(place, {f"{name}_reference": one, f"{name}_run": other})
        self._write(f"{place}/index.html", "pair", pair=pair, title=title, parts=parts, figures=figures, inside=inside)

    def write_overview(self, comparison: Comparison, outside: Sequence[Outside]) -> None:
        found = views(comparison.runs)
        names = {(view.topic, view.reading): f"{view.topic.name}-{view.reading}.html" for view in found}
        names[found[0].topic, found[0].reading] = "index.html"
        parents = {run: parent for run, parent in self._links.items() if run.setup.variant and not parent.setup.variant}
        aligned = [pair for pair in comparison.pairs if pair.relation in ("alignment", "deployed_alignment")]
        for view in found:
            self._write(
                names[view.topic, view.reading],
                "index",
                view=view,
                names=names,
                answer=answer(view),
                outside=[each for each in outside if each.topic == view.topic.name],
                overview=Overview.of(found, view.reading),
                boards=[families(board, parents, view.lead) for board in view.boards],
                pairs={pair.run: pair for pair in reversed(comparison.pairs)},  # a chat row links to its first pair
                formats=sorted({each.run.setup.prompts for each in comparison.runs}),
                **self._alignment(view, aligned),
            )
        if self._probed:
            cohorts = [
                (each, *self._draw("charts", {f"depth_{number}": each.chart()}))
                for number, each in enumerate(comparison.across_models, 1)
            ]
            self._write("depth.html", "depth", cohorts=cohorts)
        if self._stepped:
            series = [(each, self._draw("charts", each.charts())) for each in comparison.series]
            self._write("steps.html", "steps", series=series)
        self._write("methods.html", "methods")

    def _alignment(self, view: View, pairs: Sequence[Pair]) -> dict[str, Any]:
        """Each aligned model's verdicts on this board, the pairs that have any first, and the chart of the raw ones."""
        parts = [PARTS[each.part] for each in view.columns if PARTS[each.part].on_board and PARTS[each.part].endpoint]
        endpoints = [(part.name, part.endpoint) for part in parts]
        aligned = [(pair, [each for each in pair.verdicts if (each.part, each.metric) in endpoints]) for pair in pairs]
        aligned = [(pair, own) for pair, own in aligned if own]
        aligned.sort(key=lambda each: all(verdict.tone == "withheld" for verdict in each[1]))
        raw = {}
        for pair in (pair for pair, _ in aligned if pair.relation == "alignment"):
            before, after = _estimates(pair)
            raw[pair.run.label] = (before, self._cautions[pair.reference]), (after, self._cautions[pair.run])
        chart = task_charts.alignment(raw, parts)
        charts = {f"alignment_{view.topic.name}_{view.reading}": chart} if chart.drawing else {}
        return {"aligned": aligned, "figures": self._draw("charts", charts)}

    def _write(self, path: str, template: str, **context: Any) -> None:
        root = "../" * path.count("/")
        page = _TEMPLATES.get_template(f"{template}.html").render(
            root=root, probed=self._probed, stepped=self._stepped, **context
        )
        write_text(self._folder / path, printable(page))


def _estimates(pair: Pair) -> tuple[Estimates, Estimates]:
    """The two runs' figures on the prompts that they share."""
    before: Estimates = defaultdict(dict)
    after: Estimates = defaultdict(dict)
    for change in pair.changes:
        before[change.part][change.metric], after[change.part][change.metric] = change.before, change.after
    return before, after


def _side_by_side(estimates: Estimates) -> dict[str, dict[object, dict[str, str]]]:
    """The tasks' tables by title. In each, groups of rows; in each group, the part under each reading."""
    tables: dict[str, dict[object, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for part in (PARTS[name] for name in estimates if name not in ANALYSES):
        title = (
            part.topic.label[:1].upper() + part.topic.label[1:] if part.topic and part.on_board else part.subject.title
        )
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
