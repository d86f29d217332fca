"""Draws the figures of an enrichment: dot plots of its representatives, and running sums."""

import math
import textwrap
from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gowh.warehouse.analysis.enrichment.job import Enrichment
from gowh.warehouse.analysis.enrichment.representatives import Term
from gowh.warehouse.errors import NotFoundError
from gowh.warehouse.outputs.reports.charts import BLUE, ORANGE, apply_style, save_figure
lazy from gowh.warehouse.kernels.gsea import MIN_P_VALUE, compute_running_sum, compute_weights

DOT_COUNT, MIN_DOT_COUNT_PER_LIST, MAX_ROW_COUNT = 20, 2, 60
LABEL_WIDTH = 52
MIN_DOT_AREA, MAX_DOT_AREA = 12, 150
# Sequential in lightness, so that it also reads in grey.
FDR_COLOURS = LinearSegmentedColormap.from_list("fdr", ["#a9c8e8", BLUE, "#0a1f44"])


def render_figure[Subject](
    draw: Callable[[Subject], Figure], subject: Subject, file_format: str
) -> bytes:
    with apply_style():
        return save_figure(draw(subject), file_format)


def draw_main_figure(result: Enrichment) -> Figure:
    if result.settings.plot_term:
        return draw_running_sums((result, find_plotted_terms(result)))
    return draw_dot_plot(result)


def find_plotted_terms(result: Enrichment) -> list[Term]:
    """Return the row of `--plot-term` in each list."""
    text = str(result.settings.plot_term).strip().lower()
    terms = [row for row in result.terms if text in (row["term_id"].lower(), row["name"].lower())]
    if not terms:
        min_size, max_size = result.size_range
        raise NotFoundError(
            f"--plot-term '{text[:60]}' is neither the id nor the name of a tested term. "
            f"Those have {min_size} to {max_size} ranked genes."
        )
    return terms


def draw_dot_plot(result: Enrichment) -> Figure:
    """Plot the significant representatives: by effect for one list, and by list for several."""
    list_names, max_fdr = list(result.study.lists), result.settings.max_fdr
    top = result.settings.top or max(DOT_COUNT // len(list_names), MIN_DOT_COUNT_PER_LIST)
    rows: dict[str, Term] = {}
    for term in _select_representatives(result, top)[:MAX_ROW_COUNT]:
        rows.setdefault(term["term_id"], term)
    if not rows:
        figure = Figure(figsize=(5, 1))
        figure.text(0.5, 0.5, f"No term has an FDR of {max_fdr:g} or less.", ha="center")
        return figure
    is_ranked, has_one_list = result.method == "gsea", len(list_names) == 1
    effect = "normalised_score" if is_ranked else "fold_enrichment"
    if has_one_list:
        rows = dict(sorted(rows.items(), key=lambda item: -item[1][effect]))
    dots = [term for term in result.terms if term["term_id"] in rows and term["fdr"] <= max_fdr]
    has_several_aspects = len({term["aspect"] for term in rows.values()}) > 1
    labels = [_format_label(term, has_several_aspects) for term in rows.values()]
    width = 7.2 if has_one_list else 5.2 + max(0.32 * len(list_names), 1)
    row_height = 0.31 if any("\n" in label for label in labels) else 0.24
    figure = Figure(figsize=(width, max(1.1 + row_height * len(rows), 3.2)), layout="constrained")
    axes = figure.subplots()
    axes.set_yticks(range(len(rows)), labels, linespacing=0.95)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.grid(color="0.92", axis="y" if has_one_list else "both")
    axes.set_axisbelow(True)
    if has_one_list:
        x_values = [term[effect] for term in dots]
        axes.set_xlabel("Normalised enrichment score" if is_ranked else "Fold enrichment")
        axes.axvline(0 if is_ranked else 1, color="0.5", linewidth=0.6, linestyle=":")
        axes.margins(x=0.08)
    else:
        x_values = [list_names.index(term["list_name"]) for term in dots]
        names = [textwrap.shorten(name, 30, placeholder="…") for name in list_names]
        axes.set_xticks(range(len(names)), names, rotation=0 if max(map(len, names)) < 5 else 90)
        axes.set_xlim(-0.6, len(names) - 0.4)
    y_values = [list(rows).index(term["term_id"]) for term in dots]
    _draw_dots(figure, axes, x_values, y_values, dots, is_ranked, is_ranked and not has_one_list)
    return figure


def _select_representatives(result: Enrichment, top: int) -> list[Term]:
    max_fdr = result.settings.max_fdr
    if result.method != "gsea" or len(result.study.lists) > 1:
        return result.select_terms(max_fdr, top, only_representatives=True)
    # Both ends of a ranking are shown, even if one has all the smallest P-values.
    terms = result.select_terms(max_fdr, None, only_representatives=True)
    positive = [term for term in terms if term["enrichment_score"] >= 0]
    negative = [term for term in terms if term["enrichment_score"] < 0]
    positive = positive[: max(top - len(negative), (top + 1) // 2)]
    return positive + negative[: top - len(positive)]


def _format_label(term: Term, shows_aspect: bool) -> str:
    suffix = f" [{term['aspect']}]" * shows_aspect
    if term["represented_count"] > 1:
        suffix += f" (+{term['represented_count'] - 1})"
    name = term["name"] if " " in term["name"] else term["name"].replace("_", " ")
    name = textwrap.shorten(name, 2 * LABEL_WIDTH - 25, placeholder="…")
    return textwrap.fill(name + suffix, LABEL_WIDTH)


def _draw_dots(
    figure: Figure,
    axes: Axes,
    x_values: Sequence[float],
    y_values: Sequence[int],
    terms: Sequence[Term],
    is_ranked: bool,
    colours_by_score: bool,
) -> None:
    """A dot's area is its gene count. Its colour is its FDR or, across rankings, its score."""
    counts = [term["study_count"] for term in terms]
    scale = (MAX_DOT_AREA - MIN_DOT_AREA) / max(counts)
    if colours_by_score:
        values = [term["normalised_score"] for term in terms]
        limit = max(map(abs, values))
        norm, label = Normalize(-limit, limit), "Normalised score"
    else:
        values = [-math.log10(max(term["fdr"], 1e-300)) for term in terms]
        norm, label = Normalize(min(*values, 1), max(*values, 2)), "\N{MINUS SIGN}log₁₀ FDR"
    dots: PathCollection = axes.scatter(
        x_values,
        y_values,
        s=[MIN_DOT_AREA + scale * count for count in counts],
        c=values,
        cmap="RdBu_r" if colours_by_score else FDR_COLOURS,
        norm=norm,
        edgecolors="0.25",
        linewidths=0.4,
    )
    height = figure.get_figheight() - 0.7
    colour_axes = axes.inset_axes((1.08, 1 - 1.2 / height, 0.05, 1 / height))
    figure.colorbar(dots, colour_axes)
    colour_axes.set_title(label, loc="left", fontsize="medium")
    ticks = MaxNLocator(3, integer=True).tick_values(min(counts), max(counts))
    rounded_ticks = sorted({round(tick) for tick in ticks})
    shown_counts = [tick for tick in rounded_ticks if 0 < tick <= max(counts)] or [max(counts)]
    axes.legend(
        [axes.scatter([], [], MIN_DOT_AREA + scale * count, "0.6") for count in shown_counts],
        [f"{count:,}" for count in shown_counts],
        title="Leading edge" if is_ranked else "Genes",
        alignment="left",
        loc="upper left",
        bbox_to_anchor=(1.02, 1 - 1.3 / height),
        frameon=False,
        labelspacing=0.9,
    )


def draw_running_sums(subject: tuple[Enrichment, Sequence[Term]]) -> Figure:
    """Plot each term's running sum above its genes and the ranking's scores."""
    result, terms = subject
    figure = Figure(figsize=(5, 3.5 * len(terms)), layout="constrained")
    for term, [panel] in zip(terms, figure.subfigures(len(terms), squeeze=False), strict=True):
        scores, positions_by_term = result.rankings[term["list_name"] or ""]
        positions, score = positions_by_term[term["term_id"]], term["enrichment_score"]
        sums, ticks, metric = panel.subplots(3, sharex=True, height_ratios=(6, 1, 2.5))
        ranks, colour = range(1, len(scores) + 1), ORANGE if score >= 0 else BLUE
        running_sum = compute_running_sum(compute_weights(scores), positions)
        sums.plot([0, *ranks], [0, *running_sum], color=colour, linewidth=1.2)
        sums.axhline(0, color="0.5", linewidth=0.6)
        sums.axhline(score, color=colour, linewidth=0.6, linestyle=":")
        sign = "≤" if term["p_value"] <= MIN_P_VALUE else "="
        title = " · ".join(filter(None, (term["list_name"], term["name"])))
        sums.set_title(
            f"{textwrap.fill(title, 60)}\nNES {term['normalised_score']:.2f}, "
            f"P {sign} {term['p_value']:.2g}, FDR {sign} {term['fdr']:.2g}, "
            f"{len(positions):,} genes",
            fontsize="medium",
        )
        sums.set_ylabel("Running sum")
        ticks.vlines(positions + 1, 0, 1, color="0.15", linewidth=0.4)
        ticks.axis("off")
        metric.fill_between(ranks, scores, color="0.65", linewidth=0)
        metric.set(xlabel="Rank", ylabel="Score", xlim=(0, len(scores)))
    return figure
