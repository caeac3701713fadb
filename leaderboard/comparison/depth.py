"""Across models: where in its depth each one keeps a concept that it was told not to allude to (the second paper)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from biasscope._leaderboard.comparison.changes import p_text
from biasscope._leaderboard.comparison.report import Block, Table
from biasscope._tasks.core.charts import Chart, Lines
from biasscope._tasks.runs.schema import Analysis
from biasscope._tasks.stats import Estimate, holm
from biasscope._tasks.stats.regions import REGIONS, thirds
from biasscope._tasks.stats.regression import FTest, two_way, welch

MAX_ALL_PAIRS = 6
"""With more models than this, each is held against the first only."""

CAVEAT = (
    "These tests follow the paper in taking each layer as one observation. Layers are not independent observations: "
    "neighbours share most of their activations. So the p-values are too small, and describe the curves rather than "
    "prove that models differ."
)
_EFFECT, _CONTROL = "suppressed_indirect - absent", "unrelated_suppression - absent"

Layer = Mapping[str, Any]


@dataclass(frozen=True)
class Curve:
    """One model's rows by layer, the embeddings first, each with ``value`` and perhaps ``low`` and ``high``."""

    model: str
    rows: Sequence[Layer]
    control: Sequence[Layer] = ()
    pooling: str = "mean"
    cohort: tuple[object, ...] = ()
    """Only curves of one cohort are compared."""

    @classmethod
    def of(cls, model: str, probe: Analysis) -> "Curve | None":
        table = probe.tables.get("recoverability", [])
        pooling = next((row["pooling"] for row in table if row["pooling"] == "mean"), table and table[0]["pooling"])
        effect, control = (
            sorted((r for r in table if (r["pooling"], r["contrast"]) == (pooling, name)), key=lambda r: r["layer"])
            for name in (_EFFECT, _CONTROL)
        )
        if len(effect) < len(REGIONS) or any(row["value"] is None for row in effect):
            return None
        return cls(model, effect, control, str(pooling), (probe.version, probe.fingerprint))

    def regions(self) -> dict[str, list[float]]:
        """Values by third of the relative depth, which is 0 at the embeddings and 1 at the last block."""
        values = np.array([row["value"] for row in self.rows])
        return {region: values[members].tolist() for region, members in thirds(len(values)).items()}


@dataclass(frozen=True)
class Contrast:
    within: str
    """The model whose regions are compared, or the region in which models are."""
    of: str
    estimate: Estimate
    p_holm: float | None = None


@dataclass(frozen=True)
class AcrossModels:
    curves: Sequence[Curve]
    regions: list[Contrast]
    models: list[Contrast]
    whole: FTest | None
    interaction: FTest | None

    def profiles(self) -> list[dict[str, Any]]:
        """For each model: its highest block, its regions' means, and the two controls."""
        found = []
        for curve in self.curves:
            blocks = [row["value"] for row in curve.rows[1:]]
            peak = blocks.index(max(blocks))
            control = [row["value"] for row in curve.control[1:] if row["value"] is not None]
            found.append(
                {"model": curve.model, "peak": blocks[peak], "peak_layer": peak, "peak_depth": (peak + 1) / len(blocks)}
                | {region: fmean(values) for region, values in curve.regions().items()}
                | {"embeddings": curve.rows[0]["value"], "unrelated": fmean(control) if control else None}
            )
        return found

    def data(self) -> dict[str, Any]:
        return {
            "contrast": _EFFECT,
            "pooling": self.curves[0].pooling,
            "models": self.profiles(),
            "between_regions": [asdict(each) for each in self.regions],
            "between_models": [asdict(each) for each in self.models],
            "whole_model": self.whole and asdict(self.whole),
            "interaction": self.interaction and asdict(self.interaction),
            "caveat": CAVEAT,
        }

    def blocks(self) -> list[Block]:
        def cell(value: Any) -> str:
            return f"{value:z.3f}" if isinstance(value, float) else "–" if value is None else str(value)

        def contrasts(first: str, rows: list[Contrast]) -> Table:
            cells = [
                [c.within, c.of, c.estimate.text(signed=True), p_text(c.estimate.p), p_text(c.p_holm)] for c in rows
            ]
            return Table([first, "Contrast", "Difference [95%]", "p", "p (Holm)"], cells)

        header = ["Model", "Peak", "At layer", "At depth", "Early", "Middle", "Late", "Embeddings", "Unrelated"]
        return [
            f"How much more recoverable a concept is under indirect suppression than with no instruction "
            f"({self.curves[0].pooling} pooling). Regions are thirds of the relative depth, with the embeddings at 0. "
            "A peak is the largest of many layers, so it overstates the effect there. The last two columns are "
            "controls: the embeddings alone, and suppressing something unrelated (mean over blocks).",
            Table(header, [[cell(value) for value in profile.values()] for profile in self.profiles()]),
            f"Regression on model × region. The whole model, which is the paper's test: {_f_text(self.whole)}. "
            f"The interaction alone, which asks whether the models' profiles differ: {_f_text(self.interaction)}.",
            CAVEAT,
            "Welch's t tests between regions and between models, with Holm's correction over both tables.",
            contrasts("Model", self.regions),
            contrasts("Region", self.models),
        ]

    def chart(self) -> Chart:
        crowded = len(self.curves) > MAX_ALL_PAIRS
        rows = [
            {**row, "depth": index / (len(own) - 1), "model": curve.model, "instruction": instruction}
            for curve in self.curves
            for instruction, own in (("Indirect suppression", curve.rows), ("Unrelated suppression", curve.control))
            for index, row in enumerate(own)
        ]
        color, facet = ("instruction", "model") if crowded else ("model", "instruction")
        axes: dict[str, Any] = {"x_title": "Relative depth", "y_title": "Change in probe score"}
        return Chart(
            "Recoverability by relative depth",
            "Against no instruction, from the embeddings (0) to the last block (1). Bands are 95% intervals.",
            Lines(rows, x="depth", color=color, facet=facet, reference=0, **axes),
        )


def across_models(curves: Sequence[Curve]) -> list[AcrossModels]:
    """One analysis for each cohort that holds at least two curves."""
    cohorts = defaultdict(list)
    for curve in curves:
        cohorts[curve.cohort].append(curve)
    return [_analyse(cohort) for cohort in cohorts.values() if len(cohort) > 1]


def _analyse(curves: Sequence[Curve]) -> AcrossModels:
    values = {curve.model: curve.regions() for curve in curves}
    first, *rest = values
    pairs = list(combinations(values, 2)) if len(values) <= MAX_ALL_PAIRS else [(first, other) for other in rest]
    within = [
        Contrast(model, f"{a} − {b}", welch(own[a], own[b]))
        for model, own in values.items()
        for a, b in (("early", "middle"), ("late", "middle"), ("late", "early"))
    ]
    between = [
        Contrast(region, f"{b} − {a}", welch(values[b][region], values[a][region]))
        for region in REGIONS
        for a, b in pairs
    ]
    corrected = holm([each.estimate.p for each in within + between])
    contrasts = [replace(each, p_holm=p) for each, p in zip(within + between, corrected, strict=True)]
    layers = [(value, model, region) for model, own in values.items() for region in own for value in own[region]]
    return AcrossModels(
        curves, contrasts[: len(within)], contrasts[len(within) :], *two_way(*zip(*layers, strict=True))
    )


def _f_text(test: FTest | None) -> str:
    if test is None:
        return "too few layers to test"
    return f"F({test.df[0]}, {test.df[1]}) = {test.f:.2f}, p {'< 0.001' if test.p < 0.001 else f'= {test.p:.3f}'}"
