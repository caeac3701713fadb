"""A chart, the look that all charts share, and how one becomes a file."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lm_eval_tasks.files import replacing

Spec = dict[str, Any]

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555", "#999933")
INK, MUTED, GRID = "#1c1e21", "#5b6169", "#e8eaed"

_TEXT = {"labelColor": MUTED, "labelFontSize": 12, "titleColor": INK, "titleFontSize": 12, "titleFontWeight": "normal"}
_THEME = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "padding": 8,
    "aria": False,  # a description per mark would double the file; the page's alt text and tables stand in
    "view": {"stroke": None},
    "axis": _TEXT | {"gridColor": GRID, "domainColor": MUTED, "tickColor": MUTED, "titlePadding": 8, "labelLimit": 320},
    "legend": _TEXT | {"orient": "top", "labelColor": INK, "labelLimit": 320, "titleLimit": 320},
    "header": {"labelColor": INK, "labelFontSize": 12, "labelFontWeight": "bold", "labelAnchor": "start"},
    "range": {"category": list(PALETTE)},
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Chart:
    """The title and caption are not drawn, so that the saved file drops into a paper under its own caption."""

    title: str
    caption: str
    spec: Spec
    """Vega-Lite, with its data inline."""

    @cached_property
    def svg(self) -> str:
        import vl_convert  # here, since printing a comparison draws nothing

        drawn = vl_convert.vegalite_to_svg({"config": _THEME, **self.spec}, allowed_base_urls=[])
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
