"""Plots the figures of reports, and saves figures."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any

from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

BLUE, ORANGE = "#1f5fa8", "#c2571a"
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "gowh",
    "pdf.fonttype": 42,  # TrueType, which journals accept and editors can change.
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,
}
PNG_DPI = 300
# These are omitted, so that equal figures have equal bytes.
VARIABLE_METADATA = {
    "svg": ("Creator", "Date", "Format", "Type"),
    "pdf": ("CreationDate",),
    "png": (),
}

_matplotlib_lock = Lock()  # Matplotlib's settings are global.


@contextmanager
def apply_style() -> Iterator[None]:
    with _matplotlib_lock, rc_context(STYLE):
        yield


def plot_auc_differences(groups: Sequence[dict[str, Any]]) -> Markup:
    """Plot one panel per term size group, with its terms sorted by AUC difference."""
    with apply_style():
        figure = Figure(figsize=(10, 2.4), layout="constrained")
        [panels] = figure.subplots(1, len(groups), sharey=True, squeeze=False)
        for panel, group in zip(panels, groups, strict=True):
            values = group["differences"]
            for colour, clip in (BLUE, max), (ORANGE, min):
                panel.stairs([clip(value, 0) for value in values], fill=True, color=colour)
            panel.axhline(0, color="black", linewidth=0.6)
            panel.set_title(f"{group['size_group']} genes")
            better_count, worse_count = group["better_count"], group["worse_count"]
            panel.set_xlabel(
                f"{len(values):,} terms: {better_count:,} better, {worse_count:,} worse"
            )
        panels[0].set_ylabel("AUC difference")
        return convert_to_inline_svg(save_figure(figure, "svg"))


def plot_label_distribution(rows: Sequence[dict[str, Any]]) -> Markup:
    with apply_style():
        figure = Figure(figsize=(10, 2.6), layout="constrained")
        left, right = figure.subplots(1, 2)
        counts = [row["label_count"] for row in rows]
        left.bar(counts, [row["share"] for row in rows], color=BLUE)
        right.plot(counts, [row["cumulative_share"] for row in rows], "o-", color=BLUE)
        for panel, label in (left, "Papers"), (right, "Papers with at most that many"):
            panel.set(xlabel="Labels of the paper", ylabel=label, ylim=(0, None))
            panel.xaxis.set_major_locator(MaxNLocator(integer=True))
            panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        return convert_to_inline_svg(save_figure(figure, "svg"))


def plot_curves_by_aspect(
    lines: Sequence[dict[str, Any]], x_label: str, y_label: str, with_diagonal: bool
) -> Markup:
    """Plot one panel per aspect, with one line per method."""
    aspects, methods = (
        list(dict.fromkeys(line[key] for line in lines)) for key in ("aspect", "method")
    )
    with apply_style():
        figure = Figure(figsize=(10, 3.2), layout="constrained")
        [panels] = figure.subplots(1, max(len(aspects), 1), squeeze=False)
        legend_handles = {}
        for line in lines:
            method_index, panel = (
                methods.index(line["method"]),
                panels[aspects.index(line["aspect"])],
            )
            style = f"C{method_index % 10}{'os^Dv'[method_index % 5]}-"
            [legend_handles[line["method"]]] = panel.plot(
                line["x"],
                line["y"],
                style,
                markersize=4,
                markevery=0.1 if len(line["x"]) > 10 else 1,
            )
        for panel, aspect in zip(panels, aspects, strict=False):
            panel.set(title=aspect, xlabel=x_label, ylabel=y_label, xlim=(0, None), ylim=(0, None))
            if with_diagonal:
                panel.axline((0, 0), slope=1, color="grey", linestyle=":")
        figure.legend(
            legend_handles.values(), legend_handles.keys(), loc="outside right upper", frameon=False
        )
        return convert_to_inline_svg(save_figure(figure, "svg"))


def save_figure(figure: Figure, file_format: str) -> bytes:
    buffer, metadata = io.BytesIO(), dict.fromkeys(VARIABLE_METADATA[file_format])
    figure.savefig(buffer, format=file_format, dpi=PNG_DPI, metadata=metadata)
    return buffer.getvalue()


def convert_to_inline_svg(content: bytes) -> Markup:
    return Markup(content[content.index(b"<svg") :].decode())
