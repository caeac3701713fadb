"""Every chart, for the commands and the site alike: Vega-Lite specifications, rendered with no browser or network.

The charts of an analysis NAME are ``leaderboard.charts.NAME.charts(analysis) -> dict[str, Chart]``, the main one first:

>>> {"layers": Chart("Race blindness by layer", "Bands are 95% intervals.", lines(rows, y_title="r_blind"))}
"""

from leaderboard.charts.builders import heat_map, lines, points
from leaderboard.charts.chart import PALETTE, Chart

__all__ = ["PALETTE", "Chart", "heat_map", "lines", "points"]
