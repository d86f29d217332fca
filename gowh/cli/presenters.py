"""What some commands do beyond passing their options to a job and printing its rows."""

import os
import sys
import textwrap
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import Any

from gowh.cli.printing import OutputFormat, escape_control_characters, print_rows
from gowh.warehouse.analysis.enrichment.settings import TABLE_TERM_COUNT, EnrichSettings
from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.genes.settings import CandidatesSettings
from gowh.warehouse.log import log
from gowh.warehouse.reviews.settings import ReviewSettings
from gowh.warehouse.settings import Settings
from gowh.warehouse.store.steps import Rows
from gowh.warehouse.workflows.settings import WorkflowAddSettings
lazy from gowh.warehouse.catalog.row_loss_check import require_none_held
lazy from gowh.warehouse.workflows.repository import require_checks_passed

TABLE_PAPER_COUNT = 100
TABLE_GENE_COUNT = 8
SENTENCE_WIDTH = 100
MIN_TERM_COUNT_PER_LIST = 5
# The warnings name the unmatched entries, and CSV and JSON have every column.
OMITTED_ENRICHMENT_COLUMNS = (
    *("unmatched_count", "representative_term_id", "list_name", "enrichment_score"),
    *("old_p_value", "genes", "leading_edge", "weak_support"),
)
TERM_COLUMNS = ("rank", "term_id", "aspect", "name", "score", "matched_words", "nearest_papers")


def _read_text_option(values: dict[str, Any], _output_format: OutputFormat) -> dict[str, Any]:
    text = values["text"]
    if text and "." in text and os.access(text, os.R_OK):
        raise InvalidOptionError(
            f"{text} is a file. Give it without --text, or use --text - < FILE."
        )
    return values | {"text": sys.stdin.read() if text == "-" else text}


def _present_load(rows: Rows, _settings: Settings, output_format: OutputFormat) -> None:
    print_rows(*rows, output_format)
    require_none_held(rows)


def _present_refresh(rows: Rows, _settings: Settings, output_format: OutputFormat) -> None:
    print_rows(*rows, output_format)
    require_checks_passed(rows)


def _present_workflow(
    rows: Rows, settings: WorkflowAddSettings, output_format: OutputFormat
) -> None:
    print_rows(*rows, output_format)
    log.info(
        f"`gowh workflow serve` runs it on schedule, and `gowh workflow run {settings.name}` now."
    )


def _present_gene(result: Rows, _settings: Settings, output_format: OutputFormat) -> None:
    columns, rows = result
    if output_format is OutputFormat.TABLE and rows:
        gene_id, symbol, species, *_ = rows[0]
        print(escape_control_characters(f"{symbol} ({gene_id}, {species})"), end="\n\n")
        # A warning describes any score_kind other than the four-year probability.
        records = result.to_records()
        qualifier = ["qualifier"] if any(record["qualifier"] for record in records) else []
        columns = ["status", "aspect", "term_id", "score", *qualifier, "name", "why"]
        rows = [[record[name] for name in columns] for record in records]
    print_rows(columns, rows, output_format)


def _present_candidates(
    result: Rows, settings: CandidatesSettings, output_format: OutputFormat
) -> None:
    if output_format is not OutputFormat.TABLE or not (records := result.to_records()):
        return print_rows(*result, output_format)
    omitted_columns = {"is_implied", "score_kind"}
    if settings.term is not None:
        print(
            escape_control_characters(f"{records[0]['name']} ({records[0]['term_id']})"), end="\n\n"
        )
        omitted_columns |= {"aspect", "term_id", "name"}
    columns = [name for name in result.columns if name not in omitted_columns]
    return print_rows(columns, ([record[name] for name in columns] for record in records))


def _choose_enrichment_rows(values: dict[str, Any], output_format: OutputFormat) -> dict[str, Any]:
    is_table = output_format is OutputFormat.TABLE
    return values | {"show": values["show"] or ("representatives" if is_table else "terms")}


def _present_enrichment(
    result: Rows, settings: EnrichSettings, output_format: OutputFormat
) -> None:
    if output_format is not OutputFormat.TABLE or settings.show == "ids" or not result.values:
        return print_rows(*result, output_format)
    lists = [list(terms) for _, terms in groupby(result.to_records(), itemgetter("list_name"))]
    top = settings.top or max(TABLE_TERM_COUNT // len(lists), MIN_TERM_COUNT_PER_LIST)
    shows_groups = settings.show == "representatives" and not settings.compare
    if any(len(terms) > top for terms in lists):
        log.warning(
            f"These are the first {top} {'representatives' if shows_groups else 'terms'}"
            f"{' of each list' * (len(lists) > 1)}. --top shows more, and --format csv gives all "
            "terms with all their genes."
        )
    for index, terms in enumerate(lists):
        if name := terms[0]["list_name"]:
            print("\n" * bool(index) + escape_control_characters(name), end="\n\n")
        _print_terms(terms[:top], shows_groups)
    return None


def _print_terms(terms: list[dict[str, Any]], shows_groups: bool) -> None:
    columns = [name for name in terms[0] if name not in OMITTED_ENRICHMENT_COLUMNS]
    columns += [name for name in ("weak_support", "genes", "leading_edge") if name in terms[0]]
    columns = [
        name
        for name in columns
        if any(term[name] is not None for term in terms)
        and (shows_groups or name != "represented_count")
    ]
    rows = (
        [
            _truncate_genes(term[name]) if name in ("genes", "leading_edge") else term[name]
            for name in columns
        ]
        for term in terms
    )
    print_rows(columns, rows)


def _truncate_genes(genes: str) -> str:
    symbols = genes.split(", ", TABLE_GENE_COUNT)
    return ", ".join([*symbols[:TABLE_GENE_COUNT], "..."]) if symbols[TABLE_GENE_COUNT:] else genes


def _present_review(rows: Rows, settings: ReviewSettings, output_format: OutputFormat) -> None:
    if output_format is not OutputFormat.TABLE or settings.is_decision or not rows.values:
        return print_rows(*rows, output_format)
    print("\n\n".join(map(_format_worklist_row, rows.to_records())))
    return None


def _format_worklist_row(row: dict[str, Any]) -> str:
    is_symbol = row["mentioned_as"].lower() == row["symbol"].lower()
    gene = f"{row['symbol']} ({row['species']}{'' if is_symbol else f', as {row["mentioned_as"]}'})"
    status = "known" if row["is_known"] else "inferred so far" if row["is_implied"] else "new"
    heading = "{score:.2f}  {paper_id}  {gene}  {term_id} {name}  [{evidence}, {status}]"
    sentence = textwrap.fill(escape_control_characters(row["sentence"]), SENTENCE_WIDTH)
    heading = escape_control_characters(heading.format(gene=gene, status=status, **row))
    return f"{heading}\n{textwrap.indent(sentence, ' ' * 6)}"


def _present_suggestions(rows: Rows, _settings: Settings, output_format: OutputFormat) -> None:
    if output_format is OutputFormat.TABLE:
        print_by_paper(rows)
    else:
        print_rows(*rows, output_format)


def print_by_paper(rows: Rows) -> None:
    papers = [list(terms) for _, terms in groupby(rows.to_records(), itemgetter("paper_id"))]
    for index, terms in enumerate(papers[:TABLE_PAPER_COUNT]):
        print(("\n" if index else "") + _format_heading(terms[0]))
        columns = [name for name in TERM_COLUMNS if any(term[name] for term in terms)]
        print_rows(columns, ([term[name] for name in columns] for term in terms))
    if len(papers) > TABLE_PAPER_COUNT:
        log.warning(
            f"That is {TABLE_PAPER_COUNT} of {len(papers):,} papers; --format csv gives all."
        )


def _format_heading(paper: dict[str, Any]) -> str:
    labels = [
        "RETRACTED" if paper["is_retracted"] else None,
        paper["confidence"] and f"{paper['confidence']} confidence",
        paper["method"],
        f"species: {paper['species']}",
    ]
    details = ", ".join(filter(None, labels))
    if paper["paper_id"] == "TEXT":
        return f"({details})"
    title = escape_control_characters(f"{paper['paper_id']}  {paper['title'] or '(no title)'}")
    return f"{title}\n({'abstract read' if paper['has_abstract'] else 'title only'}, {details})"


# By job name. A preprocessor changes the options' values; a presenter prints the result.
PREPROCESSORS = {"enrich": _choose_enrichment_rows, "suggest": _read_text_option}
PRESENTERS: dict[str, Callable[[Rows, Any, OutputFormat], None]] = {
    "candidates": _present_candidates,
    "enrich": _present_enrichment,
    "fetch": _present_load,
    "gene": _present_gene,
    "load": _present_load,
    "review": _present_review,
    "suggest": _present_suggestions,
    "workflow add": _present_workflow,
    "workflow run": _present_refresh,
}
