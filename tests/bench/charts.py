"""Draws ratios as bars."""
import io
from typing import Mapping


def bars(panels: Mapping[str, Mapping[str, float]]) -> str:
    """Charts side by side, in SVG: for each title, ratios by name. Empty without matplotlib."""
    try:
        import matplotlib
        from matplotlib.figure import Figure
    except ImportError:
        print("the chart needs matplotlib (Debian: python3-matplotlib)")
        return ""
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "the same ids each time"})
    count = max(map(len, panels.values()))
    figure = Figure(figsize=(9, 0.26 * count + 1), layout="tight")
    all_axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, ratios) in zip(all_axes, panels.items()):
        largest = max(ratios.values())
        axes.bar_label(axes.barh(list(ratios), list(ratios.values()), color="#2f6fb0"),
                       fmt="%.1f" if largest < 30 else "%.0f", padding=3)
        axes.axvline(1, color="#555555", linewidth=0.8)
        axes.set(title=title, ylim=(count - 0.4, -0.6), xlim=(0, 1.12 * largest))
        axes.spines[["top", "right"]].set_visible(False)
    svg = io.StringIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()
