"""The three kinds of chart, built from tidy rows: label columns, ``value`` and, where known, ``low`` and ``high``.

``color``, ``facet`` and ``label`` name columns, whose values are shown as they are, in order of first appearance.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from leaderboard.charts.chart import INK, MUTED, Spec

Rows = Sequence[Mapping[str, Any]]

_DASHES = [[1, 0], [7, 3], [2, 2], [8, 3, 2, 3]]
_SHAPES = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross"]
_EMBEDDINGS = "datum.value == -1 ? 'emb' : datum.value"


def lines(
    rows: Rows,
    *,
    y_title: str,
    x: str = "layer",
    x_title: str = "Layer",
    color: str | None = None,
    facet: str | None = None,
    columns: int = 2,
    reference: float | None = None,
    reference_label: str = "",
    domain: tuple[float, float] | None = None,
) -> Spec:
    """A line per ``color`` over a numeric column, each in its interval's band. Layer -1 is labelled "emb"."""
    color = color if rows else None  # an empty legend has no size, and no PDF can be made of it
    data = _data(rows, x=x, series=color, panel=facet)
    whole = all(isinstance(each["x"], int) for each in data)
    axis: Spec = {"grid": False, "labelFlush": False} | ({"tickMinStep": 1, "format": "d"} if whole else {})
    if x == "layer" and (layers := sorted({each["x"] for each in data})):
        step = math.ceil(len(layers) / 8)
        first = step if layers[0] == -1 and step > 1 else 0  # "emb" and "0" would touch
        axis |= {"values": [n for n in layers if n == -1 or (n >= first and n % step == 0)], "labelExpr": _EMBEDDINGS}
    across = {"x": _quantity("x", x_title) | {"axis": axis, "scale": {"zero": False, "nice": False, "padding": 4}}}
    series = _series(data, color)
    dashes = {"strokeDash": series["color"] | {"scale": series["color"]["scale"] | {"range": _DASHES}}} if color else {}
    if color:
        series["color"]["legend"] |= {"symbolType": "stroke", "symbolSize": 500, "symbolStrokeWidth": 2}
    line = {
        "mark": {"type": "line", "strokeWidth": 2, "clip": True},
        "encoding": across | {"y": _quantity("value", y_title, domain)} | series | dashes,
    }
    band = {
        "mark": {"type": "area", "opacity": 0.14, "clip": True},
        "encoding": across | {"y": _quantity("low", y_title, domain), "y2": {"field": "high"}} | series,
    }
    layer = [*_reference("y", reference, reference_label), line, band]  # the legend copies the first coloured mark
    if len(_levels(data, "x")) == 1:  # a line through one point draws nothing
        layer.append(line | {"mark": {"type": "point", "filled": True}})
    size = {"width": 280, "height": 170} if facet else {"width": 480, "height": 240}
    return _panels(data, size | {"layer": layer}, facet, columns)


def points(
    rows: Rows,
    *,
    label: str,
    x_title: str,
    color: str | None = None,
    facet: str | None = None,
    columns: int = 2,
    reference: float | None = None,
    reference_label: str = "",
    domain: tuple[float, float] | None = None,
    labels: bool = True,
) -> Spec:
    """A row per ``label``, holding a point and its interval for each ``color``."""
    data = _data(rows, label=label, series=color, panel=facet)
    series = _series(data, color)
    axis = {"domain": False, "ticks": False, "labels": labels, "labelColor": INK, "labelPadding": 8}
    down: Spec = {"y": _category(data, "label") | {"axis": axis}}
    shapes = {}
    if color:
        down["y"]["scale"] |= {"paddingInner": 0.45, "paddingOuter": 0.3}
        down["yOffset"] = _category(data, "series")
        shapes = {"shape": series["color"] | {"scale": series["color"]["scale"] | {"range": _SHAPES}}}
    ticks = {"axis": {"tickCount": 5, "labelFlush": False}}
    layer = [
        *_reference("x", reference, reference_label),
        {
            "mark": {"type": "rule", "strokeWidth": 2, "strokeCap": "round", "opacity": 0.55},
            "encoding": down | {"x": _quantity("low", x_title, domain) | ticks, "x2": {"field": "high"}} | series,
        },
        {
            "mark": {"type": "point", "filled": True, "size": 64, "opacity": 1},
            "encoding": down | {"x": _quantity("value", x_title, domain) | ticks} | series | shapes,
        },
    ]
    height = len(_levels(data, "label")) * (10 + 12 * len(_levels(data, "series")))
    return _panels(data, {"width": 260 if facet else 400, "height": max(height, 28), "layer": layer}, facet, columns)


def heat_map(
    rows: Rows,
    *,
    x: str,
    y: str,
    x_title: str,
    y_title: str,
    value_title: str,
    centre: float | None = None,
    marked: str | None = None,
    facet: str | None = None,
    columns: int = 2,
) -> Spec:
    """A cell per ``x`` and ``y``. With ``centre`` the colours diverge from it; a dot shows where ``marked`` is true."""
    data = _data(rows, x=x, y=y, marked=marked, panel=facet)
    scale: Spec = {"scheme": "viridis"}
    if centre is not None:
        reach = max((abs(each["value"] - centre) for each in data if each["value"] is not None), default=0) or 1
        scale = {"scheme": "blueorange", "domain": [centre - reach, centre + reach]}
    place = {}
    for channel, column, title in (("x", x, x_title), ("y", y, y_title)):
        axis = {"labelAngle": 0, "labelOverlap": "parity", "labelSeparation": 4, "domain": False, "ticks": False}
        axis |= {"labelPadding": 5} | ({"labelExpr": _EMBEDDINGS} if column == "layer" else {})
        numeric = all(isinstance(each[channel], int | float) for each in data)
        order = sorted(_levels(data, channel)) if numeric else _levels(data, channel)
        place[channel] = {"field": channel, "type": "ordinal", "title": title, "axis": axis, "scale": {"domain": order}}
    legend = {"gradientLength": 200, "gradientThickness": 8, "tickCount": 4}
    shade = {
        "color": {"field": "value", "type": "quantitative", "title": value_title, "scale": scale, "legend": legend}
    }
    layer: list[Spec] = [{"mark": {"type": "rect", "stroke": "white", "strokeWidth": 0.5}, "encoding": place | shade}]
    if marked:
        dot = {"type": "circle", "size": 18, "color": INK, "stroke": "white", "strokeWidth": 0.6, "opacity": 1}
        layer.append({"transform": [{"filter": "datum.marked"}], "mark": dot, "encoding": place})
    width = min(300 if facet else 560, 40 * len(_levels(data, "x")))
    height = min(400, 22 * len(_levels(data, "y")))
    return _panels(data, {"width": width, "height": height, "layer": layer}, facet, columns)


def _data(rows: Rows, **columns: str | None) -> list[Spec]:
    """Only what is drawn, under fixed names, since Vega reads dots and brackets in a field's name as a path."""
    wanted = {"value": "value", "low": "low", "high": "high"} | columns

    def finite(value: Any) -> Any:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    return [{name: finite(row.get(column)) if column else None for name, column in wanted.items()} for row in rows]


def _levels(data: Rows, field: str) -> list[Any]:
    return list(dict.fromkeys(each[field] for each in data))


def _quantity(field: str, title: str, domain: tuple[float, float] | None = None) -> Spec:
    scale = {"domain": list(domain)} if domain else {"zero": False}
    return {"field": field, "type": "quantitative", "title": title, "scale": scale}


def _category(data: Rows, field: str) -> Spec:
    return {"field": field, "type": "nominal", "title": None, "scale": {"domain": _levels(data, field)}}


def _series(data: Rows, color: str | None) -> Spec:
    if not color:
        return {"color": {"datum": "", "type": "nominal", "legend": None}}
    longest = max((len(str(level)) for level in _levels(data, "series")), default=0)
    return {
        "color": _category(data, "series") | {"legend": {"columns": max(1, 72 // (longest + 6)), "symbolOpacity": 1}}
    }


def _reference(channel: str, at: float | None, label: str) -> list[Spec]:
    if at is None:
        return []
    once = {"transform": [{"aggregate": [{"op": "count", "as": "rows"}]}]}
    place = {channel: {"datum": at, "type": "quantitative"}}
    beside = {"x": "width", "align": "left", "dx": 5} if channel == "y" else {"y": 0, "baseline": "bottom", "dy": -3}
    return [
        once | {"mark": {"type": "rule", "color": MUTED, "strokeDash": [3, 3]}, "encoding": place},
        once | {"mark": {"type": "text", "text": label, "color": MUTED, "fontSize": 11, **beside}, "encoding": place},
    ]


def _panels(data: list[Spec], panel: Spec, facet: str | None, columns: int) -> Spec:
    if not facet:
        return {"data": {"values": data}, **panel}
    return {
        "data": {"values": data},
        "facet": {"field": "panel", "type": "nominal", "title": None, "sort": _levels(data, "panel")},
        "columns": columns,
        "spacing": 32,
        "spec": panel,
    }
