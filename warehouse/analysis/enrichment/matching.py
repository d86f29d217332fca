"""Matches the entries of a study and of its background to genes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from duckdb import DuckDBPyConnection

from gowh.warehouse.analysis.enrichment.settings import EnrichSettings
from gowh.warehouse.analysis.enrichment.study import Study
from gowh.warehouse.analysis.settings import load_gene_columns
from gowh.warehouse.catalog.gene_lookup import (
    GeneMatch,
    get_species,
    match_best_column,
    match_gene_list,
    select_matched_genes,
)
from gowh.warehouse.errors import InvalidDataError, format_truncated_list
from gowh.warehouse.log import log
from gowh.warehouse.sources.gene_sets import GeneSet
from gowh.warehouse.store.steps import fetch_column

# If this fraction of a study's entries, or of a GMT file's members, is in both, they are compared
# as text. Otherwise they are of different namespaces, and both are looked up.
MIN_TEXT_OVERLAP = 0.3


@dataclass
class MatchedStudy:
    """Genes are keyed by locus_id or, if they were not looked up, by their text."""

    # The rows of match_genes for the lists and for the background.
    entries: list[GeneMatch]
    background_entries: list[GeneMatch]
    # The entries of each list, with their scores if it is a ranking.
    lists: dict[str, list[tuple[str, float]]]
    has_background: bool
    genes: dict[str, GeneMatch] = field(default_factory=dict)
    background: dict[str, GeneMatch] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.gene_by_entry = {entry["wanted"]: entry["locus_id"] for entry in self.entries}
        # The matched genes of each list, each with the mean score of its entries.
        self.gene_lists = {name: self._average_scores(pairs) for name, pairs in self.lists.items()}

    def _average_scores(self, pairs: list[tuple[str, float]]) -> dict[str, float]:
        scores: dict[str, list[float]] = {}
        for entry, score in pairs:
            if gene_id := self.gene_by_entry[entry]:
                scores.setdefault(gene_id, []).append(score)
        return {gene_id: fmean(values) for gene_id, values in scores.items()}

    @property
    def taxon_id(self) -> int | None:
        """None if the genes were not looked up."""
        taxon_id: int | None = next(iter(self.genes.values()))["taxon_id"]
        return taxon_id

    def count_unmatched(self, list_name: str) -> int:
        return len({entry for entry, _ in self.lists[list_name] if not self.gene_by_entry[entry]})


def match_study(
    con: DuckDBPyConnection,
    study: Study,
    settings: EnrichSettings,
    as_of: str,
    gene_sets: Mapping[str, GeneSet] | None,
) -> MatchedStudy:
    def list_entries(cells: Sequence[str], rows: Iterable[int]) -> list[str]:
        return list(filter(None, dict.fromkeys(_clean_entry(cells[row]) for row in rows)))

    rows = sorted({row for rows in study.rows_by_list.values() for row in rows})
    columns = {title: list_entries(cells, rows) for title, cells in study.entries.items()}
    members = {member for gene_set in (gene_sets or {}).values() for member in gene_set.members}
    if text_title := _find_text_column(columns, members):
        title, entries = text_title, list(map(match_as_text, columns[text_title]))
    else:
        title, entries = match_best_column(con, columns, settings.species, as_of)
    cells = study.entries.get(title, ())
    background_columns, background_entries = None, []
    if settings.background is not None:
        background_columns = load_gene_columns(settings.background)
    elif study.tested_rows and cells:
        background_columns = {title: list_entries(cells, study.tested_rows)}
    if background_columns and text_title:
        texts = max(background_columns.values(), key=lambda texts: len(members.intersection(texts)))
        background_entries = list(map(match_as_text, texts))
    elif background_columns:
        species = get_species(entries) or settings.species
        background_entries = match_gene_list(con, background_columns, species, as_of)
    scores = _clip_infinite_scores(study.scores)
    lists = {
        name: [
            (entry, scores[row] if scores else 0)
            for row in rows
            if cells and (entry := _clean_entry(cells[row]))
        ]
        for name, rows in study.rows_by_list.items()
    }
    return MatchedStudy(entries, background_entries, lists, background_columns is not None)


def _clean_entry(cell: str) -> str:
    """Return `cell` as match_genes returns it in `wanted`."""
    return " ".join(cell.split())


def _clip_infinite_scores(scores: Sequence[float | None] | None) -> list[float]:
    """A P-value of 0 gives an infinite score, which gets the largest finite magnitude."""
    values = [score or 0 for score in scores or ()]
    limit = max((abs(value) for value in values if abs(value) < float("inf")), default=0) or 1
    return [min(max(value, -limit), limit) for value in values]


def _find_text_column(columns: Mapping[str, list[str]], members: set[str]) -> str | None:
    overlaps = {title: len(members.intersection(entries)) for title, entries in columns.items()}
    title = max(overlaps, key=overlaps.__getitem__)
    min_overlap = MIN_TEXT_OVERLAP * min(len(columns[title]), len(members))
    return title if overlaps[title] and overlaps[title] >= min_overlap else None


def match_as_text(text: str) -> GeneMatch:
    return dict.fromkeys(("wanted", "gene_id", "locus_id", "symbol"), text) | {
        "outcome": "matched",
        "matched_by": "text",
        "candidates": None,
        "taxon_id": None,
    }


def select_genes(con: DuckDBPyConnection, study: MatchedStudy, as_of: str, is_go: bool) -> None:
    """Set `study.genes` and `study.background`, and warn about the entries that are left out."""
    study.genes = select_matched_genes(study.entries, "list")
    if study.has_background:
        study.background = select_matched_genes(study.background_entries, "background")
        _check_study_in_background(study.genes, study.background)
    elif is_go:
        _warn_about_excluded_classes(con, study.genes, as_of)


def _warn_about_excluded_classes(
    con: DuckDBPyConnection, study: dict[str, GeneMatch], as_of: str
) -> None:
    if len({gene["object_class"] for gene in study.values()}) == 1:
        return
    query = "FROM internal.select_background_classes(string_split(?, chr(10)), ?, ?)"
    taxon_id = next(iter(study.values()))["taxon_id"]
    classes = fetch_column(con, query, "\n".join(study), taxon_id, as_of)
    if excluded := [
        f"{gene['wanted']} ({gene['object_class']})"
        for gene in study.values()
        if gene["object_class"] not in classes
    ]:
        log.warning(
            "Excluded for being of a class that is rare in the list: "
            f"{format_truncated_list(excluded)}. --background includes them."
        )


def _check_study_in_background(
    study: dict[str, GeneMatch], background: dict[str, GeneMatch]
) -> None:
    excluded_entries = [
        gene["wanted"] for locus_id, gene in study.items() if locus_id not in background
    ]
    if len(excluded_entries) == len(study):
        raise InvalidDataError(
            f"No gene of the list is in the background: {format_truncated_list(excluded_entries)}."
        )
    if excluded_entries:
        log.warning(
            f"Excluded for not being in the background: {format_truncated_list(excluded_entries)}."
        )
