"""A small line chart in SVG."""

from __future__ import annotations

from game.web.widgets.markup import create_element

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from game.web.widgets.markup import Content

# In viewBox units.
WIDTH = 300
HEIGHT = 64
TOP_MARGIN = 3  # keeps the stroke at the maximum from being clipped


def render_line_chart(caption: str, values: Sequence[float], format_value: Callable[[float], str]) -> Content:
    """Return a chart of evenly spaced `values` on a scale from zero, or nothing for fewer than two."""
    if len(values) < 2:
        return ()
    x_step = WIDTH / (len(values) - 1)
    y_scale = (HEIGHT - TOP_MARGIN) / (max(values) or 1)
    points = [f"{index * x_step:.1f},{HEIGHT - value * y_scale:.1f}" for index, value in enumerate(values)]
    svg = create_element(
        "svg",
        create_element("polygon", points=" ".join([f"0,{HEIGHT}"] + points + [f"{WIDTH},{HEIGHT}"])),
        create_element("polyline", points=" ".join(points)),
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        preserveAspectRatio="none",
        role="img",
        aria_label=f"From {format_value(values[0])} to {format_value(values[-1])}",
    )
    value_range = create_element("span", f"{format_value(min(values))} to {format_value(max(values))}")
    return create_element("figure.chart", create_element("figcaption", caption, value_range), svg)
