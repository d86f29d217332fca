"""Builds the page of an enrichment."""

import re
from collections.abc import Sequence
from functools import partial
from operator import itemgetter

from duckdb import DuckDBPyConnection

from gowh.warehouse.analysis.enrichment.job import Enrichment
from gowh.warehouse.analysis.enrichment.list_tests import ELIM_CUTOFF
from gowh.warehouse.analysis.enrichment.settings import PLOT_FORMATS
from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.jobs.records import PACKAGE_VERSION
from gowh.warehouse.outputs.enrichment import figures
from gowh.warehouse.outputs.reports.charts import convert_to_inline_svg
from gowh.warehouse.outputs.reports.page import Page, fetch_loaded_files
from gowh.warehouse.outputs.reports.tables import Table
from gowh.warehouse.store.steps import Rows, run_step

PAGE_SIZE = 25
RUNNING_SUM_COUNT = 4
# The terms that are listed for each list if none is significant.
FALLBACK_TERM_COUNT = 10
METHOD_DESCRIPTIONS = {
    "fisher": "a one-sided Fisher's exact test",
    "elim": f"the elim algorithm (Alexa et al., 2006; cutoff {ELIM_CUTOFF}) with a one-sided "
    "Fisher's exact test",
    "gsea": "preranked GSEA (Subramanian et al., 2005; weight 1), with P-values from gene "
    "permutations and multilevel splitting (Korotkevich et al., 2021)",
}


def build_enrichment_page(con: DuckDBPyConnection, result: Enrichment, notes: list[str]) -> Page:
    """`notes` are the warnings of the run."""
    settings, study = result.settings, result.study
    representatives = result.select_terms(settings.max_fdr, None, only_representatives=True)
    charts = [figures.render_figure(figures.draw_dot_plot, result, "svg")]
    if result.method == "gsea":
        terms = figures.find_plotted_terms(result) if settings.plot_term else representatives
        charts += [
            figures.render_figure(figures.draw_running_sums, (result, [term]), "svg")
            for term in terms[:RUNNING_SUM_COUNT]
        ]
    sources = None
    if study.taxon_id is not None:
        [sources] = run_step(
            con, "enrich/select_sources", taxon_id=study.taxon_id, as_of=result.as_of
        ).values
    significant_terms = result.select_terms(settings.max_fdr, None, only_representatives=False)
    content = {
        "methods": _describe_methods(result, sources),
        "selection": result.selection,
        "entry_count": len(study.entries),
        "matched_count": sum(entry["outcome"] == "matched" for entry in study.entries),
        "notes": notes,
        "charts": list(map(convert_to_inline_svg, charts)),
        "significant_count": len(significant_terms),
        "max_fdr": settings.max_fdr,
        "is_ranked": result.method == "gsea",
        "is_go": not settings.gene_sets,
        "unmatched": {
            name: [entry["wanted"] for entry in entries if entry["outcome"] != "matched"]
            for name, entries in (("list", study.entries), ("background", study.background_entries))
        },
    }
    parameters = {
        "method": result.method,
        "evidence": None if settings.gene_sets else settings.evidence,
        "seed": settings.seed if result.method == "gsea" else None,
    }
    inputs = fetch_loaded_files(con, list(sources[1:]) if sources else [])
    terms_by_table = {
        "representatives": representatives or result.select_terms(1, FALLBACK_TERM_COUNT, True),
        "significant": significant_terms,
        "tested": result.terms,
    }
    get_values = itemgetter(*result.columns)
    tables = {
        name: Table(
            Rows(result.columns, list(map(get_values, terms))),
            PAGE_SIZE,
            ["list_name", "aspect"],
            max_report_rows=None,
        )
        for name, terms in terms_by_table.items()
    }
    render_figure = partial(_render_main_figure, result)
    return Page("enrichment", "Enrichment", content, inputs, parameters, tables, render_figure)


def _render_main_figure(result: Enrichment, file_format: str) -> bytes:
    if file_format not in PLOT_FORMATS:
        raise InvalidOptionError(
            f"The figure's format must be one of {', '.join(PLOT_FORMATS)}; got {file_format!r}."
        )
    return figures.render_figure(figures.draw_main_figure, result, file_format)


def _describe_methods(result: Enrichment, sources: Sequence[str] | None) -> str:
    settings, (min_size, max_size) = result.settings, result.size_range
    if settings.gene_sets or not sources:
        subject = f"The gene sets of {settings.gene_sets and settings.gene_sets.name}"
    else:
        species, snapshot, release = sources
        subject = (
            f"Gene Ontology terms ({', '.join(settings.aspects)}; release {release}; {species} "
            f"annotations {snapshot}, evidence set '{settings.evidence}', propagated over is_a "
            "and part_of"
            + (
                f", with predictions of score {result.min_score} or more"
                if result.min_score
                else ""
            )
            + ")"
        )
    if min_size or max_size:
        subject += f" with {min_size or 1} {f'to {max_size}' if max_size else 'or more'} genes"
    sizes = sorted({term["background_size"] for term in result.terms})
    size = f"{sizes[0]:,}" + (f" to {sizes[-1]:,}" if len(sizes) > 1 else "")
    if result.method == "gsea":
        background = f"on {size} ranked genes"
    elif result.study.has_background:
        background = f"against a background of {size} tested genes"
    else:
        scope = "are in any set" if settings.gene_sets else "have a term in the aspect"
        background = f"against the {size} genes that {scope}"
    selection = re.sub(r" \(--[^)]*\)| `--.*", "", result.selection or "")
    return (
        f"{selection} {subject} were tested with {METHOD_DESCRIPTIONS[result.method]}, "
        f"{background}, in go-warehouse {PACKAGE_VERSION}. P-values were adjusted by the "
        "Benjamini-Hochberg method within each list"
        f"{'' if settings.gene_sets else ' and aspect'}, and terms with an FDR of at most "
        f"{settings.max_fdr:g} were grouped by the overlap of their genes."
    ).strip()
