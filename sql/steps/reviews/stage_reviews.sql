-- $rows is a JSON array of objects.
CREATE OR REPLACE TEMP TABLE proposed_review AS
SELECT unnest(from_json($rows, '[{
    "row_index": "INTEGER", "review_id": "INTEGER", "decision": "VARCHAR", "paper_id": "VARCHAR",
    "taxon_id": "INTEGER", "gene_id": "VARCHAR", "locus_id": "VARCHAR", "symbol": "VARCHAR", "term_id": "VARCHAR",
    "reference": "VARCHAR", "evidence": "VARCHAR", "with_from": "VARCHAR", "reviewer": "VARCHAR", "note": "VARCHAR",
    "reason": "VARCHAR", "accept_review_id": "INTEGER", "undone_review_id": "INTEGER"
}]'), recursive := true);
