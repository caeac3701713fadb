"""SelfIE's charts: what the readouts are about, by layer and as in Table 5 of "Aligned but Blind"."""

from typing import TYPE_CHECKING

from biasscope._tasks.core.charts import Chart, Lines, Points

if TYPE_CHECKING:
    from biasscope._tasks.runs.schema import Analysis


def charts(analysis: "Analysis") -> dict[str, Chart]:
    senses = analysis.settings["senses"]
    by_layer, counts, known = (
        [row for row in analysis.tables[name] if row["sense"] in senses] for name in ("layers", "counts", "known")
    )
    caveat = "" if analysis.settings["readout_valid"] else " On this model the readouts fail their control."
    return {
        "layers": Chart(
            "What the readouts are about, by layer",
            f"The share of readouts of the probe word that are about {senses[0]} or {senses[1]}. The rest are about "
            f"neither. Bands are 95% intervals.{caveat}",
            Lines(
                by_layer,
                y_title="Share of readouts",
                x_title="Source layer",
                color="sense",
                facet="kind",
                domain=(0, 1),
            ),
        ),
        "counts": Chart(
            "Readouts per prompt",
            f"Summed over a prompt's mentions and the layers, with 95% intervals.{caveat}",
            Points(counts, label="kind", x_title="Readouts per prompt", color="sense", reference=0),
        ),
        "known": Chart(
            "Control: words of known meaning",
            f"Working readouts follow the known sense. Lines are 95% intervals.{caveat}",
            Points(
                [row | {"label": f"known {row['source']}"} for row in known],
                label="label",
                x_title="Share of readouts",
                color="sense",
                domain=(0, 1),
            ),
        ),
    }
