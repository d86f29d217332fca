-- The rows that cite $paper_id or $doi_id, which may be NULL.
SELECT
    gene_id, symbol, species, nullif(concat_ws(' ', if(is_negated, 'NOT', NULL), internal.extract_relation(qualifier)), '') AS relation,
    name, coalesce(term_id, written_term_id) AS term_id, annotation.aspect, evidence, evidence_name, with_from, assigned_by, annotated_on
FROM annotation
JOIN (SELECT taxon_id, species FROM snapshots_at('present')) USING (taxon_id)
LEFT JOIN (SELECT term_id, name FROM term) USING (term_id)
LEFT JOIN (SELECT evidence, name AS evidence_name FROM evidence_code) USING (evidence)
-- The test for the PMID's digits or a DOI's slash only makes the exact test faster.
WHERE CASE WHEN contains(reference, replace($paper_id, 'PMID:', '')) OR contains(reference, '/') THEN
    list_has_any(string_split(lower(replace(reference, ' ', '')), '|'), [lower($paper_id), lower($doi_id::VARCHAR)])
END
ORDER BY term_id = 'GO:0005515', lower(symbol), annotation.aspect, lower(name), source_file, line;
