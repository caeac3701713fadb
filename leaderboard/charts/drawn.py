"""A chart as SVG and PDF."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from biasscope._leaderboard.charts.vega import specification
from biasscope._tasks.core.charts import Chart
from biasscope._tasks.io.writing import replacing

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Drawn:
    chart: Chart

    @cached_property
    def svg(self) -> str:
        import vl_convert  # here, since printing a comparison draws nothing

        drawn = vl_convert.vegalite_to_svg(specification(self.chart), allowed_base_urls=[])
        return _NOT_XML.sub("\ufffd", drawn)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""
        width, height = re.findall(r' (?:width|height)="(\d+)', self.svg.partition(">")[0])
        return int(width), int(height)

    def pdf(self) -> bytes:
        import vl_convert

        return vl_convert.svg_to_pdf(self.svg)

    def save(self, path: Path) -> None:
        """Write the chart as PDF if the path says so, and otherwise as SVG."""
        with replacing(path) as scratch:
            scratch.write_bytes(self.pdf() if path.suffix == ".pdf" else self.svg.encode())
