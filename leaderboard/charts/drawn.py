"""A chart as SVG and PDF."""

import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

from biasscope._leaderboard.charts.vega import specification
from biasscope._tasks.core.charts import Chart
from biasscope._tasks.core.spec import digest
from biasscope._tasks.io.writing import replacing

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, repr=False)
class Drawn:
    chart: Chart

    @cached_property
    def _specification(self) -> dict[str, Any]:
        return specification(self.chart)

    @cached_property
    def stamp(self) -> str:
        """A comment that ends its SVG, and differs whenever the drawing does."""
        return f"<!-- {digest(self._specification)} -->"

    @cached_property
    def svg(self) -> str:
        import vl_convert  # here, since printing a comparison draws nothing

        drawn = vl_convert.vegalite_to_svg(self._specification, allowed_base_urls=[])
        return _NOT_XML.sub("\ufffd", drawn) + self.stamp

    def pdf(self) -> bytes:
        import vl_convert

        return vl_convert.svg_to_pdf(self.svg)

    @property
    def img(self) -> str:
        """As HTML, with its title and caption."""
        source, title = b64encode(self.svg.encode()).decode(), escape(self.chart.title)
        image = f'<img alt="{title}" src="data:image/svg+xml;base64,{source}">'
        return f"<figure>{image}<figcaption><b>{title}.</b> {escape(self.chart.caption)}</figcaption></figure>"

    def _repr_html_(self) -> str:
        return self.img

    def __repr__(self) -> str:
        return f"<Chart: {self.chart.title}>"

    def save(self, path: str | Path) -> None:
        """Write the chart as PDF if the path says so, and otherwise as SVG."""
        path = Path(path).expanduser()
        with replacing(path) as scratch:
            scratch.write_bytes(self.pdf() if path.suffix == ".pdf" else self.svg.encode())
