-- The rows of all accessions of the locus $locus_id.
CREATE OR REPLACE TEMP TABLE gene_annotation AS
SELECT
    CASE WHEN term_id IS NULL THEN 'unresolved' WHEN is_negated THEN 'not' ELSE 'known' END AS status,
    annotation.* REPLACE (coalesce(term_id, written_term_id) AS term_id),
    term.name,
    evidence_code.name AS evidence_name,
    category AS evidence_type,
    internal.rank_evidence(category) AS evidence_rank,
    -- A row may cite one paper under several ids.
    coalesce(nullif(regexp_extract(reference, 'PMID:\d+'), ''), split_part(reference, '|', 1)) AS main_reference
FROM annotation
LEFT JOIN term USING (term_id)
LEFT JOIN evidence_code USING (evidence)
WHERE gene_id IN (SELECT gene_id FROM gene WHERE locus_id = $locus_id) AND taxon_id = $taxon_id;
