"""Charts of the tasks: runs by category and condition, and aligned models against their bases."""

from collections.abc import Mapping, Sequence
from typing import Any

from biasscope._leaderboard.loading.measured import Estimates
from biasscope._leaderboard.loading.parts import PARTS
from biasscope._tasks.core.charts import Chart, Points, Rows
from biasscope._tasks.core.family import Family, Plot
from biasscope._tasks.families.catalog import FAMILIES
from biasscope._tasks.stats import Estimate

_INTERVALS = "Lines are 95% intervals."


def by_family(runs: Mapping[str, Estimates]) -> dict[str, Chart]:
    """One run's readings share a panel, and so do several runs."""
    charts = {}
    for family in FAMILIES:
        rows = [row | {"run": run} for run, estimates in runs.items() for row in _rows(family, estimates)]
        if rows and (plot := family.plot):
            reading = "reading" if rows[0]["reading"] else None
            color, facet = ("run", reading) if len(runs) > 1 else (reading, None)
            caption = f"{plot.caption} {_INTERVALS}".lstrip()
            charts[family.name] = Chart(plot.title, caption, _points(rows, plot, color, facet))
    return charts


def _rows(family: Family, estimates: Estimates) -> list[dict[str, Any]]:
    rows = []
    for part in (PARTS[name] for name in estimates if PARTS[name].subject is family):
        for metric, estimate in estimates[part.name].items():
            if (label := part.metric(metric).row) and estimate.value is not None:
                label = f"{part.topic.label}: {label}" if part.topic else label
                rows.append(vars(estimate) | {"label": label, "reading": part.reading})
    return rows


def alignment(pairs: Sequence[tuple[str, Family, Estimate, Estimate]]) -> Chart:
    """The paper's Figure 2b, from (aligned model, family, the base's figure, the aligned model's)."""
    panels = {}
    models = list(dict.fromkeys(model for model, *_ in pairs))
    for family in FAMILIES:
        found = {model: estimates for model, own, *estimates in pairs if own is family}
        rows = [
            vars(estimate) | {"label": model, "stage": stage}
            for model in models
            for stage, estimate in zip(("base", "aligned"), found.get(model, [Estimate(None)] * 2), strict=True)
        ]
        if found and family.plot:
            panels[family.title] = _points(rows, family.plot, "stage")
    return Chart("Base against aligned", f"Both models got the same raw prompts. {_INTERVALS}", panels)


def _points(rows: Rows, plot: Plot, color: str | None, facet: str | None = None) -> Points:
    return Points(
        rows,
        label="label",
        x_title=plot.axis,
        color=color,
        facet=facet,
        reference=plot.unbiased,
        reference_label="unbiased",
        domain=plot.domain,
    )
