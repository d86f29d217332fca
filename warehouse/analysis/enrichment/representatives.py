"""Groups redundant terms under a representative, by the overlap of their genes."""

from typing import Any

# A row of a result. `gene_ids` are its listed genes or its leading edge.
Term = dict[str, Any]

# Besides its significant terms, this many of a list's first terms are grouped.
GROUPED_TERM_COUNT = 100
# A broad term does not stand for one that has under this fraction of its genes,
# and is over this many times as enriched.
MIN_SIZE_RATIO, MAX_ENRICHMENT_RATIO = 0.25, 1.5


def assign_representatives(terms: list[Term], max_fdr: float) -> None:
    """Put each of `terms`, which are by P-value, under the first earlier one that explains it.

    `represented_count` is the number of terms that a representative stands for, itself included,
    and 0 for the others. A significant representative counts only significant terms.
    """
    bits: dict[str, int] = {}
    representatives: dict[tuple[str, bool], list[tuple[Term, int]]] = {}
    for index, term in enumerate(terms):
        term["representative_term_id"], term["represented_count"] = term["term_id"], 1
        is_significant = term["fdr"] <= max_fdr
        if not (term["gene_ids"] and (is_significant or index < GROUPED_TERM_COUNT)):
            term["gene_ids"] = None
            continue
        genes = sum(1 << bits.setdefault(gene_id, len(bits)) for gene_id in term["gene_ids"])
        key = term["aspect"], term.get("enrichment_score", 0) < 0
        for other, other_genes in representatives.setdefault(key, []):
            if 2 * (genes & other_genes).bit_count() > term["study_count"] and not _is_distinct(
                term, other
            ):
                term["representative_term_id"], term["represented_count"] = other["term_id"], 0
                other["represented_count"] += is_significant == (other["fdr"] <= max_fdr)
                break
        else:
            representatives[key].append((term, genes))


def _is_distinct(term: Term, broad_term: Term) -> bool:
    density, broad_density = (
        row["study_count"] / row["background_count"] for row in (term, broad_term)
    )
    is_small = term["study_count"] < MIN_SIZE_RATIO * broad_term["study_count"]
    return bool(is_small and density > MAX_ENRICHMENT_RATIO * broad_density)
