"""Looks up the species, genes, terms and papers of many decisions in a few queries."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache, partial

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.gene_lookup import GeneMatch, select_single_gene
from gowh.warehouse.catalog.names import find_species
from gowh.warehouse.errors import InvalidOptionError, NotFoundError
from gowh.warehouse.reviews.decision import Decision
from gowh.warehouse.store.steps import fetch_column, fetch_rows

TERM_QUERY = """
    SELECT written_term_id, min(term_id) FROM term_resolution
    WHERE written_term_id IN (SELECT unnest(?::VARCHAR[])) GROUP BY ALL HAVING count(term_id) = 1
"""
PAPER_QUERY = "SELECT paper_id FROM merged_paper WHERE paper_id IN (SELECT unnest(?::VARCHAR[]))"

# A row that has been decided may have left the worklist since.
LISTED_ROW_QUERY = """
    FROM (
        SELECT paper_id, taxon_id, gene_id, term_id FROM internal.worklist_row
        UNION ALL FROM internal.decided_row
    )
    WHERE paper_id IN (SELECT unnest(?::VARCHAR[]))
"""


class NameLookup:
    """The methods take values of the normalised `decisions`."""

    def __init__(self, con: DuckDBPyConnection, decisions: Collection[Decision]) -> None:
        self._con, self._decisions = con, decisions
        self._find_species = cache(partial(find_species, con))
        self._get_gene_matches = cache(self._fetch_gene_matches)
        terms = {
            term.upper()
            for decision in decisions
            for term in (decision.term, decision.instead_of)
            if term
        }
        self._term_ids: dict[str, str] = dict(con.execute(TERM_QUERY, [list(terms)]).fetchall())
        papers = {decision.paper for decision in decisions}
        self.loaded_papers = set(fetch_column(con, PAPER_QUERY, list(papers)))
        self.listed_rows = set(con.execute(LISTED_ROW_QUERY, [list(papers)]).fetchall())
        self._listed_genes = {row[:3] for row in self.listed_rows}

    def find_species(self, name: str | None) -> str | None:
        return self._find_species(name) if name else None

    def find_gene(self, decision: Decision) -> GeneMatch:
        """Of several genes with the name, prefer those that have a row for the decision's paper."""
        matches_by_text, text = self._get_gene_matches(decision.species), str(decision.gene)
        listed_matches = [
            match
            for match in matches_by_text[text]
            if (decision.paper, match["taxon_id"], match["locus_id"]) in self._listed_genes
        ]
        species = self.find_species(decision.species)
        gene = select_single_gene(listed_matches or matches_by_text[text], text, species)
        # A symbol that matches no gene is ignored, as a spreadsheet may have made it a date.
        loci = {match["locus_id"] for match in matches_by_text[decision.symbol or text]}
        if loci and gene["locus_id"] not in loci:
            raise InvalidOptionError(
                f"{text} is {gene['symbol']}, not {decision.symbol}. "
                "To change the gene, clear gene_id."
            )
        return gene

    def find_term(self, written_term_id: str) -> str:
        if term_id := self._term_ids.get(written_term_id.upper()):
            return term_id
        raise NotFoundError(
            f"'{written_term_id}' does not resolve to exactly one live term of the present release."
        )

    def _fetch_gene_matches(self, species_name: str | None) -> dict[str, list[GeneMatch]]:
        texts = {
            text
            for decision in self._decisions
            for text in (decision.gene, decision.symbol)
            if text and decision.species == species_name
        }
        result = self._con.execute(
            "FROM find_genes(?, in_species := ?)", [list(texts), self.find_species(species_name)]
        )
        matches = defaultdict(list)
        for match in fetch_rows(result).to_records():
            matches[match["wanted"]].append(match)
        return matches
