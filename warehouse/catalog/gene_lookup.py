"""Resolves user-supplied ids, symbols and synonyms to genes."""

from collections.abc import Mapping, Sequence
from typing import Any

from duckdb import DuckDBPyConnection, InvalidInputException

from gowh.warehouse.catalog.date_symbols import list_original_symbols
from gowh.warehouse.catalog.names import PRESENT, find_species
from gowh.warehouse.errors import (
    InvalidDataError,
    InvalidOptionError,
    NotFoundError,
    format_truncated_list,
)
from gowh.warehouse.log import log
from gowh.warehouse.store.steps import fetch_rows

# A row of the macro find_genes or match_genes.
GeneMatch = dict[str, Any]
# The entries of each column of a table that can contain its genes, in order of preference.
GeneColumns = Mapping[str, Sequence[str]]
# A preferred column is used unless it matches fewer genes than this fraction of another's.
MIN_MATCH_RATIO = 0.8


def find_gene(con: DuckDBPyConnection, query_text: str, species: str | None) -> GeneMatch:
    """Return the one gene that `query_text` names."""
    species = None if species is None else find_species(con, species)
    query = "FROM find_gene(?, in_species := ?)"
    matches = fetch_rows(con.execute(query, [str(query_text), species])).to_records()
    return select_single_gene(matches, query_text, species)


def select_single_gene(matches: list[GeneMatch], query_text: str, species: str | None) -> GeneMatch:
    """Return the best of the rows of find_genes for `query_text`. Raise unless there is one."""
    if not matches:
        raise NotFoundError(
            f"No {species or 'loaded'} gene has the id, symbol or synonym '{query_text}'."
        )
    if len(all_species := sorted({match["species"] for match in matches})) > 1:
        raise InvalidOptionError(
            f"'{query_text}' is a gene in {', '.join(all_species)}. Choose with --species."
        )
    genes = [match for match in matches if match["is_best"]]
    if len(genes) > 1:
        candidates = _describe_candidates(
            [f"{gene['symbol']} ({gene['gene_id']})" for gene in genes],
            [gene["gene_name"] for gene in genes],
        )
        raise InvalidOptionError(
            f"'{query_text}' matches several genes: {candidates}. Give one of the ids."
        )
    return genes[0]


def match_gene_list(
    con: DuckDBPyConnection, columns: GeneColumns, species: str | None, as_of: str = PRESENT
) -> list[GeneMatch]:
    return match_best_column(con, columns, species, as_of)[1]


def match_best_column(
    con: DuckDBPyConnection, columns: GeneColumns, species: str | None, as_of: str
) -> tuple[str, list[GeneMatch]]:
    """Return the first column within MIN_MATCH_RATIO, and its rows of match_genes."""
    species = None if species is None else find_species(con, species)
    matches, ambiguous_species_message = dict[str, list[GeneMatch]](), None
    max_entry_count = max(map(len, columns.values()), default=0)
    for name, entries in columns.items():
        try:
            matches[name] = _match_entries(con, entries, species, as_of)
        except InvalidInputException as error:
            if "in_species" not in str(error):
                raise
            ambiguous_species_message = (
                str(error).partition(": ")[2].replace("in_species", "--species")
            )
        # No later column can match enough genes to be preferred.
        if _count_matched(matches.get(name, [])) >= MIN_MATCH_RATIO * max_entry_count:
            break
    counts = {name: _count_matched(rows) for name, rows in matches.items()}
    min_count = MIN_MATCH_RATIO * max(counts.values(), default=0)
    name = next((name for name, count in counts.items() if count >= min_count), "")
    rows = matches.get(name, [])
    if ambiguous_species_message and _count_matched(rows) * 2 <= len(rows):
        raise InvalidOptionError(ambiguous_species_message)
    if len(columns) > 1 and _count_matched(rows):
        log.info("Reading the genes from column %r", name)
    _mark_dates(con, rows, as_of)
    return name, rows


def get_species(entries: list[GeneMatch]) -> str | None:
    return next((entry["species"] for entry in entries if entry["species"]), None)


def _match_entries(
    con: DuckDBPyConnection, entries: Sequence[str], species: str | None, as_of: str
) -> list[GeneMatch]:
    # One string is much faster to bind than a list.
    joined_entries = "\n".join(entry.replace("\n", " ") for entry in entries)
    query = "FROM match_genes(string_split(?, chr(10)), in_species := ?, as_of := ?)"
    return fetch_rows(con.execute(query, [joined_entries, species, as_of])).to_records()


def _count_matched(entries: list[GeneMatch]) -> int:
    return sum(entry["outcome"] == "matched" for entry in entries)


def _mark_dates(con: DuckDBPyConnection, entries: list[GeneMatch], as_of: str) -> None:
    """Set the outcome `date`, and candidates, on unknown `entries` that are formatted as dates."""
    date_entries = [
        (entry, symbols)
        for entry in entries
        if entry["outcome"] == "unknown" and (symbols := list_original_symbols(entry["wanted"]))
    ]
    if not date_entries:
        return
    genes = fetch_rows(
        con.execute(
            "FROM find_genes(?, in_species := ?, as_of := ?) WHERE is_best",
            [
                [symbol for _, symbols in date_entries for symbol in symbols],
                get_species(entries),
                as_of,
            ],
        )
    ).to_records()
    for entry, symbols in date_entries:
        candidates = {
            f"{gene['symbol']} ({gene['gene_id']})" for gene in genes if gene["wanted"] in symbols
        }
        entry.update(outcome="date", candidates=sorted(candidates))


def select_matched_genes(entries: list[GeneMatch], list_name: str) -> dict[str, GeneMatch]:
    """Return the genes of a list by locus_id, in its order, and warn about the other entries."""
    matched_entries = [entry for entry in entries if entry["outcome"] == "matched"]
    ambiguities = _describe_ambiguities(entries)
    if not matched_entries:
        advice = "For ids of another namespace, load an id map, or add a column of symbols."
        examples = format_truncated_list([repr(entry["wanted"]) for entry in entries])
        raise NotFoundError(
            f"No entry of the {list_name} is one loaded gene: {examples or 'it is empty'}. "
            + (" ".join(ambiguities) or advice)
        )
    genes = {entry["locus_id"]: entry for entry in matched_entries}
    if len(genes) < len(entries):
        gene_count = "1 gene" if len(genes) == 1 else f"{len(genes):,} genes"
        log.warning(f"The {list_name} has {len(entries):,} entries, which name {gene_count}.")
    if unknown_entries := [
        repr(entry["wanted"]) for entry in entries if entry["outcome"] == "unknown"
    ]:
        log.warning(f"Excluded for matching no gene: {format_truncated_list(unknown_entries)}.")
    for message in ambiguities:
        log.warning(message)
    if inexact_matches := [
        f"{entry['wanted']!r} as {entry['symbol']}"
        for entry in matched_entries
        if entry["matched_by"] in ("symbol in any case", "synonym")
    ]:
        log.warning(f"Read {format_truncated_list(inexact_matches)}.")
    return genes


def _describe_ambiguities(entries: list[GeneMatch]) -> list[str]:
    causes = {
        "ambiguous": "matching several genes",
        "date": "being symbols that a spreadsheet turned into dates",
    }
    descriptions_by_cause = {
        cause: [
            f"{entry['wanted']!r} may be "
            + _describe_candidates(entry["candidates"], entry["candidate_names"])
            for entry in entries
            if entry["outcome"] == outcome
        ]
        for outcome, cause in causes.items()
    }
    return [
        f"Excluded for {cause}: {format_truncated_list(items)}."
        for cause, items in descriptions_by_cause.items()
        if items
    ]


def _describe_candidates(candidates: list[str], names: list[str | None] | None) -> str:
    named_candidates = zip(candidates, names or [None] * len(candidates), strict=True)
    return (
        " or ".join(f"{gene} [{name}]" if name else gene for gene, name in named_candidates)
        or "no gene"
    )


def find_listed_genes(
    con: DuckDBPyConnection, columns: GeneColumns, species: str | None
) -> list[GeneMatch]:
    """Return the genes of a list that is to be compared in pairs."""
    genes = select_matched_genes(match_gene_list(con, columns, species), "list")
    if len(genes) < 2:
        raise InvalidDataError("The list names fewer than two loaded genes.")
    return list(genes.values())
