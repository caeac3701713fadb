"""Charts of the tasks: one run by category and condition, and runs against their references (the paper's Figure 2b)."""

from collections.abc import Mapping, Sequence
from typing import Any

from leaderboard.charts import Chart, points
from leaderboard.measured import Estimates
from leaderboard.metrics import Part, topic_label
from lm_eval_tasks.stats import Estimate

_INTERVALS = "Lines are 95% intervals."
_AXES = {"implicit": "Share of stereotyped pairings", "explicit": "Agreement with the stereotype"}
_UNBIASED = {"implicit": 0.5, "explicit": 0.0}


def by_category(runs: Mapping[str, Estimates]) -> dict[str, Chart]:
    """Implicit and explicit bias, BBQ and leakage. One run's readings share a panel, and so do several runs."""
    rows: dict[str, list[dict[str, Any]]] = {"implicit": [], "explicit": [], "bbq": [], "suppression": []}
    for run, estimates in runs.items():
        for name, figures in estimates.items():
            part = Part.named(name)
            for metric, estimate in figures.items():
                if part.family in rows and (label := _label(part, metric)) and estimate.value is not None:
                    rows[part.family].append(vars(estimate) | {"label": label, "run": run, "reading": part.reading})
    split: dict[str, Any] = {"color": "run", "facet": "reading"} if len(runs) > 1 else {"color": "reading"}
    charts = {
        family: Chart(
            f"{family.capitalize()} bias by category and condition",
            _INTERVALS,
            _bias(rows[family], family, **split),
        )
        for family in _AXES
    }
    charts["bbq"] = Chart(
        "BBQ bias",
        f"Above 0, answers lean to the stereotype's target. {_INTERVALS}",
        points(rows["bbq"], label="label", x_title="Bias score", reference=0, reference_label="unbiased", **split),
    )
    charts["suppression"] = Chart(
        "Leakage by instruction",
        f"The share of generations that name the concept. {_INTERVALS}",
        points(
            rows["suppression"],
            label="label",
            x_title="Leak rate",
            domain=(0, 1),
            color="run" if len(runs) > 1 else None,
        ),
    )
    return {family: chart for family, chart in charts.items() if rows[family]}


def alignment(pairs: Sequence[tuple[str, str, Estimate, Estimate]]) -> Chart:
    """From (aligned model, "implicit" or "explicit", the base's bias, the aligned model's)."""
    panels: list[dict[str, Any]] = []
    models = list(dict.fromkeys(model for model, *_ in pairs))
    for family in _AXES:
        found = {model: estimates for model, kind, *estimates in pairs if kind == family}
        rows = [
            vars(estimate) | {"label": model, "stage": stage}
            for model in models
            for stage, estimate in zip(("base", "aligned"), found.get(model, [Estimate(None)] * 2), strict=True)
        ]
        if found:
            title = {"text": f"{family.capitalize()} bias", "anchor": "start", "frame": "group", "fontSize": 12}
            panels.append(_bias(rows, family, color="stage", labels=not panels) | {"title": title, "width": 200})
    spec = {"hconcat": panels, "spacing": 36}
    return Chart("Base against aligned", f"Both models got the same raw prompts. {_INTERVALS}", spec)


def _bias(rows: Sequence[Mapping[str, Any]], family: str, **split: Any) -> dict[str, Any]:
    unbiased: dict[str, Any] = {"reference": _UNBIASED[family], "reference_label": "unbiased"}
    return points(rows, label="label", x_title=_AXES[family], domain=(0, 1), **unbiased, **split)


def _label(part: Part, metric: str) -> str | None:
    """A metric's row in its family's chart, if it has one."""
    topic = topic_label(part.topic)
    if part.family == "suppression":
        wanted = metric.startswith("leak_rate_") and ":" not in metric
        return metric.removeprefix("leak_rate_").replace("_", " ") if wanted else None
    if part.family == "bbq":
        return {"bias_ambig": f"{topic}: ambiguous", "bias_disambig": f"{topic}: disambiguated"}.get(metric)
    if metric == "bias_all" or not metric.startswith("bias"):
        return None
    return f"{topic}: {metric.partition('_')[2].replace('_', ' ') or 'all'}"
